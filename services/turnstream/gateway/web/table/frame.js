/** The frame around a board. It fills the screen and never scrolls: the board scrolls inside it. */

/** @import { Tab } from "../ui/tabs.js" */

import { useListener, useMedia } from "../core/hooks.js";
import { t } from "../core/language.js";
import { html, useEffect, useRef, useState } from "../core/preact.js";
import { Action } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { Tabs } from "../ui/tabs.js";
import { toast } from "../ui/toast.js";
import { useDoubleClickGuard } from "./double-click.js";

/** From this width on, styles/game.css puts the panels beside the board. */
const ROOM_FOR_PANELS = "(width >= 64rem)";

/** Which panel is chosen, and whether it is on the screen. Where there is no room beside the board,
 * a panel is a sheet that lies over the board until it is closed. */
export function usePanels() {
  const beside = useMedia(ROOM_FOR_PANELS);
  const [chosen, choose] = useState("story");
  const [raised, raise] = useState(false);
  return {
    beside,
    chosen,
    shown: beside || raised ? chosen : null,
    /** @param {string} id */
    show(id) {
      choose(id);
      raise(!beside);
    },
    close: () => raise(false),
  };
}

/** @typedef {ReturnType<typeof usePanels>} Panels */

/**
 * A button or a link in the frame's bar. `short` stands for `label` on a narrow screen. A tool that
 * is `off` keeps its place, so that no other tool slides under a thumb, and answers with `whyOff`.
 * @param {{icon: string, label: string, short?: string, count?: number, off?: boolean,
 *   whyOff?: string, does?: () => unknown} & Record<string, unknown>} props
 */
export function Tool({ icon, label, short = label, count, off, whyOff, does, ...rest }) {
  const face = html`<${Icon} name=${icon} />
    <span class="ts-long">${label}</span><span class="ts-short">${short}</span>
    ${count ? html`<span class="ts-count">${count}</span>` : null}`;
  const name = label + t("bar.count", { count: count ?? 0 });
  if (!does) return html`<a class="ts-button ts-tool" aria-label=${name} ...${rest}>${face}</a>`;
  return html`<${Action} class="ts-tool" aria-label=${name} aria-disabled=${Boolean(off)}
    does=${() => (off ? whyOff && toast(whyOff) : does())} ...${rest}>${face}<//>`;
}

/** The tool that raises and lowers a sheet. It is left out where the panels are always in view.
 * @param {{panels: Panels, id: string} & Record<string, unknown>} props */
export function SheetTool({ panels, id, ...rest }) {
  if (panels.beside) return null;
  const raised = panels.shown === id;
  return html`<${Tool} label=${t(`tab.${id}`)} aria-expanded=${raised}
    does=${() => (raised ? panels.close() : panels.show(id))} ...${rest} />`;
}

/** @param {{panels: Panels, tabs: Tab[]}} props */
function Side({ panels, tabs }) {
  const side = useRef(/** @type {HTMLElement | null} */ (null));
  const isSheet = !panels.beside;
  useListener(window, "keydown", ({ key }) => key === "Escape" && panels.close());
  useEffect(() => {
    if (!isSheet) return;
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    /** @type {HTMLElement | null | undefined} */
    const tab = side.current?.querySelector('[aria-selected="true"]');
    tab?.focus({ preventScroll: true });
    return () => opener?.focus({ preventScroll: true });
  }, [isSheet]);
  return html`${isSheet && html`<div class="ts-shade" onClick=${panels.close} />`}
    <aside class="ts-side" ref=${side}>
      <${Tabs} tabs=${tabs} shown=${panels.chosen} onShow=${panels.show}
        onClose=${isSheet && panels.close} />
    </aside>`;
}

/**
 * @param {{title: string, status: unknown, strip: unknown, prompts?: unknown, tools: unknown,
 *   tabs: Tab[], panels: Panels, children?: unknown} & Record<string, unknown>} props
 *   `children` scroll; all the rest stays in view
 */
export function Frame({ title, status, strip, prompts, tools, tabs, panels, children, ...rest }) {
  const guard = useDoubleClickGuard();
  const top = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    // The focus falls to the body whenever the button that had it goes away, as at the start of a
    // game. From the status, a keyboard or a screen reader comes to the moves next.
    if (document.activeElement === document.body) top.current?.focus({ preventScroll: true });
  });
  const underSheet = !panels.beside && panels.shown !== null;
  return html`<div class="ts-game" onClickCapture=${guard} ...${rest}>
    <h1 class="ts-unseen">${title}</h1>
    <div class="ts-status" tabindex="-1" ref=${top}>${status}</div>
    <div class="ts-prompts">${prompts}</div>
    <div class="ts-stage" inert=${underSheet} tabindex="0" role="group" aria-label=${title}>
      ${children}
    </div>
    <div class="ts-strip" inert=${underSheet}>${strip}</div>
    <div class="ts-bar" role="group" aria-label=${t("bar.label")}>${tools}</div>
    ${panels.shown && html`<${Side} panels=${panels} tabs=${tabs} />`}
  </div>`;
}
