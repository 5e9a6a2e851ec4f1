/** The form that makes a tournament. */

/** @import { Game } from "../core/games.js" */

import { randomHex, write } from "../core/api.js";
import { t } from "../core/language.js";
import { html, useRef, useState } from "../core/preact.js";
import { navigate } from "../core/router.js";
import { signUp } from "../core/session.js";
import { ClockFields, readClock, WhoCanFindIt } from "../lobby/new-table.js";
import { OptionFields, readOptions, withTextsOf } from "../lobby/options.js";
import { NameFields } from "../people/name.js";
import { Check, Choice, Field, Form } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";

const NAME_LENGTH = 80;
const MOST_ROUNDS = 30;
const USUAL = { seats: 4, rounds: 3, clockSeconds: 5 * 60 };

/** The table sizes at which a game ranks single players. @param {Game} game */
export function sizesOf({ info }) {
  const all = Array.from({ length: info.max_seats + 1 }, (_, seats) => seats);
  const isRanked = (/** @type {number} */ seats) =>
    seats >= Math.max(2, info.min_seats) && !info.seats_with_teams?.includes(seats);
  return info.cooperative ? [] : all.filter(isRanked);
}

/** Sends a request so that pressing the button again after a lost answer makes no second one. */
function useRepeatableWrite() {
  const last = useRef({ text: "", key: "" });
  return (/** @type {string} */ path, /** @type {object} */ body) => {
    const text = JSON.stringify(body);
    if (text !== last.current.text) last.current = { text, key: randomHex() };
    return write("POST", path, { body, key: last.current.key });
  };
}

/** @param {{games: Game[], onClose: () => void}} props */
export function NewTournament({ games, onClose }) {
  const [chosen, choose] = useState(games[0].info.id);
  const game = games.find(({ info }) => info.id === chosen) ?? games[0];
  const sizes = sizesOf(game);
  const send = useRepeatableWrite();

  /** @param {FormData} fields */
  async function create(fields) {
    await signUp(fields);
    const wish = {
      name: fields.get("title"),
      ruleset: game.info.id,
      seats: Number(fields.get("seats")),
      rounds: Number(fields.get("rounds")),
      options: await readOptions(game, fields),
      settings: {
        ...readClock(fields),
        public: fields.get("public") === "true",
        rated: fields.has("rated"),
        undo: fields.has("undo"),
      },
    };
    const made = await send("/tournaments", wish).catch(withTextsOf(game));
    navigate(`/tournaments/${made.tournament_id}`);
  }

  return html`<${Dialog} title=${t("tournaments.new")} onClose=${onClose}>
    <${Form} submit=${t("tournaments.create")} onSubmit=${create}>
      <${NameFields} />
      <${Field} name="title" label=${t("tournament.name")} required maxlength=${NAME_LENGTH} autocomplete="off" />
      <${Field} label=${t("tournament.game")} initial=${chosen}
        choices=${games.map(({ info, name }) => [info.id, name])}
        onChange=${(/** @type {any} */ event) => choose(event.target.value)} />
      <${Choice} key="seats ${chosen}" name="seats" label=${t("tournament.seats")}
        choices=${sizes.map((n) => [n, n])} initial=${sizes.findLast((n) => n <= USUAL.seats) ?? sizes[0]} />
      <${Field} name="rounds" label=${t("tournament.rounds")} type="number" required
        min="1" max=${MOST_ROUNDS} initial=${USUAL.rounds} />
      <${ClockFields} usual=${USUAL.clockSeconds} help=${t("tournament.clock.help")} />
      <${WhoCanFindIt} />
      <${OptionFields} key="options ${chosen}" game=${game} />
      <${Check} name="rated" label=${t("setting.rated")} help=${t("tournament.rated.help")} initial=${true} />
      <${Check} name="undo" label=${t("setting.undo")} help=${t("setting.undo.help")} />
    <//>
  <//>`;
}
