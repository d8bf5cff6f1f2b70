// The value stack, before and after the instruction, and the output.

import { byId, fill, make } from "./dom.js";
import { countUpTo } from "./log.js";
import { valueChip } from "./values.js";
/** @import { View } from "./run.js" */

const mostValues = 30, mostWrites = 60;

/**
 * @param {View} view
 * @param {string} title
 * @param {number} step whose stack it is
 * @param {number} marked how many of the top values
 * @param {string} mark
 */
function stackColumn(view, title, step, marked, mark) {
  const values = view.run.steps[step].stack ?? [], at = Math.max(step, view.at);
  const shown = values.slice(-mostValues).reverse().map((value, i) => valueChip(view, value, { classes: i < marked ? mark : "", at }));
  return make("div", "column", make("h3", "", title, marked > 0 && make("small", mark, ` ${mark === "popped" ? "pops" : "pushes"} ${marked}`)), ...shown,
    values.length > mostValues && make("p", "aside", `${values.length - mostValues} more`),
    values.length === 0 && make("p", "aside", "empty"));
}

/**
 * Says why an instruction leaves no stack to show, if it does not.
 * @param {View} view
 */
function noResult({ run, focus, focusAt }) {
  const { exit } = run.steps[focusAt];
  if (exit) return exit === "raise" ? "no result: an exception is raised" : `no result: a ${exit} cuts it short`;
  if (run.sequels[focusAt] > 0) return undefined;
  if (run.insn(focusAt).name === "leave" || focus.goneAt < Infinity) return "the frame is left";
  return run.recording.stopped ? "not recorded" : "it still waits when the program ends";
}

/** @param {View} view */
export function drawStack(view) {
  const { run, focusAt } = view, insn = run.insn(focusAt), why = noResult(view);
  const after = why ? make("div", "column", make("h3", "", "after"), make("p", "aside", why)) : stackColumn(view, "after", run.sequels[focusAt], insn.pushes, "pushed");
  fill(byId("stack"), stackColumn(view, "before", focusAt, insn.pops, "popped"), after);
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
