// The tree of shapes, and one object's way through it.

import { byId, chip, counted, fill, link, make } from "./dom.js";
import { countUpTo } from "./log.js";
import { valueChip } from "./values.js";
/** @import { Run, View } from "./run.js" */

const mostShapes = 80, mostNames = 8, mostIndent = 12, mostMembers = 3;

/**
 * Lists the shapes from the root's child down to one.
 * @param {Run} run
 * @param {number} shape
 */
function shapePath(run, shape) {
  const path = [];
  for (; shape > 0; shape = run.recording.shapes[shape].parent) path.unshift(shape);
  return path;
}

/**
 * @param {Run} run
 * @param {number} shape
 */
export function shapeName(run, shape) {
  const names = shapePath(run, shape).map((id) => run.recording.shapes[id].name);
  return shape < 0 ? "no shape: too complex" : `shape [${names.length > mostNames ? "… " : ""}${names.slice(-mostNames).join(" ")}]`;
}

/**
 * @param {View} view
 * @param {number} subject
 * @param {{step: number, shape: number}[]} moves
 */
function transitionsFigure(view, subject, moves) {
  const stops = moves.slice(-mostNames).map(({ step, shape }) => make("li", "", make("span", shape === moves.at(-1)?.shape ? "box found" : "box",
    make("b", "", shapeName(view.run, shape)), make("small", "", link(`from step ${step + 1}`, () => view.seek(step))))));
  return make("div", "", make("p", "", valueChip(view, subject), " has had these shapes:"), make("ol", "walk", ...stops));
}

/** @param {View} view */
export function drawShapes(view) {
  const { run, at, focus } = view, { steps, items } = run.transitions, count = countUpTo(steps, at);
  /** @type {Map<number, number>} the latest shape of each object */
  const shapeOf = new Map(items.slice(0, count).map(({ id, shape }) => [id, shape]));
  const self = run.env(focus.frame.env, at)?.self, latest = items[count - 1]?.id;
  const subject = [view.chosen, steps[count - 1] === at ? latest : undefined, Number(self), latest].find((id) => id !== undefined && shapeOf.has(id));
  if (subject === undefined) return fill(byId("shapes"), make("p", "aside", "No object has been seen with an instance variable yet. Until it has one, each object has the root shape, []."));

  /** @type {Map<number, number[]>} */
  const members = new Map();
  for (const [id, shape] of shapeOf) {
    if (!members.get(shape)?.push(id)) members.set(shape, [id]);
  }
  const path = shapePath(run, shapeOf.get(subject) ?? 0), shown = new Set(path);
  for (const shape of new Set(items.slice(0, count).map((item) => item.shape))) {
    if (shown.size < mostShapes) for (const id of shapePath(run, shape)) shown.add(id);
  }
  /** @type {(shape: number, depth: number) => HTMLElement[]} */
  const branch = (shape, depth) => {
    const own = shape === 0 ? [] : members.get(shape) ?? [];
    const row = make("div", shape === 0 || path.includes(shape) ? "branch taken" : "branch",
      chip(shape === 0 ? "root" : `+ ${run.recording.shapes[shape].name}`, "step"),
      make("small", "", shape === 0 ? "no variables" : `in slot ${depth - 1}`, own.length > 0 && ` · the last shape of ${counted(own.length, "object")}`),
      ...own.slice(-mostMembers).map((id) => valueChip(view, id, { levels: 0 })));
    row.style.marginLeft = `${Math.min(depth, mostIndent) * 18}px`;
    const children = [...shown].filter((id) => run.recording.shapes[id].parent === shape).sort((a, b) => a - b);
    return [row, ...children.flatMap((id) => branch(id, depth + 1))];
  };
  const first = run.objects.get(subject), start = first && !first.items[0].shape && !first.items[0].unread ? [{ step: first.steps[0], shape: 0 }] : [];
  const moves = items.slice(0, count).flatMap(({ id, shape }, i) => (id === subject ? [{ step: steps[i], shape }] : []));
  fill(byId("shapes"), transitionsFigure(view, subject, [...start, ...moves]),
    make("h3", "", "The tree so far ", make("small", "", "objects that set the same variables in the same order share a shape")), ...branch(0, 0));
}
