/** The page's title. A table's page speaks of that table alone, and any other page counts the tables
 * that wait for the player. */

import { myTables, tableInView, tablesAwaitingMe } from "../core/inbox.js";
import { t } from "../core/language.js";
import { useEffect } from "../core/preact.js";
import { host } from "../core/session.js";

let page = { subject: "", ofTable: false };

/** Sets the title directly, because the browser may delay the renders of a background tab. */
function write() {
  const count = page.ofTable ? Number(tableInView.value?.myTurn) : tablesAwaitingMe().length;
  const parts = [count && t("title.turn", { count }), page.subject, host.value?.name];
  document.title = parts.filter(Boolean).join(" · ");
}

myTables.subscribe(write);
tableInView.subscribe(write);

/** @param {string | null | undefined} text */
export function useTitle(text, { ofTable = false } = {}) {
  useEffect(() => {
    page = { subject: text ?? "", ofTable };
    write();
  });
}
