/** The address bar. Links within the client change the page without loading it again. */

import { local, ROOT } from "./root.js";
import { Store } from "./store.js";

// The gateway also answers outside the host's path, and at that path with no slash after it.
if (!location.pathname.startsWith(`${ROOT}/`)) {
  const inside = location.pathname === ROOT ? "/" : location.pathname;
  history.replaceState(null, "", local(inside) + location.search + location.hash);
}

/** The path in the address bar, without the path under which the host lives. */
export const pathNow = () => location.pathname.slice(ROOT.length);

export const path = new Store(pathNow());

/** @param {string} address a path of this host, which may have a query */
export function navigate(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", local(address));
  path.set(pathNow());
  scrollTo(0, 0);
}

/** Reads the part after `#`, and takes it out of the address bar and the history. */
export function takeFragment() {
  const fragment = location.hash.slice(1);
  if (fragment) history.replaceState(null, "", location.pathname + location.search);
  return fragment;
}

addEventListener("popstate", () => path.set(pathNow()));
addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const elsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || elsewhere || link.target || link.download) return;
  const own = location.origin + ROOT;
  if (!link.href.startsWith(`${own}/`)) return;
  event.preventDefault();
  navigate(link.href.slice(own.length));
});
