// The value stack, before and after the instruction, and the output.

import { byId, chip, fill, make } from "./dom.js";
import { countUpTo } from "./log.js";
/** @import { View } from "./run.js" */

const mostValues = 30, mostWrites = 60;

/**
 * @param {string} title
 * @param {string[]} values from the bottom
 * @param {number} marked how many of the top ones
 * @param {string} mark
 */
function stackColumn(title, values, marked, mark) {
  const shown = values.slice(-mostValues).reverse().map((value, i) => chip(value, i < marked ? mark : ""));
  return make("div", "column", make("h3", "", title, marked > 0 && make("small", mark, ` ${mark === "popped" ? "pops" : "pushes"} ${marked}`)), ...shown,
    values.length > mostValues && make("p", "aside", `${values.length - mostValues} more`),
    values.length === 0 && make("p", "aside", "empty"));
}

/** @param {View} view */
export function drawStack({ run, focus, focusAt }) {
  const insn = run.insn(focusAt);
  const resumed = run.find(focusAt, 1, (at) => run.tops[at].depth <= focus.depth) ?? -1;
  const after = run.tops[resumed] === focus
    ? stackColumn("after", run.steps[resumed].stack ?? [], insn.pushes, "pushed")
    : make("div", "column", make("h3", "", "after"), make("p", "aside", resumed < 0 && run.recording.stopped ? "not recorded" : "the frame is left"));
  fill(byId("stack"), stackColumn("before", run.steps[focusAt].stack ?? [], insn.pops, "popped"), after);
}

/** @param {View} view */
export function drawOutput({ run, at, seek }) {
  const pane = byId("output"), count = countUpTo(run.writes, at);
  const pieces = run.writes.slice(Math.max(0, count - mostWrites), count).map((step) => {
    const piece = make(step === at ? "mark" : "span", "", run.steps[step].output?.replaceAll("\r\n", "\n"));
    piece.title = `Written at step ${step + 1}. Click to go there.`;
    piece.onclick = () => getSelection()?.isCollapsed && seek(step);
    return piece;
  });
  fill(pane, count > mostWrites && make("p", "aside", "…"), ...pieces, count === 0 && make("p", "aside", "nothing yet"));
  return () => void (pane.scrollTop = pane.scrollHeight);
}
