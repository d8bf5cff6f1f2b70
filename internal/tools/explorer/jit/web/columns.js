// One unit's code: a row for each op, with its YARV instructions, its IR and its machine code side by side.

import { address, byId, counted, fill, make, printable } from "../../web/dom.js";
import { depthOf, hueOf, insnOf, placeOf } from "./run.js";
/** @import { Line, Row, Run, Unit } from "./run.js" */

export class Columns {
  /** @type {HTMLElement[]} */
  rows = [];
  /** @type {Map<number, number>} the row of each label */
  labels = new Map();

  /**
   * @param {Run} run
   * @param {Unit} unit
   * @param {(row: number) => void} select
   */
  constructor(run, unit, select) {
    this.run = run;
    this.unit = unit;
    this.select = select;
    const all = document.createDocumentFragment();
    unit.rows.forEach((row, i) => {
      const before = unit.rows[i - 1];
      if (row.out_of_line && !before.out_of_line) all.append(make("p", "heading rare", "Out of line: this runs only on the way out, or while the collector marks."));
      if (!row.out_of_line && row.scope !== before?.scope) all.append(this.heading(row.scope));
      this.rows.push(all.appendChild(this.row(row, i)));
    });
    fill(byId("rows"), all);
  }

  /** @param {number} scope */
  heading(scope) {
    const { label, caller, twin } = this.unit.scopes[scope];
    return make("p", "heading", "› ".repeat(depthOf(this.unit, scope)), label, caller >= 0 && make("small", "", twin ? " its twin, inlined" : " inlined"));
  }

  /**
   * @param {Row} row
   * @param {number} index
   */
  row(row, index) {
    const { insns } = this.run.codes[this.unit.scopes[row.scope].code];
    const yarv = make("div", "yarv", ...row.insns.map((at) => {
      const { pc, name, operands } = insns[at];
      const listed = make("div", "", make("small", "", address(pc)), " ", make("b", "", name), " ", operands);
      listed.title = printable(`${name} ${operands}\n${this.run.summaries[name]}`);
      return listed;
    }));
    const code = make("div", "lines");
    for (const line of row.lines) code.append(this.line(line, index));
    if (!row.lines.length) code.append(make("small", "", "no code"));
    const element = make("div", `row ${hueOf(placeOf(this.run, this.unit, row))}`, yarv, make("div", "op", row.op), code);
    element.id = `row-${index}`;
    element.role = "option";
    element.onclick = () => getSelection()?.isCollapsed && this.select(index);
    return element;
  }

  /**
   * @param {Line} line
   * @param {number} row
   */
  line(line, row) {
    const { mark, target } = line, exit = this.unit.exits[line.exit], ir = make("div", "ir", line.text);
    if (mark) this.labels.set(mark, row);
    if (target) {
      const label = `L${target}`, jump = make("button", "link", label);
      jump.tabIndex = -1; // Enter follows the labels of the present row
      jump.onclick = (event) => {
        event.stopPropagation();
        this.select(this.labels.get(target) ?? row);
      };
      fill(ir, line.text.slice(0, -label.length), jump);
    }
    if (exit && target && exit.kind !== "other") ir.append(make("span", `badge ${exit.failures ? "failed" : ""}`, exit.kind === "unrun" ? "had never run" : "guard"));
    if (line.note) ir.append(make("small", "", ` ${line.note}`));
    const machine = make("div", "machine", ...(line.machine ?? []).map((text) => make("div", "", text)));
    machine.title = `at 0x${(BigInt(this.unit.address) + BigInt(line.offset)).toString(16)}`;
    return make("div", mark ? "line mark" : "line", ir, machine);
  }

  /**
   * Returns the row that the last jump of a row leads to.
   * @param {number} index
   */
  follow(index) {
    return this.labels.get(this.unit.rows[index].lines.findLast((line) => line.target)?.target ?? 0);
  }

  /**
   * Marks a row, and the other translations of its op.
   * @param {number} index
   */
  draw(index) {
    const pane = byId("rows"), rows = this.unit.rows, row = rows[index], element = this.rows[index];
    for (const marked of pane.querySelectorAll(".current, .same-op")) {
      marked.classList.remove("current", "same-op");
      marked.ariaSelected = null;
    }
    let copies = 0;
    rows.forEach((other, i) => {
      if (other.scope !== row.scope || other.at !== row.at || other.op !== row.op) return;
      this.rows[i].classList.add(i === index ? "current" : "same-op");
      if (!other.out_of_line && (other.insns.length || !row.insns.length)) copies++;
    });
    element.ariaSelected = "true";
    pane.setAttribute("aria-activedescendant", element.id);
    const top = element.offsetTop - pane.scrollTop;
    if (top < 0 || top + element.offsetHeight > pane.clientHeight) pane.scrollTop = element.offsetTop - pane.clientHeight / 4;
    fill(byId("explanation"), ...this.explain(row, copies));
  }

  /**
   * @param {Row} row
   * @param {number} copies
   */
  explain(row, copies) {
    const { name } = insnOf(this.run, this.unit, row), machine = row.lines.flatMap((line) => line.machine ?? []).length;
    const exits = [...new Set(row.lines.map((line) => this.unit.exits[line.exit]))].filter(Boolean);
    const words = [];
    if (row.op === "entry") words.push("An entry point, where the interpreter counts and native code can take over. Here that uses up fuel, so as to let interrupts in now and then.");
    else if (row.insns.includes(row.at) || row.out_of_line) words.push(this.run.summaries[name]);
    if (row.out_of_line) words.push("This part of it is seldom run.");
    words.push(machine ? `It takes ${counted(machine, "machine instruction")}.` : "It needs no code: the compiler settles it from what it already knows.");
    if (copies > 1 && !row.out_of_line) words.push(`The op stands in ${copies} places.`);
    for (const { failures, met } of exits.filter((exit) => exit.failures)) {
      words.push(`Its exit was taken ${counted(failures, "time")}${met ? `, on ${met.join("; ")}` : ""}.`);
    }
    return [make("b", "code", row.op), " ", words.join(" ")];
  }
}
