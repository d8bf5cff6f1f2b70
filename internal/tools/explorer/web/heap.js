// The heap: the slots of the frames on the left, and arrows to the objects that they hold.

import { Arrows } from "./arrows.js";
import { byId, chip, fill, link, make } from "./dom.js";
import { shapeName } from "./shapes.js";
import { valueChip } from "./values.js";
/** @import { View } from "./run.js" */
/** @import { HeapObject, Slot, Value } from "./values.js" */

/** @typedef {{title: string, slots: Slot[]}} Holder */

const mostObjects = 18, mostHolders = 5, mostVariables = 12, columnWidth = 175;

/**
 * Lists the focus's value stack and EP chain, and then the variables of its callers.
 * @param {View} view
 * @returns {Holder[]}
 */
function holders({ run, at, focus, focusAt }) {
  const envs = new Set(run.epChain(focus.frame.env, at));
  for (let frame = focus.caller; frame && envs.size < mostHolders; frame = frame.caller) {
    const env = run.env(frame.frame.env, at);
    if (env) envs.add(env);
  }
  /** @type {(value: Value) => boolean} */
  const isPlainMain = (value) => typeof value === "number" && run.object(value, at)?.text === "main" && !run.object(value, at)?.others;
  const stack = (run.steps[focusAt].stack ?? []).filter((value) => !isPlainMain(value)).slice(-mostVariables).reverse();
  return [
    { title: "value stack", slots: stack.filter((value) => typeof value === "number").map((value) => ({ value })) },
    ...[...envs].slice(0, mostHolders).map((env) => {
      const variables = (env.locals ?? []).map((value, slot) => ({ key: run.codes[env.code].locals[slot], value })).filter((slot) => slot.key);
      const self = isPlainMain(env.self) || env.self === run.env(env.parent, at)?.self ? [] : [{ key: "self", value: env.self }];
      return { title: run.owners.get(env.id)?.frame.label ?? run.codes[env.code]?.label ?? "", slots: [...self, ...variables].slice(0, mostVariables) };
    }),
  ].filter((holder) => holder.slots.length > 0);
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
  const pane = byId("heap"), roots = holders(view), values = roots.flatMap((holder) => holder.slots.map((slot) => slot.value));
  let found = reachable(view, values);
  if (view.chosen !== undefined && !found.has(view.chosen)) found = reachable(view, [view.chosen, ...values]);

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
  const frames = make("div", "objects", ...roots.map(({ title, slots }) => make("div", "box holder", make("b", "", title), ...slots.map((slot) => slotRow(slot)))));
  for (const [id, box] of boxes) {
    const sharers = pointers.filter(({ to }) => to === id).length;
    if (sharers > 1) box.append(make("small", "shared", `shared by ${sharers} of these slots`));
  }
  const figure = make("div", "figure heap", frames, ...columns);
  fill(pane, figure, found.size === 0 && make("p", "aside", "No slot holds an object now. A number, a Symbol, true, false or nil lies in the slot itself."),
    found.size === mostObjects && make("p", "aside", "Only the nearest objects are drawn. Click any other to start from that."));

  return () => {
    const arrows = new Arrows(figure);
    for (const { row, to } of pointers) {
      const box = boxes.get(to), classes = to === view.chosen ? "hop" : "env";
      if (box && arrows.box(box).left > arrows.box(row).right) arrows.across(row, box, classes);
      else if (box) arrows.around(row, box, classes, "");
    }
    arrows.finish();
    const chosen = boxes.get(view.chosen ?? 0);
    if (chosen && chosen.offsetTop > pane.scrollTop + pane.clientHeight - 40) pane.scrollTop = chosen.offsetTop - 20;
  };
}
