/** Brings the present choice into view. Nothing else scrolls a board. */

import { useLayoutEffect } from "../core/preact.js";

export const MOVES = ":is([data-move], [data-step]):not(:disabled)";
const BREATHING_SPACE = 8;

/** @typedef {{top: number, bottom: number}} Span */

/** @param {Element} root @param {string} selector */
const shownIn = (root, selector) =>
  [...root.querySelectorAll(selector)].filter((one) => one.checkVisibility());

/** @param {Element[]} elements @returns {Span} */
function spanOf(elements) {
  const boxes = elements.map((one) => one.getBoundingClientRect());
  return {
    top: Math.min(...boxes.map((box) => box.top)),
    bottom: Math.max(...boxes.map((box) => box.bottom)),
  };
}

/** The part of the stage that is left between what sticks to its edges, such as a hand of cards.
 * @param {Element} stage @param {Element[]} docks @returns {Span} */
function clearPart(stage, docks) {
  let { top, bottom } = stage.getBoundingClientRect();
  for (const dock of docks) {
    const { height } = dock.getBoundingClientRect();
    if (getComputedStyle(dock).bottom === "auto") top += height;
    else bottom -= height;
  }
  return { top, bottom };
}

/**
 * Scrolls the stage as little as it takes to show the first of these groups that fits, whole. If
 * none fits, the last is shown from its top.
 * @param {Element} stage @param {Element[][]} groups
 */
function bringIntoView(stage, ...groups) {
  const docks = shownIn(stage, "*").filter((one) => getComputedStyle(one).position === "sticky");
  const scrolls = (/** @type {Element} */ one) => !docks.some((dock) => dock.contains(one));
  const spans = groups
    .map((group) => group.filter(scrolls))
    .filter((group) => group.length)
    .map(spanOf);
  if (!spans.length) return;
  const clear = clearPart(stage, docks);
  const spare = (/** @type {Span} */ span) => clear.bottom - clear.top - (span.bottom - span.top);
  const span = spans.find((one) => spare(one) >= 0) ?? spans[spans.length - 1];
  const margin = Math.max(0, Math.min(BREATHING_SPACE, spare(span) / 2));
  const toShowTop = span.top - margin - clear.top;
  const toShowBottom = span.bottom + margin - clear.bottom;
  stage.scrollTo({ top: stage.scrollTop + Math.min(toShowTop, Math.max(0, toShowBottom)) });
}

/** The elements that hold the choice, and the buttons that make it. @param {Element} stage */
function choiceOn(stage) {
  const holders = shownIn(stage, "[data-choice]");
  const buttons = shownIn(stage, MOVES);
  const held = buttons.filter((button) => holders.some((holder) => holder.contains(button)));
  return [holders, holders.length ? held : buttons];
}

const theStage = () => document.querySelector(".ts-stage");

/** A board in a frame has a stage of its own. @param {Element | null} stage @param {string} what */
const tellFrame = (stage, what) =>
  stage?.querySelector("iframe")?.dispatchEvent(new CustomEvent("show", { detail: what }));

export function showChoice() {
  const stage = theStage();
  tellFrame(stage, "choice");
  if (stage) bringIntoView(stage, ...choiceOn(stage));
}

/** Shows what the board has marked as changed. */
export function showMarks() {
  const stage = theStage();
  tellFrame(stage, "marks");
  if (!stage) return;
  const marks = shownIn(stage, "[data-recent], .ts-change, .ts-board-news > *");
  bringIntoView(stage, marks, marks.slice(0, 1));
}

/** @param {Element[]} some @param {Element[]} others */
const sameElements = (some, others) =>
  some.length === others.length && some.every((one, place) => one === others[place]);

/**
 * Keeps the choice in view as it changes. A board changes it by itself after a `data-step` click,
 * so this watches the board's elements as well as `question`.
 * @param {string} question differs whenever the player is asked something new
 * @param {(inView: boolean) => void} onSight told whether any of the choice's buttons can be seen
 */
export function useChoiceInView(question, onSight) {
  useLayoutEffect(() => {
    const stage = theStage();
    if (!stage) return;
    let known = choiceOn(stage).flat();
    let inView = true;

    const look = () => {
      const { top, bottom } = stage.getBoundingClientRect();
      const boxes = shownIn(stage, MOVES).map((one) => one.getBoundingClientRect());
      inView = !boxes.length || boxes.some((box) => box.bottom > top && box.top < bottom);
      onSight(inView);
    };
    const hearFrame = (/** @type {any} */ { detail }) => {
      inView = detail;
      onSight(inView);
    };
    const changes = new MutationObserver(() => {
      const present = choiceOn(stage).flat();
      if (!sameElements(known, present)) showChoice();
      known = present;
    });
    // A banner that appears takes its room from the stage. A player who has scrolled away to study
    // the board is left there.
    const resizes = new ResizeObserver(() => inView && showChoice());
    const afterStep = (/** @type {Event} */ { target }) =>
      /** @type {Element} */ (target).closest("[data-step]") && requestAnimationFrame(showChoice);

    const attributeFilter = ["data-choice", "data-move", "data-step", "disabled"];
    changes.observe(stage, { subtree: true, childList: true, attributeFilter });
    resizes.observe(stage);
    stage.addEventListener("click", afterStep, true);
    stage.addEventListener("scroll", look);
    stage.addEventListener("sight", hearFrame);
    showChoice();
    onSight(true);
    return () => {
      changes.disconnect();
      resizes.disconnect();
      stage.removeEventListener("click", afterStep, true);
      stage.removeEventListener("scroll", look);
      stage.removeEventListener("sight", hearFrame);
    };
  }, [question]);
}
