// Ruby for the editor. The colours are CodeMirror's. Its indenting knows no endless def, so that is ours.

import { indentService } from "@codemirror/language";
import { ruby as mode } from "@codemirror/legacy-modes/mode/ruby";

const closes = /^\s*(?:(?:end|else|elsif|when|in|rescue|ensure)\b|[)\]}])/;
const keywordOpens = /^\s*(?:(?:private|protected|[\w@]+ =) )?(?:class|module|def|if|unless|while|until|for|case|begin|else|elsif|when|in|rescue|ensure)\b/;
const endOpens = /(?:\bdo|[([{])\s*(?:\|[^|]*\|)?$/;
const isWhole = /\bend$|\bthen .|\bdef [^\s(]+(?:\(.*\))? =/;

// A word that only starts like a keyword, such as index, is indented again at its next letter.
const indentOnInput = /^\s*(?:(?:end|else|elsif|when|in|rescue|ensure).?|[)\]}])$/;

export const ruby = { ...mode, languageData: { ...mode.languageData, indentOnInput } };

/** Indents a line by the one before it. */
export const rubyIndentation = indentService.of((context, position) => {
  const line = context.lineAt(position);
  let before = { text: "", from: line.from };
  while (before.text.trim() === "" && before.from > 0) before = context.lineAt(before.from === context.simulatedBreak ? before.from : before.from - 1, -1);
  const code = before.text.replace(/(?:^|\s)#(?!\{).*/, "").trimEnd();
  const opens = endOpens.test(code) || keywordOpens.test(code) && !isWhole.test(code);
  return Math.max(0, context.countColumn(before.text, before.text.search(/\S|$/)) + context.unit * (Number(opens) - Number(closes.test(line.text))));
});
