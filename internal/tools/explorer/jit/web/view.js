// The page as a whole. Its state is an event, which chooses a unit, and a row of that.

import { byId, counted, fill, make } from "../../web/dom.js";
import { Columns } from "./columns.js";
import { drawFacts } from "./facts.js";
import { Lanes } from "./lanes.js";
import { drawSource } from "./text.js";
/** @import { Run } from "./run.js" */

export class JitView {
  event = 0;
  row = 0;
  /** @type {Columns | undefined} */
  columns;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.lanes = new Lanes(run, (event) => this.go(event));
    this.units = /** @type {HTMLSelectElement} */ (byId("units"));
  }

  open() {
    const { run, units } = this;
    fill(byId("summary"), `A real run: ${counted(run.units.length, "unit")} compiled for ${run.processor}.`);
    fill(byId("processor"), run.processor);
    this.notify();
    if (!run.events.length) return;

    run.units.forEach((unit, i) => units.append(make("option", "", `Unit ${i + 1}: ${run.lanes[unit.lane]}`)));
    units.onchange = () => this.go(run.units[units.selectedIndex].born);
    byId("earlier").onclick = () => this.go(this.event - 1);
    byId("later").onclick = () => this.go(this.event + 1);
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => this.restore());
    byId("explorer").hidden = false;
    if (!this.restore()) this.go(run.units.find((unit) => run.codes[unit.scopes[0].code].file >= 0)?.born ?? 0);
  }

  notify() {
    const { events, threshold, stopped, error } = this.run;
    const notices = [
      !events.length && `Nothing was compiled. A method, block or loop must run ${counted(threshold, "time")} first; --jit-threshold=N lowers that, and --method must name such a method.`,
      stopped && "The page stops at its limit, and the program ran on. --max-units raises the limit, and --method NAME picks what to keep.",
      error && `The program ended with ${error}`,
    ].filter(Boolean);
    fill(byId("notice"), notices.join("\n"));
    byId("notice").hidden = !notices.length;
  }

  /** Goes to the place that the address names, and reports whether it names one. */
  restore() {
    const found = /^#event=(\d+)&row=(\d+)$/.exec(location.hash);
    if (found) this.go(Number(found[1]) - 1, Number(found[2]) - 1);
    return found !== null;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const target = /** @type {HTMLElement} */ (event.target), inCode = target.id === "rows", free = inCode || target === document.body;
    if (event.altKey || event.ctrlKey || event.metaKey || target === this.units) return;
    const scrolls = target.id === "source"; // its own arrows are left to it
    /** @type {Record<string, false | (() => void)>} */
    const actions = {
      ArrowLeft: () => this.go(this.event - 1),
      ArrowRight: () => this.go(this.event + 1),
      ArrowUp: !scrolls && (() => this.select(this.row - 1)),
      ArrowDown: !scrolls && (() => this.select(this.row + 1)),
      Home: inCode && (() => this.select(0)),
      End: inCode && (() => this.select(Infinity)),
      Enter: free && (() => this.select(this.columns?.follow(this.row) ?? this.row)),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  /**
   * @param {number} at an event
   * @param {number} [row] by default, that of its exit
   */
  go(at, row) {
    const { run } = this;
    this.event = Math.max(0, Math.min(at, run.events.length - 1));
    const event = run.events[this.event], unit = run.units[event.unit], exit = unit?.exits[event.exit];
    fill(byId("position"), `${this.event + 1} of ${run.events.length}, at ${event.ms.toFixed(1)} ms`);
    fill(byId("event"), event.text, exit?.met && ` It met ${exit.met[0]}.`, exit?.failures > 1 && ` This happens ${counted(exit.failures, "time")} in all.`);
    byId("event").className = event.kind;
    this.lanes.draw(this.event, event.unit);
    this.units.selectedIndex = event.unit;
    if (!unit || unit !== this.columns?.unit) {
      const select = (/** @type {number} */ row) => this.select(row);
      this.columns = unit && new Columns(run, unit, select);
      this.row = 0;
      drawFacts(run, unit, select);
      fill(byId("unit-title"), unit && `${counted(unit.size, "byte")} at ${unit.address}`);
    }
    this.select(row ?? exit?.row ?? this.row);
  }

  /** @param {number} row */
  select(row) {
    const unit = this.columns?.unit;
    this.row = Math.max(0, Math.min(row, (unit?.rows.length ?? 0) - 1));
    if (this.columns) {
      this.columns.draw(this.row);
    } else {
      fill(byId("rows"), make("p", "heading", "No code was kept."));
      fill(byId("explanation"));
    }
    drawSource(this.run, unit, this.row, (row) => this.select(row));
    clearTimeout(this.saving); // browsers limit how often the address may change
    this.saving = setTimeout(() => history.replaceState(null, "", `#event=${this.event + 1}&row=${this.row + 1}`), 200);
  }
}
