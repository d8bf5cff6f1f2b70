// Values. A slot holds the text of a plain value or the ID of an object, so each is written as it is at the step shown.

import { chip } from "./dom.js";
/** @import { Run, View } from "./run.js" */

/**
 * @typedef {string | number} Value
 * @typedef {{key?: string, value: Value}} Slot
 * @typedef {{id: number, class?: number, text: string, frozen?: boolean, shape?: number, unread?: boolean,
 *   slots?: Slot[], size?: number, open?: string, close?: string, others?: Slot[], env?: number,
 *   ancestors?: number[], module?: boolean}} HeapObject
 * @typedef {{class: number, name: string, type?: string, visibility?: string, detail?: string, builtin?: boolean}} Method
 */

const shownLevels = 2, shownItems = 6;

/**
 * Writes a value as Heap.Show does in package recording.
 * @param {Run} run
 * @param {Value} value
 * @param {number} at
 * @returns {string}
 */
export function show(run, value, at, levels = shownLevels) {
  if (typeof value === "string") return value;
  const object = run.object(value, at);
  if (!object?.slots || levels === 0) return object?.text ?? "…";
  const items = object.slots.slice(0, shownItems).map((slot) => (slot.key ?? "") + show(run, slot.value, at, levels - 1));
  if ((object.size ?? 0) > items.length) items.push("…");
  return object.open + items.join(", ") + object.close;
}

/**
 * Makes the chip of a value. That of an object has its number, and leads to the object.
 * @param {View} view
 * @param {Value} value
 * @param {{name?: string, classes?: string, at?: number, levels?: number}} [how]
 */
export function valueChip(view, value, { name, classes = "", at = view.at, levels } = {}) {
  const text = show(view.run, value, at, levels), element = chip(name ? `${name} = ${text}` : text, classes);
  if (typeof value === "string") return element;
  if (value > 0 && text !== "main") {
    element.dataset.object = `#${value}`;
    element.style.setProperty("--digits", String(String(value).length));
  }
  element.classList.add("leads");
  element.onclick = () => view.choose(value < 0 ? "classes" : "heap", value);
  return element;
}
