// Colours and indenting for bytecode as text, which docs/assembly.md describes.

/** @type {[RegExp, string | null][]} the first that matches names the token */
const rules = [
  [/^#.*/, "comment"],
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^:[^\s,>]+/, "atom"],
  [/^-?\d[\w.]*/, "number"],
  [/^(?:nil|true|false)\b/, "atom"],
  [/^[A-Z]\w*/, "typeName"],
  [/^\w+:?/, null],
];

/** @type {import("@codemirror/language").StreamParser<unknown>} */
export const yarv = {
  name: "yarv",
  token(stream) {
    if (stream.eatSpace()) return null;
    if (/^\s*(?:\w+:\s*)?$/.test(stream.string.slice(0, stream.pos))) {
      if (stream.match(/^\.\w+/)) return "variableName.definition";
      if (stream.match(/^\w+:/)) return "labelName";
      if (stream.match(/^\w+/)) return "keyword";
    }
    const rule = rules.find(([pattern]) => stream.match(pattern));
    if (!rule) stream.next();
    return rule?.[1] ?? null;
  },
  indent: (_, line) => (/^(?:\.|\w+:\s*$)/.test(line) ? 0 : 8),
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*(?:\.|\w+:)$/ },
};
