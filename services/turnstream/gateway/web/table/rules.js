/** @import { Game } from "../core/games.js" */
/** @import { Table } from "../core/types.js" */

import { sidesAt, tableKindInWords, teamsAt } from "../core/kinds.js";
import { duration, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { valueInWords } from "../core/template.js";

/** @param {Game} game @param {string} name @param {unknown} value */
export function optionValue(game, name, value) {
  const plain = typeof value === "boolean" ? t(`option.${value}`) : valueInWords(value);
  return game.texts[`option.${name}.${value}`] ?? plain;
}

/** @param {number} seconds */
export const incrementInWords = (seconds) =>
  seconds ? duration(seconds) : t("setting.increment.none");

/** @param {Game} game @param {Pick<Table, "options" | "custom_cards">} chosen */
export const optionRows = (game, { options, custom_cards }) => [
  ...Object.entries(options).map(([name, value]) => [
    game.label("option", name),
    optionValue(game, name, value),
  ]),
  (custom_cards || game.info.stand_in_cards) && [
    game.label("option", "cards"),
    t(custom_cards ? "cards.custom" : "cards.stand_in"),
  ],
];

/** @param {Table["settings"]} settings */
export const clockRows = ({ clock_seconds, increment_seconds = null }) => [
  [
    t(increment_seconds === null ? "setting.clock" : "setting.bank"),
    clock_seconds ? duration(clock_seconds) : t("setting.clock.none"),
  ],
  increment_seconds !== null && [t("setting.increment"), incrementInWords(increment_seconds)],
];

/** @param {{rows: (unknown[] | false | null | undefined)[]}} props each is a label and a value */
export const ChoiceList = ({ rows }) =>
  html`<dl class="ts-choices">
    ${rows.map((row) => row && html`<div><dt>${row[0]}</dt><dd>${row[1]}</dd></div>`)}
  </dl>`;

/** What was chosen when the table was made. @param {{game: Game, table: Table}} props */
export function Choices({ game, table }) {
  const { settings, played_on_from: origin } = table;
  const yesOrNo = (/** @type {boolean} */ value) => t(`option.${value}`);
  const hasRivals = sidesAt(table).length > 1;
  const kinds = tableKindInWords(table);
  const rows = [
    kinds.length > 0 && [t("choices.kind"), kinds.join(", ")],
    ...optionRows(game, table),
    ...clockRows(settings),
    [t("setting.undo"), yesOrNo(settings.undo)],
    table.seats === 1 && [t("setting.best_scores"), yesOrNo(Boolean(settings.best_scores))],
    hasRivals && [t("setting.rated"), yesOrNo(table.counts_as_rated ?? table.rated)],
    [t("setting.public"), t(`setting.public.${settings.public}`)],
    table.seats > 1 &&
      !table.tournament &&
      !teamsAt(table).length && [
        t("setting.random_seats"),
        yesOrNo(Boolean(settings.random_seats)),
      ],
    settings.auto_start && !table.tournament && [t("setting.auto_start"), yesOrNo(true)],
    settings.hot_seat && [t("setting.hot_seat"), yesOrNo(true)],
    origin && [
      t("choices.origin"),
      html`<a href=${local(`/tables/${origin[0]}/replay?at=${origin[1]}`)}>${t("choices.origin.link")}</a>`,
    ],
  ];
  return html`<${ChoiceList} rows=${rows} />`;
}

/** @param {{game: Game}} props */
export function Rules({ game }) {
  const chapters = [];
  for (let n = 1; `rules.${n}.title` in game.texts; n++) {
    const paragraphs = (game.texts[`rules.${n}.body`] ?? "").split("\n");
    chapters.push(html`<details open=${n === 1}>
      <summary>${game.texts[`rules.${n}.title`]}</summary>
      ${paragraphs.map((text) => html`<p>${text}</p>`)}
    </details>`);
  }
  return html`<div class="ts-rules ts-scroll" tabindex="0">
    ${chapters.length ? chapters : html`<p class="ts-empty">${t("rules.none")}</p>`}
  </div>`;
}
