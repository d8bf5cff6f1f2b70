// What a lesson's program and its exercises have in common: buttons that run, stop and step through, and a status.

import { fill } from "../../web/dom.js";
import { newScene, visit } from "./stage.js";
import { Execution } from "./vm.js";
/** @import { Scene } from "./stage.js" */
/** @import { Piece } from "./transcript.js" */
/** @import { Job, Result } from "./vm.js" */

const limit = 10_000;

export class Bench {
  /** @type {Execution | undefined} */
  execution;
  /** @type {Scene | undefined} */
  scene;
  /** The step that "Step through" opens at. */
  at = 0;

  /**
   * @param {HTMLElement} root
   * @param {string} title
   */
  constructor(root, title) {
    this.root = root;
    this.title = title;
    this.part(".stop").onclick = () => this.execution?.stop();
    this.part(".explore").onclick = () => this.scene && visit(this.scene, this.at);
  }

  /** @param {string} selector */
  part(selector) {
    return /** @type {HTMLElement} */ (this.root.querySelector(selector));
  }

  /** @type {(text: string, mood?: "" | "failed" | "passed") => void} */
  say(text, mood = "") {
    fill(this.part("output"), text);
    this.part("output").className = mood;
  }

  /** Forgets the run under way. */
  cancel() {
    const old = this.execution;
    this.execution = undefined;
    old?.end({ text: "", failed: false });
    this.part(".stop").hidden = true;
  }

  /**
   * @param {Omit<Job, "limit">} job
   * @param {(result: Result, output: Piece[], atLimit: boolean) => void} done is not called if the run is cancelled
   */
  run(job, done) {
    this.cancel();
    /** @type {Piece[]} */
    let output = [];
    let reached = false;
    this.scene = undefined;
    this.part(".explore").hidden = true;
    this.part(".stop").hidden = false;
    const execution = (this.execution = new Execution({ ...job, limit }, {
      status: (text) => this.say(text),
      output: (pieces) => (output = pieces),
      recorded: (packed, atLimit) => {
        [this.scene, reached] = [newScene(this.title, packed), atLimit];
        if (atLimit && job.exercise) execution.stop();
      },
      ended: (result) => {
        if (this.execution !== execution) return;
        this.part(".stop").hidden = true;
        this.part(".explore").hidden = !this.scene;
        done(result, output, reached);
      },
    }));
  }
}
