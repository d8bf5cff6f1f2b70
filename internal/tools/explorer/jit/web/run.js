// What the page is given. These are the types of history.go and unit.go; -1 stands for none.

/** @import { Coloured } from "../../web/colour.js" */

/**
 * @typedef {Coloured & {path: string, first_line: number}} File
 * @typedef {{pc: number, line: number, name: string, operands: string, span: [number, number]}} Insn
 * @typedef {{file: number, insns: Insn[]}} Code
 * @typedef {{label: string, code: number, caller: number, call: number, twin: boolean}} Scope
 * @typedef {{text: string, note?: string, mark?: number, target?: number, exit: number, offset: number, machine?: string[]}} Line
 * @typedef {{scope: number, at: number, insns: number[], op: string, lines: Line[], out_of_line?: boolean}} Row
 * @typedef {{kind: "guard" | "unrun" | "other", reason: string, row: number, checks?: string[], met?: string[], failures: number, calls: number}} Exit
 * @typedef {{lane: number, born: number, ended: number, address: string, size: number, scopes: Scope[], rows: Row[], exits: Exit[], assumes: string[]}} Unit
 * @typedef {{kind: "compile" | "refuse" | "exit" | "discard", ms: number, lane: number, unit: number, exit: number, text: string}} Moment
 * @typedef {{processor: string, threshold: number, stopped: boolean, error: string, summaries: Record<string, string>,
 *   files: File[], codes: Code[], lanes: string[], units: Unit[], events: Moment[]}} Run
 */

/**
 * Where a row comes from in the program's own text.
 * @typedef {{file: number, insn: Insn, own: boolean}} Place
 */

/**
 * @param {Uint8Array<ArrayBuffer>} packed
 * @returns {Promise<Run>}
 */
export async function unpack(packed) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return { files: [], codes: [], lanes: [], units: [], events: [], ...(await new Response(stream).json()) };
}

/**
 * Returns the instruction that a row's op stands for.
 * @param {Run} run
 * @param {Unit} unit
 * @param {Row} row
 */
export function insnOf(run, unit, row) {
  return run.codes[unit.scopes[row.scope].code].insns[row.at];
}

/**
 * Finds a row in the source. A twin has none, so there it is the call of the twin.
 * @param {Run} run
 * @param {Unit} unit
 * @param {Row} row
 * @returns {Place | undefined}
 */
export function placeOf(run, unit, row) {
  for (let scope = unit.scopes[row.scope], at = row.at; scope; at = scope.call, scope = unit.scopes[scope.caller]) {
    const { file, insns } = run.codes[scope.code];
    if (file >= 0) return { file, insn: insns[at], own: scope === unit.scopes[row.scope] };
  }
}

/**
 * Counts the calls that lie between a scope and the root of its unit.
 * @param {Unit} unit
 * @param {number} scope
 * @returns {number}
 */
export function depthOf(unit, scope) {
  const { caller } = unit.scopes[scope];
  return caller < 0 ? 0 : 1 + depthOf(unit, caller);
}

/**
 * Gives each line of a unit's source a colour, which its rows share.
 * @param {Place | undefined} place
 */
export function hueOf(place) {
  return place?.own ? `hue-${((place.insn.line % 6) + 6) % 6}` : "hue-none";
}
