// Coloured source. The colours come from garv's own lexer, by way of package sourcetext.

import { make } from "./dom.js";
import { countUpTo } from "./log.js";
/** @import { Child } from "./dom.js" */

/** @typedef {{source: string, starts: number[], colours: string}} Coloured */

/** @type {Record<string, string>} */
const colourNames = { k: "keyword", C: "constant", v: "variable", n: "numeral", s: "string", y: "symbol", c: "comment", m: "method" };

/**
 * Returns a part of a source, in coloured pieces.
 * @param {Coloured} file
 * @param {number} from
 * @param {number} to
 */
export function coloured({ source, starts, colours }, from, to) {
  /** @type {Child[]} */
  const pieces = [];
  for (let i = countUpTo(starts, from) - 1; from < to; i++) {
    const end = Math.min(to, starts[i + 1] ?? to), text = source.slice(from, end), name = colourNames[colours[i]];
    pieces.push(name ? make("span", `ruby-${name}`, text) : text);
    from = end;
  }
  return pieces;
}
