// The explorer as a figure of a lesson. It has a frame to itself, so that its keys and its layout leave the text alone.

import { byId, fill } from "../../web/dom.js";
import { Explorer } from "../../web/explorer.js";
/** @import { Scene } from "./stage.js" */

const explorer = Object.assign(new Explorer(), { limitAdvice: "The playground can record more." });
let shown = 0, queue = Promise.resolve();

/** @param {Scene & {at: number}} scene */
async function show({ id, title, packed, at }) {
  if (id !== shown) await explorer.open(packed);
  shown = id;
  fill(byId("scene"), title);
  explorer.seek(at);
}

addEventListener("message", (event) => {
  if (event.source === parent && event.origin === location.origin) queue = queue.then(() => show(event.data)).catch(reportError);
});
parent.postMessage("ready", location.origin);
