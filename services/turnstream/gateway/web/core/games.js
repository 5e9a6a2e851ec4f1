/** A game's announcement, texts and board. */

/** @import { Api, Move, Ruleset } from "./types.js" */

import { Link } from "../framed/link.js";
import { API, get } from "./api.js";
import { useLoad } from "./hooks.js";
import { language, pageTexts } from "./language.js";
import { useMemo } from "./preact.js";
import { local } from "./root.js";
import { Store, useStore } from "./store.js";
import { addStyles } from "./styles.js";
import { fill, inWords, valueInWords } from "./template.js";

/**
 * @typedef {object} BoardModule
 * @property {Function} [default]
 * @property {Link} [link] the way to a stranger's board, whose code is never loaded into the page
 * @property {(props: any) => string} [prompt]
 * @property {(props: any) => (number | null)[]} [scores]
 * @property {(props: any, move: Move) => string} [consequence]
 * @property {(props: any, move: Move) => boolean} [reveals]
 */

export class Game {
  /** @type {Record<string, Record<string, string>>} */
  #byLanguage;
  /** @type {Record<string, Record<string, string>>} */
  #merged = {};

  /** @param {Ruleset} info @param {Record<string, Record<string, string>>} byLanguage */
  constructor(info, byLanguage) {
    this.info = info;
    this.#byLanguage = byLanguage;
  }

  /** The game's texts in the reader's language, with English for any that are missing. */
  get texts() {
    const code = language.value;
    this.#merged[code] ??= { ...this.#byLanguage.en, ...this.#byLanguage[code] };
    return this.#merged[code];
  }

  get name() {
    return this.texts.name ?? this.info.name;
  }

  /** The text `PREFIX.NAME`, or else the name in words. @param {string} prefix @param {string} name */
  label(prefix, name) {
    return this.texts[`${prefix}.${name}`] ?? inWords(name);
  }

  /** Makes the function `t`, with which a board looks up and fills in the game's texts.
   * @param {string[]} names */
  translator(names) {
    return (/** @type {string} */ key, data = {}) =>
      fill(this.texts[key] ?? key, data, this.texts, names);
  }

  /** Describes a move or an event for which the game has no text.
   * @param {string} type @param {Record<string, any>} fields @param {string[]} names */
  plainly(type, { seat, ...rest }, names) {
    const said = [inWords(type), valueInWords(rest)].filter(Boolean).join(": ");
    return typeof seat === "number" && names[seat] ? `${names[seat]} · ${said}` : said;
  }

  /** @param {Move} move @param {string[]} names */
  describe({ type, ...fields }, names) {
    const template = this.texts[`move.${type}`];
    return template ? fill(template, fields, this.texts, names) : this.plainly(type, fields, names);
  }

  /** Fills in one of the client's own texts, which may refer to players by seat.
   * @param {string} key @param {object} data
   * @param {string[]} names */
  say(key, data, names) {
    return fill(pageTexts[key], data, pageTexts, names);
  }

  /** The address of one of the game's files, or null if it has no such file.
   * @param {string} path */
  asset(path) {
    return this.info.assets.includes(path) ? API + assetPath(this.info, path) : null;
  }
}

/** @param {Ruleset} info @param {string} path */
const assetPath = ({ id, version }, path) => `/rulesets/${id}/${version}/assets/${path}`;

/** @type {Map<string, Record<string, Record<string, string>>>} */
const loadedTexts = new Map();

/** These texts stand beside other games', which a stranger's must not crowd out.
 * @param {Record<string, string>} texts */
function shortenForLobby(texts) {
  for (const [key, most] of Object.entries({ name: 80, tagline: 240 })) {
    if (texts[key]?.length > most) texts[key] = `${texts[key].slice(0, most)}…`;
  }
}

/** @param {Ruleset} info */
async function withTexts(info) {
  const path = assetPath(info, "texts.json");
  if (info.assets.includes("texts.json") && !loadedTexts.has(path)) {
    const byLanguage = await get(path);
    if (info.untrusted) Object.values(byLanguage).forEach(shortenForLobby);
    loadedTexts.set(path, byLanguage);
  }
  return new Game(info, loadedTexts.get(path) ?? {});
}

/** Every game on offer, at the version that new tables get. @returns {Promise<Game[]>} */
export async function loadGames() {
  /** @type {Api["Rulesets"]} */
  const { items } = await get("/rulesets");
  return Promise.all(items.map(withTexts));
}

const preloaded = new Set();

/** Loads a game's own board. Returns null if the plain board is to be used.
 * @param {Game} game @returns {Promise<BoardModule | null>} */
async function loadBoard(game) {
  const [script, styles] = [game.asset("board/board.js"), game.asset("board/board.css")];
  if (!script || new URLSearchParams(location.search).get("board") === "plain") return null;
  if (game.info.untrusted) {
    await addStyles(local("/static/framed/frame.css")).catch(console.error);
    return { link: new Link() };
  }
  // The browser would otherwise learn of a board's modules one import at a time.
  for (const path of game.info.assets.filter((one) => /^board\/[^/]+\.js$/.test(one))) {
    const hint = { rel: "modulepreload", href: game.asset(path) };
    if (preloaded.has(hint.href)) continue;
    preloaded.add(hint.href);
    document.head.append(Object.assign(document.createElement("link"), hint));
  }
  try {
    const [module] = await Promise.all([import(script), styles && addStyles(styles)]);
    return module;
  } catch (error) {
    console.error(`the board of ${game.info.id} did not load`, error);
    return null;
  }
}

const NO_NEWS = new Store(0);

/** The game that a table plays, with its board.
 * @param {Pick<Api["TableInfo"], "ruleset" | "ruleset_version"> | null | undefined} table */
export function useGame(table) {
  const found = useLoad(async () => {
    if (!table) return undefined;
    // An uploaded log names its own game. A path in place of the name could fetch a stranger's file
    // that passes for the announcement of a trusted game.
    const id = table.ruleset.replace(/[^\w-]/g, "_");
    const info = await get(`/rulesets/${id}/${Number(table.ruleset_version)}`);
    const [game, board] = await Promise.all([withTexts(info), loadBoard(new Game(info, {}))]);
    return { game, board };
  }, [table?.ruleset, table?.ruleset_version]);
  // A framed board answers later than it is asked, and then all that shows its answers is redrawn.
  const link = found.data?.board?.link;
  const news = useStore(link ?? NO_NEWS);
  const data = useMemo(
    () => found.data && (link ? { ...found.data, board: link.asBoard() } : found.data),
    [found.data, news],
  );
  return { ...found, data };
}
