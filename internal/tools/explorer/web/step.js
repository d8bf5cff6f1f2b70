// The pane that explains the present step: its instruction, and a card for each thing that then happens.

import { cacheFigure } from "./cache.js";
import { bindingFigure, bindingText, blockFigure, lookupFigure } from "./call.js";
import { byId, counted, fill, make } from "./dom.js";
import { operandsFigure, summary } from "./help.js";
import { catchFigure } from "./unwind.js";
import { show, valueChip } from "./values.js";
/** @import { Child } from "./dom.js" */
/** @import { Note, View } from "./run.js" */

/** @type {Record<string, string>} */
const cardTitles = {
  call: "Method lookup",
  bind: "Call",
  block: "&block",
  hop: "Variable",
  capture: "Move to heap",
  singleton: "Singleton class",
  catch: "Unwinding",
  cache: "Inline cache",
  invalidate: "Invalidation",
  raise: "Raise",
  return: "Return",
  rescue: "Rescue",
  define: "Definition",
  shape: "Shape",
  switch: "Switch",
  mutation: "Mutation",
};

/**
 * @param {string} kind
 * @param {string} text
 * @param {Child} figure
 */
function card(kind, text, figure) {
  const sentence = text.replace(/^(the|every|no) /, (word) => word[0].toUpperCase() + word.slice(1));
  return make("article", `event-${kind}`, make("p", "", make("b", "kind", cardTitles[kind] ?? kind), ` ${sentence}.`), figure);
}

/**
 * Follows the EP chain as an instruction that names a variable does.
 * @param {View} view
 */
function variableCard({ run, at }) {
  const { variable } = run.insn(at);
  const chain = run.epChain(run.tops[at].frame.env, at).slice(0, (variable?.level ?? 0) + 1), home = chain.at(-1);
  if (!variable || !home) return undefined;
  const name = run.codes[home.code]?.locals[variable.slot] || "A hidden variable";
  if (variable.level === 0) return card("hop", `${name} is slot ${variable.slot} of this frame's own environment`, undefined);
  const stops = chain.map((env, level) => make("li", "", make("span", env === home ? "box found" : "box",
    make("b", "", run.codes[env.code]?.label), make("small", "", env === home ? `level ${level}, slot ${variable.slot}` : `level ${level}`))));
  return card("hop", `${name} is ${counted(variable.level, "hop")} out along the EP chain. The compiler has worked that out, so no name is searched for`,
    make("ol", "walk", ...stops));
}

/**
 * @param {View} view
 * @param {Note} note
 * @param {Note | undefined} previous
 * @param {(() => void)[]} later
 */
function noteFigure(view, note, previous, later) {
  const code = view.run.codes[note.code ?? 0];
  switch (note.kind) {
    case "call": return lookupFigure(note, previous?.kind === "cache" && previous.hit === true && [note.name, "super"].includes(previous.name));
    case "bind": return bindingFigure(note, code, later);
    case "block": return blockFigure(note);
    case "catch": return !note.frames && catchFigure(note, code);
    case "cache": return cacheFigure(view, view.run.site(note));
    default: return undefined;
  }
}

/**
 * Shows the operands, and self, that the instruction changes in place.
 * @param {View} view
 */
function mutationCards(view) {
  const { run, at } = view, step = run.steps[at], operands = (step.stack ?? []).slice((step.stack?.length ?? 0) - run.insn(at).pops);
  const self = run.insn(at).name === "setinstancevariable" ? run.env(run.tops[at].frame.env, at)?.self : undefined;
  return [...new Set([...operands, self ?? ""])].map((id) => typeof id === "number" && id > 0 && show(run, id, at) !== show(run, id, at + 1) &&
    card("mutation", `#${id} changes in place, as seen from every slot that holds it`,
      make("p", "", valueChip(view, id), " → ", valueChip(view, id, { at: at + 1, classes: "pushed" }))));
}

/**
 * Makes one note of three or more frames in a row that an exit only ends, so that the entry that takes it stays in sight.
 * @param {Note[]} notes
 */
function foldPasses(notes) {
  /** @type {Note[][]} */
  const groups = [];
  const passes = (/** @type {Note | undefined} */ note) => note?.kind === "catch" && /no entry applies/.test(note.text);
  for (const note of notes) {
    if (passes(note) && passes(groups.at(-1)?.[0])) groups.at(-1)?.push(note);
    else groups.push([note]);
  }
  return groups.flatMap((group) => {
    const frames = group.reduce((sum, note) => sum + (note.frames ?? 1), 0);
    return frames < 3 ? group : [{ kind: "catch", frames, text: `${counted(frames, "frame")} are popped, since no entry of their catch tables applies` }];
  });
}

/** Whether the reader has unfolded the explanation of operands. It stays so from step to step. */
let operandsOpen = false;

/** @param {View} view */
export function drawStep(view) {
  const { run, at } = view, insn = run.insn(at), notes = foldPasses(run.notes(at)), pane = byId("step"), { dropped } = run.steps[at];
  /** @type {(() => void)[]} */
  const later = [];
  const cards = notes.map((note, i) => card(note.kind, note.kind === "bind" ? bindingText(note, run.codes[note.code ?? 0]) : note.text, noteFigure(view, note, notes[i - 1], later)));
  // The first miss of a cache is the least of what a call does, so it goes last.
  const dull = notes.findIndex((note) => note.kind === "cache" && run.caches.get(run.site(note))?.steps[0] === at);
  if (dull >= 0) cards.push(...cards.splice(dull, 1));
  const operands = make("details", "", make("summary", "aside", "Its operands and stack effect"), operandsFigure(view, insn));
  operands.open = operandsOpen;
  operands.firstElementChild?.addEventListener("click", () => (operandsOpen = !operands.open));
  fill(byId("step-title"), "What this step does", run.lanes.size > 1 && make("small", "", `on ${run.recording.fibers[run.tops[at].fiber].name}`));
  fill(pane, summary(view, insn), operands, variableCard(view), ...mutationCards(view), ...cards,
    dropped !== undefined && make("p", "aside", `${counted(dropped, "more event")} of this step did not fit in the recording.`));
  return () => {
    pane.scrollTop = 0;
    for (const draw of later) draw();
  };
}
