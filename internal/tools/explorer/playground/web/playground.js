// The playground: an editor whose program runs in a Worker, and is then shown by the explorer.

import { byId, fill, fromBase64, printable } from "./dom.js";
import { Explorer } from "./explorer.js";
/** @import { Job, Report } from "./worker.js" */

const editor = /** @type {HTMLTextAreaElement} */ (byId("editor"));
const examples = /** @type {HTMLSelectElement} */ (byId("examples"));
const limit = /** @type {HTMLInputElement} */ (byId("limit"));
const stopButton = /** @type {HTMLButtonElement} */ (byId("stop"));
const explorer = new Explorer();
const compiled = fetch("garv.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

/** @type {Worker | undefined} */
let running;

/** @param {string} text */
function say(text) {
  fill(byId("status"), text);
}

/** @param {string} why */
function stop(why) {
  running?.terminate();
  running = undefined;
  stopButton.disabled = true;
  say(why);
}

async function run() {
  if (!limit.reportValidity()) return;
  stop("Loading the VM…");
  explorer.close();
  fill(byId("console"));
  stopButton.disabled = false;
  const worker = (running = new Worker("worker.js", { type: "module" }));
  worker.onerror = (event) => stop(`The VM has failed: ${event.message ?? "worker.js did not load"}`);
  let shown = Promise.resolve();
  worker.onmessage = async (/** @type {MessageEvent<Report>} */ { data }) => {
    if (running !== worker) return;
    if (data.output) byId("console").append(printable(data.output));
    if (data.packed) shown = explorer.open(data.packed);
    if (data.ended) await shown.then(() => running === worker && stop(data.ended ?? ""));
  };
  try {
    /** @type {Job} */
    const job = { source: editor.value, limit: limit.valueAsNumber, module: await compiled };
    worker.postMessage(job);
    if (running === worker) say("Running…");
  } catch (error) {
    stop(`garv.wasm did not load: ${error}`);
  }
}

/** A link keeps its program after the #, which no server gets to see. */
function programHash() {
  const binary = Array.from(new TextEncoder().encode(editor.value), (byte) => String.fromCharCode(byte)).join("");
  return `#code=${btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function share() {
  history.replaceState(null, "", programHash());
  try {
    await navigator.clipboard.writeText(location.href);
    say("The link is copied, and is in the address bar.");
  } catch {
    say("The link is in the address bar.");
  }
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1)), code = link.get("code");
  try {
    examples.value = code === null ? link.get("example") ?? examples.options[1].value : "";
    const source = code === null
      ? examples.selectedOptions[0]?.dataset.source
      : new TextDecoder().decode(fromBase64(code.replaceAll("-", "+").replaceAll("_", "/")));
    if (source === undefined) return say("This link names no example.");
    editor.value = source;
    run();
  } catch {
    say("This link is damaged, so its program cannot be read.");
  }
}

/** @param {KeyboardEvent} event */
function edit(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) {
    editor.blur(); // so that the arrow keys step
    run();
    return;
  }
  const before = editor.value.slice(0, editor.selectionStart);
  const indent = /^[ \t]*/.exec(before.slice(before.lastIndexOf("\n") + 1));
  document.execCommand("insertText", false, `\n${indent}`); // unlike setRangeText, this can be undone
}

byId("run").onclick = run;
byId("share").onclick = share;
stopButton.onclick = () => stop("Stopped.");
editor.onkeydown = edit;
editor.oninput = () => (examples.value = "");
examples.onchange = () => {
  // The program that this replaces stays in the history, for the browser's Back.
  if (![...examples.options].some((option) => option.dataset.source === editor.value)) history.replaceState(null, "", programHash());
  history.pushState(null, "", `#example=${examples.value}`);
  examples.blur();
  followLink();
};
addEventListener("hashchange", followLink);
followLink();
