// Holds one instance of garv, away from the page. It runs one program, or diagnoses many. wasm/main.go is the other side.

import "./wasm_exec.js";
import { Transcript } from "./transcript.js";
/** @import { Piece } from "./transcript.js" */
/** @import { Diagnostic, Job, Program, Result } from "./vm.js" */

/**
 * @typedef {{module?: WebAssembly.Module, run?: Job & {zone: string}, diagnose?: Program, stop?: boolean}} Request
 * @typedef {{output?: Piece[], packed?: Uint8Array<ArrayBuffer>, atLimit?: boolean, result?: Result, diagnostics?: Diagnostic[]}} Report
 * @typedef {{run: (job: string) => void, diagnose: (program: string) => string, stop?: () => void}} Garv
 * @typedef {{importObject: WebAssembly.Imports, exit: (status: number) => void,
 *   run: (instance: WebAssembly.Instance) => Promise<void>}} GoRuntime
 */

/** @param {Report} message */
function report(message) {
  postMessage(message);
}

const transcript = new Transcript();
const promptWrites = 200; // later ones are gathered, so that an endless loop leaves the page time for its Stop button
let writes = 0, waiting = false;

function sendOutput() {
  waiting = false;
  report({ output: transcript.pieces() });
}

/** @param {Result} result */
function end(result) {
  transcript.write("out");
  transcript.write("err");
  report({ output: transcript.pieces(), result });
}

/** @param {unknown} error */
function fail(error) {
  const overflow = /call stack|too much recursion/.test(String(error));
  end({ text: overflow ? "The program is nested too deep for the browser." : `The VM has failed: ${error}`, failed: true });
}

const host = {
  /** @type {(stream: number, bytes: Uint8Array) => void} */
  write(stream, bytes) {
    transcript.write(stream === 1 ? "out" : "err", bytes);
    if (++writes <= promptWrites) return sendOutput();
    if (!waiting) setTimeout(sendOutput, 50);
    waiting = true;
  },
  output: () => transcript.pieces().map((piece) => piece.text).join(""),
  /** @type {(packed: Uint8Array<ArrayBuffer>, atLimit: boolean) => void} */
  show: (packed, atLimit) => report({ packed, atLimit }),
  end: (/** @type {string} */ result) => end(JSON.parse(result)),
};

/** @param {WebAssembly.Module} module */
async function boot(module) {
  Reflect.set(globalThis, "garvHost", host);
  /** @type {GoRuntime} */
  const go = new (Reflect.get(globalThis, "Go"))();
  go.exit = (status) => fail(`status ${status}`);
  go.run(await WebAssembly.instantiate(module, go.importObject)).catch(fail);
  return /** @type {Garv} */ (Reflect.get(globalThis, "garvHost"));
}

/** @type {Promise<Garv>} */
let booted;

addEventListener("message", async (/** @type {MessageEvent<Request>} */ { data }) => {
  try {
    if (data.module) booted = boot(data.module);
    const garv = await booted;
    if (data.run) garv.run(JSON.stringify(data.run));
    if (data.diagnose) report({ diagnostics: JSON.parse(garv.diagnose(JSON.stringify(data.diagnose))) });
    if (data.stop) garv.stop?.();
  } catch (error) {
    fail(error);
  }
});

addEventListener("error", (event) => { // Go also runs from timers
  event.preventDefault();
  fail(event.error);
});
