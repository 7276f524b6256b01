// The control-flow graph of a function's text, drawn as SVG.
"use strict";

/** @typedef {{name: string, line: number, changed: boolean, next: Block[], previous: Block[]}} Block */

// A function of up to WHOLE blocks is drawn whole; of a larger one, PART are.
const WHOLE = 60, PART = 24;
const LABEL = /^.("[^"]*"|[-\w$.]+):/;
// Other strings are matched so that what they contain is skipped.
const TARGET = /(?<=\blabel )%("[^"]*"|[-\w$.]+)|"[^"]*"/g;

/**
 * The blocks of one side of a diff, by their names.
 * @param {string[]} lines
 * @param {Side} side
 * @returns {Map<string, Block>}
 */
function readBlocks(lines, side) {
  /** @type {Block[]} */ const blocks = [];
  /** @type {[Block, string][]} */ const jumps = [];
  if (!lines[0].startsWith("define ", 1)) return new Map();
  lines.forEach((text, line) => {
    const isOurs = text[0] === " " || text[0] === side;
    if (text.startsWith("define ", 1)) return;
    const label = LABEL.exec(text);
    if (isOurs && (label || blocks.length === 0)) {
      blocks.push({ name: label ? label[1] : "(entry)", line, changed: false, next: [], previous: [] });
    }
    const block = blocks.at(-1);
    if (!block) return;
    block.changed ||= text[0] !== " ";
    if (!isOurs || text.includes("#dbg_")) return;
    for (const [, target] of text.matchAll(TARGET)) if (target) jumps.push([block, target]);
  });
  const named = new Map(blocks.map((block) => [block.name, block]));
  for (const [from, name] of jumps) {
    const to = named.get(name);
    if (!to || to.previous.at(-1) === from) continue;
    from.next.push(to);
    to.previous.push(from);
  }
  return named;
}

/**
 * The blocks nearest to `focus`, in their own order. Blocks with few edges are crossed first, so
 * that one large switch does not fill the drawing.
 * @param {Block[]} blocks
 * @param {Block} focus
 * @returns {Block[]}
 */
function neighbourhood(blocks, focus) {
  if (blocks.length <= WHOLE) return blocks;
  const near = new Set([focus]);
  for (const limit of [8, Infinity]) {
    for (const block of near) {
      for (const list of [block.next, block.previous]) {
        if (list.length > limit) continue;
        for (const other of list) if (near.size < PART) near.add(other);
      }
    }
  }
  return blocks.filter((block) => near.has(block));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {Block[]} blocks
 * @param {Block} focus
 * @param {(block: Block) => void} go
 * @returns {SVGElement}
 */
function drawGraph(blocks, focus, go) {
  const { layers, routes } = assignLayers(blocks);
  assignPositions(layers);
  const left = Math.min(...layers.map(([cell]) => cell.x - cell.width / 2)) - MARGIN;
  const width = Math.max(...layers.map((layer) => layer.at(-1).x + layer.at(-1).width / 2)) + MARGIN - left;
  const height = (layers.length - 1) * LAYER_HEIGHT + 2 * MARGIN;
  const arrow = { id: "arrow", markerWidth: 7, markerHeight: 6, refX: 6, refY: 3, orient: "auto" };
  const svg = shape("svg", { width, height, viewBox: `${left} ${-MARGIN} ${width} ${height}` },
    shape("marker", arrow, shape("path", { d: "M0,0L7,3L0,6z" })));
  // It may shrink a little to fit, but stays legible.
  svg.style.minWidth = `${0.7 * width}px`;
  for (const route of routes) svg.append(shape("path", { class: route.isBack ? "edge back" : "edge", d: pathData(route) }));

  const shown = new Set(blocks);
  // In the order of the text, which is that of the Tab key.
  const boxes = layers.flat().filter((cell) => cell.block).sort((a, b) => a.block.line - b.block.line);
  for (const { block, x, rank, width } of boxes) {
    const y = rank * LAYER_HEIGHT;
    const box = shape("g", { class: "block", tabindex: 0, role: "button" },
      shape("title", {}, block.name),
      shape("rect", { x: x - width / 2, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 4 }),
      shape("text", { x, y }, caption(block)));
    box.classList.toggle("changed", block.changed);
    box.classList.toggle("focus", block === focus);
    box.classList.toggle("cut", [...block.next, ...block.previous].some((other) => !shown.has(other)));
    box.addEventListener("click", () => go(block));
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      go(block);
    });
    svg.append(box);
  }
  return svg;
}

/**
 * The neighbours of `focus` that the drawing has no room for. Those in the text lead to any block.
 * @param {Block[]} blocks
 * @param {Block[]} drawn
 * @param {Block} focus
 * @param {(block: Block) => void} go
 * @returns {HTMLElement[]}
 */
function overflow(blocks, drawn, focus, go) {
  const at = blocks.indexOf(focus);
  const lists = { "Also to": focus.next, "Also from": focus.previous, "Beside it in the text": blocks.slice(Math.max(0, at - 1), at + 2) };
  return Object.entries(lists).flatMap(([heading, list]) => {
    const buttons = list.filter((block) => !drawn.includes(block)).map((block) => {
      const button = element("button", block.changed ? "block changed" : "block", caption(block));
      button.title = block.name;
      button.onclick = () => go(block);
      return button;
    });
    return buttons.length ? [element("p", "", element("span", "faint", heading), ...buttons)] : [];
  });
}

/**
 * Draws the blocks around a line, or else around the first that changed.
 * @param {Block[]} blocks
 * @param {number | undefined} line
 * @param {(block: Block) => void} go
 */
function showGraph(blocks, line, go) {
  const canvas = byId("canvas"), hadKeyboard = byId("graph").contains(document.activeElement);
  const focus = (line === undefined ? blocks.find((block) => block.changed) : blocks.findLast((block) => block.line <= line)) ?? blocks[0];
  const drawn = neighbourhood(blocks, focus);
  byId("graph-note").textContent = !focus ? "No function body on this side."
    : `${drawn.length < blocks.length ? `${drawn.length} of ${blocks.length} blocks; dashed ones lead to more.` : "Changed blocks are amber, back edges blue."} Arrow keys move.`;
  byId("overflow").replaceChildren(...(focus ? overflow(blocks, drawn, focus, go) : []));
  canvas.replaceChildren(focus ? drawGraph(drawn, focus, go) : "");
  reveal(canvas, canvas.querySelector(".focus"), 0.5);
  if (hadKeyboard) canvas.querySelector(".focus")?.focus({ preventScroll: true });
  canvas.onkeydown = (event) => {
    const at = blocks.indexOf(focus);
    const targets = { ArrowDown: focus.next[0], ArrowUp: focus.previous[0], ArrowLeft: blocks[at - 1], ArrowRight: blocks[at + 1] };
    if (!(event.key in targets) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (targets[event.key]) go(targets[event.key]);
  };
}
