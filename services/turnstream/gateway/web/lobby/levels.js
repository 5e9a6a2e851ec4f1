/** The bots' levels, and the one that suits the visitor. */

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/language.js";
import { useState } from "../core/preact.js";
import { me } from "../core/session.js";

const LEVELS = ["random", "easy", "normal", "strong"];

export const levelChoices = () => LEVELS.map((level) => [level, t(`level.${level}`)]);

/** The level that the visitor has picked, or else `easy` until they have finished this game once.
 * @param {string} ruleset @returns {[string, (event: any) => void]} */
export function useLevel(ruleset) {
  const id = me.value?.player_id;
  const { data } = useLoad(() => id && get(`/players/${id}`), [id]);
  const [picked, pick] = useState("");
  const knowsIt = data?.games?.some((/** @type {any} */ one) => one.ruleset === ruleset);
  return [picked || (knowsIt ? "normal" : "easy"), (event) => pick(event.target.value)];
}
