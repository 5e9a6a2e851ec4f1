/** Inputs for the moves that a player fills in, such as a word or a bid. */

import { number, t } from "../core/language.js";
import { html, useId, useLayoutEffect, useRef } from "../core/preact.js";
import { inWords, valueInWords } from "../core/template.js";

/**
 * @typedef {Record<string, any>} Schema
 * @typedef {{type: string, given?: Record<string, unknown>, fields?: Record<string, Schema>}} Blank
 * @typedef {{blanks?: Blank[], version: number, act: (move: any) => void, t: Function}} Props
 */

/** @param {Props} game @param {string} key @param {object} [data] */
function ownText(game, key, data) {
  const text = game.t(key, data);
  return text === key ? undefined : text;
}

/** @param {Schema} schema @returns {unknown[] | undefined} */
const choicesOf = (schema) => schema.enum && [...(schema.nullable ? [null] : []), ...schema.enum];

/** @param {Schema} schema */
function boundsInWords({ type, minimum, maximum, minLength, maxLength }) {
  const [least, most] = type === "string" ? [minLength || 1, maxLength] : [minimum, maximum];
  if (least === undefined || most === undefined) return "";
  const data = { least: number(least), most: number(most) };
  if (type === "string" && least === most) return t("blank.exact_length", data);
  return t(type === "string" ? "blank.length" : "blank.range", data);
}

/** @param {Schema} schema */
const attributesOf = (schema) =>
  schema.type === "integer"
    ? { type: "number", step: 1, min: schema.minimum, max: schema.maximum }
    : { type: "text", minlength: schema.minLength, maxlength: schema.maxLength };

/** @param {HTMLInputElement} input @param {Schema} schema */
function read({ value, checked }, schema) {
  if (schema.enum) return choicesOf(schema)?.[Number(value)];
  if (schema.type === "boolean") return checked;
  if (!value.trim() && schema.nullable) return null;
  return schema.type === "integer" ? Number(value) : value.trim();
}

/** @param {{game: Props, blank: Blank, name: string, schema: Schema}} props */
function Input({ game, blank, name, schema }) {
  const [id, key] = [useId(), `blank.${blank.type}.${name}`];
  const label = html`<label for=${id}>${ownText(game, key, blank.given) ?? inWords(name)}</label>`;
  const shared = { id, name, "data-step": blank.type };
  if (schema.type === "boolean") {
    return html`<div class="ts-check">
      <input type="checkbox" ...${shared} defaultChecked=${schema.default} />${label}
    </div>`;
  }
  const choices = choicesOf(schema)?.map(
    (value, at) => html`<option value=${at} defaultSelected=${value === schema.default}>
      ${ownText(game, `${key}.${value}`) ?? valueInWords(value)}
    </option>`,
  );
  if (choices)
    return html`<div class="ts-field">${label}<select ...${shared}>${choices}</select></div>`;
  const mayBeEmpty = schema.nullable || (schema.type === "string" && schema.default === "");
  return html`<div class="ts-field">
    ${label}
    <input ...${shared} ...${attributesOf(schema)} required=${!mayBeEmpty} autocomplete="off"
      defaultValue=${schema.default} aria-describedby="${id}-bounds" />
    <small id="${id}-bounds">${boundsInWords(schema)}</small>
  </div>`;
}

/** One move to fill in. It is no form, because a sandboxed frame would not let one be submitted.
 * @param {{game: Props, blank: Blank}} props */
export function BlankMove({ game, blank }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const fields = Object.entries(blank.fields ?? {});

  // What was typed stays after a refusal and through the others' moves, but not once it is played.
  const sent = useRef(false);
  useLayoutEffect(() => {
    if (!sent.current) return;
    sent.current = false;
    for (const input of box.current?.querySelectorAll("input") ?? []) {
      input.value = input.defaultValue;
    }
  }, [game.version]);

  function send() {
    const inputs = /** @type {HTMLInputElement[]} */ ([
      ...(box.current?.querySelectorAll("[name]") ?? []),
    ]);
    if (!inputs.every((input) => input.reportValidity())) return;
    const typed = fields.map(([name, schema], at) => [name, read(inputs[at], schema)]);
    sent.current = true;
    game.act({ type: blank.type, ...blank.given, ...Object.fromEntries(typed) });
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.target instanceof HTMLButtonElement) return;
    // Within a field, the arrow keys are not the board's.
    if (event.key.startsWith("Arrow")) event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    // The page learns from the click which button to mark, and that the player uses the keyboard.
    if (!event.repeat) box.current?.querySelector("button")?.click();
  }

  function onInput() {
    sent.current = false;
  }

  const label = ownText(game, `blank.${blank.type}`, blank.given) ?? inWords(blank.type);
  return html`<div class="ts-blank" role="group" aria-label=${label} ref=${box} onKeyDown=${onKeyDown} onInput=${onInput}>
    ${fields.map(([name, schema]) => html`<${Input} game=${game} blank=${blank} name=${name} schema=${schema} />`)}
    <button type="button" class="primary" data-move=${blank.type} onClick=${send}>${label}</button>
  </div>`;
}

/** All the moves that the viewer may fill in. @param {{game: Props}} props the board's properties */
export const Blanks = ({ game }) =>
  (game.blanks ?? []).map(
    (blank, at) =>
      html`<${BlankMove} key=${JSON.stringify([at, blank.type, blank.given])} game=${game} blank=${blank} />`,
  );
