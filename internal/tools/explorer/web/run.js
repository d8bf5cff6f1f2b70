// A recorded run, indexed so that the machine's state at any step is at hand without a replay.
// The types mirror data.go and package recording, which say what each field means.

import { append, countUpTo, latest } from "./log.js";
/** @import { Coloured } from "./colour.js" */
/** @import { Log } from "./log.js" */

/**
 * @typedef {Coloured & {path: string, first_line: number}} SourceFile
 * @typedef {{pc: number, line: number, name: string, operands: string, span: [number, number],
 *   pops: number, pushes: number, variable?: {slot: number, level: number}}} Insn
 * @typedef {{type: string, start: number, end: number, cont: number}} CatchEntry
 * @typedef {{label: string, path: string, file: number, locals: string[], roles: string[], entries: number[],
 *   insns: Insn[], catches: CatchEntry[], size: number}} Code
 * @typedef {{kind: string, label: string, env: number}} Frame
 * @typedef {{id: number, code: number, parent?: number, cref?: number, heap?: boolean, self: string,
 *   block?: string, locals?: string[]}} Env
 * @typedef {{id: number, parent?: number, class: string, unmade?: boolean, by_block?: boolean,
 *   visibility: string, refinements?: string}} CREF
 * @typedef {{kind: string, text: string, name?: string, value?: string, walk?: string[], owner?: string,
 *   type?: string, refinement?: string, code?: number, index?: number, env?: number, given?: string[],
 *   slots?: string[], routes?: [number, number][], entry?: number,
 *   verdicts?: {entry: number, taken?: boolean, why: string}[],
 *   key?: string, hit?: boolean, reason?: string, cause?: number}} Note
 * @typedef {{code: number, index: number, pop?: number, push?: Frame[], envs?: Env[], crefs?: CREF[],
 *   stack?: string[], notes?: number[], output?: string}} Step
 * @typedef {{files: SourceFile[], codes: Code[], steps: Step[], notes: Note[],
 *   summaries: Record<string, string>, stopped: boolean, error: string}} Recording
 */

/**
 * A control frame. It waits for its callee at the step that the callee keeps as calledAt, or -1 in Go code.
 * @typedef {{frame: Frame, caller: Activation | undefined, depth: number, calledAt: number, lastStep: number}} Activation
 */

/**
 * What a pane is given to draw: the step, and the frame that the reader looks into, with its own latest step.
 * @typedef {{run: Run, at: number, focus: Activation, focusAt: number, seek: (at: number) => void,
 *   look: (frame: Activation, at: number) => void}} View
 */

/** The events that the timeline marks, with their names there. */
export const eventNames = {
  call: "Method lookup",
  entry: "Optional arguments",
  block: "&block",
  hop: "Outer variable",
  capture: "Move to heap",
  singleton: "Singleton class",
  refinement: "Refinement",
  catch: "Unwinding",
  miss: "Cache miss",
  invalidate: "Invalidation",
};

export class Run {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.steps = recording.steps;
    this.codes = recording.codes;
    /** @type {Activation[]} the top frame at each step */
    this.tops = [];
    /** @type {Map<number, Log<Env>>} */
    this.envs = new Map();
    /** @type {Map<number, Log<CREF>>} */
    this.crefs = new Map();
    /** @type {Map<Insn, Log<{note: Note, hits: number}>>} each use of an inline cache, with its hits until then */
    this.caches = new Map();
    /** @type {Record<string, number[]>} the steps at which each of eventNames happens */
    this.events = Object.fromEntries(Object.keys(eventNames).map((kind) => [kind, []]));
    /** @type {number[]} the steps that write output */
    this.writes = [];
    for (let at = 0; at < this.steps.length; at++) {
      this.indexState(at);
      this.indexEvents(at);
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} packed what explorer.Pack made */
  static async unpack(packed) {
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Run(await new Response(stream).json());
  }

