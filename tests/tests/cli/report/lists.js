// The lists, and names that look like HTML.
Object.assign(seen, {
  title: document.title,
  injected: all("img, i, #diff b, #graph b").length,
  heading: texts("#title")[0],
  blocks: texts("#graph text"),
  changedBlocks: texts("#graph .changed text"),
  edges: [all("#graph .edge").length, all("#graph .back").length],
  removed: texts("#diff .removed")[0],
  remark: texts("#remarks a")[0],
  timed: texts("#times tr").some((row) => /^thaw[\d.]+ ms$/.test(row)),
  counter: texts("#counters tr")[0],
  listed: [all("#changes b").length],
});
click(all("#changes .more")[0]);
seen.listed.push(all("#changes b").length);
type("LONG");
seen.listed.push(all("#changes b").length);

click(all("#changes a")[0]);
seen.long = {
  blocks: all("#canvas .block").length,
  focus: place()[0],
  isFolded: all("#diff div").length < 20,
};
click(all("#graph .cut")[0]);
seen.long.moved = place()[1];
