// The heap: the slots of the frames on the left, and arrows to the objects that they hold.

import { Arrows } from "./arrows.js";
import { byId, chip, fill, link, make } from "./dom.js";
import { shapeName } from "./shapes.js";
import { valueChip } from "./values.js";
/** @import { Env, View } from "./run.js" */
/** @import { HeapObject, Slot, Value } from "./values.js" */

/** @typedef {{title: string, slots: Slot[], env?: number, kept?: boolean}} Holder */

const mostObjects = 18, mostHolders = 5, mostVariables = 12, columnWidth = 175;

/**
 * Self is left out while it is a main with nothing in it.
 * @param {View} view
 * @param {Value} value
 */
function isPlainMain({ run, at }, value) {
  const object = typeof value === "number" ? run.object(value, at) : undefined;
  return object?.text === "main" && !object.others;
}

/**
 * @param {View} view
 * @param {Env} env
 * @returns {Holder}
 */
function envHolder(view, env) {
  const { run, at } = view, owner = run.owners.get(env.id);
  const variables = (env.locals ?? []).map((value, slot) => ({ key: run.codes[env.code].locals[slot], value })).filter((slot) => slot.key);
  const self = isPlainMain(view, env.self) || env.self === run.env(env.parent, at)?.self ? [] : [{ key: "self", value: env.self }];
  const title = owner?.frame.label ?? run.codes[env.code]?.label ?? "";
  return { title, slots: [...self, ...variables].slice(0, mostVariables), env: env.id, kept: !owner || owner.goneAt <= at };
}

/**
 * Lists the focus's value stack and EP chain, and then the variables of its callers.
 * @param {View} view
 * @returns {Holder[]}
 */
function holders(view) {
  const { run, at, focus, focusAt } = view, envs = new Set(run.epChain(focus.frame.env, at));
  for (let frame = focus.caller; frame && envs.size < mostHolders; frame = frame.caller) {
    const env = run.env(frame.frame.env, at);
    if (env) envs.add(env);
  }
  const stack = (run.steps[focusAt].stack ?? []).filter((value) => typeof value === "number" && !isPlainMain(view, value));
  return [
    { title: "value stack", slots: stack.slice(-mostVariables).reverse().map((value) => ({ value })) },
    ...[...envs].slice(0, mostHolders).map((env) => envHolder(view, env)),
  ].filter((holder) => holder.slots.length > 0);
}

/**
 * Decides what to draw: the holders, with the environments that the Procs among the objects keep, and those objects.
 * @param {View} view
 */
function heapPlan(view) {
  const roots = holders(view), held = () => roots.flatMap((holder) => holder.slots.map((slot) => slot.value));
  const first = view.chosen === undefined || reachable(view, held()).has(view.chosen) ? [] : [view.chosen];
  for (const { object } of reachable(view, [...first, ...held()]).values()) {
    const env = view.run.env(object.env, view.at);
    if (env && roots.length < 2 * mostHolders && !roots.some((holder) => holder.env === env.id)) roots.push(envHolder(view, env));
  }
  return { roots, found: reachable(view, [...first, ...held()]) };
}

/** @param {HeapObject} object */
function slotsOf(object) {
  return [...(object.slots ?? []).map((slot, i) => ({ ...slot, key: slot.key ?? (object.open === "[" ? `[${i}]` : "") })), ...(object.others ?? [])];
}

/**
 * Finds the objects to draw, nearest first, each with its distance.
 * @param {View} view
 * @param {Value[]} roots
 */
function reachable({ run, at }, roots) {
  /** @type {Map<Value, {object: HeapObject, distance: number}>} */
  const found = new Map();
  /** @type {(value: Value, distance: number) => void} */
  const add = (value, distance) => {
    const object = typeof value === "number" && value > 0 && !found.has(value) && found.size < mostObjects && run.object(value, at);
    if (object) found.set(value, { object, distance });
  };
  for (const value of roots) add(value, 0);
  for (const { object, distance } of found.values()) {
    for (const slot of slotsOf(object)) add(slot.value, distance + 1);
  }
  return found;
}

/**
 * @param {View} view
 * @param {HeapObject} object
 * @param {(slot: Slot, changed: boolean) => HTMLElement} slotRow
 */
