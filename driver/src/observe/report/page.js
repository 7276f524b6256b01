// Builds the page from the embedded data. Text from the IR only ever becomes text nodes, and only
// what is on show is built, so the page stays quick however much a pass changed.
"use strict";

/**
 * @typedef {{input: string, pass: string, run: number, function: ?string, added: number, removed: number, text: string, renumbered: [number, string][]}} Change
 * @typedef {{input: string, pass: string, run: number, kind: string, function: ?string, file: ?string, line: ?number, column: ?number, message: string}} Remark
 * @type {{inputs: string[], failures: string[], times: [string, number][], counters: [string, string, number][], changes: Change[], remarks: Remark[]}}
 */
const data = JSON.parse(document.getElementById("data").textContent);

const CONTEXT_LINES = 3, PAGE = 200, DIFF_PAGE = 1500;

/** @type {{change: ?Change, lines: string[]}} */
const current = { change: null, lines: [] };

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
function fill(list, items, render, pageSize = PAGE) {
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

/** @param {...(Node | string)} cells @returns {HTMLElement} */
const row = (...cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));

function showSummary() {
  byId("subject").textContent = data.inputs.length === 1 ? data.inputs[0] : `${data.inputs.length} inputs`;
  for (const failure of data.failures) byId("failures").append(element("pre", "", failure));
  const longest = Math.max(...data.times.map(([, seconds]) => seconds));
  fill(byId("times"), data.times, ([name, seconds]) => {
    const bar = element("div", "bar");
    bar.style.width = `${(100 * seconds) / longest}%`;
    return row(element("div", "", name, bar), `${(1000 * seconds).toFixed(2)} ms`);
  });
  fill(byId("counters"), data.counters, ([pass, name, count]) =>
    row(element("span", "", element("span", "faint", `${pass} `), name), count.toLocaleString("en")));
}

/** @param {Change | Remark} item @returns {string} */
const origin = (item) => (data.inputs.length > 1 ? `${item.input}: ${item.pass}` : item.pass);

/** @param {Change} change @returns {string} */
const title = (change) => change.function ?? "outside functions";

/** @param {...?string} texts @returns {boolean} */
function passesFilter(...texts) {
  return texts.join(" ").toLowerCase().includes(byId("filter").value.toLowerCase());
}

function showChanges() {
  const changes = data.changes.filter((change) => passesFilter(title(change), origin(change)));
  fill(byId("changes"), changes, (change) => {
    const button = element("button", "", element("b", "", title(change)), element("span", "faint", `${origin(change)} `),
      element("span", "added", `+${change.added} `), element("span", "removed", `−${change.removed}`));
    if (change === current.change) button.ariaCurrent = "true";
    button.onclick = () => {
      document.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.ariaCurrent = "true";
      select(change);
    };
    return button;
  });
}

/**
 * A function's name without the sigil, quotes and escapes of the IR, as remarks have it.
 * @param {string} printed
 * @returns {string}
 */
function plainName(printed) {
  const bytes = printed.replace(/^@"?|"$/g, "").match(/\\[0-9a-f]{2}|\\\\|[^]/gi) ?? [];
  const code = (/** @type {string} */ byte) => (byte.length === 3 ? parseInt(byte.slice(1), 16) : byte.charCodeAt(0));
  return new TextDecoder().decode(Uint8Array.from(bytes, code));
}

function showRemarks() {
  const { change } = current;
  const name = change?.function ? plainName(change.function) : null;
  /** @param {Remark} remark */
  const isWanted = (remark) => byId("all-remarks").checked || !change
    ? passesFilter(remark.function, origin(remark), remark.kind, remark.message)
    : remark.input === change.input && remark.run === change.run && remark.function === name;
  fill(byId("remarks"), data.remarks.filter(isWanted), (remark) => {
    const place = [remark.file, remark.line, remark.column].filter(Boolean).join(":");
    const context = [place, remark.function, origin(remark)].filter(Boolean).join(" · ");
    return element("div", "", element("b", `kind-${remark.kind}`, remark.kind), ` ${remark.message} `, element("span", "faint", context));
  });
}

