/** What the viewer can do at a tournament: sign up, go to their table, withdraw, and organise. */

/** @import { Tournament } from "./shared.js" */

import { randomHex } from "../core/api.js";
import { t } from "../core/language.js";
import { html } from "../core/preact.js";
import { local } from "../core/root.js";
import { isMe } from "../core/seats.js";
import { publicLink, signUp } from "../core/session.js";
import { NameFields } from "../people/name.js";
import { Action, CopyBox, Form } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { myGame, myStanding } from "./shared.js";

/**
 * @typedef {(what: string, body?: object) => Promise<unknown>} Ask sends a command to the tournament
 * @typedef {{tournament: Tournament, ask: Ask}} Props
 */

/** @param {{text: string, icon?: string, children?: unknown}} props */
const Note = ({ text, icon = "person", children }) =>
  html`<div class="ts-banner"><p role="status"><${Icon} name=${icon} />${text}</p>${children}</div>`;

/** @param {Props} props */
function SignUp({ ask }) {
  /** @param {FormData} fields */
  async function join(fields) {
    await signUp(fields);
    await ask("join", { nonce: randomHex() });
  }
  return html`<${Form} submit=${t("tournament.join")} onSubmit=${join}><${NameFields} /><//>`;
}

/** What an entrant who has no table now is waiting for. @param {Tournament} tournament */
function whatIsAwaited({ status, rounds }) {
  if (status === "open") return "start";
  return rounds.at(-1)?.byes.some(isMe) ? "bye" : "round";
}

/** @param {Props} props */
export function MyPart({ tournament, ask }) {
  const [state, game] = [myStanding(tournament)?.state, myGame(tournament)];
  if (tournament.status === "finished") return null;
  if (!state) return tournament.status === "open" && html`<${SignUp} ask=${ask} />`;
  const mayReturn = state !== "in" && state !== "removed";
  return html`${
    game &&
    html`<${Note} icon="play" text=${t("tournament.table_ready", tournament)}>
      <a class="ts-button primary" href=${local(`/tables/${game.table_id}`)}>${t("tournament.go_to_table")}</a>
    <//>`
  }
  ${state === "in" && !game && html`<${Note} icon="clock" text=${t(`tournament.awaits.${whatIsAwaited(tournament)}`)} />`}
  ${
    state !== "in" &&
    html`<${Note} text=${t(`tournament.you.${state}`)}>
      ${mayReturn && html`<${Action} class="primary" does=${() => ask("join")}>${t("tournament.come_back")}<//>`}
    <//>`
  }`;
}

/** @param {Props} props */
export function Invitation({ tournament: { status, tournament_id } }) {
  const label = t(status === "open" ? "tournament.link.open" : "tournament.link");
  return html`<div class="ts-field">
    <b>${label}</b>
    <${CopyBox} label=${label} text=${publicLink(`/tournaments/${tournament_id}`)} />
  </div>`;
}

/** @param {Props & {mayCancel: boolean}} props */
export function Controls({ tournament, ask, mayCancel }) {
  const { status, entrants, fewest_players } = tournament;
  if (status === "finished") return null;
  const mayStart = status === "open" && isMe(tournament.organiser);
  const isTooSmall = entrants < fewest_players;
  const after = (/** @type {string} */ topic, /** @type {string} */ what) => async () =>
    (await confirmed(topic, { count: entrants })) && ask(what);
  const withdraw = status === "open" ? () => ask("withdraw") : after("withdraw", "withdraw");
  return html`<div class="ts-row">
    ${
      mayStart &&
      html`<${Action} class="primary" icon="play" disabled=${isTooSmall} does=${after("start_tournament", "start")}>
        ${t("tournament.start")}
      <//>`
    }
    ${myStanding(tournament)?.state === "in" && html`<${Action} does=${withdraw}>${t("tournament.withdraw")}<//>`}
    ${mayCancel && html`<${Action} does=${after("cancel_tournament", "cancel")}>${t("tournament.cancel")}<//>`}
  </div>
  ${mayStart && isTooSmall && html`<small>${t("tournament.needs", { count: fewest_players })}</small>`}`;
}
