/** The panel's words. They are kept apart from the client's, which every host serves. */

import { language } from "/static/core/language.js";
import { fill } from "/static/core/template.js";

const en = {
  ready: "Save a file to reload.",
  loading: "Loading…",
  replayed: "Moves replayed: {replayed}",
  stopped: "Moves replayed: {replayed}. Kept: {kept}.",
  broken: "Mend the file, and save.",
  "broken.kept": "Mend the file, and save. Moves kept: {kept}.",
  "lost.ended": "turnstream dev has ended.",
  "lost.link": "Open the link that turnstream dev printed.",
  deal: "New deal",
  table: "Table",
  reports: "Errors",
  "fault.load": "The game does not start",
  "fault.play": "The rules raised an error",
  "fault.board": "The board raised an error",
  stop: "The replay stopped at move {number}, by player {seat}",
  "stop.kept": "It and the later moves are kept until you move or undo.",
  "cause.refused": "is now refused under rule {rule}.",
  "cause.unlisted": "is no longer among the legal moves.",
  "cause.malformed": "no longer fits the game’s moves.",
  "cause.turn": "would now be out of turn.",
  "cause.over": "would now come after the end of the game.",
  "cause.raised": "raises an error.",
};

/** @type {typeof en} */
const it = {
  ready: "Salva un file per ricaricare.",
  loading: "Caricamento…",
  replayed: "Mosse rigiocate: {replayed}",
  stopped: "Mosse rigiocate: {replayed}. Conservate: {kept}.",
  broken: "Correggi il file e salva.",
  "broken.kept": "Correggi il file e salva. Mosse conservate: {kept}.",
  "lost.ended": "turnstream dev è terminato.",
  "lost.link": "Apri il link mostrato da turnstream dev.",
  deal: "Nuova partita",
  table: "Tavolo",
  reports: "Errori",
  "fault.load": "Il gioco non si avvia",
  "fault.play": "Le regole hanno generato un errore",
  "fault.board": "Il tabellone ha generato un errore",
  stop: "La ripetizione si è fermata alla mossa {number}, del giocatore {seat}",
  "stop.kept": "Questa mossa e le successive sono conservate finché non muovi o annulli.",
  "cause.refused": "ora è vietata dalla regola {rule}.",
  "cause.unlisted": "non è più tra le mosse consentite.",
  "cause.malformed": "non corrisponde più alle mosse del gioco.",
  "cause.turn": "ora sarebbe fuori turno.",
  "cause.over": "ora verrebbe dopo la fine della partita.",
  "cause.raised": "genera un errore.",
};

/** @type {Record<string, Record<string, string>>} */
const TEXTS = { en, it };

/** @param {string} key @param {Record<string, unknown>} [data] */
export const say = (key, data = {}) => fill((TEXTS[language.value] ?? en)[key], data, {}, []);
