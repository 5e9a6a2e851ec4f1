/** The viewer's own role, sanctions and blocks. */

/** @import { Api } from "../core/types.js" */

import { ApiError, get } from "../core/api.js";
import { local } from "../core/root.js";
import { me } from "../core/session.js";
import { Store, useStore } from "../core/store.js";
import { addStyles } from "../core/styles.js";

/** How often a moderator's page looks for new reports, and a muted player's for the mute's end. */
export const LOOK_EVERY = 15_000;

export const own = new Store(/** @type {Api["OwnStatus"] | null} */ (null));
let timer = 0;
let latest = 0;

export async function refreshOwn() {
  const asked = ++latest;
  clearTimeout(timer);
  if (own.value && own.value.status.player_id !== me.value?.player_id) own.set(null);
  if (!me.value) return;
  try {
    const found = await get("/me/moderation");
    if (asked === latest) own.set(found);
  } catch (error) {
    // The page works without this, and whatever it needs next reports the trouble.
    if (!(error instanceof ApiError)) throw error;
  }
  const { moderator, muted } = own.value?.status ?? {};
  if (asked === latest && (moderator || muted)) timer = setTimeout(refreshOwn, LOOK_EVERY);
}

export const useIsModerator = () => Boolean(useStore(own)?.status.moderator);

me.subscribe(refreshOwn);
addStyles(local("/static/moderation/moderation.css")).catch(console.error);
