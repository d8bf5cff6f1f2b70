// The listing pane: the instructions of one frame, with its catch ranges, entry points and caches.

import { address, byId, counted, fill, make, reveal } from "./dom.js";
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
  const { run, focusAt } = view, pane = byId("listing");
  const step = run.steps[focusAt], code = run.codes[step.code];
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
    const row = make("div", index === step.index ? "row current" : insn.line === run.insn(focusAt).line ? "row same-line" : "row",
      ...lanes,
      make("span", "number", address(insn.pc)),
      make("span", "text", make("b", "", insn.name), " ", insn.operands.slice(0, 200)),
      code.entries.includes(index) && make("span", "badge", `entry ${code.entries.indexOf(index)}`),
      hits + misses > 0 && make("span", "badge", `${counted(hits, "hit")}, ${counted(misses, "miss", "misses")}`));
    row.title = `${insn.name} ${insn.operands.slice(0, 200)}\nLine ${insn.line}. Click to go to its next run.`;
    row.onclick = () => view.seek(run.next(view.at, (at) => run.insn(at) === insn));
    return row;
  });

  const types = [...new Set(catches.map((entry) => entry.type))];
  fill(byId("listing-title"), code.label, types.length > 0 && " · catch ranges:", ...types.map((type) => make("span", `key catch-${type}`, type)));
  fill(pane, first > 0 && make("p", "aside", `${first} before`), ...rows, end < code.insns.length && make("p", "aside", `${code.insns.length - end} more`));
  return () => reveal(pane, rows[step.index - first]);
}
