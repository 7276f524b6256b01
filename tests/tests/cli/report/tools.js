// What the other scripts here use. Each acts as a reader would, and notes what it saw in `seen`.

/** @param {string} selector @returns {Element[]} */
const all = (selector) => [...document.querySelectorAll(selector)];
/** @param {string} selector @returns {string[]} */
const texts = (selector) => all(selector).map((node) => node.textContent);
/** @param {Element} node */
const click = (node) => node.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
/** @param {string} value */
const type = (value) => Object.assign(all("#filter")[0], { value }).dispatchEvent(new Event("input"));
/** @param {string} key */
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
/** The marked block of the graph, and line of the diff. @returns {string[]} */
const place = () => [texts("#graph .focus text")[0], texts("#diff .focus")[0]?.trim()];
/** @type {Record<string, unknown>} */
const seen = {};
