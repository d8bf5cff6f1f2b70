// The lesson's side of figure.js.

import { byId } from "../../web/dom.js";

/** @typedef {{id: number, title: string, packed: Uint8Array<ArrayBuffer>}} Scene */

const frame = /** @type {HTMLIFrameElement} */ (byId("stage"));
const native = document.getElementById("native"); // the view of machine code, which one lesson has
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
 * Leads the reader to a frame. Where that is not beside the text, it covers it until it is closed.
 * @param {HTMLElement} wanted
 */
function reveal(wanted) {
  const from = document.activeElement;
  if (native) native.hidden = wanted !== native;
  document.body.classList.add("visiting");
  byId("leave").onclick = () => {
    document.body.classList.remove("visiting");
    if (from instanceof HTMLElement) from.focus({ preventScroll: true });
  };
  wanted.focus();
}

/**
 * @param {Scene} scene
 * @param {number} at
 */
export function visit(scene, at) {
  reveal(frame);
  stage(scene, at);
}

if (native) byId("show-native").onclick = () => reveal(native);
