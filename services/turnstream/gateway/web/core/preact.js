/** The vendored libraries. Absolute paths let the type check find their published types. */

import htm from "/static/vendor/htm.js";
import { h } from "/static/vendor/preact.js";

export * from "/static/vendor/hooks.js";
export { render } from "/static/vendor/preact.js";

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => any} */
export const html = htm.bind(h);
