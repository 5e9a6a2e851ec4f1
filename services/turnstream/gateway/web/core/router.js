/** The address bar. Links within the client change the page without loading it again. */

import { Store } from "./store.js";

export const path = new Store(location.pathname);

/** @param {string} address */
export function navigate(address) {
  history.pushState(null, "", address);
  path.set(location.pathname);
  scrollTo(0, 0);
}

/** Reads the part after `#`, and takes it out of the address bar and the history. */
export function takeFragment() {
  const fragment = location.hash.slice(1);
  if (fragment) history.replaceState(null, "", location.pathname + location.search);
  return fragment;
}

addEventListener("popstate", () => path.set(location.pathname));
addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const elsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || elsewhere || link.target || link.download || link.origin !== location.origin) return;
  event.preventDefault();
  navigate(link.href);
});
