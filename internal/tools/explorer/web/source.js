// The source pane.

import { coloured } from "./colour.js";
import { byId, fill, make, reveal } from "./dom.js";
import { roam } from "./moves.js";
/** @import { SourceFile, View } from "./run.js" */

const linesPerPage = 500, longestLine = 1000;

/**
 * Goes to the next run of a line. If it has none, its instructions are shown and explained.
 * @param {View} view
 * @param {number} file
 * @param {number} line
 */
function visitLine(view, file, line) {
  const { run } = view;
  const onLine = (/** @type {number} */ at) => at >= 0 && run.insn(at).line === line && run.codes[run.steps[at].code].file === file;
  const next = run.next(view.at, (at) => onLine(at) && !onLine(at - 1));
  if (next !== undefined) return view.seek(next);
  const topics = run.codes.map((code, id) => ({ code: id, index: code.file === file ? code.insns.findIndex((insn) => insn.line === line) : -1 }));
  view.explain(topics.find((topic) => topic.index >= 0));
}

export class SourcePane {
  /** @type {SourceFile | undefined} */
  file;
  /** @type {{start: number, end: number, cut: boolean}[]} */
  lines = [];
  /** @type {Map<number, HTMLElement>} the rows of the lines near the present one */
  rows = new Map();
  current = -1;

  /** @param {View} view */
  draw(view) {
    const { run, focusAt } = view, pane = byId("source");
    const code = run.codes[run.steps[focusAt].code], file = run.recording.files[code.file], insn = run.insn(focusAt);
    fill(byId("source-title"), `${code.path}:${insn.line}`);
    if (file !== this.file || !file) this.load(file);
    if (!file) return fill(pane, make("p", "aside", "This code is built into garv."));

    const index = Math.max(0, Math.min(insn.line - file.first_line, this.lines.length - 1));
    if (!this.rows.has(index)) this.layOut(index, file);
    this.paint(this.current, undefined);
    this.paint((this.current = index), insn.span);
    reveal(pane, this.rows.get(index));
    pane.onclick = (event) => {
      const line = Number(/** @type {HTMLElement} */ (event.target).closest(".row")?.firstChild?.textContent);
      if (getSelection()?.isCollapsed) visitLine(view, code.file, line);
    };
    roam(pane, (row) => row.focus());
  }

  /** @param {SourceFile | undefined} file */
  load(file) {
    let start = 0;
    this.file = file;
    this.rows.clear();
    this.lines = (file?.source ?? "").replace(/\n$/, "").split("\n").map((text) => {
      const line = { start, end: start + Math.min(text.replace(/\r$/, "").length, longestLine), cut: text.length > longestLine };
      start += text.length + 1;
      return line;
    });
  }

  /**
   * @param {number} index
   * @param {SourceFile} file
   */
  layOut(index, file) {
    const first = Math.max(0, Math.min(index - linesPerPage / 2, this.lines.length - linesPerPage));
    const end = Math.min(this.lines.length, first + linesPerPage);
    this.rows.clear();
    for (let i = first; i < end; i++) {
      this.rows.set(i, make("div", "row", make("span", "number", String(i + file.first_line)), make("span", "text")));
      this.paint(i, undefined);
    }
    fill(byId("source"), first > 0 && make("p", "aside", "…"), ...this.rows.values(), end < this.lines.length && make("p", "aside", "…"));
  }

  /**
   * Marks a line as the present one, with the part that the instruction came from, or with no span unmarks it.
   * @param {number} index
   * @param {[number, number] | undefined} span
   */
  paint(index, span) {
    const row = this.rows.get(index);
    if (!row?.lastElementChild || !this.file) return;
    const { start, end, cut } = this.lines[index];
    const [from, to] = (span ?? [0, 0]).map((offset) => Math.max(start, Math.min(offset, end)));
    row.classList.toggle("current", span !== undefined);
    row.tabIndex = span ? 0 : -1;
    fill(row.lastElementChild, ...coloured(this.file, start, from), from < to && make("mark", "", ...coloured(this.file, from, to)), ...coloured(this.file, to, end), cut && "…");
  }
}
