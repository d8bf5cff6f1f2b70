// Where each control and key leads.

/** @import { Run } from "./run.js" */

/**
 * Returns the first step of the next line, or of the one before.
 * @param {Run} run
 * @param {number} from
 * @param {1 | -1} direction
 */
function lineStart(run, from, direction) {
  return run.find(from, direction, (at) => at === 0 || run.tops[at] !== run.tops[at - 1] || run.insn(at).line !== run.insn(at - 1).line);
}

/**
 * Returns the next step of the same fiber with at most so many frames. If there is none, it goes where that fiber last hands over to.
 * @param {Run} run
 * @param {number} from
 * @param {number} depth
 */
function surface(run, from, depth) {
  const { fiber } = run.tops[from], last = run.lanes.get(fiber)?.last ?? from;
  return run.find(from, 1, (at) => at > last || (run.tops[at].fiber === fiber && run.tops[at].depth <= depth));
}

/**
 * No answer means the end.
 * @type {Record<string, (run: Run, at: number) => number | undefined>}
 */
export const moves = {
  first: () => 0,
  last: () => undefined,
  back: (_, at) => at - 1,
  forward: (_, at) => at + 1,
  line: (run, at) => lineStart(run, at, 1),
  lineBack: (run, at) => lineStart(run, at, -1) ?? 0,
  over: (run, at) => surface(run, at, run.tops[at].depth),
  out: (run, at) => surface(run, at, run.tops[at].depth - 1),
};

/** @type {Record<string, string>} */
const keys = { Home: "first", End: "last", ArrowLeft: "back", ArrowRight: "forward", ShiftArrowLeft: "lineBack", ShiftArrowRight: "line", o: "over", u: "out" };

/**
 * Returns the name of the move that a key asks for, if any.
 * @param {KeyboardEvent} event
 */
export function moveOf({ key, target, shiftKey, ctrlKey, metaKey, altKey }) {
  const typing = target instanceof HTMLElement && (target.isContentEditable || target.matches("textarea, select, input:not([type=range])"));
  if (typing || ctrlKey || metaKey || altKey) return undefined;
  return key.length === 1 ? keys[key.toLowerCase()] : keys[(shiftKey ? "Shift" : "") + key];
}

/**
 * Lets the keyboard work a pane of rows: Up and Down move the focus, and Enter clicks.
 * @param {HTMLElement} pane
 * @param {(row: HTMLElement) => void} arrive
 */
export function roam(pane, arrive) {
  pane.onkeydown = (event) => {
    const row = event.target;
    if (!(row instanceof HTMLElement && row.matches(".row"))) return;
    const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
    if (event.key === "Enter" || event.key === " ") row.click();
    else if (next instanceof HTMLElement && next.matches(".row")) arrive(next);
    else return;
    event.preventDefault();
  };
}
