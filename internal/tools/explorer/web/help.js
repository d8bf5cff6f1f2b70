// What an instruction is for, and what each word of its operands means.

import { byId, chip, fill, link, make } from "./dom.js";
import { addressOf } from "./listing.js";
/** @import { Insn, View } from "./run.js" */

/**
 * @param {View} view
 * @param {Insn} insn
 */
export function summary({ run }, insn) {
  return make("p", "summary", chip(insn.name, "wanted"), run.recording.help[insn.name].summary.slice(insn.name.length));
}

/**
 * @param {View} view
 * @param {Insn} insn
 */
export function operandsFigure(view, insn) {
  const { help, terms } = view.run.recording, { picture, operands } = help[insn.name];
  const words = (insn.operands.match(/<calldata!.*?(?:[A-Z_]|\d|\])>/g) ?? []).join(" ").replace(/mid:\S+|kw:\[.*?\]/g, (part) => part.split(":")[0]).split(/\W+/);
  const { child } = insn;
  /** @type {(word: string, meaning: string) => HTMLElement[]} */
  const entry = (word, meaning) => [make("dt", "", word), make("dd", "", meaning)];
  return make("div", "",
    insn.said && make("p", "", `Here: ${insn.said[0].toLowerCase()}${insn.said.slice(1)}.`),
    make("dl", "terms",
      ...entry(picture.replace("--", "→").trim(), `the stack, top last: pops ${insn.pops} and pushes ${insn.pushes}`),
      ...operands.flatMap((meaning, i) => entry(`operand ${i + 1}`, meaning)),
      ...(insn.variable ? entry("name@n", "the variable in slot n of its local table") : []),
      ...terms.filter(({ word }) => words.includes(word)).flatMap(({ word, meaning }) => entry(word, meaning))),
    child !== undefined && link(`The instructions of ${view.run.codes[child].label}`, () => view.explain({ code: child, index: 0 })));
}

/**
 * Explains an instruction that the reader has asked about, in place of the step.
 * @param {View} view
 * @param {{code: number, index: number}} topic
 */
export function drawHelp(view, topic) {
  const { run, at } = view, code = run.codes[topic.code], insn = code.insns[topic.index];
  const next = run.next(at, (step) => run.insn(step) === insn);
  fill(byId("step-title"), `About ${addressOf(code, topic.index)} in ${code.label}`);
  fill(byId("step"), summary(view, insn), insn.operands && make("p", "code operands", insn.operands.slice(0, 1000)), operandsFigure(view, insn),
    make("p", "choices", next === undefined ? make("span", "aside", "It does not run in this recording.") : link("Go to its next run", () => view.seek(next)),
      link("Back to the step", () => view.explain(undefined))));
}