function objectBox(view, object, slotRow) {
  const { run, at } = view, before = run.object(object.id, at - 1), changed = before !== undefined && !before.unread && before !== object;
  const earlier = changed ? slotsOf(before) : [], hidden = (object.size ?? 0) - (object.slots?.length ?? 0);
  const owner = object.class, ownerName = run.object(owner, at)?.text ?? "";
  const hasShape = object.shape !== undefined || object.text === `#<${ownerName}>` && !object.slots;
  return make("div", `box object${changed ? " mutated" : ""}${object.id === view.chosen ? " chosen" : ""}`,
    make("p", "", make("b", "", `#${object.id} `), owner !== undefined && link(ownerName, () => view.choose("classes", owner)),
      object.frozen && make("small", "", " frozen"), changed && make("small", "pushed", " just changed")),
    !object.slots && object.text !== `#<${ownerName}>` && chip(object.text),
    hasShape && make("p", "aside", link(shapeName(run, object.shape ?? 0), () => view.choose("shapes", object.id))),
    ...slotsOf(object).map((slot, i) => slotRow(slot, changed && earlier[i]?.value !== slot.value)),
    hidden > 0 && make("small", "", `${hidden.toLocaleString("en")} more`),
    object.unread && make("small", "", "too far from any frame to be recorded"));
}

/** @param {View} view */
export function drawHeap(view) {
  const pane = byId("heap"), { roots, found } = heapPlan(view);
  /** @type {{row: HTMLElement, to: Value}[]} */
  const pointers = [];
  /** @type {(slot: Slot, changed?: boolean) => HTMLElement} */
  const slotRow = ({ key, value }, changed) => {
    const drawn = found.has(value), classes = changed ? "pushed" : "";
    const row = make("div", "field", make("code", "", (key ?? "").replace(/(=| => |: )$/, (end) => (end === ": " ? ":" : ""))),
      drawn ? chip(`#${value}`, `pointer ${classes}`) : valueChip(view, value, { classes, levels: 0 }));
    if (drawn) pointers.push({ row, to: value });
    return row;
  };
  const boxes = new Map([...found].map(([id, { object }]) => [id, objectBox(view, object, slotRow)]));
  const width = Math.max(1, Math.floor(pane.clientWidth / columnWidth) - 1);
  const columns = Array.from({ length: width }, () => make("div", "objects"));
  for (const [id, { distance }] of found) columns[Math.min(distance, width - 1)].append(boxes.get(id) ?? "");
  const frames = roots.map(({ title, slots, kept }) => make("div", "box holder", make("b", "", title),
    kept && make("small", "", "outlives its frame"), ...slots.map((slot) => slotRow(slot))));
  const captures = [...found].flatMap(([id, { object }]) => {
    const box = object.env && frames[roots.findIndex((holder) => holder.env === object.env)];
    return box ? { row: boxes.get(id)?.appendChild(make("div", "field aside", "its environment")), box } : [];
  });
  for (const [id, box] of boxes) {
    const sharers = pointers.filter(({ to }) => to === id).length;
    if (sharers > 1) box.append(make("small", "shared", `shared by ${sharers} of these slots`));
  }
  const figure = make("div", "figure heap", make("div", "objects", ...frames), ...columns);
  fill(pane, figure, found.size === 0 && make("p", "aside", "No slot holds an object now. A number, a Symbol, true, false or nil lies in the slot itself."),
    found.size === mostObjects && make("p", "aside", "Only the nearest objects are drawn. Click any other to start from that."));

  return () => {
    const arrows = new Arrows(figure);
    for (const { row, to } of pointers) {
      const box = boxes.get(to), classes = to === view.chosen ? "hop" : "env";
      if (box && arrows.box(box).left > arrows.box(row).right) arrows.across(row, box, classes);
      else if (box && arrows.box(box).right < arrows.box(row).left) arrows.back(row, box, classes);
      else if (box) arrows.around(row, box, classes, "");
    }
    for (const { row, box } of captures) if (row) arrows.back(row, box, "frame");
    arrows.finish();
    const chosen = boxes.get(view.chosen ?? 0);
    if (chosen && chosen.offsetTop > pane.scrollTop + pane.clientHeight - 40) pane.scrollTop = chosen.offsetTop - 20;
  };
}
