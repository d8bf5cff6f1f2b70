// What a unit has inlined, what it tests, and what it takes on trust.

import { byId, counted, fill, link, make } from "../../web/dom.js";
import { depthOf, placeOf } from "./run.js";
/** @import { Exit, Run, Unit } from "./run.js" */

/**
 * @param {string} id
 * @param {HTMLElement[]} items
 * @param {string} none
 */
function fillList(id, items, none) {
  fill(byId(id), !items.length && make("li", "aside", none));
  for (const item of items) byId(id).append(item);
}

/**
 * Lists the scopes inside one, each before those inside it.
 * @param {Unit} unit
 * @param {number} outer
 * @returns {number[]}
 */
function scopesIn(unit, outer) {
  return unit.scopes.flatMap(({ caller }, scope) => (caller === outer ? [scope, ...scopesIn(unit, scope)] : []));
}

/** @param {Exit} exit */
function outcome({ kind, checks, failures, met, calls }) {
  return [
    kind === "unrun" ? " had never run" : checks && ` ${checks.join("; ")}`,
    failures > 0 && make("b", "failed", ` ${kind === "unrun" ? "reached" : "failed"} ${counted(failures, "time")}${met ? `, on ${met.join("; ")}` : ""}`),
    calls >= 0 && ` ${counted(calls, "time")}`,
  ];
}

/**
 * @param {Run} run
 * @param {Unit | undefined} unit
 * @param {(row: number) => void} select
 */
export function drawFacts(run, unit, select) {
  if (!unit) return ["inlined", "guards", "exits", "assumes"].forEach((id) => fillList(id, [], "There is no code."));

  fillList("inlined", scopesIn(unit, 0).map((scope) => {
    const { label, twin } = unit.scopes[scope], first = unit.rows.findIndex((row) => row.scope === scope);
    const item = make("li", "", first < 0 ? label : link(label, () => select(first)), twin && make("small", "", " twin"));
    item.style.marginLeft = `${depthOf(unit, scope) - 1}em`;
    return item;
  }), "Nothing.");

  /** @param {Exit} exit */
  const describe = (exit) => {
    const row = unit.rows[exit.row], place = placeOf(run, unit, row);
    const what = exit.kind === "other" ? exit.reason : row.op.replace(/^\S+ = /, "");
    return make("li", "", link(what, () => select(exit.row)), make("small", "", place?.own ? ` line ${place.insn.line}` : ` in ${unit.scopes[row.scope].label}`), ...outcome(exit));
  };
  const exits = unit.exits.toSorted((a, b) => b.failures - a.failures || a.row - b.row);
  fillList("guards", exits.filter((exit) => exit.kind !== "other").map(describe), "None.");
  fillList("exits", exits.filter((exit) => exit.kind === "other").map(describe), "None.");
  fillList("assumes", unit.assumes.map((text) => make("li", "", text)), "Only that no operator is redefined.");
}
