// The playground: an editor whose program runs in a Worker, and is then shown by the explorer.

import { byId, fill, printable } from "../../web/dom.js";
import { Explorer } from "../../web/explorer.js";
import { findDraft, newID, recentDrafts, saveDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { fromLink, toHash } from "./link.js";
import { keep, recall } from "./storage.js";
import { Execution, showOutput } from "./vm.js";
/** @import { Program } from "./vm.js" */

const examples = /** @type {HTMLSelectElement} */ (byId("examples"));
const language = /** @type {HTMLSelectElement} */ (byId("language"));
const limit = /** @type {HTMLInputElement} */ (byId("limit"));
const stopButton = /** @type {HTMLButtonElement} */ (byId("stop"));
const explorer = Object.assign(new Explorer(), { limitAdvice: "To see more, raise “Record up to” and run it again." });
const blank = { path: "main.rb", source: "" };
const editor = new Editor(byId("editor"), blank, {
  changed: edited,
  submit() {
    editor.view.contentDOM.blur(); // so that the arrow keys step
    run();
  },
});

/** @type {Execution | undefined} */
let running;
/** @type {Program | undefined} what the output and the explorer are of */
let ran;
/** The explorer opens and closes in the order that it is asked to. */
let explored = Promise.resolve();
let unsaved = false;

/** @type {(text: string, failed?: boolean) => void} */
function say(text, failed = false) {
  fill(byId("status"), text);
  byId("status").classList.toggle("failed", failed);
}

function markStale() {
  const { path, source } = editor.program, stale = ran !== undefined && (ran.path !== path || ran.source !== source);
  byId("stale").hidden = !stale;
  document.body.classList.toggle("stale", stale);
}

function clear() {
  const old = running;
  running = ran = undefined;
  old?.end({ text: "", failed: false });
  stopButton.disabled = true;
  explored = explored.then(() => explorer.close());
  fill(byId("console"));
  markStale();
}

function run() {
  if (!limit.reportValidity()) return;
  clear();
  ran = editor.program;
  stopButton.disabled = false;
  const execution = (running = new Execution({ program: ran, limit: limit.valueAsNumber }, {
    status: say,
    output: (pieces) => showOutput(byId("console"), pieces),
    recorded: (packed) => (explored = explored.then(() => explorer.open(packed)).catch(reportError)),
    async ended({ text, failed }) {
      await explored;
      if (running !== execution) return;
      stopButton.disabled = true;
      say(text, failed);
    },
  }));
}

/** Keeps the editor's text as the draft of the present history entry, whose address no longer describes it. */
function edited() {
  if (!history.state?.draft || location.hash) history.replaceState({ draft: history.state?.draft ?? newID() }, "", location.pathname + location.search);
  unsaved = !saveDraft({ id: history.state.draft, ...editor.program });
  if (unsaved) say("This browser will not keep your edits. Share makes a link that does.", true);
  listDrafts();
  markStale();
}

function listDrafts() {
  const drafts = recentDrafts(), group = byId("drafts");
  fill(group, ...drafts.map(({ id, source }) => new Option(printable(source.match(/^\s*[^#\s].*/m)?.[0].trim().slice(0, 40) ?? "…"), `draft ${id}`)));
  group.hidden = drafts.length === 0;
  examples.value = "";
}

/** @param {string | null} name */
function findExample(name) {
  const { path, source } = [...examples.options].find(({ value }) => value === name)?.dataset ?? {};
  return path === undefined || source === undefined ? undefined : { path, source };
}

/**
 * Gives the present history entry a draft of its own, so that no other entry or tab sees its edits.
 * @param {Program} program
 */
function adopt({ path, source }) {
  const draft = { id: newID(), path, source };
  saveDraft(draft);
  history.replaceState({ draft: draft.id }, "");
  return draft;
}

/** Shows and runs the program of the present history entry. */
function arrive() {
  const link = new URLSearchParams(location.hash.slice(1)), [latest] = recentDrafts();
  let program = /** @type {Program | undefined} */ (history.state?.draft && findDraft(history.state.draft)), example = "";
  if (!program && link.size === 0 && latest && !history.state) program = adopt(latest);
  if (!program) {
    example = link.size === 0 ? byId("lesson-programs").querySelector("option")?.value ?? "" : link.get("example") ?? "";
    program = example ? findExample(example) : fromLink(link);
    if (!history.state) history.replaceState({}, ""); // Back must find the example here, not a later draft
  }
  editor.load(program ?? blank);
  language.value = editor.path;
  listDrafts();
  if (program) examples.value = example;
  if (program?.source.trim()) return run();
  clear();
  say(program ? "" : example ? "This link names no example." : "This link is damaged or cut short, so nothing was run.", !program);
}

function choose() {
  const [kind, id] = examples.value.split(" ");
  const program = kind === "draft" ? recentDrafts().find((draft) => draft.id === id) : kind === "new" ? blank : undefined;
  history.pushState({}, "", program ? location.pathname + location.search : `#example=${kind}`);
  if (program) adopt(program);
  examples.blur();
  arrive();
  if (program === blank) editor.view.focus();
}

async function share() {
  history.replaceState(history.state, "", toHash(editor.program));
  try {
    await navigator.clipboard.writeText(location.href);
    say("The link is copied, and is in the address bar.");
  } catch {
    say("The link is in the address bar.");
  }
}

byId("run").onclick = run;
byId("share").onclick = share;
stopButton.onclick = () => running?.stop();
examples.onchange = choose;
language.onchange = () => {
  editor.load({ ...editor.program, path: language.value });
  edited();
};
limit.value = String(recall("sessionStorage", "limit") ?? limit.value);
limit.onchange = () => limit.validity.valid && keep("sessionStorage", "limit", limit.valueAsNumber);
// A link within the page would make a history entry that names no program.
addEventListener("click", (event) => {
  const target = event.target instanceof Element && event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!target) return;
  event.preventDefault();
  document.getElementById(target.slice(1))?.scrollIntoView();
});
addEventListener("beforeunload", (event) => unsaved && !location.hash && event.preventDefault());
addEventListener("popstate", arrive);
arrive();
