// The timeline: a lane for each entry point, with a bar for the life of each of its units.

import { byId, fill, make, printable } from "../../web/dom.js";
/** @import { Run } from "./run.js" */

const eventSigns = { compile: "●", exit: "▼", discard: "✕", refuse: "○" };

export class Lanes {
  /**
   * @param {Run} run
   * @param {(event: number) => void} go
   */
  constructor(run, go) {
    const count = run.events.length, percent = (/** @type {number} */ at) => `${(100 * (at + 0.5)) / count}%`;
    const tracks = run.lanes.map(() => make("div", "track"));
    this.bars = run.units.map((unit) => {
      const bar = make("div", "life");
      bar.style.left = percent(unit.born);
      bar.style.right = unit.ended < 0 ? "0" : percent(count - 1 - unit.ended);
      bar.onclick = () => go(unit.born);
      return tracks[unit.lane].appendChild(bar);
    });
    this.signs = run.events.map((event, at) => {
      const sign = make("button", `sign ${event.kind}`, eventSigns[event.kind]);
      sign.style.left = percent(at);
      sign.title = sign.ariaLabel = printable(event.text);
      sign.tabIndex = -1; // the arrow keys reach them all
      sign.onclick = () => go(at);
      return tracks[event.lane].appendChild(sign);
    });
    const grid = make("div", "lanes");
    grid.style.setProperty("--events", String(count));
    run.lanes.forEach((name, lane) => {
      const label = make("span", "lane-name", name);
      label.title = printable(name);
      grid.append(label, tracks[lane]);
    });
    fill(byId("timeline"), grid);
  }

  /**
   * @param {number} event
   * @param {number} unit
   */
  draw(event, unit) {
    const pane = byId("timeline"), sign = this.signs[event];
    for (const marked of pane.querySelectorAll(".current")) marked.classList.remove("current");
    sign.classList.add("current");
    this.bars[unit]?.classList.add("current");
    const outer = pane.getBoundingClientRect(), inner = sign.getBoundingClientRect();
    const names = pane.querySelector(".lane-name")?.clientWidth ?? 0;
    if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.left < outer.left + names || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - (names + outer.width) / 2;
  }
}
