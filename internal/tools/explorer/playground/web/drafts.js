// The reader's own programs. An entry of the browser's history names one by its id.
//
// A tab keeps each of its drafts for itself, so that Back and Reload find it
// whatever other tabs do. The latest few are also kept for other tabs and later visits.

import { keep, recall } from "./storage.js";
/** @import { Program } from "./vm.js" */

/** @typedef {Program & {id: string}} Draft */

const mostRecent = 20;

/** @type {Map<string, Draft>} for when the browser will keep nothing */
const inMemory = new Map();

export function newID() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** Returns the latest drafts of all tabs, newest first. */
export function recentDrafts() {
  return /** @type {Draft[]} */ (recall("localStorage", "drafts") ?? []);
}

/** @param {string} id */
export function findDraft(id) {
  return inMemory.get(id) ?? /** @type {Draft | undefined} */ (recall("sessionStorage", id)) ?? recentDrafts().find((draft) => draft.id === id);
}

/**
 * Reports whether the draft will survive a reload.
 * @param {Draft} draft
 */
export function saveDraft(draft) {
  inMemory.set(draft.id, draft);
  const others = recentDrafts().filter(({ id, source }) => id !== draft.id && source !== draft.source);
  keep("localStorage", "drafts", [draft, ...others].filter(({ source }) => source.trim()).slice(0, mostRecent));
  return keep("sessionStorage", draft.id, draft);
}
