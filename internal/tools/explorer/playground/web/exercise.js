// An exercise of a lesson. Package course judges it, in the Worker.

import { fill } from "../../web/dom.js";
import { Bench } from "./bench.js";
import { Editor } from "./editor.js";
import { keep, recall } from "./storage.js";
import { showOutput } from "./vm.js";
/** @import { Exercise, Finding, Result } from "./vm.js" */

/** @param {HTMLElement} root */
export function setUpExercise(root) {
  /** @type {Exercise} */
  const exercise = JSON.parse(root.dataset.exercise ?? "");
  const bench = new Bench(root, root.dataset.title ?? ""), key = root.dataset.key ?? "";
  const goals = [...root.querySelectorAll(".goals li")], saved = /** @type {string | undefined} */ (recall("localStorage", `answer ${key}`));
  const field = root.querySelector("input");
  const editor = field ? undefined : new Editor(bench.part(".editor"), { ...exercise.program, source: saved ?? exercise.program.source }, { changed, submit: check });
  const answer = () => field?.value ?? editor?.program.source ?? "";

  /** @param {Finding[]} findings */
  function markGoals(findings) {
    goals.forEach((goal, i) => {
      goal.className = findings[i] ? (findings[i].met ? "passed" : "failed") : "";
      fill(/** @type {Element} */ (goal.lastElementChild), findings[i] && (findings[i].met ? "Met." : `The run gives: ${findings[i].got.trim().slice(0, 200) || "nothing"}`));
    });
  }

  function changed() {
    bench.cancel();
    bench.say(keep("localStorage", `answer ${key}`, answer()) ? "" : "This browser will not keep your answer.");
    fill(bench.part(".console"));
    markGoals([]);
  }

  /** @type {(result: Result, atLimit: boolean) => void} */
  function judge({ text, failed, findings }, atLimit) {
    markGoals(findings ?? []);
    bench.at = (findings?.find(({ met }) => !met) ?? findings?.findLast(({ at }) => at > 0))?.at ?? 0;
    if (!findings) return bench.say(atLimit ? "It takes too many steps to be checked." : text, failed || atLimit ? "failed" : "");
    if (!findings.every(({ met }) => met)) return bench.say(field ? "Not quite. Try again, or step through it." : "Not yet.", "failed");
    bench.say(field ? "Right." : "Solved.", "passed");
    root.classList.add("solved");
    keep("localStorage", `solved ${key}`, true);
  }

  function check() {
    if (field && !field.value.trim()) return bench.say("Write your answer first.");
    bench.run({ exercise, answer: answer() }, (result, output, atLimit) => {
      if (editor) showOutput(bench.part(".console"), output);
      judge(result, atLimit);
    });
  }

  bench.part(".run").onclick = check;
  if (editor) bench.part(".reset").onclick = () => editor.replace(exercise.program.source);
  if (field) {
    field.value = saved ?? "";
    field.oninput = changed;
    field.onkeydown = (event) => void (event.key === "Enter" && check());
  }
  root.classList.toggle("solved", recall("localStorage", `solved ${key}`) === true);
}
