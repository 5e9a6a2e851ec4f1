/** The script of a stranger's frame: it draws the board from the page's messages. */

import { setLanguage } from "../core/language.js";
import { html, render, useErrorBoundary, useLayoutEffect } from "../core/preact.js";
import { local } from "../core/root.js";
import { addStyles } from "../core/styles.js";
import { fill } from "../core/template.js";
import { BoardArea, focusMoves } from "../table/board-area.js";
import { showChoice, showMarks, useChoiceInView } from "../table/choice.js";
import { useDoubleClickGuard } from "../table/double-click.js";

/** @typedef {Record<string, any>} Fields */

const KEEPS_ITS_KEYS = "input, select, textarea";

// No policy forbids WebRTC in every browser, and XSLT could make an inner frame that has it again.
for (const name of Object.getOwnPropertyNames(window)) {
  if (/^(webkit)?RTC|^XSLT/.test(name)) Reflect.deleteProperty(window, name);
}

/** @type {MessagePort} */
let page;
/** @type {Fields} */
let board;
/** @type {Record<string, string>} */
let texts = {};
/** @type {Fields} */
let drawn = {};

/** @param {string} type @param {Fields} [fields] */
const tell = (type, fields) => page.postMessage({ type, ...fields });

/** @param {unknown} error */
function fail(error) {
  console.error("the board failed", error);
  tell("failed");
}

/** The properties of docs/boards.md, for a board that is only looked at. @param {Fields} props */
const withFunctions = (props) => ({
  ...props,
  act: () => {},
  t: (/** @type {string} */ key, data = {}) => fill(texts[key] ?? key, data, texts, props.names),
});

/** Calls one of the board's optional exports, and gives its answer as plain data.
 * @param {string} name @param {Fields} props @param {Fields} [move] */
function answer(name, props, move) {
  try {
    const value = board[name]?.(withFunctions(props), move) ?? null;
    return name === "reveals" ? Boolean(value ?? true) : JSON.parse(JSON.stringify(value));
  } catch (error) {
    console.error(`the board's ${name} failed`, error);
  }
}

/** It is drawn only while there is a choice, or it would scroll a replay away from its marks.
 * @param {Fields} props */
function ChoiceInView({ legal, blanks, layout, before }) {
  const marked = Boolean(layout && before);
  useChoiceInView(JSON.stringify([legal, blanks, marked]), (value) => tell("sight", { value }));
  return null;
}

/** @param {{props: Fields, busy: boolean, holding?: boolean, mayFocus: boolean}} shown */
function Stage({ props, busy, holding, mayFocus }) {
  const { seat, version, legal, blanks } = props;
  const [fault] = useErrorBoundary(fail);
  const guard = useDoubleClickGuard();
  useLayoutEffect(reportHeight, []);

  /** @param {Fields} move */
  function act(move) {
    const [reveals, consequence] = ["reveals", "consequence"].map((one) =>
      answer(one, props, move),
    );
    tell("move", { seat, version, json: JSON.stringify(move), reveals, consequence });
  }

  const toMove = legal.length + blanks.length > 0;
  return html`<div class="ts-stage" onClickCapture=${guard}>
    <${BoardArea} version=${version} takesFocus=${mayFocus && toMove} busy=${busy} holding=${holding}
      onRethink=${() => tell("rethink")}>
      ${!fault && html`<${board.default} ...${withFunctions(props)} act=${act} />`}
    <//>
    ${toMove && html`<${ChoiceInView} ...${props} />`}
  </div>`;
}

function reportHeight() {
  const area = /** @type {HTMLElement} */ (document.querySelector(".ts-board"));
  const report = () => tell("height", { value: area.offsetHeight + 2 * area.offsetTop + 1 });
  new ResizeObserver(report).observe(area);
}

/** @type {Record<string, () => void>} */
const SHOWS = { choice: showChoice, marks: showMarks, focus: focusMoves };

/** @type {Record<string, (message: any) => void>} */
const HANDLERS = {
  texts({ lang, page: pageTexts, game }) {
    texts = game;
    setLanguage(lang, pageTexts);
  },
  draw({ theme, props, ...shown }) {
    // A message copies everything, but a board's hooks expect an unchanged value to be the same one.
    for (const [name, value] of Object.entries(drawn)) {
      if (JSON.stringify(value) === JSON.stringify(props[name])) props[name] = value;
    }
    drawn = props;
    document.documentElement.dataset.theme = theme;
    render(
      html`<${Stage} props=${props} ...${shown} />`,
      /** @type {Element} */ (document.getElementById("app")),
    );
  },
  ask: ({ id, name, props, move }) => tell("answer", { id, value: answer(name, props, move) }),
  show: ({ what }) => SHOWS[what](),
};

/** @param {KeyboardEvent} event */
function passKeyOn(event) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  const kept = key === " " ? `${KEEPS_ITS_KEYS}, button, summary` : KEEPS_ITS_KEYS;
  const taken = event.defaultPrevented || /** @type {Element} */ (target).closest(kept);
  if (!(taken || altKey || ctrlKey || metaKey)) tell("key", { value: key });
}

/** @param {MessageEvent} event */
async function begin({ source, data: { script, styles }, ports }) {
  if (source !== parent || page) return;
  page = ports[0];
  try {
    const sheets = [local("/static/framed/frame.css"), styles].filter(Boolean).map(addStyles);
    [board] = await Promise.all([import(script), ...sheets]);
  } catch (error) {
    return fail(error);
  }
  tell("exports", { names: Object.keys(board) });
  page.onmessage = ({ data }) => HANDLERS[data.type](data);
  addEventListener("keydown", passKeyOn);
  addEventListener("click", ({ clientX: x, clientY: y }) => tell("click", { x, y }), true);
}

addEventListener("message", begin);
