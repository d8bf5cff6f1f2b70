// The explorer: one position in a run, the controls that move it, and the panes that show it.

import { drawChains } from "./chains.js";
import { byId, counted, fill } from "./dom.js";
import { drawListing } from "./listing.js";
import { Run } from "./run.js";
import { SourcePane } from "./source.js";
import { drawOutput, drawStack } from "./stack.js";
import { drawStep } from "./step.js";
import { drawEvents, drawProfile } from "./timeline.js";
/** @import { Activation, View } from "./run.js" */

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
 * Where each control leads. No answer means the end.
 * @type {Record<string, (run: Run, at: number) => number | undefined>}
 */
const moves = {
  first: () => 0,
  last: () => undefined,
  back: (_, at) => at - 1,
  forward: (_, at) => at + 1,
  line: (run, at) => lineStart(run, at, 1),
  lineBack: (run, at) => lineStart(run, at, -1) ?? 0,
  over: (run, from) => run.find(from, 1, (at) => run.tops[at].depth <= run.tops[from].depth),
  out: (run, from) => run.find(from, 1, (at) => run.tops[at].depth < run.tops[from].depth),
};

/** @type {Record<string, string>} */
const keys = { Home: "first", End: "last", ArrowLeft: "back", ArrowRight: "forward", ShiftArrowLeft: "lineBack", ShiftArrowRight: "line", o: "over", u: "out" };

export class Explorer {
  /** @type {Run | undefined} */
  run;
  at = 0;
  limitAdvice = "Raise the limit (--max-steps) to see more.";
  source = new SourcePane();
  scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));

  constructor() {
    for (const button of document.querySelectorAll("#controls button")) button.addEventListener("click", () => this.move(button.id));
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    addEventListener("keydown", (event) => {
      const name = keys[(event.shiftKey ? "Shift" : "") + event.key];
      const typing = event.target instanceof Element && event.target.matches("textarea, select, input[type=number]");
      if (!name || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.move(name);
    });
    addEventListener("resize", () => this.redraw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
  }

  /** @param {Uint8Array<ArrayBuffer>} packed what explorer.Pack made */
  async open(packed) {
    const run = await Run.unpack(packed), { stopped, error } = run.recording;
    this.close();
    this.notify([
      stopped && `Recording reached its limit after ${counted(run.steps.length, "step")}, and the program ran on. ${this.limitAdvice}`,
      error && `The program ended with an error: ${error}`,
    ].filter(Boolean).join("\n"));
    if (run.steps.length === 0) return;
    this.run = run;
    this.scrubber.max = String(run.steps.length - 1);
    byId("explorer").hidden = false;
    drawEvents(run, (choose) => this.seek(choose(this.at)));
    this.redraw();
  }

  close() {
    this.run = undefined;
    this.at = 0;
    this.notify("");
    byId("explorer").hidden = true;
  }

  /** @param {string} text */
  notify(text) {
    fill(byId("notice"), text);
    byId("notice").hidden = text === "";
  }

  redraw() {
    this.seek(this.at);
    if (this.run) drawProfile(this.run);
  }

  /** @param {string} name one of moves */
  move(name) {
    if (this.run) this.seek(moves[name](this.run, this.at) ?? Infinity);
  }

  /** @param {number} at */
  seek(at) {
    if (!this.run) return;
    this.at = Math.max(0, Math.min(at, this.run.steps.length - 1));
    this.scrubber.valueAsNumber = this.at;
    fill(byId("position"), `Step ${(this.at + 1).toLocaleString("en")} of ${this.run.steps.length.toLocaleString("en")}`);
    this.draw(this.run, this.run.tops[this.at], this.at);
  }

  /**
   * @param {Run} run
   * @param {Activation} focus
   * @param {number} focusAt
   */
  draw(run, focus, focusAt) {
    /** @type {View} */
    const view = { run, at: this.at, focus, focusAt, seek: (at) => this.seek(at), look: (frame, at) => this.draw(run, frame, at) };
    // Every pane is filled before any is measured, so that the browser lays the page out few times.
    const finishers = [drawListing(view), drawChains(view), drawStep(view), drawOutput(view)];
    drawStack(view);
    this.source.draw(view);
    for (const finish of finishers) finish();
  }
}
