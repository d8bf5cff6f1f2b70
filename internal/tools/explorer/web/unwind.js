// The figure of one frame's catch table, as an exit passes through it.

import { make } from "./dom.js";
import { addressOf } from "./listing.js";
/** @import { Code, Note } from "./run.js" */

const mostVerdicts = 12;

/**
 * Draws each entry's range along the frame's code, with a needle where the frame stands.
 * @param {Note} note
 * @param {Code} code
 */
export function catchFigure(note, code) {
  const percent = (/** @type {number} */ index) => `${(100 * index) / code.insns.length}%`;
  const rows = (note.verdicts ?? []).slice(-mostVerdicts).map((verdict) => {
    const entry = code.catches[verdict.entry];
    const range = make("span", `range catch-${entry.type}`), needle = make("span", "needle");
    range.style.left = percent(entry.start);
    range.style.width = percent(entry.end - entry.start);
    needle.style.left = percent((note.index ?? 0) + 0.5);
    return make("div", verdict.taken && !verdict.unmatched ? "verdict taken" : "verdict",
      make("code", "", `${entry.type} ${addressOf(code, entry.start)}–${addressOf(code, entry.end)}`),
      make("span", "track", range, needle),
      verdict.unmatched
        ? make("span", "", make("b", "", "No match: "), "its clause runs, but none of its classes match, so the exception is thrown again")
        : make("span", "", make("b", "", verdict.taken ? "Taken: " : "Passed: "), verdict.why));
  });
  return make("div", "", ...rows, make("p", "aside", rows.length > 0
    ? "Each bar is the code that an entry covers; the needle is where the frame stands."
    : "This code has no catch table."));
}
