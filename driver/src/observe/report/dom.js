// Building elements. Text from the IR only ever becomes text nodes, and only what is on show is
// built, so the page stays quick however much a pass changed.
"use strict";

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * Fills a list a page at a time.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} render
 * @param {number} [pageSize]
 */
function fill(list, items, render, pageSize = 200) {
  /** @param {number} start */
  const addPage = (start) => {
    const end = start + pageSize;
    for (const item of items.slice(start, end)) list.append(render(item));
    if (end >= items.length) return;
    const more = element("button", "more", `Show more (${items.length - end} left)`);
    more.onclick = () => { more.remove(); addPage(end); };
    list.append(more);
  };
  list.replaceChildren(items.length ? "" : element("p", "empty", "None"));
  addPage(0);
}

/**
 * Scrolls a pane to something in it, unless that is in view. `scrollIntoView` would scroll the page.
 * @param {HTMLElement} pane
 * @param {?Element} node
 * @param {number} share How far down the pane to put it, from 0 to 1.
 */
function reveal(pane, node, share) {
  if (!node) return;
  const outer = pane.getBoundingClientRect(), inner = node.getBoundingClientRect();
  const [top, left] = [inner.top - outer.top, inner.left - outer.left];
  if (top < 0 || top + inner.height > pane.clientHeight) pane.scrollTop += top - share * (pane.clientHeight - inner.height);
  if (left < 0 || left + inner.width > pane.clientWidth) pane.scrollLeft += left - (pane.clientWidth - inner.width) / 2;
}

/**
 * Splits a text at the matches of `pattern` for which `replace` gives a node.
 * @param {string} text
 * @param {RegExp} pattern
 * @param {(match: RegExpExecArray) => ?Node} replace
 * @returns {(Node | string)[]}
 */
function withNodes(text, pattern, replace) {
  /** @type {(Node | string)[]} */ const parts = [];
  let done = 0;
  for (const match of text.matchAll(pattern)) {
    const node = replace(match);
    if (!node) continue;
    parts.push(text.slice(done, match.index), node);
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}
