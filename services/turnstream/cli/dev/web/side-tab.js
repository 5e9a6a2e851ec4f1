/** Keeps the tab beside the board open across a reload, for an author who is writing the rules' text. */

const KEY = "dev tab";
const tabs = () => [...document.querySelectorAll('.ts-side [role="tab"]')];

export function noteTab() {
  const place = tabs().findIndex((tab) => tab.getAttribute("aria-selected") === "true");
  if (place >= 0) sessionStorage.setItem(KEY, String(place));
}

export function reopenTab() {
  const place = Number(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (!place) return;
  const observer = new MutationObserver(() => {
    if (!document.querySelector(".ts-game")) return;
    observer.disconnect();
    /** @type {HTMLElement | undefined} */ (tabs()[place])?.click();
  });
  observer.observe(document.body, { childList: true, subtree: true });
}
