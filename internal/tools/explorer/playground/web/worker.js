// Runs one program, away from the page, which stops it by ending this Worker.

import "./wasm_exec.js";

/**
 * @typedef {{module: WebAssembly.Module, source: string, limit: number}} Job
 * @typedef {{output?: string, packed?: Uint8Array<ArrayBuffer>, ended?: string}} Report
 * @typedef {{importObject: WebAssembly.Imports, exit: (status: number) => void,
 *   run: (instance: WebAssembly.Instance) => Promise<void>}} GoRuntime
 */

/** @param {Report} message */
function report(message) {
  postMessage(message);
}

addEventListener("message", async (/** @type {MessageEvent<Job>} */ { data: { module, source, limit } }) => {
  Reflect.set(globalThis, "garvJob", {
    source,
    limit,
    write: (/** @type {string} */ output) => report({ output }),
    show: (/** @type {Uint8Array<ArrayBuffer>} */ packed) => report({ packed }),
  });
  /** @type {GoRuntime} */
  const go = new (Reflect.get(globalThis, "Go"))();
  go.exit = (status) => report({ ended: status === 0 ? "Finished." : `The VM has failed, with status ${status}.` });
  try {
    await go.run(await WebAssembly.instantiate(module, go.importObject));
  } catch (error) {
    report({ ended: `The browser has ended the program: ${error}` });
  }
});
