/** Collects the errors of a board's JavaScript, in the page or in the board's frame. */

import { Store } from "/static/core/store.js";

const MOST = 5;

export const errors = new Store(/** @type {string[]} */ ([]));

/** @param {string} text */
function note(text) {
  if (window !== parent) parent.postMessage({ devError: text }, "*");
  else if (errors.value.length < MOST && !errors.value.includes(text)) {
    errors.set([...errors.value, text]);
  }
}

/** Names a game's files as its author does. @param {string} text */
const withShortNames = (text) => text.replace(/https?:\/\/\S+?\/assets\//g, "");

/** @param {unknown} error */
function describe(error, place = "") {
  const [said, stack] = [String(error), (error instanceof Error && error.stack) || ""];
  const lines = (stack.startsWith(said) ? stack : `${said}\n${stack}`).trim().split("\n");
  const own = lines.filter((line) => !line.includes("/static/vendor/"));
  if (place && !stack.includes("/assets/")) own.splice(1, 0, `    at ${place}`);
  return withShortNames(own.join("\n"));
}

addEventListener("error", ({ error, filename, lineno, colno }) => {
  const place = filename.includes("/assets/") ? `${filename}:${lineno}:${colno}` : "";
  if (error !== null) note(describe(error, place));
});
addEventListener("unhandledrejection", ({ reason }) => note(describe(reason)));
addEventListener("message", ({ data, source }) => {
  if (source === frames[0] && typeof data?.devError === "string") note(data.devError);
});

// The error of a failed import names only the first module, and a missing picture raises none.
new PerformanceObserver((list) => {
  for (const entry of list.getEntries()) {
    const { name, responseStatus } = /** @type {PerformanceResourceTiming} */ (entry);
    if (responseStatus === 404 && name.includes("/assets/")) note(`404: ${withShortNames(name)}`);
  }
}).observe({ type: "resource" });

// The client catches a board's errors and logs them. Reporting one also finds the line of a syntax
// error, which is in no stack.
const log = console.error;
console.error = (...parts) => {
  const error = parts.find((part) => part instanceof Error);
  if (error) reportError(error);
  else if (String(parts[0]).startsWith("the board")) note(parts.join(": "));
  else log(...parts);
};
