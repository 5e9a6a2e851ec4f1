/** A game's options as form fields, made from its JSON Schema. */

/** @import { Game } from "../core/games.js" */
/** @import { Schema } from "../core/types.js" */

import { API, ApiError } from "../core/api.js";
import { badEntry, readFile } from "../core/errors.js";
import { language, t } from "../core/language.js";
import { html } from "../core/preact.js";
import { optionValue } from "../table/rules.js";
import { Check, Field } from "../ui/controls.js";

/** Lists a game's options. One of the type `X | null` gets the form field for `X`.
 * @param {Game} game */
const optionsOf = (game) =>
  Object.entries(game.info.options_schema.properties ?? {}).map(([name, declared]) => {
    const others = declared.anyOf?.filter(({ type }) => type !== "null");
    const schema = { ...(others?.length === 1 && others[0]), ...declared };
    return { name, schema, optional: others?.length !== declared.anyOf?.length };
  });

/** @param {Schema} schema @param {boolean} optional @returns {unknown[] | undefined} */
function choicesOf(schema, optional) {
  const choices =
    schema.enum ?? (optional && schema.type === "boolean" ? [true, false] : undefined);
  return choices && optional ? [null, ...choices] : choices;
}

/** Makes choosing the same file again count as a new choice, since the file may have been mended.
 * A browser would take it for a cancelled one. @param {{currentTarget: HTMLInputElement}} event */
function chooseAfresh({ currentTarget: input }) {
  const chosen = new DataTransfer();
  for (const file of input.files ?? []) chosen.items.add(file);
  input.value = "";
  input.oncancel = () => {
    if (!input.files?.length) input.files = chosen.files;
  };
}

/** @param {{game: Game} & Record<string, unknown>} props */
function CardFile({ game, ...field }) {
  const { id, version, assets } = game.info;
  const workbook = `${API}/rulesets/${id}/${version}/cards.xlsx?language=${language.value}`;
  const downloads = [
    ["xlsx", assets.includes("workbook.json") && workbook, t("cards.workbook")],
    ["csv", game.asset("cards.csv"), t("cards.download")],
  ];
  return html`<div class="ts-field">
    <${Field} ...${field} type="file" onClick=${chooseAfresh}
      accept=".xlsx,.ods,.xls,.csv,.tsv,.txt,text/csv" />
    ${downloads.map(
      ([kind, address, text]) =>
        address &&
        html`<small><a href=${address} download="${id}-cards.${kind}">${text}</a></small>`,
    )}
  </div>`;
}

/** @param {{game: Game, name: string, schema: Schema, optional: boolean}} props */
function Option({ game, name, schema, optional }) {
  const help = game.texts[`option.${name}.help`];
  const shared = {
    name: `option.${name}`,
    label: game.label("option", name),
    help: help ?? schema.description,
  };
  const choices = choicesOf(schema, optional);

  if (schema.format === "card-set") {
    return html`<${CardFile} game=${game} ...${shared} help=${help ?? t("cards.help")} />`;
  }
  if (choices) {
    const labelled = choices.map((value) => [
      JSON.stringify(value),
      optionValue(game, name, value),
    ]);
    return html`<${Field} ...${shared} choices=${labelled} initial=${JSON.stringify(schema.default)} />`;
  }
  if (schema.type === "boolean") return html`<${Check} ...${shared} initial=${schema.default} />`;
  if (schema.type === "integer" || schema.type === "number") {
    return html`<${Field} ...${shared} type="number" min=${schema.minimum} max=${schema.maximum}
      step=${schema.type === "integer" ? 1 : "any"} initial=${schema.default} />`;
  }
  const initial = schema.type === "string" ? schema.default : JSON.stringify(schema.default);
  return html`<${Field} ...${shared} initial=${initial} />`;
}

/** @param {{game: Game}} props */
export const OptionFields = ({ game }) =>
  optionsOf(game).map((option) => html`<${Option} key=${option.name} game=${game} ...${option} />`);

/** Throws a refusal again, with the texts in which the game tells the faults of a card file.
 * @param {Game} game */
export const withTextsOf = (game) => (/** @type {unknown} */ error) => {
  if (error instanceof ApiError) error.texts = game.texts;
  throw error;
};

/** Encodes a file's raw bytes, because it is the server that detects a spreadsheet's encoding.
 * @param {Blob} file */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** Reads an option from its form field. Returns undefined to leave the option at its default.
 * @param {FormDataEntryValue | null} entry @param {Schema} schema @param {boolean} optional */
async function readOption(entry, schema, optional) {
  if (entry instanceof File)
    return entry.name ? { base64: await base64(await readFile(entry)) } : undefined;
  if (choicesOf(schema, optional)) return JSON.parse(String(entry));
  if (schema.type === "boolean") return entry !== null;
  if (!entry) return optional ? null : undefined;
  if (schema.type === "integer" || schema.type === "number") return Number(entry);
  if (schema.type === "string") return entry;
  try {
    return JSON.parse(entry);
  } catch {
    throw badEntry("bad_option");
  }
}

/** @param {Game} game @param {FormData} fields */
export async function readOptions(game, fields) {
  const read = optionsOf(game).map(async ({ name, schema, optional }) => [
    name,
    await readOption(fields.get(`option.${name}`), schema, optional),
  ]);
  return Object.fromEntries(await Promise.all(read));
}
