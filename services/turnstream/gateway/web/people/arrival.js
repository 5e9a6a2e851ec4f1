/** Links that carry an invitation or a player, or that come from a mail. */

/** @import { Me } from "../core/types.js" */

import { get } from "../core/api.js";
import { t } from "../core/language.js";
import { navigate, path, pathNow, takeFragment } from "../core/router.js";
import { me, signIn } from "../core/session.js";
import { remember } from "../core/store.js";
import { confirmed } from "../ui/dialog.js";
import { complain, toast } from "../ui/toast.js";

/** Takes the secret out of the address bar, and gives the token in it, if any. */
export function readLink() {
  if (!/^#(token|invite)=/.test(location.hash)) return null;
  const carried = new URLSearchParams(takeFragment());
  if (carried.has("invite")) remember("invite", carried.get("invite"));
  path.set(pathNow());
  return carried.get("token");
}

/** A mail goes only to a player, so on a browser that is not signed in, its link leads to the
 * sign-in page first. */
export function followMailLink() {
  if (location.hash !== "#from=mail") return;
  takeFragment();
  const next = encodeURIComponent(pathNow() + location.search);
  if (!me.value) navigate(`/sign-in?next=${next}`, { replace: true });
}

/** Signs in with the token of a private link. If another player is signed in, it asks first.
 * @param {string | null} carried */
export async function becomeLinkedPlayer(carried) {
  if (!carried) return;
  try {
    /** @type {Me} */
    const other = await get("/me", { as: encodeURIComponent(carried) });
    const current = me.value;
    const replaces = current && current.player_id !== other.player_id;
    if (replaces && !(await confirmed("switch", { from: current.name, to: other.name }))) return;
    await signIn(carried);
    toast(t("account.welcome", other));
  } catch (error) {
    complain(error);
  }
}
