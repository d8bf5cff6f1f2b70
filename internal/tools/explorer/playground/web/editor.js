// The editor: CodeMirror, with the errors that garv's own compiler finds.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { linter, lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { fill, make } from "../../web/dom.js";
import { ruby, rubyIndentation } from "./ruby.js";
import { diagnose } from "./vm.js";
import { yarv } from "./yarv.js";
/** @import { Text } from "@codemirror/state" */
/** @import { Diagnostic, Program } from "./vm.js" */

const languages = { ruby: StreamLanguage.define(ruby), yarv: StreamLanguage.define(yarv) };

/**
 * @param {Text} text
 * @param {Diagnostic} diagnostic
 */
function locate(text, { severity, message, line, span }) {
  const whole = text.line(Math.max(1, Math.min(line, text.lines)));
  const [from, to] = span ?? [whole.to - whole.text.trimStart().length, whole.to];
  return { severity, message, from: Math.min(from, text.length), to: Math.min(to, text.length) };
}

/**
 * Colours a block of code that is not to be edited.
 * @param {Element} block
 */
export function colour(block) {
  const source = block.textContent ?? "", { parser } = languages[block.matches(".language-yarv") ? "yarv" : "ruby"];
  fill(block);
  highlightCode(source, parser.parse(source), classHighlighter, (text, classes) => block.append(make("span", classes, text)), () => block.append("\n"));
}

export class Editor {
  path = "";
  edited = false;
  /** The first error in words, for a screen that has nothing to hover with. */
  problem = make("p", "problem");

  /**
   * @param {HTMLElement} parent
   * @param {Program} program
   * @param {{changed: () => void, submit: () => void}} owner
   */
  constructor(parent, program, owner) {
    this.owner = owner;
    parent.replaceChildren();
    this.view = new EditorView({ parent });
    parent.append(this.problem);
    this.problem.role = "status";
    parent.addEventListener("keydown", (event) => event.stopPropagation()); // the explorer steps with the same keys
    this.load(program);
  }

  /** @returns {Program} */
  get program() {
    return { path: this.path, source: this.view.state.doc.toString() };
  }

  /**
   * Shows another program, which Undo does not lead back from.
   * @param {Program} program
   */
  load({ path, source }) {
    this.path = path;
    fill(this.problem);
    const submit = () => (this.owner.submit(), true);
    const extensions = [
      lineNumbers(), lintGutter(), highlightSpecialChars(), history(), indentOnInput(), bracketMatching(),
      path.endsWith(".yarv") ? languages.yarv : [languages.ruby, rubyIndentation, EditorView.lineWrapping], syntaxHighlighting(classHighlighter),
      keymap.of([{ key: "Mod-Enter", run: submit }, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, indentWithTab]),
      linter(() => this.lint(), { delay: 400 }),
      EditorView.contentAttributes.of({ "aria-label": path }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.edited = true;
        this.owner.changed();
      }),
    ];
    this.view.setState(EditorState.create({ doc: source, extensions }));
  }

  /**
   * Replaces the text as an edit does, so that it can be undone.
   * @param {string} source
   */
  replace(source) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: source } });
  }

  async lint() {
    const text = this.view.state.doc, found = await diagnose(this.program, this.edited);
    const error = found.find(({ severity }) => severity === "error");
    if (text === this.view.state.doc) fill(this.problem, error && `Line ${error.line}: ${error.message}`);
    return found.map((diagnostic) => locate(text, diagnostic));
  }
}
