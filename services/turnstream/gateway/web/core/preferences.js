/** What the player has chosen for this device. */

import { KeptStore } from "./store.js";

export const confirmMoves = new KeptStore("confirm", matchMedia("(pointer: coarse)").matches);
export const turnSound = new KeptStore("sound", false);
export const theme = new KeptStore("theme", "auto");

const applyTheme = () => document.documentElement.setAttribute("data-theme", theme.value);
theme.subscribe(applyTheme);
applyTheme();
