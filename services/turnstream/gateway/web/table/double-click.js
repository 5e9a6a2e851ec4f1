import { useRef } from "../core/preact.js";

const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };

/** Stops the second click of a double click from pressing a button that the first one brought up,
 * be it another move or the button that confirms the first. */
export function useDoubleClickGuard() {
  const last = useRef({ time: 0, x: 0, y: 0, moved: false });

  /** @param {PointerEvent} event */
  return (event) => {
    const { timeStamp: time, clientX: x, clientY: y } = event;
    const before = last.current;
    const target = /** @type {Element} */ (event.target).closest("[data-move], .ts-prompts button");
    // Some phones do not count taps in `event.detail`, so compare their times and places too.
    const tappedAgain =
      event.pointerType === "touch" &&
      time - before.time < DOUBLE_TAP.milliseconds &&
      Math.hypot(x - before.x, y - before.y) < DOUBLE_TAP.pixels;
    if ((event.detail > 1 || tappedAgain) && (before.moved || target)) event.stopPropagation();
    else last.current = { time, x, y, moved: Boolean(target) };
  };
}
