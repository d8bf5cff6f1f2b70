// Logs of what happened at which step, searched by bisection.

/**
 * Counts the sorted steps that are no later than at.
 * @param {number[]} steps
 * @param {number} at
 */
export function countUpTo(steps, at) {
  let low = 0, high = steps.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (steps[middle] <= at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Things that happened, each at a step.
 * @template T
 * @typedef {{steps: number[], items: T[]}} Log
 */

/**
 * @template K, T
 * @param {Map<K, Log<T>>} logs
 * @param {K} key
 * @param {number} at
 * @param {T} item
 */
export function append(logs, key, at, item) {
  const log = logs.get(key);
  if (!log) return void logs.set(key, { steps: [at], items: [item] });
  log.steps.push(at);
  log.items.push(item);
}

/**
 * @template T
 * @param {Log<T> | undefined} log
 * @param {number} at
 */
export function latest(log, at) {
  return log?.items[countUpTo(log.steps, at) - 1];
}
