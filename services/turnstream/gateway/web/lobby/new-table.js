/** The two ways to a new table: at once against bots, or with every choice. */

/** @import { Game } from "../core/games.js" */

import { duration, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { signUp } from "../core/session.js";
import { NameFields } from "../people/name.js";
import { LEVELS } from "../table/seating.js";
import { Check, Choice, Field, Form } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";
import { makeTable } from "./making.js";
import { OptionFields, readOptions } from "./options.js";

const USUAL_SEATS = 3;
const CLOCK_MINUTES = [1, 2, 5, 15, 60, 8 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60, 14 * 24 * 60];

/** @typedef {{game: Game, onClose: () => void}} Props */

/** @param {{game: Game}} props */
function SeatCount({ game }) {
  const { min_seats: least, max_seats: most } = game.info;
  const counts = Array.from({ length: most - least + 1 }, (_, more) => least + more);
  return html`<${Choice} name="seats" label=${t("new.seats")} choices=${counts.map((n) => [n, n])}
    initial=${Math.max(least, Math.min(most, USUAL_SEATS))} />`;
}

/** @param {Props} props */
export function QuickGame({ game, onClose }) {
  /** @param {FormData} fields */
  async function play(fields) {
    await signUp(fields);
    const wish = {
      ruleset: game.info.id,
      seats: Number(fields.get("seats")),
      settings: { public: false, undo: true, rated: false },
    };
    await makeTable("/tables", wish, fields.get("level"));
  }

  return html`<${Dialog} title=${game.name} onClose=${onClose}>
    <${Form} submit=${t("waiting.start")} onSubmit=${play}>
      <${NameFields} />
      <${SeatCount} game=${game} />
      <${Choice} name="level" label=${t("level.label")} initial="normal"
        choices=${LEVELS.map((level) => [level, t(`level.${level}`)])} />
      <small>${t("new.quick_help")}</small>
    <//>
  <//>`;
}

/** @param {Props} props */
export function NewTable({ game, onClose }) {
  /** @param {FormData} fields */
  async function create(fields) {
    await signUp(fields);
    const wish = {
      ruleset: game.info.id,
      seats: Number(fields.get("seats")),
      options: await readOptions(game, fields),
      settings: {
        public: fields.get("public") === "true",
        clock_seconds: Number(fields.get("clock")) || null,
        undo: fields.has("undo"),
        hot_seat: fields.has("hot_seat"),
        rated: fields.has("rated"),
      },
      sit: !fields.has("organise"),
    };
    await makeTable("/tables", wish);
  }

  const clocks = CLOCK_MINUTES.map((minutes) => [minutes * 60, duration(minutes * 60)]);
  const setting = (/** @type {string} */ name, initial = false) =>
    html`<${Check} name=${name} label=${t(`setting.${name}`)} help=${t(`setting.${name}.help`)} initial=${initial} />`;
  const hasOptions = Object.keys(game.info.options_schema.properties ?? {}).length > 0;

  return html`<${Dialog} title=${game.name} onClose=${onClose}>
    <${Form} submit=${t("new.create")} onSubmit=${create}>
      <${NameFields} />
      <${SeatCount} game=${game} />
      <${Choice} name="public" label=${t("setting.public")} initial="true"
        choices=${[true, false].map((value) => [String(value), t(`setting.public.${value}`)])} />
      <${Field} name="clock" label=${t("setting.clock")} help=${t("setting.clock.help")}
        choices=${[["", t("setting.clock.none")], ...clocks]} />
      ${hasOptions && html`<h3>${t("new.options")}</h3>`}
      <${OptionFields} game=${game} />
      <h3>${t("new.settings")}</h3>
      ${setting("undo", true)} ${setting("rated", true)} ${setting("hot_seat")} ${setting("organise")}
    <//>
  <//>`;
}
