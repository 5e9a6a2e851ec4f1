/** The template language of docs/boards.md. `engine/texts.py` is the same for the terminal. */

const FIELD = /\{(\w+)(?::([\w.]+))?\}/g;
// A stranger's texts may refer to one another without end.
const DEEPEST = 16;
const MOST_LOOKED_UP = 100_000;

/**
 * @param {string} template
 * @param {Record<string, any>} data
 * @param {Record<string, string>} texts
 * @param {string[]} names the players' names, by seat
 * @returns {string}
 */
export function fill(template, data, texts, names) {
  return fillWithin({ characters: MOST_LOOKED_UP }, DEEPEST, template, data, texts, names);
}

/** @param {{characters: number}} left @param {number} depth @param {Parameters<typeof fill>} what
 * @returns {string} */
function fillWithin(left, depth, ...what) {
  const [template, data, texts, names] = what;

  /** @param {any} value @param {string | undefined} style @returns {string} */
  function show(value, style) {
    if (style === "count") return String(Object.keys(value ?? []).length);
    if (style === "per_seat") {
      const pairs = Object.entries(value ?? []).filter(([, amount]) => amount);
      return pairs.map(([seat, amount]) => `${names[Number(seat)]} ${amount}`).join(", ") || "0";
    }
    if (Array.isArray(value)) {
      if (!value.length) return texts[`${style}.none`] ?? "";
      return value.map((item) => show(item, style)).join(", ");
    }
    if (style === "seat" && typeof value === "number") return names[value];
    const word = typeof value === "string" ? value : JSON.stringify(value);
    const nested = style && (texts[`${style}.${word}`] ?? texts[`${style}.other`]);
    if (nested === undefined) return word;
    left.characters -= nested.length;
    if (!depth || left.characters < 0) return "…";
    const inner = value && typeof value === "object" ? value : { value };
    return fillWithin(left, depth - 1, nested, { ...data, ...inner }, texts, names);
  }

  return template.replace(FIELD, (_, field, style) => show(data[field] ?? null, style));
}

/** Turns `great_wall` or `GreatWall` into "Great wall", for a game that has no text for it.
 * @param {string} name */
export function inWords(name) {
  const words = name.replace(/_/g, " ").replace(/(?<=[a-z])[A-Z]/g, (c) => ` ${c.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Writes any value of a move or an event as plain words, with no brackets or quotes.
 * @param {unknown} value @returns {string} */
export function valueInWords(value) {
  if (value === null || value === undefined) return "–";
  if (typeof value === "boolean") return value ? "✓" : "✗";
  if (Array.isArray(value)) return value.map(valueInWords).join(", ") || "–";
  if (typeof value !== "object") return String(value).replace(/_/g, " ");
  const fields = Object.entries(value).filter(([, inner]) => inner !== null);
  return fields.map(([name, inner]) => `${valueInWords(name)} ${valueInWords(inner)}`).join(", ");
}
