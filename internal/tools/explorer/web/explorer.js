// The explorer: one position in a run, the controls that move it, and the panes that show it.

import { drawChains } from "./chains.js";
import { drawClasses } from "./classes.js";
import { byId, counted, fill, keepingFocus } from "./dom.js";
import { drawHeap } from "./heap.js";
import { drawHelp } from "./help.js";
import { drawListing } from "./listing.js";
import { moveOf, moves } from "./moves.js";
import { Run } from "./run.js";
import { drawShapes } from "./shapes.js";
import { SourcePane } from "./source.js";
import { drawOutput, drawStack } from "./stack.js";
import { drawStep } from "./step.js";
import { drawEvents, drawProfile } from "./timeline.js";
/** @import { View } from "./run.js" */

/**
 * The panes that share one place, by id. A pane may return what must wait for layout.
 * @type {Record<string, (view: View) => (() => void) | void>}
 */
const tabs = { chains: drawChains, heap: drawHeap, shapes: drawShapes, classes: drawClasses };

export class Explorer {
  /** @type {Run | undefined} */
  run;
  at = 0;
  limitAdvice = "Raise the limit (--max-steps) to see more.";
  tab = "chains";
  /** @type {View | undefined} what is drawn */
  view;
  /** Is called when the step or the tab may have changed. */
  onMove = () => {};
  source = new SourcePane();
  scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));

  constructor() {
    for (const button of document.querySelectorAll("#controls button")) button.addEventListener("click", () => this.move(button.id));
    for (const tab of Object.keys(tabs)) byId(`${tab}-tab`).onclick = () => this.draw({ chosen: undefined }, tab);
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    addEventListener("keydown", (event) => {
      const name = moveOf(event);
      if (!name) return;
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
    drawProfile(run);
    this.seek(0);
  }

  close() {
    this.run = this.view = undefined;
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
    if (this.run) drawProfile(this.run);
    this.draw({});
  }

  /** @param {string} name one of moves */
  move(name) {
    if (this.run) this.seek(moves[name](this.run, this.at) ?? Infinity);
  }

  /**
   * @param {number} at
   * @param {string} tab
   */
  goTo(at, tab) {
    if (Object.hasOwn(tabs, tab)) this.tab = tab;
    this.seek(at);
  }

  /** @param {number} at */
  seek(at) {
    if (!this.run) return;
    this.at = Math.max(0, Math.min(at, this.run.steps.length - 1));
    this.scrubber.valueAsNumber = this.at;
    fill(byId("position"), `Step ${(this.at + 1).toLocaleString("en")} of ${this.run.steps.length.toLocaleString("en")}`);
    this.view = {
      run: this.run, at: this.at, focus: this.run.tops[this.at], focusAt: this.at, chosen: this.view?.chosen, topic: undefined,
      seek: (step) => this.seek(step),
      look: (focus, focusAt) => this.draw({ focus, focusAt, topic: undefined }),
      choose: (tab, chosen) => this.draw({ chosen }, tab),
      explain: (topic) => this.draw({ topic }),
    };
    this.draw({});
  }

  /** @param {Partial<View>} changes */
  draw(changes, tab = this.tab) {
    if (!this.view) return;
    const view = (this.view = { ...this.view, ...changes });
    this.tab = tab;
    for (const id of Object.keys(tabs)) {
      byId(id).hidden = id !== tab;
      byId(`${id}-tab`).setAttribute("aria-pressed", String(id === tab));
    }
    keepingFocus(() => {
      // Every pane is filled before any is measured, so that the browser lays the page out few times.
      const finishers = [tabs[tab](view), drawListing(view), view.topic ? drawHelp(view, view.topic) : drawStep(view), drawOutput(view)];
      drawStack(view);
      this.source.draw(view);
      for (const finish of finishers) finish?.();
    });
    this.onMove();
  }
}
