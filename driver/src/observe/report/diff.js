// One function's diff, with its unchanged parts folded.
"use strict";

/** @typedef {"-" | "+"} Side */

const CONTEXT_LINES = 3, LINES_AFTER_FOCUS = 20, DIFF_PAGE = 1500;
// A number that names a value or a block. Strings are matched so that what they contain is skipped.
const NUMBER = /(?<=^ |%)\d+|"[^"]*"/g;

class Diff {
  /**
   * @param {string} text
   * @param {[number, number, number][]} renumbered Runs of numbers: the first new, the first old, and how many.
   * @param {?(line: number, side: Side, text: string) => HTMLElement} link Makes a link, if it is a function.
   */
  constructor(text, renumbered, link) {
    const lines = text.split("\n");
    const old = new Map(renumbered.flatMap(([now, was, count]) =>
      Array.from({ length: count }, (_, step) => [String(now + step), String(was + step)])));
    const asBefore = (/** @type {string} */ line) => (line[0] === " " ? line.replace(NUMBER, (it) => old.get(it) ?? it) : line);
    /** Unchanged lines have the numbers of their side. @type {Record<Side, string[]>} */
    this.lines = { "+": lines, "-": old.size ? lines.map(asBefore) : lines };
    /** @type {Record<Side, Map<string, Block>>} */
    this.blocks = { "+": readBlocks(this.lines["+"], "+"), "-": readBlocks(this.lines["-"], "-") };
    this.link = link;
    /** @type {Side} */ this.side = "+";
    /** The lines that are out of their folds, which they never go back to. */
    this.isShown = lines.map((_, at) => at === 0);
    let label = 0;
    lines.forEach((line, at) => {
      if (LABEL.test(line)) label = at;
      if (line[0] === " ") return;
      this.isShown.fill(true, Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
      this.isShown[label] = true;
    });
    if (lines.every((line) => line[0] === " ")) this.isShown.fill(true);
  }

  /** @param {number} at @returns {(Node | string)[]} */
  contents(at) {
    const text = this.lines[this.side][at], side = text[0] === " " ? this.side : text[0];
    if (!this.link) return [text];
    if (LABEL.test(text)) return [text[0], this.link(at, side, text.slice(1))];
    return withNodes(text, TARGET, ([whole, name]) => {
      const block = this.blocks[side].get(name);
      return block ? this.link(block.line, side, whole) : null;
    });
  }

  /** @param {number} at @returns {HTMLElement} */
  line(at) {
    const text = this.lines["+"][at];
    const line = element("div", { "+": "added", "-": "removed" }[text[0]] ?? "", ...this.contents(at));
    line.classList.toggle("label", LABEL.test(text));
    line.dataset.at = String(at);
    return line;
  }

  /** @param {number} start @param {number} end @returns {HTMLElement} */
  fold(start, end) {
    const button = element("button", "fold", `⋯ ${end - start} unchanged lines`);
    button.onclick = () => {
      const shown = Math.min(end, start + DIFF_PAGE);
      this.isShown.fill(true, start, shown);
      for (let at = start; at < shown; at++) button.before(this.line(at));
      button.replaceWith(shown < end ? this.fold(shown, end) : "");
    };
    return button;
  }

  /**
   * Builds the lines anew, with those around `focus` among them.
   * @param {HTMLElement} pane
   * @param {number} focus -1 for none.
   */
  show(pane, focus) {
    const { isShown } = this;
    if (focus >= 0) isShown.fill(true, Math.max(0, focus - CONTEXT_LINES), focus + LINES_AFTER_FOCUS);
    /** @type {[number, number][]} */ const rows = [];
    for (let at = 0, end = 1; at < isShown.length; at = end++) {
      while (!isShown[at] && end < isShown.length && !isShown[end]) end++;
      rows.push([at, end]);
    }
    const pageSize = DIFF_PAGE + rows.filter(([at]) => at < focus).length;
    fill(pane, rows, ([at, end]) => (end - at > 1 ? this.fold(at, end) : this.line(at)), pageSize);
  }

  /** Marks a line and scrolls to it. @param {HTMLElement} pane @param {number} focus */
  goTo(pane, focus) {
    const find = () => pane.querySelector(`[data-at="${focus}"]`);
    if (!find() || this.isShown.slice(focus, focus + LINES_AFTER_FOCUS).includes(false)) this.show(pane, focus);
    pane.querySelector(".focus")?.classList.remove("focus");
    find()?.classList.add("focus");
    reveal(pane, find(), 0.3);
  }

  /** Renumbers the lines where they are. @param {HTMLElement} pane @param {Side} side */
  turn(pane, side) {
    this.side = side;
    for (const line of pane.querySelectorAll("[data-at]")) line.replaceChildren(...this.contents(Number(line.dataset.at)));
  }
}
