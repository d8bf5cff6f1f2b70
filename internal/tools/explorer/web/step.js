// The pane that explains the present step: its instruction, and a card for each thing that then happens.

import { cacheFigure } from "./cache.js";
import { bindingFigure, bindingText, blockFigure, lookupFigure } from "./call.js";
import { byId, chip, counted, fill, make } from "./dom.js";
import { catchFigure } from "./unwind.js";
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
};

/**
 * @param {string} kind
 * @param {string} text
 * @param {Child} figure
 */
function card(kind, text, figure) {
  const sentence = text.replace(/^(the|every) /, (word) => word[0].toUpperCase() + word.slice(1));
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
    case "call": return lookupFigure(note, previous?.hit === true && previous.name === note.name);
    case "bind": return bindingFigure(note, code, later);
    case "block": return blockFigure(note);
    case "catch": return catchFigure(note, code);
    case "cache": return cacheFigure(view, view.run.site(note));
    default: return undefined;
  }
}

/** @param {View} view */
export function drawStep(view) {
  const { run, at } = view, insn = run.insn(at), notes = run.notes(at), pane = byId("step");
  /** @type {(() => void)[]} */
  const later = [];
  const cards = notes.map((note, i) => card(note.kind, note.kind === "bind" ? bindingText(note, run.codes[note.code ?? 0]) : note.text, noteFigure(view, note, notes[i - 1], later)));
  // The first miss of a cache is the least of what a call does, so it goes last.
  const dull = notes.findIndex((note) => note.kind === "cache" && run.caches.get(run.site(note))?.steps[0] === at);
  if (dull >= 0) cards.push(...cards.splice(dull, 1));
  const summary = run.recording.summaries[insn.name].replace(`${insn.name} `, "");
  fill(pane, make("p", "summary", chip(insn.name, "wanted"), " ", summary), variableCard(view), ...cards);
  return () => {
    pane.scrollTop = 0;
    for (const draw of later) draw();
  };
}
