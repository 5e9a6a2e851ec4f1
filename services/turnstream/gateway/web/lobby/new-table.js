/** The two ways to a new table: at once against bots, or with every choice. */

/** @import { Game } from "../core/games.js" */

import { duration, t } from "../core/language.js";
import { html, useState } from "../core/preact.js";
import { signUp } from "../core/session.js";
import { NameFields } from "../people/name.js";
import { incrementInWords } from "../table/rules.js";
import { Check, Choice, Field, Form } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";
import { levelChoices, useLevel } from "./levels.js";
import { makeTable } from "./making.js";
import { OptionFields, readOptions, withTextsOf } from "./options.js";

const USUAL_SEATS = 3;
const CLOCK_MINUTES = [1, 2, 5, 15, 60, 8 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60, 14 * 24 * 60];
const BANK_MINUTES = [5, 10, 20, 30, 60, 2 * 60, 24 * 60, 3 * 24 * 60, 7 * 24 * 60, 14 * 24 * 60];
const INCREMENT_SECONDS = [0, 5, 10, 30, 60, 3600, 8 * 3600, 24 * 3600];
const USUAL_BANK = { seconds: 20 * 60, increment: 10 };

/** @typedef {{game: Game, onClose: () => void}} Props */

/** @param {Game} game */
const usualSeats = ({ info }) =>
  info.seats_with_teams?.[0] ?? Math.max(info.min_seats, Math.min(info.max_seats, USUAL_SEATS));

/** @param {{game: Game, onChange: (seats: number) => void}} props */
function SeatCount({ game, onChange }) {
  const { min_seats: least, max_seats: most } = game.info;
  const counts = Array.from({ length: most - least + 1 }, (_, more) => least + more);
  return html`<${Choice} name="seats" label=${t("new.seats")} choices=${counts.map((n) => [n, n])}
    initial=${usualSeats(game)} onChange=${(/** @type {any} */ event) => onChange(Number(event.target.value))} />`;
}

/** A solo game is played either for the best scores, or with undo and hints. */
const ForBestScores = () =>
  html`<${Check} name="best_scores" label=${t("setting.best_scores")} help=${t("setting.best_scores.help")}
    initial=${true} />`;

/** @param {FormData} fields */
function soloSettings(fields) {
  const best_scores = fields.has("best_scores");
  return { public: fields.get("public") === "true", best_scores, undo: !best_scores };
}

/** @param {Props} props */
export function QuickGame({ game, onClose }) {
  const [seats, setSeats] = useState(usualSeats(game));
  const [level, setLevel] = useLevel(game.info.id);

  /** @param {FormData} fields */
  async function play(fields) {
    await signUp(fields);
    const wish = {
      ruleset: game.info.id,
      seats,
      settings: seats > 1 ? { public: false, undo: true, rated: false } : soloSettings(fields),
    };
    await makeTable("/tables", wish, level);
  }

  return html`<${Dialog} title=${game.name} onClose=${onClose}>
    <${Form} submit=${t("waiting.start")} onSubmit=${play}>
      <${NameFields} />
      <${SeatCount} game=${game} onChange=${setSeats} />
      ${
        seats > 1
          ? html`<${Choice} name="level" label=${t("level.label")} initial=${level}
              choices=${levelChoices()} onChange=${setLevel} />
            <small>${t("new.quick_help")}</small>`
          : html`<${ForBestScores} />`
      }
    <//>
  <//>`;
}

/** A time for each move, or a bank for the whole game.
 * @param {{usual?: number, help?: string}} props with a `usual` time per move, a clock is required */
