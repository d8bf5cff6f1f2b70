// The caller chain, the EP chain and the CREF chain, side by side as boxes and arrows.

import { Arrows } from "./arrows.js";
import { byId, chip, counted, fill, make } from "./dom.js";
import { fibersFigure } from "./fibers.js";
import { show, valueChip } from "./values.js";
/** @import { Activation, CREF, Env, View } from "./run.js" */
/** @import { Value } from "./values.js" */

/**
 * A row of the figure: a frame with its environment, an environment alone, or frames that are left out.
 * @typedef {{frame?: Activation, at?: number, env?: Env, skipped?: number}} ChainRow
 */

const mostFrames = 7, mostLinks = 12, mostLocals = 16;

/**
 * Picks the frames near the top and near the focus, the bottom one, and those that own the EP chain.
 * @param {View} view
 * @param {Env[]} chain
 */
function chainRows({ run, at, focus }, chain) {
  const { top, waitsAt: topAt } = run.stackOf(focus.fiber, at) ?? { top: focus, waitsAt: at };
  const ownerless = new Map(chain.map((env) => [env.id, env]));
  /** @type {ChainRow[]} */
  const rows = [];
  /** @type {Activation | undefined} */
  let frame = top;
  for (let waitsAt = topAt; frame; waitsAt = frame.calledAt, frame = frame.caller) {
    const last = rows[rows.length - 1];
    if (ownerless.delete(frame.frame.env) || top.depth - frame.depth < mostFrames || Math.abs(focus.depth - frame.depth) < 2 || !frame.caller) {
      rows.push({ frame, at: waitsAt, env: run.env(frame.frame.env, at) });
    } else if (last.skipped) last.skipped++;
    else rows.push({ skipped: 1 });
  }
  for (const env of ownerless.values()) { // each goes below the scope inside it
    rows.splice(rows.findIndex((row) => row.env === chain[chain.indexOf(env) - 1]) + 1, 0, { env });
  }
  return rows;
}

/**
 * @param {View} view
 * @param {Activation} frame
 * @param {number} at the step where it is, or -1
 */
function frameBox(view, frame, at) {
  const kind = frame.frame.kind === "cfunc" ? "cfunc, written in Go" : frame.frame.kind;
  const box = make("button", frame === view.focus ? "box frame focus" : "box frame",
    make("b", "", frame.frame.label), make("small", "", at < 0 ? kind : `${kind}, at line ${view.run.insn(at).line}`));
  box.disabled = at < 0;
  box.onclick = () => view.look(frame, at);
  return box;
}

/**
 * Says why an environment has no frame in the stack shown.
 * @param {View} view
 * @param {Env} env
 */
function whereIsFrame({ run, at }, env) {
  const owner = run.owners.get(env.id), label = run.codes[env.code]?.label ?? "this";
  return owner && owner.goneAt > at ? `${label} has its frame in ${run.recording.fibers[owner.fiber].name}` : `${label} has no frame any more`;
}

/**
 * @param {View} view
 * @param {Env} env
 * @param {Env[]} chain
 */
function envBox(view, env, chain) {
  const { run, at, focusAt } = view;
  const level = chain.indexOf(env), variable = run.insn(focusAt).variable;
  const wanted = variable?.level === level ? variable.slot : -1, names = run.codes[env.code]?.locals ?? [];
  const moving = run.notes(at).some((note) => note.kind === "capture" && note.env === env.id);
  const outer = run.env(env.parent, at), before = run.env(env.id, at - 1);
  /** @type {(value: Value, earlier: Value | undefined) => boolean} */
  const changed = (value, earlier) => earlier !== undefined && (value !== earlier || show(run, value, at) !== show(run, value, at - 1));
  const locals = (env.locals ?? []).map((value, slot) => (slot < mostLocals || slot === wanted) &&
    valueChip(view, value, { name: names[slot] || "(hidden)", classes: slot === wanted ? "wanted" : changed(value, before?.locals?.[slot]) ? "pushed" : "" }));
  return make("div", `box env${level >= 0 ? " on-chain" : ""}${env.heap || moving ? " heap" : ""}${moving ? " moving" : ""}`,
    env.code >= 0 && make("small", "",
      level >= 0 && make("b", "", `level ${level} · `),
      make("span", "place", moving ? "moves to the heap in this step" : env.heap ? "on the heap" : "on the stack")),
    valueChip(view, env.self, { name: "self", classes: outer && outer.self !== env.self ? "changed" : "" }),
    ...locals, names.length > mostLocals && chip(`… ${names.length} in all`),
    env.block && chip(`block: ${env.block}`, "faint"));
}

/**
 * @param {View} view
 * @param {CREF} cref
 * @param {boolean} innermost
 */