  /** @param {number} at */
  indexState(at) {
    const step = this.steps[at];
    /** @type {Activation | undefined} */
    let top = this.tops[at - 1];
    for (let n = step.pop ?? 0; n > 0; n--) top = top?.caller;
    for (const frame of step.push ?? []) {
      top = { frame, caller: top, depth: (top?.depth ?? 0) + 1, calledAt: top?.lastStep ?? -1, lastStep: -1 };
    }
    if (!top) throw new Error(`step ${at + 1} has no frame`);
    top.lastStep = at;
    this.tops.push(top);
    for (const env of step.envs ?? []) append(this.envs, env.id, at, env);
    for (const cref of step.crefs ?? []) append(this.crefs, cref.id, at, cref);
    if (step.output) this.writes.push(at);
  }

  /** @param {number} at */
  indexEvents(at) {
    if (this.insn(at).variable?.level) this.mark("hop", at);
    for (const number of this.steps[at].notes ?? []) {
      const note = this.recording.notes[number];
      if (note.kind !== "catch" || note.verdicts) this.mark(note.kind, at);
      if (note.refinement) this.mark("refinement", at);
      if (note.kind === "bind" && this.codes[note.code ?? 0].entries.length > 0) this.mark("entry", at);
      if (note.kind !== "cache") continue;
      if (!note.hit) this.mark("miss", at);
      const insn = this.site(note), hits = this.caches.get(insn)?.items.at(-1)?.hits ?? 0;
      append(this.caches, insn, at, { note, hits: hits + (note.hit ? 1 : 0) });
    }
  }

  /**
   * @param {string} kind
   * @param {number} at
   */
  mark(kind, at) {
    const steps = this.events[kind];
    if (steps && steps.at(-1) !== at) steps.push(at);
  }

  /** @param {number} at */
  insn(at) {
    const step = this.steps[at];
    return this.codes[step.code].insns[step.index];
  }

  /**
   * Returns the instruction whose cache a note is about.
   * @param {Note} note
   */
  site(note) {
    return this.codes[note.code ?? 0].insns[note.index ?? 0];
  }

  /** @param {number} at */
  notes(at) {
    return (this.steps[at].notes ?? []).map((number) => this.recording.notes[number]);
  }

  /**
   * @param {number | undefined} id
   * @param {number} at
   */
  env(id, at) {
    return latest(this.envs.get(id ?? 0), at);
  }

  /**
   * Returns an environment and those around it, innermost first.
   * @param {number} id
   * @param {number} at
   */
  epChain(id, at) {
    const chain = [];
    for (let env = this.env(id, at); env; env = this.env(env.parent, at)) chain.push(env);
    return chain;
  }

  /**
   * @param {number | undefined} id
   * @param {number} at
   */
  crefChain(id, at) {
    const chain = [];
    for (let cref; (cref = latest(this.crefs.get(id ?? 0), at)); id = cref.parent) chain.push(cref);
    return chain;
  }

  /**
   * Counts how an instruction's inline cache has done, up to and with a step.
   * @param {Insn} insn
   * @param {number} at
   */
  cacheScore(insn, at) {
    const log = this.caches.get(insn);
    const hits = latest(log, at)?.hits ?? 0;
    return { hits, misses: log ? countUpTo(log.steps, at) - hits : 0 };
  }

  /**
   * Returns the nearest step in a direction that passes a test.
   * @param {number} from
   * @param {1 | -1} direction
   * @param {(at: number) => boolean} test
   */
  find(from, direction, test) {
    for (let at = from + direction; at >= 0 && at < this.steps.length; at += direction) {
      if (test(at)) return at;
    }
    return undefined;
  }

  /**
   * Returns the next step that passes a test, going round past the end, or else from.
   * @param {number} from
   * @param {(at: number) => boolean} test
   */
  next(from, test) {
    return this.find(from, 1, test) ?? this.find(-1, 1, test) ?? from;
  }
}
