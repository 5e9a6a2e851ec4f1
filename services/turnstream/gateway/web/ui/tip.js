/** Explanations on hover, focus or touch. All share one bubble, which nothing can clip. */

import { html, render, useEffect, useRef } from "../core/preact.js";

const HOVER_DELAY = 350;
const GAP = 8;
const FOCUSABLE = "button, a[href], input, select, summary";

const bubble = Object.assign(document.createElement("div"), {
  id: "ts-bubble",
  role: "tooltip",
  hidden: true,
});
document.body.append(bubble);

/** @type {HTMLElement | null} */
let owner = null;
let timer = 0;

function hide() {
  clearTimeout(timer);
  owner?.firstElementChild?.removeAttribute("aria-describedby");
  owner = null;
  bubble.hidden = true;
}

function place() {
  if (!owner) return;
  const range = document.createRange();
  range.selectNodeContents(owner);
  const anchor = (owner.firstElementChild ?? range).getBoundingClientRect();
  const { width, height } = bubble.getBoundingClientRect();
  const centred = anchor.left + (anchor.width - width) / 2;
  const rightmost = document.documentElement.clientWidth - width - GAP;
  const above = anchor.top - height - GAP;
  const left = Math.max(GAP, Math.min(centred, rightmost));
  bubble.style.translate = `${left}px ${above < GAP ? anchor.bottom + GAP : above}px`;
}

/** @param {HTMLElement | null} wrapper @param {any} text */
function show(wrapper, text) {
  hide();
  if (!wrapper || !text) return;
  owner = wrapper;
  owner.firstElementChild?.setAttribute("aria-describedby", bubble.id);
  render(text, bubble);
  bubble.hidden = false;
  place();
}

addEventListener("keydown", (event) => event.key === "Escape" && hide());
addEventListener("pointerdown", hide, true);
addEventListener("scroll", place, true);

/** @param {{text: unknown, children?: unknown}} props */
export function Tip({ text, children }) {
  const wrapper = useRef(/** @type {HTMLElement | null} */ (null));
  const close = () => owner === wrapper.current && hide();

  useEffect(() => {
    const element = wrapper.current;
    if (!element || element.closest(FOCUSABLE) || element.querySelector(FOCUSABLE)) return;
    const child = element.firstElementChild;
    if (child && !child.hasAttribute("tabindex")) child.setAttribute("tabindex", "0");
  });
  useEffect(() => {
    const element = wrapper.current;
    return () => owner === element && hide();
  }, [text]);

  /** @param {PointerEvent} event */
  function onPointerOver(event) {
    // When one tip lies inside another, only the inner one is shown.
    event.stopPropagation();
    if (owner === wrapper.current) return;
    hide();
    timer = setTimeout(() => show(wrapper.current, text), HOVER_DELAY);
  }

  /** @param {PointerEvent} event */
  function onPointerUp(event) {
    const pressed = /** @type {Element} */ (event.target).closest(FOCUSABLE);
    if (event.pointerType !== "mouse" && !pressed && !owner) show(wrapper.current, text);
  }

  /** @param {PointerEvent} event */
  function onPointerOut(event) {
    if (wrapper.current?.contains(/** @type {Node | null} */ (event.relatedTarget))) return;
    clearTimeout(timer);
    if (event.pointerType === "mouse") close();
  }

  /** @param {FocusEvent} event */
  function onFocusIn(event) {
    event.stopPropagation();
    if (/** @type {Element} */ (event.target).matches(":focus-visible"))
      show(wrapper.current, text);
  }

  const handlers = {
    onPointerOver,
    onPointerUp,
    onPointerOut,
    onFocusIn,
    onFocusOut: close,
    // A tap on a button presses it, so a button's tip is shown by holding a finger on it.
    onPointerDown: (/** @type {PointerEvent} */ event) =>
      event.pointerType !== "mouse" && onPointerOver(event),
  };
  return html`<span class="ts-tip" ref=${wrapper} ...${handlers}>${children}</span>`;
}
