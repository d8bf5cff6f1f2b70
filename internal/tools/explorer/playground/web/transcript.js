// What a program has written: all of it, or its start and its end.

/** @typedef {{stream: "out" | "err" | "gap", text: string}} Piece */

const kept = 1 << 16; // characters, at each end

/**
 * Moves a cut that would part a surrogate pair.
 * @param {string} text
 * @param {number} at
 */
function between(text, at) {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
}

/**
 * @param {Piece[]} pieces
 * @param {Piece["stream"]} stream
 * @param {string} text
 */
function extend(pieces, stream, text) {
  const last = pieces.at(-1);
  if (last?.stream === stream) last.text += text;
  else if (text) pieces.push({ stream, text });
}

export class Transcript {
  /** @type {Piece[]} */
  start = [];
  /** @type {Piece[]} */
  end = [];
  length = 0;
  dropped = 0;
  startLength = 0;
  // A character may come in several writes, so each stream has its own decoder.
  decoders = { out: new TextDecoder("utf-8", { ignoreBOM: true }), err: new TextDecoder("utf-8", { ignoreBOM: true }) };

  /**
   * @param {"out" | "err"} stream
   * @param {Uint8Array} [bytes] none at the stream's end
   */
  write(stream, bytes) {
    const text = this.decoders[stream].decode(bytes, { stream: bytes !== undefined });
    const cut = between(text, Math.min(text.length, Math.max(0, kept - this.length)));
    extend(this.start, stream, text.slice(0, cut));
    extend(this.end, stream, text.slice(cut));
    this.startLength += cut;
    this.length += text.length;
    if (this.excess() > kept) this.trim();
  }

  excess() {
    return this.length - this.startLength - this.dropped - kept;
  }

  trim() {
    for (const piece of this.end) {
      const cut = between(piece.text, Math.max(0, Math.min(piece.text.length, this.excess())));
      piece.text = piece.text.slice(cut);
      this.dropped += cut;
    }
    this.end = this.end.filter((piece) => piece.text);
  }

  /** @returns {Piece[]} */
  pieces() {
    this.trim();
    if (this.dropped === 0) return [...this.start, ...this.end];
    return [...this.start, { stream: "gap", text: `\n… ${this.dropped.toLocaleString("en")} characters are left out …\n` }, ...this.end];
  }
}
