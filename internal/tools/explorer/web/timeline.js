// The timeline: the depth of each fiber's stack over the whole run, and the events that the reader can jump between.

import { byId, fill, make } from "./dom.js";
import { countUpTo } from "./log.js";
import { eventNames } from "./run.js";
/** @import { Run } from "./run.js" */

/** These are too common to be worth a dot. */
const unmarked = ["call", "miss", "hop", "define", "shape"];
const mostTracks = 6;

/**
 * Names the lanes, and returns the row of each fiber. Those past the last row share it.
 * @param {Run} run
 */
function layOutLanes(run) {
  const fibers = [...run.lanes.keys()], rows = Math.min(fibers.length, mostTracks);
  const names = fibers.slice(0, rows).map((fiber, row) => (row === rows - 1 && fibers.length > rows ? `${fibers.length - row} others` : run.recording.fibers[fiber].name));
  fill(byId("lanes"), ...(rows > 1 ? names.map((name) => make("span", "", name)) : []));
  byId("explorer").style.setProperty("--lanes", String(rows));
  byId("timeline").classList.toggle("laned", rows > 1);
  return { rows, rowOf: new Map(fibers.map((fiber, row) => [fiber, Math.min(row, rows - 1)])) };
}

/** @param {Run} run */
export function drawProfile(run) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("profile")), pen = canvas.getContext("2d"), { rows, rowOf } = layOutLanes(run);
  if (!pen) return;
  const scale = devicePixelRatio, style = getComputedStyle(canvas);
  const width = (canvas.width = canvas.clientWidth * scale), height = (canvas.height = canvas.clientHeight * scale);
  const last = Math.max(1, run.steps.length - 1), pitch = (height - 8 * scale) / rows;
  const deepest = run.tops.reduce((most, top) => Math.max(most, top.depth), 3);
  const floor = (/** @type {number} */ fiber) => 8 * scale + ((rowOf.get(fiber) ?? 0) + 1) * pitch;
  const edge = (/** @type {number} */ at) => Math.round(((at - 0.5) / last) * width);

  pen.fillStyle = style.getPropertyValue("--profile");
  for (const [fiber, { first, stops }] of run.lanes) { // a thin line for as long as it lives
    const end = stops.items.length > 0 && !stops.items.at(-1) ? stops.steps.at(-1) ?? 0 : Infinity;
    pen.fillRect(edge(first), floor(fiber), Math.min(edge(end), width) - edge(first), -scale);
  }
  // Steps that fall on one pixel are drawn only as far as they add to it.
  for (let at = 0, drawn = new Map(); at < run.tops.length; at++) {
    const { fiber, depth } = run.tops[at], y = floor(fiber);
    if (edge(at) !== edge(at - 1)) drawn.clear();
    if (depth <= (drawn.get(y) ?? 0)) continue;
    drawn.set(y, depth);
    pen.fillRect(edge(at), y, Math.max(1, edge(at + 1) - edge(at)), -Math.max(5 * scale, (depth / deepest) * (pitch - scale)));
  }
  pen.fillStyle = style.getPropertyValue("--switch");
  for (const at of new Map(run.events.switch.map((step) => [edge(step + 1), step])).values()) {
    const from = floor(run.tops[at].fiber), to = floor((run.tops[at + 1] ?? run.tops[at]).fiber);
    pen.fillRect(edge(at + 1), from, scale, to - from);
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
