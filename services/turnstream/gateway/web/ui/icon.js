import { html } from "../core/preact.js";

/** Each icon is an SVG path, drawn as a stroke in a box of 24 by 24. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bell: "M5 17h14l-1.5-2.5V10a5.5 5.5 0 0 0-11 0v4.5zM10 20.5h4",
  bot: "M5 9h14v10H5zM12 9V5M11 4.5h2M9 13v1.5M15 13v1.5M2 13v3M22 13v3",
  chat: "M4 5h16v11h-9l-4.5 4v-4H4z",
  check: "M5 12.5l4.5 4.5L19 7",
  clock: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM12 7.5V12l3 2",
  close: "M6 6l12 12M18 6L6 18",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
  cup: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H4q0 4.5 3.5 5M17 6h3q0 4.5-3.5 5M12 14v6M8 20h8",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  eye: "M2.5 12q9.5-13 19 0-9.5 13-19 0zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  first: "M17 5l-7 7 7 7M6 5v14",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  home: "M3.5 11.5L12 4l8.5 7.5M6 10v10h12V10",
  last: "M7 5l7 7-7 7M18 5v14",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5l-1.5 1.5A4.6 4.6 0 0 1 5 12.5L6.5 11",
  more: "M4 7h16M4 12h16M4 17h16",
  next: "M9 5l7 7-7 7",
  pause: "M8.5 5v14M15.5 5v14",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5a7.5 6 0 0 1 15 0",
  play: "M7 4.5v15l12-7.5z",
  plus: "M12 5v14M5 12h14",
  shield: "M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM8.5 12l2.5 2.5 4.5-5",
  story:
    "M12 6.5C10 5 7 4.5 3.5 5v13c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5v13",
  trend: "M4 4v16h16M7.5 15l4-5 3 3 5-6.5",
  undo: "M8.5 4.5L4 9l4.5 4.5M4 9h10.5a5.2 5.2 0 0 1 0 10.5H9",
  warning: "M12 4l9 16H3zM12 10v4.5M12 17.2v.1",
};

/** @param {{name: keyof typeof PATHS}} props */
export const Icon = ({ name }) =>
  html`<svg class="ts-icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
