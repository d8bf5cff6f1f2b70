// The listing pane: the instructions of one frame, with its catch ranges, entry points and caches.

import { address, byId, counted, fill, make, reveal } from "./dom.js";
import { roam } from "./moves.js";
/** @import { Code, View } from "./run.js" */

const rowsPerPage = 40, mostLanes = 8;

/**
 * @param {Code} code
 * @param {number} index which may be one past the last instruction
 */
export function addressOf(code, index) {
  return address(code.insns[index]?.pc ?? code.size);
}

/** @param {View} view */
export function drawListing(view) {
  const { run, focusAt, topic } = view, pane = byId("listing");
  const step = topic ?? run.steps[focusAt], present = run.insn(focusAt), code = run.codes[step.code];
  const first = Math.max(0, (Math.floor(step.index / rowsPerPage) - 1) * rowsPerPage);
  const end = Math.min(code.insns.length, first + 3 * rowsPerPage);
  const catches = code.catches.filter((entry) => entry.start < end && entry.end > first).slice(0, mostLanes);

  const rows = code.insns.slice(first, end).map((insn, offset) => {
    const index = first + offset, { hits, misses } = run.cacheScore(insn, view.at);
    const lanes = catches.map((entry) => {
      if (index < entry.start || index >= entry.end) return make("span", "lane");
      const lane = make("span", `lane catch-${entry.type}`);
      lane.title = `${entry.type} entry: ${addressOf(code, entry.start)} to ${addressOf(code, entry.end)}, goes on at ${addressOf(code, entry.cont)}`;
      return lane;
    });
    const ask = make("button", "ask"), explain = () => view.explain({ code: step.code, index });
    const row = make("div", insn === present ? "row current" : insn.line === code.insns[step.index].line ? "row same-line" : "row",
      ...lanes,
      make("span", "number", address(insn.pc)),
      make("span", "text", make("b", "", insn.name), " ", insn.operands.slice(0, 200)),
      code.entries.includes(index) && make("span", "badge", `entry ${code.entries.indexOf(index)}`),
      hits + misses > 0 && make("span", "badge", `${counted(hits, "hit")}, ${counted(misses, "miss", "misses")}`), ask);
    row.classList.toggle("asked", index === topic?.index);
    row.tabIndex = index === step.index ? 0 : -1;
    row.title = `${insn.name} ${insn.operands.slice(0, 200)}\n${run.recording.help[insn.name].summary}\nLine ${insn.line}. Click to go to its next run.`;
    row.onclick = ({ target }) => {
      const next = target === ask ? undefined : run.next(view.at, (at) => run.insn(at) === insn);
      if (next === undefined) explain();
      else view.seek(next);
    };
    ask.tabIndex = -1;
    ask.title = `Explain ${insn.name}`;
    return row;
  });

  roam(pane, (row) => view.explain({ code: step.code, index: first + rows.findIndex((other) => other === row) }));
  const types = [...new Set(catches.map((entry) => entry.type))];
  fill(byId("listing-title"), code.label, types.length > 0 && " · catch ranges:", ...types.map((type) => make("span", `key catch-${type}`, type)));
  fill(pane, first > 0 && make("p", "aside", `${first} before`), ...rows, end < code.insns.length && make("p", "aside", `${code.insns.length - end} more`));
  return () => reveal(pane, rows[step.index - first]);
}
