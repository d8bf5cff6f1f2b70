// A recorded run, indexed so that the machine's state at any step is at hand without a replay.
// The types mirror data.go and package recording, which say what each field means.

import { append, countUpTo, latest } from "./log.js";
/** @import { Coloured } from "./colour.js" */
/** @import { Log } from "./log.js" */
/** @import { HeapObject, Method, Value } from "./values.js" */

/**
 * @typedef {Coloured & {path: string, first_line: number}} SourceFile
 * @typedef {{pc: number, line: number, name: string, operands: string, span: [number, number],
 *   pops: number, pushes: number, variable?: {slot: number, level: number}, said?: string, child?: number}} Insn
 * @typedef {{type: string, start: number, end: number, cont: number}} CatchEntry
 * @typedef {{label: string, path: string, file: number, locals: string[], roles: string[], entries: number[],
 *   insns: Insn[], catches: CatchEntry[], size: number}} Code
 * @typedef {{kind: string, label: string, env: number}} Frame
 * @typedef {{id: number, code: number, parent?: number, cref?: number, heap?: boolean, self: Value,
 *   block?: string, locals?: Value[]}} Env
 * @typedef {{id: number, parent?: number, class: string, unmade?: boolean, by_block?: boolean,
 *   visibility: string, refinements?: string}} CREF
 * @typedef {{kind: string, text: string, name?: string, value?: string, walk?: string[], owner?: string,
 *   type?: string, refinement?: string, refined?: boolean, class?: number, frames?: number,
 *   code?: number, index?: number, env?: number, given?: string[],
 *   slots?: string[], routes?: [number, number][], entry?: number,
 *   verdicts?: {entry: number, taken?: boolean, unmatched?: boolean, why: string}[],
 *   key?: string, hit?: boolean, reason?: string, cause?: number}} Note
 * @typedef {{fiber?: number, pop?: number, push?: Frame[]}} StackChange
 * @typedef {StackChange & {code: number, index: number, paused?: StackChange[], ended?: number[], envs?: Env[], crefs?: CREF[],
 *   objects?: HeapObject[], methods?: Method[], stack?: Value[], notes?: number[], dropped?: number, exit?: string, output?: string}} Step
 * @typedef {{files: SourceFile[], codes: Code[], fibers: {name: string, thread: number}[], shapes: {parent: number, name: string}[],
 *   steps: Step[], notes: Note[], help: Record<string, {summary: string, picture: string, operands: string[]}>,
 *   terms: {word: string, meaning: string}[], stopped: boolean, error: string}} Recording
 */

/**
 * A control frame. It waits for its callee at the step that the callee keeps as calledAt, or -1 in Go code.
 * @typedef {{frame: Frame, caller: Activation | undefined, fiber: number, depth: number, calledAt: number,
 *   lastStep: number, goneAt: number}} Activation
 */

/**
 * The life of a fiber: its first and last steps, its top frame as the run is indexed, and its stack whenever it stops.
 * @typedef {{top: Activation, waitsAt: number, since: number}} Stack
 * @typedef {{first: number, last: number, top: Activation | undefined, stops: Log<Stack | undefined>}} Lane
 */

/**
 * What a pane is given to draw: the step, and the frame that the reader looks into, with its own latest step.
 * The reader may also have chosen an object or class, and have asked about an instruction, the topic.
 * @typedef {{code: number, index: number}} Topic
 * @typedef {{run: Run, at: number, focus: Activation, focusAt: number, chosen: number | undefined, topic: Topic | undefined,
 *   seek: (at: number) => void, look: (frame: Activation, at: number) => void,
 *   choose: (tab: string, id: number) => void, explain: (topic: Topic | undefined) => void}} View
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
  define: "Definition",
  shape: "Shape",
  switch: "Switch",
};

export class Run {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.steps = recording.steps;
    this.codes = recording.codes;
    /** @type {Activation[]} the top frame at each step */
    this.tops = [];
    /** The next step in the same frame, or 0. */
    this.sequels = new Int32Array(this.steps.length);
    /** @type {Map<number, Lane>} */
    this.lanes = new Map();
    /** @type {Map<number, Activation>} the frame of each environment */
    this.owners = new Map();
    /** @type {Map<number, Log<HeapObject>>} */
    this.objects = new Map();
    /** @type {Map<number, Log<Method>>} the changes to each class's table */
    this.methods = new Map();
    /** @type {Log<{id: number, shape: number}>} each time that an object is found with another shape */
    this.transitions = { steps: [], items: [] };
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
      this.indexFrames(at);
      this.indexState(at);
      this.indexEvents(at);
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} packed what explorer.Pack made */
  static async unpack(packed) {
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Run(await new Response(stream).json());
  }

  /**
   * @param {StackChange} change
   * @param {number} at
   */
  changeStack({ fiber = 0, pop = 0, push = [] }, at) {
    const lane = this.lanes.get(fiber) ?? { first: at, last: at, top: undefined, stops: { steps: [], items: [] } };
    this.lanes.set(fiber, lane);
    for (; pop > 0 && lane.top; pop--, lane.top = lane.top.caller) lane.top.goneAt = at;
    for (const frame of push) {
      const caller = lane.top;
      lane.top = { frame, caller, fiber, depth: (caller?.depth ?? 0) + 1, calledAt: caller?.lastStep ?? -1, lastStep: -1, goneAt: Infinity };
      this.owners.set(frame.env, lane.top);
    }
    return lane;
  }

  /**
   * @param {StackChange} change how a fiber has stopped
   * @param {number} at
   */
  indexStop(change, at) {
    const { top, stops } = this.changeStack(change, at);
    stops.steps.push(at);
    stops.items.push(top && { top, waitsAt: top.lastStep, since: at - 1 });
  }

  /** @param {number} at */
  indexFrames(at) {
    const step = this.steps[at], before = this.tops[at - 1];
    if (before && before.fiber !== (step.fiber ?? 0)) this.indexStop({ fiber: before.fiber }, at);
    for (const change of step.paused ?? []) this.indexStop(change, at);
    for (const fiber of step.ended ?? []) this.indexStop({ fiber, pop: Infinity }, at);
    const lane = this.changeStack(step, at), { top } = lane;
    if (!top) throw new Error(`step ${at + 1} has no frame`);
    if (top.lastStep >= 0) this.sequels[top.lastStep] = at;
    top.lastStep = lane.last = at;
    this.tops.push(top);
  }

  /** @param {number} at */
  indexState(at) {
    const step = this.steps[at];
    for (const object of step.objects ?? []) {
      const { id, shape = 0 } = object;
      if (shape !== (this.objects.get(id)?.items.at(-1)?.shape ?? 0)) {
        this.transitions.steps.push(at);
        this.transitions.items.push({ id, shape });
      }
      append(this.objects, id, at, object);
    }
    for (const row of step.methods ?? []) append(this.methods, row.class, at, row);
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
   * @param {number | undefined} id
   * @param {number} at
   */
  object(id, at) {
    return latest(this.objects.get(id ?? 0), at);
  }

  /**
   * Returns the stack of a fiber, unless that has yet to start or has ended.
   * @param {number} fiber
   * @param {number} at
   * @returns {Stack | undefined}
   */
  stackOf(fiber, at) {
    return this.tops[at].fiber === fiber ? { top: this.tops[at], waitsAt: at, since: at } : latest(this.lanes.get(fiber)?.stops, at);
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
   * Returns the next step that passes a test, going round past the end.
   * @param {number} from
   * @param {(at: number) => boolean} test
   */
  next(from, test) {
    return this.find(from, 1, test) ?? this.find(-1, 1, test);
  }
}
