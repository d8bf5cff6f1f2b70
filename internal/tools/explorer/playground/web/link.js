// A link keeps its program after the #, which no server gets to see.

import { fromBase64 } from "../../web/dom.js";
/** @import { Program } from "./vm.js" */

/**
 * The size comes first, so that it survives in a link that has been cut short.
 * @param {Program} program
 */
export function toHash({ path, source }) {
  const bytes = new TextEncoder().encode(source);
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#bytes=${bytes.length}${path.endsWith(".yarv") ? "&language=yarv" : ""}&code=${code}`;
}

/**
 * Returns nothing for a link that is damaged. One with no size is taken as it is.
 * @param {URLSearchParams} link
 * @returns {Program | undefined}
 */
export function fromLink(link) {
  const code = link.get("code"), size = link.get("bytes");
  if (code === null) return undefined;
  try {
    const bytes = fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"));
    if (size !== null && size !== String(bytes.length)) return undefined;
    return { path: link.get("language") === "yarv" ? "main.yarv" : "main.rb", source: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return undefined;
  }
}