function crefBox({ run, at, focus, focusAt }, cref, innermost) {
  const isBody = focus.frame.kind === "top" || focus.frame.kind === "class";
  const appears = cref.unmade && run.notes(at).some((note) => note.kind === "singleton" && note.name === cref.class);
  return make("div", `box cref${cref.unmade && !appears ? " unmade" : ""}${appears ? " moving" : ""}`,
    make("b", "", cref.class),
    cref.unmade && make("small", "place", appears ? "is made in this step" : "not made yet"),
    innermost && make("small", "", run.insn(focusAt).name === "definesmethod" ? "does not get this def, which names its object"
      : isBody ? `gets a plain def, as ${cref.visibility}` : "gets a plain def"),
    cref.by_block && make("small", "", "constants skip this link"),
    cref.refinements && make("small", "", `refinements: ${cref.refinements.replace(/#<refinement:([^,]*)>/g, "$1")}`));
}

/**
 * Says what is worth seeing in the figure.
 * @param {View} view
 * @param {Env[]} chain
 * @param {CREF[]} crefs
 */
function chainCaption({ run, at }, chain, crefs) {
  const [env, outer] = chain, self = show(run, env.self, at);
  if (outer && crefs[0]?.by_block && env.cref !== outer.cref) {
    const method = crefs[0].class.startsWith("#<Class:") ? "instance_eval" : "class_eval";
    return `As in any ${method}, self is now ${self}, and a new CREF sends def to ${crefs[0].class}. The EP chain is unchanged, so outer variables still show.`;
  }
  if (outer && env.self !== outer.self) return `This code runs with ${self} as self, but still sees the variables of the place where it was written.`;
  return undefined;
}

/**
 * @param {string} classes
 * @param {string} title
 * @param {string} purpose
 */
function chainHeading(classes, title, purpose) {
  return make("h3", classes, title, make("small", "", purpose));
}

/** @param {View} view */
export function drawChains(view) {
  const { run, at, focus, focusAt } = view;
  const chain = run.epChain(focus.frame.env, at).slice(0, mostLinks), crefs = run.crefChain(chain[0]?.cref, at).slice(0, mostLinks);
  const rows = chainRows(view, chain).map((row) => ({
    ...row,
    left: row.frame ? frameBox(view, row.frame, row.at ?? -1)
      : row.env ? make("p", "aside outlived", whereIsFrame(view, row.env))
        : make("div", "box skipped", counted(row.skipped ?? 0, "more frame")),
    right: row.env ? envBox(view, row.env, chain) : make("div", ""),
  }));
  const crefBoxes = crefs.map((cref, i) => crefBox(view, cref, i === 0));
  const figure = make("div", "figure chains",
    make("div", "scopes", chainHeading("frame", "Control frames", "who called whom"), chainHeading("env", "Environments (EP chain)", "where variables are found"),
      ...rows.flatMap((row) => [row.left, row.right])),
    make("div", "crefs", chainHeading("cref", "CREF chain", "the classes around the code"), ...crefBoxes));
  const caption = chainCaption(view, chain, crefs);
  fill(byId("chains"), fibersFigure(view), caption && make("p", "caption", caption), figure);

  return () => {
    const arrows = new Arrows(figure), hops = run.insn(focusAt).variable?.level ?? 0;
    const frames = rows.filter((row) => row.frame || row.skipped);
    frames.forEach((row, i) => {
      if (frames[i + 1]) arrows.down(row.left, frames[i + 1].left, "frame", rows[rows.indexOf(row) + 1] === frames[i + 1] ? "caller" : "");
      if (row.env) arrows.across(row.left, row.right, row.frame === focus ? "env" : "env faint", "EP");
    });
    for (const { env, right } of rows) {
      const outer = env?.parent && rows.find((row) => row.env?.id === env.parent), level = env ? chain.indexOf(env) : -1;
      if (outer && level >= 0 && level < hops) arrows.around(right, outer.right, "hop", `hop ${level + 1}`);
      else if (outer) arrows.around(right, outer.right, level >= 0 ? "env" : "env faint", level >= 0 ? "outer" : "");
      // Scopes that share a CREF share one arrow, from the innermost.
      const cref = level >= 0 && chain[level - 1]?.cref !== env?.cref && crefBoxes[crefs.findIndex((c) => c.id === env?.cref)];
      if (cref && arrows.box(cref).left > arrows.box(right).right) arrows.across(right, cref, "cref"); // a narrow page has it below
    }
    crefBoxes.slice(1).forEach((box, i) => arrows.down(crefBoxes[i], box, "cref", "outer"));
    arrows.finish();
  };
}
