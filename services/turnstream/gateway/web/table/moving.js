/** A move's way from the board to the server: perhaps a hint, perhaps a confirmation, then a wait. */

/** @import { Move, Suggestion } from "../core/types.js" */
/** @import { Scene } from "./board.js" */
/** @import { LiveTable } from "./live.js" */

import { ApiError, get } from "../core/api.js";
import { explain } from "../core/errors.js";
import { t } from "../core/language.js";
import { useEffect, useState } from "../core/preact.js";
import { confirmMoves } from "../core/preferences.js";
import { toast } from "../ui/toast.js";
import { askBoard } from "./board.js";

const SLOW_MOVE = 1500;

/** @param {Scene} scene @param {Move} move */
const canBeUndone = (scene, move) =>
  scene.table.settings.undo && !(askBoard(scene, "reveals", move) ?? true);

/** True once a move has been under way for long enough to be noticed. @param {Move | null} sent */
function useSlowness(sent) {
  const [slow, setSlow] = useState(/** @type {Move | null} */ (null));
  useEffect(() => {
    const timer = setTimeout(() => setSlow(sent), sent ? SLOW_MOVE : 0);
    return () => clearTimeout(timer);
  }, [sent]);
  return sent !== null && sent === slow;
}

/** @param {LiveTable} live @param {Scene} scene */
export function useMoving(live, scene) {
  const { game, view, names } = scene;
  const { sent, trouble } = live.value;
  const [suggestion, suggest] = useState(/** @type {Suggestion | null} */ (null));
  const [thinking, setThinking] = useState(false);
  const [held, hold] = useState(/** @type {{move: Move, question: string} | null} */ (null));
  const slow = useSlowness(sent);
  // Another seat's move may leave this seat's question as it was, and then the held move stays.
  const question = JSON.stringify([view.seat, view.legal, view.blanks]);
  useEffect(() => hold((one) => (one?.question === question ? one : null)), [question]);

  /** @param {Move} move */
  async function send(move) {
    hold(null);
    const earlier = live.value.sent;
    if (earlier)
      return toast(t("move.one_at_a_time", { move: game.describe(earlier, names) }), true);
    try {
      await live.move(move, view);
    } catch (error) {
      const rule = error instanceof ApiError && game.texts[`rule.${error.rule}`];
      toast(rule || explain(error), true);
    }
  }

  async function askForHint() {
    setThinking(true);
    try {
      suggest(await get(`/tables/${live.id}/hint`));
    } finally {
      setThinking(false);
    }
  }

  return {
    send,
    /** @param {Move} move */
    act(move) {
      const asksFirst = confirmMoves.value && !live.value.sent && !canBeUndone(scene, move);
      return asksFirst ? hold({ move, question }) : send(move);
    },
    /** The move that waits for the player's confirmation. */
    held: held?.question === question ? held.move : null,
    drop: () => hold(null),
    /** The move that waits for the server. */
    waiting: slow || trouble ? sent : null,
    hint: suggestion?.version === view.version ? suggestion.move : null,
    thinking,
    askForHint,
    dropHint: () => suggest(null),
  };
}
