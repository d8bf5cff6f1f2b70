// Keeps the reader's place after the # of the address, for a reload or a link.

/** @import { Explorer } from "./explorer.js" */

/** Browsers refuse a page that changes its address more than about 100 times in 30 seconds. */
const mostChanges = 40, restMillis = 500;

/** @param {Explorer} explorer which has a run open */
export function keepPlaceInAddress(explorer) {
  const read = () => {
    const place = new URLSearchParams(location.hash.slice(1)), step = Math.trunc(Number(place.get("step")));
    if (step >= 1) explorer.goTo(step - 1, place.get("view") ?? "chains");
  };
  read();
  let allowed = mostChanges, late = false;
  const write = () => {
    const hash = `#step=${explorer.at + 1}${explorer.tab === "chains" ? "" : `&view=${explorer.tab}`}`;
    late = allowed === 0;
    if (late || hash === location.hash) return;
    allowed--;
    history.replaceState(null, "", hash);
    setTimeout(() => {
      allowed++;
      if (late) write();
    }, restMillis * (mostChanges - allowed));
  };
  explorer.onMove = write;
  addEventListener("hashchange", read);
}
