"use strict";

// The small parts of the page. A string only ever becomes a text node.

const STATES = {
  covered: ["Yes", "good"],
  missing: ["No", "bad"],
  "not-needed": ["Not needed", "none"],
  "not-applicable": ["Not applicable", "none"],
  elsewhere: ["Elsewhere", "none"],
  partial: ["Partly", "doubt"],
  violated: ["Violated", "bad"],
  passed: ["Passed", "good"],
  failed: ["Failed", "bad"],
  "not-run": ["Not run", "doubt"],
  confirmed: ["Confirmed", "good"],
  suspect: ["Suspect", "doubt"],
  broken: ["Broken", "bad"],
  suggested: ["Suggested", "guess"],
  proposed: ["Proposed", "guess"],
  accepted: ["In the baseline", "doubt"],
  unchecked: ["Not checked", "bad"],
  unrefined: ["Nothing refines it", "doubt"],
  unasked: ["Nothing asked for it", "doubt"],
};

const number = (value) => value.toLocaleString("en");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const line = (...children) => element("div", {}, children);
const small = (...children) => element("small", {}, children);
const joined = (parts) => parts.map((part, index) => [index ? ", " : "", part]);

function badge(state) {
  return state
    ? element("span", { className: `badge ${STATES[state][1]}` }, STATES[state][0])
    : "–";
}

/** `content` is called when it is first opened, so that closed rows cost nothing. */
function expandable(summary, content, open = false) {
  const details = element("details", { open }, element("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(line(content())), { once: true });
  return details;
}

function address(tab, options = {}) {
  return `#${new URLSearchParams({ tab, ...options })}`;
}

function requirementLink(id) {
  return element("a", { href: address("requirements", { id }) }, id);
}

function shortName([path, , name]) {
  const [owner, member] = name.split("#");
  return owner.split(".").pop() + (member ? `#${member}` : "") || path.split("/").pop();
}

const placeOf = ([path, at]) => (at ? `${path}:${at}` : path);

/** A long name may break after its type and between its parameters. */
function codeName(name, title = "") {
  const parts = name.split(/(?=[#(])|(?<=,)/).map((part) => [part, element("wbr")]);
  return element("code", { title }, parts);
}

const placeCell = (place) => small(place.split(/(?<=\/)/).map((part) => [part, element("wbr")]));
const codeCell = (code) => [codeName(shortName(code), code[2]), placeCell(placeOf(code))];

/** Each part is a count and a tone. */
function bar(parts) {
  const spans = parts
    .filter(([count]) => count)
    .map(([count, tone]) => {
      const span = element("span", { className: tone });
      span.style.flexGrow = count;
      return span;
    });
  return element("div", { className: "bar" }, spans);
}

/**
 * Each part is a count, a tone, a label and an address. The first is what has been reached.
 * Those `aside` are named, and not counted.
 */
function chart(title, noun, parts, aside = []) {
  const total = parts.reduce((sum, [count]) => sum + count, 0);
  const reached = parts[0][0];
  // Rounded down, so that 100% means all.
  const share = total ? `${Math.floor((100 * reached) / total)}%` : "–";
  const legend = [...parts, ...aside]
    .filter(([count]) => count)
    .map(([count, tone, label, href]) => {
      const onclick = () => (location.hash = href);
      return element("button", { className: tone, onclick }, `${number(count)} ${label}`);
    });
  return element(
    "figure",
    {},
    element("h2", {}, title),
    line(element("strong", {}, share), small(`of ${number(total)} ${noun}`)),
    bar(parts),
    element("div", { className: "legend" }, legend),
  );
}

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(key(row))) groups.set(key(row), []);
    groups.get(key(row)).push(row);
  }
  return groups;
}