/** @param {number} at @returns {HTMLElement} */
function diffLine(at) {
  const text = current.lines[at];
  const line = element("div", { "+": "added", "-": "removed" }[text[0]] ?? "", text);
  line.dataset.at = String(at);
  if (current.change.function && LABEL.test(text)) {
    line.classList.add("label");
    line.onclick = () => showGraph(at);
  }
  return line;
}

/** @param {number} start @param {number} end @returns {HTMLElement} */
function fold(start, end) {
  const button = element("button", "fold", `⋯ ${end - start} unchanged lines`);
  button.onclick = () => {
    const shown = Math.min(end, start + DIFF_PAGE);
    for (let at = start; at < shown; at++) button.before(diffLine(at));
    button.replaceWith(shown < end ? fold(shown, end) : "");
  };
  return button;
}

/** @param {number} [focus] A line to show and scroll to. */
function showDiff(focus = -Infinity) {
  const { lines } = current;
  const isShown = lines.map((_, at) => at === 0 || (at >= focus && at < focus + 20));
  let label = 0;
  lines.forEach((text, at) => {
    if (LABEL.test(text)) label = at;
    if (text[0] === " ") return;
    isShown.fill(true, Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1);
    isShown[label] = true;
  });
  /** @type {[number, number][]} */ const rows = [];
  for (let at = 0, end = 1; at < lines.length; at = end++) {
    while (!isShown[at] && end < lines.length && !isShown[end]) end++;
    rows.push([at, end]);
  }
  const pageSize = DIFF_PAGE + rows.filter(([at]) => at < focus).length;
  fill(byId("diff"), rows, ([at, end]) => (end - at > 1 ? fold(at, end) : diffLine(at)), pageSize);
  const focused = byId("diff").querySelector(`[data-at="${focus}"]`);
  focused?.classList.add("focus");
  (focused ?? byId("diff").firstElementChild).scrollIntoView({ block: focused ? "start" : "nearest" });
}

/** @param {number} [line] A line of the block to centre on; by default the first that changed. */
function showGraph(line) {
  const side = document.querySelector("[name=side]:checked").value;
  const lines = [...current.lines];
  if (side === "-") for (const [at, text] of current.change?.renumbered ?? []) lines[at] = text;
  const blocks = current.change?.function ? readBlocks(lines, side) : [];
  byId("graph").replaceChildren();
  byId("graph-note").textContent = "No function body on this side.";
  if (blocks.length === 0) return;
  const focus = blocks.findLast((block) => block.line <= line) ?? blocks.find((block) => block.changed) ?? blocks[0];
  const shown = neighbourhood(blocks, focus);
  byId("graph-note").textContent = shown.length < blocks.length
    ? `${shown.length} of ${blocks.length} blocks. Click a dashed block, or a label in the diff, to move.`
    : "Changed blocks are amber, back edges blue.";
  byId("graph").append(drawGraph(shown, focus, (block) => { showDiff(block.line); showGraph(block.line); }));
  byId("graph").querySelector(".focus").scrollIntoView({ block: "center", inline: "center" });
}

/** @param {Change} change */
function select(change) {
  Object.assign(current, { change, lines: change.text.split("\n") });
  byId("title").textContent = `${title(change)} after ${change.pass}`;
  showDiff();
  showRemarks();
  showGraph();
}

byId("filter").oninput = () => { showChanges(); showRemarks(); };
byId("all-remarks").onchange = showRemarks;
for (const radio of document.getElementsByName("side")) radio.onchange = () => showGraph();

showSummary();
const first = data.changes.find((change) => change.function) ?? data.changes[0];
if (first) select(first);
else byId("diff").append(element("p", "empty", "No pass changed anything."));
showChanges();
showRemarks();
