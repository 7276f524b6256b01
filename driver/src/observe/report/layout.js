// Lays a graph out in layers.
"use strict";

/**
 * @typedef {{block?: Block, rank: number, width: number, x: number, up: Cell[], down: Cell[]}} Cell
 *   A block's box, or a point that a long edge passes through.
 * @typedef {{cells: Cell[], isBack: boolean}} Route
 */

const BOX_HEIGHT = 22, LAYER_HEIGHT = 48, GAP = 14, MARGIN = 22, MAX_NAME = 22;

/** @param {Block} block @returns {string} */
function caption(block) {
  return block.name.length > MAX_NAME ? block.name.slice(0, MAX_NAME - 1) + "…" : block.name;
}

/**
 * Gives each block a layer below all that lead to it, and each edge a cell in the layers between.
 * @param {Block[]} blocks
 * @returns {{layers: Cell[][], routes: Route[]}}
 */
function assignLayers(blocks) {
  const unseen = new Set(blocks);
  /** @type {Block[]} */ const order = [];
  /** @param {Block} block */
  const visit = (block) => {
    if (!unseen.delete(block)) return;
    [...block.next].reverse().forEach(visit);
    order.unshift(block);
  };
  blocks.forEach(visit);

  /** @type {Cell[][]} */ const layers = [];
  /** @type {Map<Block, Cell>} */ const cells = new Map();
  /** @param {number} rank @param {Block} [block] @returns {Cell} */
  const place = (rank, block) => {
    const cell = { block, rank, width: block ? 18 + 7 * caption(block).length : 0, x: 0, up: [], down: [] };
    (layers[rank] ??= []).push(cell);
    return cell;
  };
  for (const block of order) {
    const above = block.previous.map((other) => cells.get(other)?.rank ?? -1);
    cells.set(block, place(1 + above.reduce((a, b) => Math.max(a, b), -1), block));
  }

  /** @type {Route[]} */ const routes = [];
  for (const [block, from] of cells) {
    for (const to of block.next.flatMap((other) => cells.get(other) ?? [])) {
      const isBack = to.rank <= from.rank;
      const [top, bottom] = isBack ? [to, from] : [from, to];
      const chain = [top];
      for (let rank = top.rank + 1; rank <= bottom.rank; rank++) {
        const cell = rank === bottom.rank ? bottom : place(rank);
        chain.at(-1).down.push(cell);
        cell.up.push(chain.at(-1));
        chain.push(cell);
      }
      routes.push({ cells: isBack ? chain.reverse() : chain, isBack });
    }
  }
  return { layers, routes };
}

/** Leaves room for an edge from a block to itself. @param {Cell} cell @returns {number} */
const gapAfter = ({ block }) => (block?.next.includes(block) ? 2 * GAP : GAP);

/**
 * Sweeps down and up, moving each cell towards its neighbours and keeping cells apart.
 * @param {Cell[][]} layers
 */
function assignPositions(layers) {
  for (let sweep = 0; sweep < 9; sweep++) {
    const isDown = sweep % 2 === 0;
    for (const layer of isDown ? layers : [...layers].reverse()) {
      for (const cell of layer) {
        const near = isDown ? cell.up : cell.down;
        if (near.length) cell.x = near.reduce((sum, other) => sum + other.x, 0) / near.length;
      }
      layer.sort((a, b) => a.x - b.x);
      // The mean of pushing overlaps to the right and pushing them to the left has none either.
      const apart = (/** @type {number} */ at) => (layer[at].width + layer[at + 1].width) / 2 + gapAfter(layer[at]);
      const right = layer.map((cell) => cell.x), left = [...right];
      for (let at = 1; at < layer.length; at++) right[at] = Math.max(right[at], right[at - 1] + apart(at - 1));
      for (let at = layer.length - 2; at >= 0; at--) left[at] = Math.min(left[at], left[at + 1] - apart(at));
      layer.forEach((cell, at) => (cell.x = (left[at] + right[at]) / 2));
    }
  }
}

/** @param {Route} route @returns {string} */
function pathData({ cells, isBack }) {
  const half = BOX_HEIGHT / 2;
  if (cells.length === 1) {
    return `M${cells[0].x + cells[0].width / 2},${cells[0].rank * LAYER_HEIGHT + 6}c22,12 22,-24 0,-12`;
  }
  // A back edge leaves and arrives off centre, clear of the edge that runs the other way.
  const x = (/** @type {Cell} */ cell) => cell.x + (isBack ? cell.width / 3 : 0);
  const step = isBack ? -half : half;
  return cells.slice(1).map((to, at) => {
    const from = cells[at];
    const start = from.rank * LAYER_HEIGHT + step, end = to.rank * LAYER_HEIGHT - step, middle = (start + end) / 2;
    return `${at ? "L" : "M"}${x(from)},${start}C${x(from)},${middle} ${x(to)},${middle} ${x(to)},${end}`;
  }).join("");
}
