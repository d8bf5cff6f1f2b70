// The source pane: the lines around the present row, coloured as their rows are.

import { coloured } from "../../web/colour.js";
import { byId, fill, make, reveal } from "../../web/dom.js";
import { hueOf, placeOf } from "./run.js";
/** @import { Run, Unit } from "./run.js" */

const linesAround = 150, widestLine = 1000;

/**
 * @param {Run} run
 * @param {Unit | undefined} unit
 * @param {number} index of the present row
 * @param {(row: number) => void} select
 */
export function drawSource(run, unit, index, select) {
  const pane = byId("source"), place = unit && placeOf(run, unit, unit.rows[index]);
  if (!unit || !place) {
    fill(byId("source-title"));
    return fill(pane, make("p", "aside", unit ? "The source of this code is not at hand: it is built into garv, or was compiled before." : "There is no code."));
  }
  const file = run.files[place.file], { line: current, span } = place.insn;
  fill(byId("source-title"), `${file.path}:${current}`, !place.own && ", which calls this twin");

  /** @type {Map<number, number[]>} the main path's rows for each line */
  const rowsOf = new Map();
  unit.rows.forEach((row, i) => {
    const from = placeOf(run, unit, row);
    if (row.out_of_line || !from?.own || from.file !== place.file) return;
    if (!rowsOf.get(from.insn.line)?.push(i)) rowsOf.set(from.insn.line, [i]);
  });

  let start = 0, number = file.first_line - 1, shown;
  const lines = [];
  for (const text of file.source.replace(/\n$/, "").split("\n")) {
    const first = start, end = first + Math.min(text.replace(/\r$/, "").length, widestLine), rows = rowsOf.get(++number);
    start += text.length + 1;
    if (Math.abs(number - current) > linesAround) continue;
    const [from, to] = number === current ? span.map((offset) => Math.max(first, Math.min(offset, end))) : [end, end];
    const pieces = [...coloured(file, first, from), from < to && make("mark", "", ...coloured(file, from, to)), ...coloured(file, to, end), text.length > widestLine + 1 && "…"];
    const element = make("div", "source-line", make("span", "number", String(number)), make("span", "text", ...pieces));
    if (rows) {
      element.classList.add("compiled", hueOf(placeOf(run, unit, unit.rows[rows[0]])));
      element.onclick = () => getSelection()?.isCollapsed && select(rows.find((row) => row > index) ?? rows[0]);
    }
    if (number === current) (shown = element).classList.add("current");
    lines.push(element);
  }
  const scrolled = pane.scrollTop;
  fill(pane, ...lines);
  pane.scrollTop = scrolled;
  reveal(pane, shown);
}
