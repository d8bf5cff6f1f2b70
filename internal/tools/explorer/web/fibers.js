// The threads and fibers that are alive at a step, with the stacks of those that wait.

import { counted, link, make } from "./dom.js";
/** @import { Activation, View } from "./run.js" */

const mostFibers = 6, mostWaitingFrames = 5;

/**
 * The running fiber needs no list while its frames are drawn below.
 * @param {View} view
 * @param {{top: Activation, waitsAt: number}} stack
 */
function fiberBox(view, { top, waitsAt }) {
  const { run, at, focus } = view, { name, thread } = run.recording.fibers[top.fiber], running = top === run.tops[at];
  const frames = [];
  /** @type {Activation | undefined} */
  let frame = top;
  for (let step = waitsAt; frame && frames.length < mostWaitingFrames; step = frame.calledAt, frame = frame.caller) {
    const own = frame, ownStep = step;
    frames.push(make("li", "", step < 0 ? own.frame.label : link(`${own.frame.label}:${run.insn(step).line}`, () => view.look(own, ownStep))));
  }
  return make("div", `box fiber${running ? " running" : ""}${top.fiber === focus.fiber ? " focus" : ""}`,
    make("b", "", name), make("small", "", running ? "running" : "suspended", thread !== top.fiber && thread !== 0 && `, in ${run.recording.fibers[thread].name}`),
    !(running && top.fiber === focus.fiber) && make("ol", "", ...frames, frame && make("li", "", counted(frame.depth, "more frame"))));
}

/**
 * Draws nothing while there is only the main thread.
 * @param {View} view
 */
export function fibersFigure(view) {
  const { run, at } = view, stacks = [...run.lanes.keys()].flatMap((fiber) => run.stackOf(fiber, at) ?? []);
  if (stacks.length === 1 && stacks[0].top.fiber === 0) return undefined;
  const shown = stacks.sort((a, b) => b.since - a.since).slice(0, mostFibers).sort((a, b) => a.top.fiber - b.top.fiber);
  return make("div", "fibers", ...shown.map((stack) => fiberBox(view, stack)),
    stacks.length > shown.length && make("p", "aside", `and ${(stacks.length - shown.length).toLocaleString("en")} that ran longer ago`));
}
