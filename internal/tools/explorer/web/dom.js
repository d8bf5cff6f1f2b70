// Building the page. A program's text only ever becomes text nodes, never markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Replaces the characters that would be invisible, or would reorder their neighbours.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (c) => {
    const code = c.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u{${code.toString(16)}}`;
  });
}

/**
 * Replaces what is inside an element.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(typeof child === "string" ? printable(child) : child);
  }
}

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  fill(element, ...children);
  return element;
}

/**
 * Makes a value or name of the program, cut to one line.
 * @param {string} text
 * @param {string} [classes]
 */
export function chip(text, classes = "") {
  const element = make("code", `chip ${classes}`, text);
  element.title = printable(text);
  return element;
}

/**
 * Makes a button that looks like a link.
 * @param {string} text
 * @param {() => void} action
 */
export function link(text, action) {
  const button = make("button", "link", text);
  button.onclick = action;
  return button;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Scrolls a pane, and not the page, until a row shows.
 * @param {HTMLElement} pane
 * @param {HTMLElement | undefined} row
 */
export function reveal(pane, row) {
  if (!row) return;
  const top = row.offsetTop - pane.scrollTop;
  if (top < row.offsetHeight || top > pane.clientHeight - 2 * row.offsetHeight) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
  }
}

/**
 * Redraws, and leaves the keyboard's focus in the same pane: on a like link if there is one.
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const active = document.activeElement, pane = active?.closest(".pane");
  redraw();
  if (!active || !pane || (active.isConnected && !pane.closest("[hidden]"))) return;
  const shown = pane.closest("[hidden]") ? pane.parentElement?.querySelector(".pane:not([hidden])") : pane;
  const like = [...pane.querySelectorAll("button")].find((button) => button.textContent && button.textContent === active.textContent);
  const next = (shown === pane ? like : undefined) ?? shown?.querySelector('.row[tabindex="0"]') ?? shown;
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

/**
 * Writes an address as listings do.
 * @param {number} pc
 */
export function address(pc) {
  return String(pc).padStart(4, "0");
}

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
export function counted(n, one, many = `${one}s`) {
  return `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
}

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