export function ClockFields({ usual, help = t("setting.clock.help") }) {
  const [timing, setTiming] = useState("move");
  const times = (/** @type {number[]} */ minutes) => minutes.map((n) => [n * 60, duration(n * 60)]);
  const clock = { name: "clock", help };
  const none = usual ? [] : [["", t("setting.clock.none")]];
  return html`<${Choice} name="timing" label=${t("setting.timing")} initial="move"
      choices=${["move", "bank"].map((kind) => [kind, t(`setting.timing.${kind}`)])}
      onChange=${(/** @type {any} */ event) => setTiming(event.target.value)} />
    ${
      timing === "move"
        ? html`<${Field} key="move" ...${clock} label=${t("setting.clock")} initial=${usual}
            choices=${[...none, ...times(CLOCK_MINUTES)]} />`
        : html`<${Field} key="bank" ...${clock} label=${t("setting.bank")} initial=${USUAL_BANK.seconds}
            choices=${times(BANK_MINUTES)} />
          <${Field} name="increment" label=${t("setting.increment")} initial=${USUAL_BANK.increment}
            choices=${INCREMENT_SECONDS.map((seconds) => [seconds, incrementInWords(seconds)])} />`
    }`;
}

/** @param {FormData} fields */
export const readClock = (fields) => ({
  clock_seconds: Number(fields.get("clock")) || null,
  increment_seconds: fields.has("increment") ? Number(fields.get("increment")) : null,
});

export const WhoCanFindIt = () =>
  html`<${Choice} name="public" label=${t("setting.public")} initial="true"
    choices=${[true, false].map((value) => [String(value), t(`setting.public.${value}`)])} />`;

/** The settings that are on or off. Random seats follow "Rated" until the player chooses. They are
 * off at a hot-seat table, where the names that are given to seats would not move with them.
 * @param {{game: Game, seats: number}} props */
function Switches({ game: { info }, seats }) {
  const [on, setOn] = useState(
    /** @type {Record<string, boolean>} */ ({ undo: true, rated: !info.cooperative }),
  );
  /** @type {Record<string, boolean>} */
  const shown = { ...on, random_seats: !on.hot_seat && (on.random_seats ?? on.rated) };
  const names = [
    "undo",
    ...(info.cooperative ? [] : ["rated"]),
    ...(info.seats_with_teams?.includes(seats) ? [] : ["random_seats"]),
    ...["auto_start", "hot_seat", "organise"],
  ];
  return names.map(
    (
      name,
    ) => html`<${Check} key=${name} name=${name} label=${t(`setting.${name}`)} help=${t(`setting.${name}.help`)}
      checked=${Boolean(shown[name])} disabled=${name === "random_seats" && Boolean(on.hot_seat)}
      onChange=${(/** @type {any} */ event) => setOn({ ...on, [name]: event.target.checked })} />`,
  );
}

/** @param {Props} props */
export function NewTable({ game, onClose }) {
  const [seats, setSeats] = useState(usualSeats(game));

  /** @param {FormData} fields */
  async function create(fields) {
    await signUp(fields);
    const wish = {
      ruleset: game.info.id,
      seats,
      options: await readOptions(game, fields),
      settings: {
        public: fields.get("public") === "true",
        ...readClock(fields),
        auto_start: fields.has("auto_start"),
        random_seats: fields.has("random_seats"),
        undo: fields.has("undo"),
        hot_seat: fields.has("hot_seat"),
        rated: fields.has("rated"),
      },
      sit: !fields.has("organise"),
    };
    // A solo game has nobody to wait for.
    const made =
      seats > 1
        ? makeTable("/tables", wish)
        : makeTable("/tables", { ...wish, settings: soloSettings(fields) }, "normal");
    await made.catch(withTextsOf(game));
  }

  const hasOptions = Object.keys(game.info.options_schema.properties ?? {}).length > 0;

  return html`<${Dialog} title=${game.name} onClose=${onClose}>
    <${Form} submit=${t("new.create")} onSubmit=${create}>
      <${NameFields} />
      <${SeatCount} game=${game} onChange=${setSeats} />
      <${WhoCanFindIt} />
      ${seats > 1 && html`<${ClockFields} />`}
      ${hasOptions && html`<h3>${t("new.options")}</h3>`}
      <${OptionFields} game=${game} />
      <h3>${t("new.settings")}</h3>
      ${seats > 1 ? html`<${Switches} game=${game} seats=${seats} />` : html`<${ForBestScores} />`}
    <//>
  <//>`;
}
