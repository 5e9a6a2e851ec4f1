/** The twelve months with the Great Wall under them, and what is coming to the viewer. */

import { happened, html, mark, News, SeatChip } from "/static/kit.js";
import { Icon } from "./art.js";
import { Piece, sentences } from "./piece.js";

/** @import { Game, View, Outlook } from "./types.js" */

const MONTHS = 12;
const SUPER_EVENT_MONTH = 7;
const OMENS_COME_TRUE = ["EventBegan", "WallScored", "WallFellShort", "SuperEventBegan"];

/** The first month whose event has not begun. @type {(state: View) => number} */
const nextEventMonth = ({ month, phase }) =>
  ["actions", "persons", "wall"].includes(phase) ? month : month + 1;

/** The last month whose event has begun. @type {(state: View) => number} */
const lastEventMonth = (state) => nextEventMonth(state) - 1;

/** @type {(game: Game, outlook: Outlook, harmless: string) => string} */
function verdict({ state, seat, t }, outlook, harmless) {
  const alone =
    seat !== null && state.players[seat].palaces.every(({ persons }) => !persons.length);
  // Someone with no persons loses none, which must not read as being safe.
  if (alone && !outlook.points && harmless === "board.safe") {
    return t(state.phase === "draft" ? "board.nobody_yet" : "board.nobody_left");
  }
  const effects = [
    outlook.points && t("board.scores", outlook),
    outlook.releases && t("board.releases", outlook),
  ].filter(Boolean);
  return `${t("board.as_things_stand")} ${effects.join(", ") || t(harmless)}.`;
}

/** @type {(game: Game, event: string, outlook: Outlook) => string} */
const eventVerdict = (game, event, outlook) =>
  verdict(game, outlook, event === "festival" ? "board.no_prize" : "board.safe");

/** @param {{ outlook?: Outlook }} props */
const Stakes = ({ outlook }) => html`
  ${outlook?.points && html`<b class="good">+${outlook.points}<${Icon} name="points" /></b>`}
  ${outlook?.releases && html`<b class="bad">−${outlook.releases}<${Icon} name="person" /></b>`}`;

/** @param {{ game: Game, month: number }} props */
function Month({ game, month }) {
  const { state, t } = game;
  const event = state.calendar[month - 1];
  const outlook = month >= nextEventMonth(state) ? state.forecast?.events[event] : undefined;
  const text = sentences(
    t("board.month", { month, event }),
    t(`event_help.${event}`),
    outlook && eventVerdict(game, event, outlook),
  );
  return html`<${Piece} game=${game} kind="month-tile ${event}" text=${text} recent=${month === lastEventMonth(state) && mark(game, { type: "EventBegan", event })}>
    <b class="number">${month}</b>
    <${Icon} name=${event} />
    <span class="name">${t(`tile_event.${event}`)}</span>
    <span class="stakes"><${Stakes} outlook=${outlook} /></span>
  <//>`;
}

/** @param {{ game: Game, month: number }} props */
function WallSection({ game, month }) {
  const { state, t } = game;
  const section = state.wall[month - 1];
  const inspected = month === MONTHS || state.calendar[month - 1] === "mongols";
  const text = sentences(
    section ? t("board.wall_section", section) : t("board.wall_gap", { month }),
    inspected && t("board.wall_help"),
  );
  const kind = sentences("wall-section", section ? "built" : "gap", inspected && "tower");
  return html`<${Piece} game=${game} kind=${kind} text=${text} recent=${mark(game, { type: "WallTileLaid", month })} minor>
    ${section && html`<${SeatChip} seat=${section.seat} /><${Icon} name=${section.tile} />`}
  <//>`;
}

/** @type {(game: Game) => string[]} */
const superEventTexts = ({ state, t }) => [t("board.super", state), t("board.super_help", state)];

/** @param {{ game: Game }} props */
export function Year({ game }) {
  const { state, options, t } = game;
  return html`<ol class="year" aria-label=${t("board.year")}>
    ${state.calendar.map((_, index) => {
      const month = index + 1;
      const past = month < state.month || state.phase === "over";
      const now = month === state.month && !past;
      return html`<li class=${past ? "past" : ""} aria-current=${now ? "date" : undefined}>
        <${Month} game=${game} month=${month} />
        ${options.great_wall && html`<${WallSection} game=${game} month=${month} />`}
        ${
          month === SUPER_EVENT_MONTH &&
          options.super_events !== "off" &&
          html`<span class="super-event">
          <${Piece} game=${game} kind="medal" recent=${mark(game, { type: "SuperEventBegan" })} text=${superEventTexts(game).join(" ")}>
            <${Icon} name="super" />
          <//>
        </span>`
        }
      </li>`;
    })}
  </ol>`;
}

