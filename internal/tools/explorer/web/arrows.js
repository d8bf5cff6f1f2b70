// Arrows between the boxes of a figure, drawn once the browser has laid the boxes out.

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export class Arrows {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.origin = figure.getBoundingClientRect();
    this.figure = figure;
    this.svg = shape("svg", { class: "arrows", "aria-hidden": "true" });
  }

  /** Adds the arrows to the figure. Until then, measuring boxes needs no new layout. */
  finish() {
    this.figure.append(this.svg);
  }

  /** @param {Element} element */
  box(element) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const { x, y } = this.origin;
    return { left: left - x, right: right - x, top: top - y, bottom: bottom - y, middle: Math.min(top + 12, (top + bottom) / 2) - y };
  }

  /**
   * @param {string} classes
   * @param {string} path
   * @param {string} head where the head is, as a transform of one that points right
   * @param {{text: string, x: number, y: number}} [label]
   */
  add(classes, path, head, label) {
    const group = shape("g", { class: classes });
    group.append(shape("path", { d: path }), shape("polygon", { points: "0,0 -7,-3.5 -7,3.5", transform: head }));
    if (label?.text) group.appendChild(shape("text", { x: label.x, y: label.y })).textContent = label.text;
    this.svg.append(group);
  }

  /**
   * Points at a box further right.
   * @param {Element} from
   * @param {Element} to
   * @param {string} classes
   * @param {string} [text]
   */
  across(from, to, classes, text = "") {
    const a = this.box(from), b = this.box(to);
    const bend = Math.min(50, (b.left - a.right) * 0.6);
    const path = `M${a.right},${a.middle} C${b.left - bend / 2},${a.middle} ${b.left - bend},${b.middle} ${b.left - 6},${b.middle}`;
    this.add(classes, path, `translate(${b.left},${b.middle})`, { text, x: a.right + 4, y: a.middle - 4 });
  }

  /**
   * Points at a box further left.
   * @param {Element} from
   * @param {Element} to
   * @param {string} classes
   */
  back(from, to, classes) {
    const a = this.box(from), b = this.box(to), start = a.left - 9, end = b.middle + 5;
    this.add(classes, `M${start},${a.middle} C${start - 24},${a.middle} ${b.right + 24},${end} ${b.right + 6},${end}`, `translate(${b.right},${end}) rotate(180)`);
  }

  /**
   * Points at the box below.
   * @param {Element} from
   * @param {Element} to
   * @param {string} classes
   * @param {string} text
   */
  down(from, to, classes, text) {
    const a = this.box(from), b = this.box(to), x = a.left + 18;
    this.add(classes, `M${x},${a.bottom} V${b.top - 6}`, `translate(${x},${b.top}) rotate(90)`, { text, x: x + 8, y: (a.bottom + b.top) / 2 + 3 });
  }

  /**
   * Points at a box of the same column, round the right of those between.
   * @param {Element} from
   * @param {Element} to
   * @param {string} classes
   * @param {string} text
   */
  around(from, to, classes, text) {
    const a = this.box(from), b = this.box(to), start = a.bottom - 7, end = b.middle + 7, out = a.right + 26;
    const path = `M${a.right},${start} C${out},${start} ${out},${end} ${b.right + 6},${end}`;
    this.add(classes, path, `translate(${b.right},${end}) rotate(180)`, { text, x: out - 3, y: (start + end) / 2 + 3 });
  }
}
