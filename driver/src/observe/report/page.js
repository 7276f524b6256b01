// Builds the page from the embedded data, and keeps it at the place that its address names.
"use strict";

/**
 * @typedef {{input: string, pass: string, run: number, function: ?string, added: number, removed: number, renumbered: [number, number, number][], text: number}} Change
 *   One with nothing added or removed is there for a remark to lead to.
 * @typedef {{input: string, input_line: ?number, pass: string, run: number, kind: string, function: ?string, file: ?string, line: ?number, column: ?number, message: string, place?: Place}} Remark
 * @typedef {{change: Change, line?: number, side?: Side}} Place
 * @type {{inputs: string[], failures: string[], times: [string, number][], counters: [string, string, number][], changes: Change[], texts: string[], remarks: Remark[], links: ?{function: string, line: number}[]}}
 */
const data = JSON.parse(byId("data").textContent);

/** @type {{change: ?Change, diff: ?Diff, line: number | undefined, side: Side}} */
const current = { change: null, diff: null, line: undefined, side: "+" };

/** @param {Change | Remark} item @param {?string} name @returns {string} */
const keyOf = (item, name) => JSON.stringify([item.input, item.run, name]);
const changesByKey = new Map(data.changes.map((change) => [keyOf(change, change.function), change]));
data.links.forEach((link, at) => {
  const change = link && changesByKey.get(keyOf(data.remarks[at], link.function));
  if (change) data.remarks[at].place = { change, line: link.line };
});

/** @param {Change} change @returns {boolean} */
const isReal = (change) => change.added + change.removed > 0;

/** @param {Change | Remark} item @returns {string} */
const origin = (item) => (data.inputs.length > 1 ? `${item.input}: ${item.pass}` : item.pass);

/** @param {Change} change @returns {string} */
const title = (change) => change.function ?? "outside functions";

/**
 * A function's name without the sigil, quotes and escapes of the IR, as messages have it.
 * @param {string} printed
 * @returns {string}
 */
function plainName(printed) {
  const bytes = printed.replace(/^@"?|"$/g, "").match(/\\[0-9a-f]{2}|\\\\|[^]/gi) ?? [];
  const code = (/** @type {string} */ byte) => (byte.length === 3 ? parseInt(byte.slice(1), 16) : byte.charCodeAt(0));
  return new TextDecoder().decode(Uint8Array.from(bytes, code));
}

/** @param {Change} change @param {string} name With its `@` or without. @returns {boolean} */
const isCalled = (change, name) => change.function === name || plainName(change.function ?? "") === name.replace(/^@/, "");

/** @param {Place} place @returns {string} */
function address({ change, line, side }) {
  const parts = {
    function: change.function?.slice(1) ?? "",
    input: data.inputs.length > 1 ? change.input : undefined,
    run: change.run,
    line: line === undefined ? line : line + 1,
    side: side === "-" ? "before" : undefined,
  };
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value !== undefined))}`;
}

/** @returns {?Place} */
function placeOfAddress() {
  const parts = new URLSearchParams(location.hash.slice(1)), name = parts.get("function");
  if (name === null) return null;
  const fits = data.changes.filter((change) => (isCalled(change, name) || isCalled(change, `@${name}`))
    && ["input", "run"].every((key) => !parts.has(key) || parts.get(key) === String(change[key])));
  const change = fits.find(isReal) ?? fits[0], line = Math.floor(Number(parts.get("line"))) - 1;
  return change ? { change, line: line >= 0 ? line : undefined, side: parts.get("side") === "before" ? "-" : "+" } : null;
}

/**
 * @param {Place} place
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
function link(place, ...children) {
  const node = element("a", "", ...children);
  node.href = address(place);
  node.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const list = node.closest("#changes, #remarks, #diff, #failures");
    const hadKeyboard = document.activeElement === node;
    history.pushState(null, "", node.href);
    // The list of remarks stays as it is while the reader goes through it.
    show(place, list?.id !== "remarks");
    if (hadKeyboard && list?.id === "diff") byId("diff").querySelector(".focus a")?.focus({ preventScroll: true });
    // On a narrow page the diff is far from the lists.
    if (list?.id !== "diff") byId("diff").scrollIntoView({ block: "nearest" });
  };
  return node;
}

/** Moves within the function on show. @param {Partial<Place>} change */
function move(change) {
  const place = { ...current, ...change };
  history.replaceState(null, "", address(place));
  show(place, false);
}

/** @param {Place} place @param {boolean} listsRemarks */
function show({ change, line, side = current.side }, listsRemarks) {
  const pane = byId("diff"), isNew = change !== current.change;
  const onlyTurns = !isNew && side !== current.side && line === current.line;
  if (isNew) {
    // A link to a block that both sides have leaves the side as it is.
    const toBlock = change.function && ((at, own, text) => link({ change, line: at, side: current.diff.lines["+"][at][0] === " " ? current.diff.side : own }, text));
    current.diff = new Diff(data.texts[change.text], change.renumbered, toBlock || null);
    current.diff.side = side;
    current.diff.show(pane, line ?? -1);
    pane.scrollTop = 0;
    byId("title").textContent = isReal(change) ? `${title(change)} after ${change.pass}` : `${title(change)}, which ${change.pass} left as it was`;
  } else if (side !== current.side) {
    current.diff.turn(pane, side);
  }
  Object.assign(current, { change, line, side });
  document.querySelector(`[name=side][value="${side}"]`).checked = true;
  // This comes first, as it takes room from the diff.
  if (isNew && listsRemarks) showRemarks();
  if (line !== undefined && !onlyTurns) current.diff.goTo(pane, line);
  showGraph([...current.diff.blocks[side].values()], line, (block) => move({ line: block.line }));
  markCurrentChange();
}

/** @param {...(Node | string)} cells @returns {HTMLElement} */
const row = (...cells) => element("tr", "", ...cells.map((cell) => element("td", "", cell)));

function showSummary() {
  byId("subject").textContent = data.inputs.length === 1 ? data.inputs[0] : `${data.inputs.length} inputs`;
  const longest = Math.max(...data.times.map(([, seconds]) => seconds));
  fill(byId("times"), data.times, ([name, seconds]) => {
    const bar = element("div", "bar");
    bar.style.width = `${(100 * seconds) / longest}%`;
    return row(element("div", "", name, bar), `${(1000 * seconds).toFixed(2)} ms`);
  });
  fill(byId("counters"), data.counters, ([pass, name, count]) =>
    row(element("span", "", element("span", "faint", `${pass} `), name), count.toLocaleString("en")));
}

/**
 * Shows why runs have failed, with links to the functions that the failing passes changed.
 * @returns {?Change} The first of those.
 */
function showFailures() {
  const NAME = /(?<=`)@[^`\n]+(?=`)|@("[^"\n]*"|[-\w$.]*[\w$])/g;
  let first = null;
  for (const failure of data.failures) {
    const own = data.changes.filter((change) => data.inputs.length === 1 || failure.startsWith(`${change.input}:`));
    const last = own.filter((change) => change.run === own.at(-1).run && failure.includes(`\`${change.pass}\``));
    byId("failures").append(element("pre", "", ...withNodes(failure, NAME, ([name]) => {
      const change = last.find((it) => isCalled(it, name));
      first ??= change;
      return change && link({ change }, name);
    })));
  }
  return first;
}

