// A lesson. Its figures follow its program as that is edited, and each of their lines leads to a step.

import { byId, fill, fromBase64, make } from "../../web/dom.js";
import { Bench } from "./bench.js";
import { colour, Editor } from "./editor.js";
import { setUpExercise } from "./exercise.js";
import { toHash } from "./link.js";
import { newScene, stage, visit } from "./stage.js";
import { keep, recall } from "./storage.js";
/** @import { Line, Program } from "./vm.js" */

const mostLines = 2000; // of a figure

const root = byId("program");
/** @type {Program} */
const original = JSON.parse(root.dataset.program ?? "");
const originalScene = newScene(original.path, fromBase64(root.dataset.recording ?? ""));
const figures = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("pre[data-command]"))];
const originalLines = figures.map((figure) => [...figure.querySelectorAll("span")].map((line) => drawLine({ text: line.textContent.trimEnd(), step: Number(line.dataset.step) })));
const bench = new Bench(root, `${original.path}, as you have edited it`), key = `lesson ${original.path}`;
const editor = new Editor(bench.part(".editor"), { ...original, source: String(recall("localStorage", key) ?? original.source) }, { changed, submit: run });

/**
 * A listing is padded for a wide terminal. Here its columns shrink with the figure, and the last one wraps.
 * @param {Line} line
 */
function drawLine({ text, step }) {
  const cells = text.split(/(?<=[^ (] {2,}|^ +)(?! )/).map((cell, i, all) => {
    if (i === all.length - 1 || cell.trim() === "") return make("span", cell.trim() ? "" : "column", cell);
    const column = make("span", "column", `${cell.trimEnd()} `);
    column.style.minWidth = `min(${cell.length}ch, ${cell.length}%)`;
    return column;
  });
  const element = make("span", "line", ...cells, "\n");
  if (step) element.dataset.step = String(step);
  return element;
}

function restore() {
  figures.forEach((figure, i) => figure.replaceChildren(...originalLines[i]));
  document.body.classList.remove("stale");
  bench.part(".explore").hidden = false;
  bench.scene = originalScene;
  stage(originalScene, 0);
}

function changed() {
  const { source } = editor.program, isOriginal = source === original.source;
  const kept = keep("localStorage", key, isOriginal ? null : source);
  /** @type {HTMLAnchorElement} */ (bench.part("a")).hash = toHash(editor.program);
  bench.cancel();
  bench.part(".reset").hidden = isOriginal;
  bench.say(isOriginal ? "" : `Run it to redraw the figures.${kept ? "" : " This browser will not keep your edits."}`);
  document.body.classList.add("stale");
  if (isOriginal) restore();
}

function run() {
  bench.run({ program: editor.program, figures: figures.map((figure) => figure.dataset.command ?? "") }, (result, output) => {
    bench.say(result.text, result.failed ? "failed" : "");
    if (bench.scene) stage(bench.scene, 0);
    if (!result.figures && output.length === 0) return; // it has not run at all
    figures.forEach((figure, i) => {
      const lines = result.figures?.[i] ?? (i === 0 ? output : []); // of a VM that has failed, only the output is left
      fill(figure, ...lines.slice(0, mostLines).map(drawLine), lines.length > mostLines && "...");
    });
    document.body.classList.remove("stale");
  });
}

for (const figure of figures) {
  figure.onclick = (event) => {
    const step = /** @type {HTMLElement} */ (event.target).closest(".line")?.getAttribute("data-step");
    if (step && bench.scene && getSelection()?.isCollapsed) visit(bench.scene, Number(step) - 1);
  };
}
bench.part(".run").onclick = run;
bench.part(".reset").onclick = () => editor.replace(original.source);
document.querySelectorAll(".exercise").forEach((exercise) => setUpExercise(/** @type {HTMLElement} */ (exercise)));
document.querySelectorAll("code.language-ruby, code.language-yarv").forEach(colour);
restore();
changed();
if (editor.program.source !== original.source) run();
