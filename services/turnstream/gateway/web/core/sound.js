/** The chime for the player's turn. */

import { turnSound } from "./preferences.js";

const NOTES_HERTZ = [660, 880];
const NOTE_SECONDS = 0.14;

/** @type {AudioContext | undefined} */
let audio;

/** A browser lets a page start its audio only during a tap or a key press. */
function wake() {
  if (!turnSound.value) return;
  audio ??= new AudioContext();
  audio.resume();
}
addEventListener("click", wake, true);
addEventListener("keydown", wake, true);

export function chime() {
  wake();
  if (!turnSound.value || !audio || !navigator.userActivation.hasBeenActive) return;
  for (const [place, frequency] of NOTES_HERTZ.entries()) {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const end = start + 3 * NOTE_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}
