// Beside each link to a lesson, how many of its exercises the reader has solved.

import { make } from "../../web/dom.js";
import { recall } from "./storage.js";

/** @type {Record<string, string[]>} the keys of each page's exercises */
const course = JSON.parse(document.body.dataset.course ?? "{}");

for (const link of document.querySelectorAll("li > a")) {
  const keys = course[link.getAttribute("href") ?? ""] ?? [], solved = keys.filter((key) => recall("localStorage", `solved ${key}`)).length;
  if (solved > 0) link.after(make("small", solved === keys.length ? "passed" : "", ` ${solved} of ${keys.length} solved`));
}
