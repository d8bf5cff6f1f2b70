// The lesson's side of figure.js.

import { byId } from "../../web/dom.js";

/** @typedef {{id: number, title: string, packed: Uint8Array<ArrayBuffer>}} Scene */

const frame = /** @type {HTMLIFrameElement} */ (byId("stage"));
let scenes = 0;

/** @type {Promise<void>} */
const ready = new Promise((done) => {
  addEventListener("message", (event) => event.source === frame.contentWindow && done());
  frame.src = new URL("figure.html", import.meta.url).href;
});

/**
 * @param {string} title
 * @param {Uint8Array<ArrayBuffer>} packed
 * @returns {Scene}
 */
export function newScene(title, packed) {
  return { id: ++scenes, title, packed };
}

/**
 * Shows a step of a recording.
 * @param {Scene} scene
 * @param {number} at
 */
export async function stage(scene, at) {
  await ready;
  frame.contentWindow?.postMessage({ ...scene, at }, location.origin);
}

/**
 * Also leads the reader there. Where the stage is not beside the text, it covers it until it is closed.
 * @param {Scene} scene
 * @param {number} at
 */
export function visit(scene, at) {
  const from = document.activeElement;
  document.body.classList.add("visiting");
  byId("leave").onclick = () => {
    document.body.classList.remove("visiting");
    if (from instanceof HTMLElement) from.focus({ preventScroll: true });
  };
  frame.focus();
  stage(scene, at);
}