/** @param {{ icon: string, title: string, help: string, outlook?: Outlook, verdict?: string }} props */
function Omen({ icon, title, help, outlook, verdict }) {
  return html`<li>
    <${Icon} name=${icon} />
    <p>
      <b>${title}</b> ${help}${" "}
      ${outlook && html`<b class=${outlook.releases ? "bad" : outlook.points ? "good" : ""}>${verdict}</b>`}
    </p>
  </li>`;
}

/** The next event that is not Peace. Its month is 0 if there is none. @param {View} state */
function nextEvent(state) {
  const from = state.phase === "event" ? state.month : nextEventMonth(state);
  const month = state.calendar.findIndex((tile, i) => i + 1 >= from && tile !== "peace") + 1;
  const event = state.calendar[month - 1];
  const outlook = state.phase === "event" ? undefined : state.forecast?.events[event];
  return { month, event, outlook };
}

/** The month and the next event, in a line that stays in view on a phone while the board scrolls.
 * @param {{ game: Game }} props */
export function Glance({ game }) {
  const { state, seat, t } = game;
  if (state.phase === "over") return null;
  const { month, event, outlook } = nextEvent(state);
  const room = (seat === null ? [] : state.players[seat].palaces).reduce(
    (sum, { floors, persons }) => sum + floors - persons.length,
    0,
  );
  // A screen reader has all of this in full, from the year and the household.
  return html`<p class="glance" aria-hidden="true">
    <b>${t("board.glance.month", { month: Math.max(state.month, 1) })}</b>
    ${
      month > 0 &&
      html`<span class="stakes">
        <${Icon} name=${event} />
        ${t(month === state.month ? "board.glance.now" : "board.glance.later", { month, event })}
        <${Stakes} outlook=${outlook} />
      </span>`
    }
    ${seat !== null && html`<span>${t("board.glance.room", { count: room })}</span>`}
  </p>`;
}

/** @param {{ game: Game }} props */
function NextEvent({ game }) {
  const { state, t } = game;
  const { month, event, outlook } = nextEvent(state);
  if (!month) return null;
  return html`<${Omen}
    icon=${event}
    title=${t("board.month", { month, event })}
    help=${t(`event_help.${event}`)}
    outlook=${outlook}
    verdict=${outlook && eventVerdict(game, event, outlook)}
  />`;
}

/** @param {{ game: Game }} props */
function NextInspection({ game }) {
  const { state, t } = game;
  const from = nextEventMonth(state);
  const mongols = state.calendar.findIndex((tile, i) => i + 1 >= from && tile === "mongols") + 1;
  const [length, needed] = [state.wall.length, mongols || MONTHS];
  const underWay = state.phase === "wall" || state.phase === "year_end";
  const outlook = underWay
    ? undefined
    : state.forecast?.wall[length >= needed ? "long_enough" : "too_short"];
  return html`<${Omen}
    icon="wall"
    title=${t("board.wall_status", { length, needed, deadline: mongols || null })}
    help=${t("board.wall_help")}
    outlook=${outlook}
    verdict=${outlook && verdict(game, outlook, "board.safe")}
  />`;
}

/** @param {{ game: Game }} props */
export function Omens({ game }) {
  const { state, options } = game;
  if (state.phase === "over") return null;
  const [title, help] = superEventTexts(game);
  const news = happened(game, ...OMENS_COME_TRUE.map((type) => ({ type })))
    .filter(({ event }) => event !== "peace")
    .map((event) => game.t(`event.${event.type}`, event));
  return html`<ul class="omens">
    ${news.length > 0 && html`<li><${News} lines=${news} /></li>`}
    <${NextEvent} game=${game} />
    ${options.great_wall && html`<${NextInspection} game=${game} />`}
    ${
      options.super_events !== "off" &&
      state.month <= SUPER_EVENT_MONTH &&
      html`<${Omen} icon="super" title=${title} help=${help} />`
    }
  </ul>`;
}
