// The history of one inline cache.

import { chip, counted, link, make } from "./dom.js";
import { countUpTo } from "./log.js";
/** @import { Insn, Note, View } from "./run.js" */

const mostSpells = 8;

/**
 * Lists the uses of an instruction's cache until now. Like uses in a row are one spell.
 * @param {View} view
 * @param {Insn} site
 */
export function cacheFigure({ run, at, seek }, site) {
  const log = run.caches.get(site) ?? { steps: [], items: [] };
  /** @type {{note: Note, first: number, count: number}[]} */
  const spells = [];
  let use = countUpTo(log.steps, at) - 1;
  for (; use >= 0; use--) {
    const { note } = log.items[use], first = log.steps[use];
    if (spells[0]?.note === note) spells[0] = { note, first, count: spells[0].count + 1 };
    else if (spells.length < mostSpells) spells.unshift({ note, first, count: 1 });
    else break;
  }
  const rows = spells.map(({ note, first, count }) => make("tr", "",
    make("td", "", link(String(first + 1), () => seek(first))),
    make("td", "", chip(note.key ?? "")),
    make("td", "", make("b", note.hit ? "hit" : "miss", note.hit ? counted(count, "hit") : counted(count, "miss", "misses")),
      note.reason && `: ${note.reason} `, note.cause !== undefined && link("go there", () => seek((note.cause ?? 1) - 1)))));
  return make("table", "history",
    make("tr", "", make("th", "", "step"), make("th", "", "key"), make("th", "", use >= 0 ? `result (after ${counted(use + 1, "earlier use")})` : "result")),
    ...rows);
}