/** @param {string} text @returns {string} */
const simplified = (text) => text.toLowerCase().replace(/[@\s]/g, "");

/** @returns {?(...texts: ?string[]) => boolean} What accepts texts that have each word of the filter, if there is any. */
function filter() {
  const words = byId("filter").value.split(/\s/).map(simplified).filter(Boolean);
  return words.length ? (...texts) => words.every((word) => simplified(texts.join("")).includes(word)) : null;
}

/** The listed changes, with their links. @type {Map<Change, HTMLElement>} */
const listed = new Map();

function markCurrentChange() {
  byId("changes").querySelector("[aria-current]")?.removeAttribute("aria-current");
  listed.get(current.change)?.setAttribute("aria-current", "true");
  reveal(byId("changes"), listed.get(current.change), 0.5);
}

function showChanges() {
  const accepts = filter() ?? (() => true);
  listed.clear();
  fill(byId("changes"), data.changes.filter((it) => isReal(it) && accepts(title(it), origin(it))), (change) => {
    listed.set(change, link({ change }, element("b", "", title(change)), element("span", "faint", `${origin(change)} `),
      element("span", "added", `+${change.added} `), element("span", "removed", `−${change.removed}`)));
    return listed.get(change);
  });
  markCurrentChange();
}

/** Lists those that the filter finds, or else those about the function on show before all others. */
function showRemarks() {
  const accepts = filter();
  /** @param {Remark} remark @returns {string} */
  const context = (remark) => {
    const source = [remark.file, remark.line, remark.column].filter(Boolean).join(":");
    return [source || (remark.input_line && `line ${remark.input_line}`), remark.function, origin(remark)].filter(Boolean).join(" · ");
  };
  const found = data.remarks.filter((it) => !accepts || accepts(it.kind, it.message, context(it)));
  const isOwn = (/** @type {Remark} */ remark) => !accepts && remark.place?.change === current.change;
  const own = found.filter(isOwn), others = found.filter((remark) => !isOwn(remark));
  byId("remark-count").textContent = accepts ? `${found.length} of ${data.remarks.length}` : String(found.length);
  fill(byId("remarks"), [...own, ...others], (remark) => {
    const parts = [element("b", `kind-${remark.kind}`, remark.kind), ` ${remark.message} `, element("span", "faint", context(remark))];
    return element("div", own.length && remark === others[0] ? "others" : "", ...(remark.place ? [link(remark.place, ...parts)] : parts));
  });
  byId("remarks").scrollTop = 0;
}

// A browser would put a reloaded page where it was, past a failure that is new.
history.scrollRestoration = "manual";
showSummary();
const failed = showFailures();
const opening = failed ?? data.changes.find((it) => it.function && isReal(it)) ?? data.changes[0];
const showAddress = () => show(placeOfAddress() ?? { change: opening, side: "+" }, true);
showChanges();
byId("filter").oninput = () => { showChanges(); showRemarks(); };
if (opening) {
  showAddress();
  window.onhashchange = showAddress;
  for (const radio of document.getElementsByName("side")) radio.onchange = () => move({ side: radio.value });
} else {
  byId("diff").append(element("p", "empty", "No pass changed anything."));
  showRemarks();
}
