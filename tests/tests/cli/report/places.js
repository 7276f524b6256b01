// Getting about: by the address, links, the keyboard, remarks and the graph.
seen.opened = [texts("#title")[0], ...place()];

click(all("#diff a").find((link) => link.textContent === "%40"));
seen.followed = [...place(), location.hash];

click(all("#diff .fold").at(-1));
const pane = all("#diff")[0], state = () => String([all("#diff div").length, pane.scrollTop]);
const after = state();
click(all("[name=side]")[0]);
seen.before = [...place(), state() === after];
click(all("[name=side]")[1]);

all("#canvas .focus")[0].focus();
seen.keys = ["ArrowRight", "ArrowUp", "ArrowDown"].map((key) => (press(key), place()[0]));
const other = all("#canvas [tabindex='0']").find((block) => !block.matches(".focus"));
other.focus();
press("Enter");
seen.entered = place()[0] === other.querySelector("text").textContent && document.activeElement.matches(".focus");

// Goes on to a block that it has not been to, or else back by the way that it came.
const nameOf = (/** @type {Element} */ block) => (block.querySelector("text") ?? block).textContent;
const reached = new Set([place()[0]]), way = [place()[0]];
while (way.length) {
  const blocks = all("#graph .block"), next = blocks.find((block) => !reached.has(nameOf(block)));
  if (next) reached.add(nameOf(next)), way.push(nameOf(next));
  else way.pop();
  const step = next ?? blocks.find((block) => nameOf(block) === way.at(-1));
  if (step) click(step);
}
seen.reached = reached.size;

type("  @idle   left ");
seen.found = all("#remarks a").length;
click(all("#remarks a")[0]);
seen.unchanged = [texts("#title")[0], ...place()];
type("@ fan");
click(all("#remarks a")[0]);
seen.erased = place()[1];
