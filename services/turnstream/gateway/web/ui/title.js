/** The page's title, which counts the tables that wait for the player. */

import { myTables, tableInView, tablesAwaitingMe } from "../core/inbox.js";
import { t } from "../core/language.js";
import { useEffect } from "../core/preact.js";

let subject = "";

/** Sets the title directly, because the browser may delay the renders of a background tab. */
function write() {
  const { count } = tablesAwaitingMe();
  const parts = [count && t("title.turn", { count }), subject, "Turnstream"];
  document.title = parts.filter(Boolean).join(" · ");
}

myTables.subscribe(write);
tableInView.subscribe(write);

/** @param {string | undefined} text */
export function useTitle(text) {
  useEffect(() => {
    subject = text ?? "";
    write();
  });
}
