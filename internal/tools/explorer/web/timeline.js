// The timeline: the depth of the stack over the whole run, and the events that the reader can jump between.

import { byId, fill, make } from "./dom.js";
import { countUpTo } from "./log.js";
import { eventNames } from "./run.js";
/** @import { Run } from "./run.js" */

/** These are too common to be worth a dot. */
const unmarked = ["call", "miss", "hop"];

/** @param {Run} run */
export function drawProfile(run) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("profile")), pen = canvas.getContext("2d");
  if (!pen) return;
  const scale = devicePixelRatio, style = getComputedStyle(canvas);
  const width = (canvas.width = canvas.clientWidth * scale), height = (canvas.height = canvas.clientHeight * scale);
  const last = Math.max(1, run.steps.length - 1);
  const deepest = run.tops.reduce((most, top) => Math.max(most, top.depth), 3);

  pen.fillStyle = style.getPropertyValue("--profile");
  for (let x = 0; x < width; x++) {
    const first = Math.round((x / width) * last), end = Math.max(first + 1, Math.round(((x + 1) / width) * last));
    const depth = run.tops.slice(first, end).reduce((most, top) => Math.max(most, top.depth), 0);
    pen.fillRect(x, height, 1, (-depth / deepest) * (height - 8 * scale));
  }
  for (const [kind, steps] of Object.entries(run.events)) {
    if (unmarked.includes(kind)) continue;
    pen.fillStyle = style.getPropertyValue(`--${kind}`);
    for (const x of new Set(steps.map((at) => Math.round((at / last) * width)))) {
      pen.beginPath();
      pen.arc(x, 4 * scale, 3 * scale, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

/**
 * Makes a button for each kind of event in the run.
 * @param {Run} run
 * @param {(choose: (at: number) => number) => void} move
 */
export function drawEvents(run, move) {
  const buttons = Object.entries(eventNames).map(([kind, name]) => {
    const steps = run.events[kind];
    const button = make("button", `event-${kind}${unmarked.includes(kind) ? "" : " dotted"}`, name, make("small", "", ` ${steps.length.toLocaleString("en")}`));
    button.title = "Go to the next one; with Shift, to the one before";
    button.onclick = (event) => move((at) => steps.at(event.shiftKey ? countUpTo(steps, at - 1) - 1 : countUpTo(steps, at) % steps.length) ?? at);
    return steps.length > 0 && button;
  });
  fill(byId("events"), buttons.some(Boolean) && make("span", "aside", "Jump to the next"), ...buttons);
}
