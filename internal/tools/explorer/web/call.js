// Figures of a call: the lookup of the method, and the binding of its arguments.

import { Arrows } from "./arrows.js";
import { chip, make } from "./dom.js";
import { addressOf } from "./listing.js";
/** @import { Code, Note } from "./run.js" */

/** @type {Record<string, string>} */
export const entryTypes = {
  ISEQ: "a method written in Ruby, which runs in a new frame",
  CFUNC: "a built-in method, written in Go (in CRuby, C)",
  ATTRSET: "made by attr_writer; it needs no frame",
  IVAR: "made by attr_reader; it needs no frame",
  BMETHOD: "a block that define_method has made a method",
  ZSUPER: "only a new visibility; the body is the superclass's",
  ALIAS: "another name for a method",
  UNDEF: "a marker that ends the lookup with no method",
  NOTIMPLEMENTED: "a method that this system lacks",
  OPTIMIZED: "one that the VM carries out itself, such as send or Proc#call",
  MISSING: "a stand-in that calls method_missing",
  REFINED: "a marker that sends the lookup to the caller's refinements",
};

/**
 * @param {Note} note
 * @param {boolean} cached whether the inline cache held the answer
 */
export function lookupFigure(note, cached) {
  const walk = note.walk ?? [];
  /** @type {(name: string, verdict: string, classes?: string) => HTMLElement} */
  const stop = (name, verdict, classes = "") => make("li", "", make("span", `box ${classes}`, make("b", "", name), make("small", "", verdict)));
  const stops = walk.map((name, i) => {
    if (i < walk.length - 1 || !note.owner) return stop(name, "not here");
    return note.refined ? stop(name, "REFINED entry") : stop(name, `${note.type} entry`, "found");
  });
  if (note.refined && note.owner) stops.push(stop(note.owner, `${note.type} entry`, "found"));
  return make("div", "", make("ol", "walk", ...stops),
    note.type && entryTypes[note.type] && make("p", "aside", `${note.type}: ${entryTypes[note.type]}.`),
    cached && make("p", "aside", note.refined
      ? "The inline cache held the REFINED entry. Where that leads is worked out at each call."
      : "The inline cache held this answer, so the walk was not made again."));
}

/**
 * Says only what the figure does not.
 * @param {Note} note
 * @param {Code} code
 */
export function bindingText(note, code) {
  const entry = note.entry ? `, and starts at ${addressOf(code, note.entry)}, past the defaults that it does not need` : "";
  return `${code.label} gets a new frame${entry}`;
}

/**
 * @param {Note} note
 * @param {Code} code
 * @param {(() => void)[]} later collects what must wait for layout
 */
export function bindingFigure(note, code, later) {
  const routes = note.routes ?? [];
  const given = (note.given ?? []).map((value, i) => chip(value, routes.some(([from]) => from === i) ? "" : "faint"));
  const slots = (note.slots ?? []).map((value, slot) => {
    const pending = code.roles[slot] === "optional" && !routes.some(([, to]) => to === slot);
    const role = pending ? "optional; its default runs" : code.roles[slot];
    return make("div", "slot", chip(`${code.locals[slot] || "(hidden)"} = ${value}`, pending ? "faint" : "pushed"), make("small", "", role));
  });
  const figure = make("div", "figure binding",
    make("div", "column", make("h3", "", "arguments"), ...given, given.length === 0 && make("p", "aside", "none")),
    make("div", "column", make("h3", "", "local table"), ...slots));
  later.push(() => {
    const arrows = new Arrows(figure);
    for (const [from, to] of routes) if (slots[to]) arrows.across(given[from], slots[to], "env");
    arrows.finish();
  });
  const entries = code.entries.map((index, n) => chip(`${n} given → ${addressOf(code, index)}`, index === (note.entry ?? 0) ? "wanted" : "faint"));
  return make("div", "", entries.length > 0 && make("p", "entries", "Entry points: ", ...entries), given.length + slots.length > 0 && figure);
}

/** @param {Note} note */
export function blockFigure(note) {
  return make("ol", "walk",
    make("li", "", make("span", "box", make("b", "", `&${note.value}`), make("small", "", "on the stack, but not counted in argc"))),
    make("li", "", make("span", "box found", make("b", "", note.value === "nil" ? "no block" : "the block"), make("small", "", "kept in the callee's environment"))));
}
