// A class's ancestors, in the order of lookup, each with its method table.

import { entryTypes } from "./call.js";
import { byId, counted, fill, link, make } from "./dom.js";
import { countUpTo } from "./log.js";
import { valueChip } from "./values.js";
/** @import { Note, Run, View } from "./run.js" */
/** @import { HeapObject, Method } from "./values.js" */

const mostRows = 40, mostChoices = 12;

/**
 * @param {Run} run
 * @param {number} id
 * @param {number} at
 */
function methodTable(run, id, at) {
  const log = run.methods.get(id);
  const rows = new Map(log?.items.slice(0, countUpTo(log.steps, at)).map((row) => [row.name, row]));
  return [...rows.values()].filter((row) => row.type);
}

/**
 * @param {Method[]} rows
 * @param {string | undefined} wanted
 */
function tableFigure(rows, wanted) {
  return make("table", "methods", ...rows.map((row) => {
    const type = make("td", "", row.type);
    type.title = entryTypes[row.type ?? ""] ?? "";
    return make("tr", row.name === wanted ? "wanted" : "", make("td", "", make("code", "", row.name)), type, make("td", "", row.visibility), make("td", "", row.detail));
  }));
}

/**
 * @param {View} view
 * @param {HeapObject} ancestor
 * @param {number} at
 * @param {Note | undefined} note the lookup or definition in this step
 */
function ancestorBox(view, ancestor, at, note) {
  const rows = methodTable(view.run, ancestor.id, at), wanted = note?.owner === ancestor.text ? note.name : undefined;
  const shown = [...rows.filter((row) => row.name !== wanted && !row.builtin).slice(-mostRows), ...rows.filter((row) => row.name === wanted)];
  const open = rows.filter((row) => shown.includes(row)), folded = rows.filter((row) => !shown.includes(row));
  const rest = make("details", "", make("summary", "aside", counted(folded.length, ...(folded.every((row) => row.builtin) ? builtIn : further))));
  rest.addEventListener("toggle", () => rest.append(tableFigure(folded, undefined)), { once: true });
  return make("li", wanted ? "box found" : "box",
    make("p", "", link(ancestor.text, () => view.choose("classes", ancestor.id)),
      make("small", "", ancestor.module ? " module" : ancestor.class === undefined ? " singleton class" : " class", rows.length === 0 && ", with no methods")),
    ...(ancestor.others ?? []).map(({ key, value }) => valueChip(view, value, { name: key?.slice(0, -1), at })),
    open.length > 0 && tableFigure(open, wanted), folded.length > 0 && rest);
}

/** @type {[string, string]} */
const builtIn = ["built-in entry", "built-in entries"];
/** @type {[string, string]} */
const further = ["more entry", "more entries"];

/** @param {View} view */
export function drawClasses(view) {
  const { run, focus, focusAt, chosen } = view;
  const event = run.notes(focusAt).find((note) => note.class), self = run.env(focus.frame.env, view.at)?.self ?? "";
  // What this step defines, or makes in order to look there, is recorded with the next.
  const at = event && focusAt === view.at ? view.at + 1 : view.at;
  /** @type {(value: string | number | undefined) => number | undefined} */
  const classOf = (value) => (typeof value !== "number" ? undefined : value < 0 ? value : run.object(value, at)?.class);
  const subject = run.object(classOf(chosen), at) ?? run.object(event?.class, at) ?? run.object(classOf(self), at);
  const note = event?.class === subject?.id ? event : undefined;
  const own = [...run.methods].filter(([, log]) => log.items.some((row, i) => !row.builtin && log.steps[i] <= at)).slice(-mostChoices);
  const choices = make("p", "choices aside", own.length > 0 && "With methods of the program's own:",
    ...own.map(([id]) => link(run.object(id, at)?.text ?? "", () => view.choose("classes", id))));
  if (!subject) return fill(byId("classes"), choices, make("p", "aside", "This step looks no method up, and self is a plain value."));

  const ancestors = (subject.ancestors ?? []).flatMap((id) => run.object(id, at) ?? []), meta = subject.class;
  const why = !note ? "" : note.kind === "define" ? `, once this step has changed ${note.name}` : `, where this step looks for ${note.name}`;
  fill(byId("classes"), choices,
    make("p", "", "The ancestors of ", make("b", "", subject.text), `${why}. Lookup goes from the top down. `,
      meta !== undefined && link("Its class methods", () => view.choose("classes", meta))),
    make("ol", "ancestors", ...ancestors.map((ancestor) => ancestorBox(view, ancestor, at, note))));
}
