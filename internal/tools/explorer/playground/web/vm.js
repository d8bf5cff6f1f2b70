// The page's side of garv: its download, and the Workers that it runs in.

import { fill, make } from "../../web/dom.js";
/** @import { Piece } from "./transcript.js" */
/** @import { Report, Request } from "./worker.js" */

/**
 * These mirror packages session and course, which say what each field means.
 * @typedef {{path: string, source: string}} Program
 * @typedef {{severity: "error" | "warning", message: string, line: number, span?: [number, number]}} Diagnostic
 * @typedef {{program: Program, question?: string, goals?: {test: string}[]}} Exercise
 * @typedef {{text: string, step?: number}} Line
 * @typedef {{met: boolean, got: string, at: number}} Finding
 * @typedef {{program?: Program, limit: number, figures?: string[], exercise?: Exercise, answer?: string}} Job
 * @typedef {{text: string, failed: boolean, figures?: Line[][], findings?: Finding[]}} Result
 */

/**
 * Whoever starts a run. It hears of the end once, and of nothing after that.
 * @typedef {{status: (text: string) => void, output: (pieces: Piece[]) => void,
 *   recorded: (packed: Uint8Array<ArrayBuffer>, atLimit: boolean) => void, ended: (result: Result) => void}} Watcher
 */

const downloads = new EventTarget();
/** @type {Promise<WebAssembly.Module> | undefined} */
let module;
/** @type {RequestCache} */
let cache = "default";

async function download() {
  const response = await fetch(new URL("garv.wasm", import.meta.url), { cache });
  if (!response.ok || !response.body) throw new Error(`the server answers ${response.status}`);
  let size = 0;
  const counted = response.body.pipeThrough(new TransformStream({
    transform(chunk, next) {
      downloads.dispatchEvent(new ProgressEvent("progress", { loaded: (size += chunk.length) }));
      next.enqueue(chunk);
    },
  }));
  return WebAssembly.compile(await new Response(counted).arrayBuffer());
}

/** Downloads the VM once. After a failure, the next call tries again. */
function load() {
  return (module ??= download().catch((error) => {
    [module, cache] = [undefined, "reload"];
    throw error;
  }));
}

/** @param {(report: Report) => void} listen */
function startWorker(listen) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event) => listen(event.data);
  worker.onerror = (event) => listen({ result: { text: `The VM has failed: ${event.message ?? "worker.js did not load"}`, failed: true } });
  return { send: (/** @type {Request} */ request) => worker.postMessage(request), close: () => worker.terminate() };
}

/** One run of a program, in a VM of its own. */
export class Execution {
  /** @type {ReturnType<typeof startWorker> | undefined} */
  worker;
  over = false;
  hasSteps = false;

  /**
   * @param {Job} job
   * @param {Watcher} watcher
   */
  constructor(job, watcher) {
    this.watcher = watcher;
    this.start(job);
  }

  /** @param {Job} job */
  async start(job) {
    const tell = (/** @type {Event} */ event) => {
      if (!this.over) this.watcher.status(`Loading the VM… ${(/** @type {ProgressEvent} */ (event).loaded / 1e6).toFixed(0)} MB`);
    };
    this.watcher.status("Loading the VM…");
    downloads.addEventListener("progress", tell);
    try {
      const module = await load();
      if (this.over) return;
      this.worker = startWorker((report) => this.hear(report));
      this.worker.send({ module, run: { ...job, zone: Intl.DateTimeFormat().resolvedOptions().timeZone } });
      this.watcher.status("Running…");
    } catch (error) {
      this.end({ text: `The VM did not load (${error instanceof Error ? error.message : error}). Press the button to try again.`, failed: true });
    } finally {
      downloads.removeEventListener("progress", tell);
    }
  }

  /** @param {Report} report */
  hear({ output, packed, atLimit, result }) {
    if (this.over) return;
    if (output) this.watcher.output(output);
    if (packed) {
      this.hasSteps = true;
      this.watcher.recorded(packed, atLimit ?? false);
    }
    if (result) this.end(result);
  }

  /** Asks the VM for what it has so far, and then ends it. A built-in that never looks up leaves no time for that. */
  stop() {
    if (this.over) return;
    if (!this.worker) return this.end({ text: "Stopped.", failed: false });
    this.watcher.status("Stopping…");
    this.worker.send({ stop: true });
    setTimeout(() => this.end({ text: this.hasSteps ? "Stopped." : "Stopped by force, so the steps are lost.", failed: false }), this.hasSteps ? 1000 : 5000);
  }

  /** @param {Result} result */
  end(result) {
    if (this.over) return;
    this.over = true;
    this.worker?.close();
    this.watcher.ended(result);
  }
}

/** @type {ReturnType<typeof startWorker> | undefined} */
let checker;
/** @type {((diagnostics: Diagnostic[]) => void)[]} */
const asked = [];

/**
 * Compiles a program and runs none of it. It finds nothing unless a run or an edit has called for the VM.
 * @param {Program} program
 * @param {boolean} edited
 * @returns {Promise<Diagnostic[]>}
 */
export async function diagnose(program, edited) {
  const loaded = await (edited ? load() : module)?.catch(() => undefined); // a run would say what is wrong
  if (!loaded) return [];
  if (!checker) {
    checker = startWorker(({ diagnostics }) => {
      if (diagnostics) return asked.shift()?.(diagnostics);
      checker?.close();
      checker = undefined;
      for (const answer of asked.splice(0)) answer([]);
    });
    checker.send({ module: loaded });
  }
  checker.send({ diagnose: program });
  return new Promise((answer) => asked.push(answer));
}

/**
 * Shows output, and follows its end unless the reader has scrolled away.
 * @param {HTMLElement} pane
 * @param {Piece[]} pieces
 */
export function showOutput(pane, pieces) {
  const following = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 8;
  fill(pane);
  for (const { stream, text } of pieces) pane.append(make("span", stream, text));
  if (following) pane.scrollTop = pane.scrollHeight;
}
