// Uses the report as a reader would, and leaves what it saw in the element `seen`.
{
  /** @param {string} selector @returns {Element[]} */
  const all = (selector) => [...document.querySelectorAll(selector)];
  /** @param {string} selector @returns {string[]} */
  const texts = (selector) => all(selector).map((node) => node.textContent);

  const seen = {
    title: document.title,
    injected: all("img, i, #diff b, #graph b").length,
    heading: texts("#title")[0],
    blocks: texts("#graph text"),
    changedBlocks: texts("#graph .changed text"),
    edges: [all("#graph .edge").length, all("#graph .back").length],
    removed: texts("#diff .removed")[0],
    remarks: all("#remarks .kind-applied").length,
    timed: texts("#times tr").some((row) => /^thaw[\d.]+ ms$/.test(row)),
    counter: texts("#counters tr")[0],
    listed: [all("#changes b").length],
  };
  all("#changes .more")[0].click();
  seen.listed.push(all("#changes b").length);
  Object.assign(all("#filter")[0], { value: "LONG" }).dispatchEvent(new Event("input"));
  seen.listed.push(all("#changes b").length);

  all("#changes button")[0].click();
  seen.long = {
    blocks: all("#graph .block").length,
    focus: texts("#graph .focus text")[0],
    isFolded: all("#diff div").length < 20,
  };
  all("#graph .cut")[0].dispatchEvent(new Event("click"));
  seen.long.moved = texts("#diff .focus")[0].match(/b\d+/)[0];

  const result = Object.assign(document.createElement("script"), { id: "seen" });
  document.body.append(result);
  result.textContent = JSON.stringify(seen).replaceAll("<", "\\u003c");
}
