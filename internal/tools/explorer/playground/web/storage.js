// The browser's storage, which may be full or forbidden.

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/**
 * @param {Shelf} shelf
 * @param {string} key
 * @returns {unknown}
 */
export function recall(shelf, key) {
  try {
    return JSON.parse(window[shelf].getItem(`garv ${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reports whether the value is kept.
 * @param {Shelf} shelf
 * @param {string} key
 * @param {unknown} value
 */
export function keep(shelf, key, value) {
  try {
    window[shelf].setItem(`garv ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
