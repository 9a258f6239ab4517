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
  unclear: ["Unclear", "doubt"],
  disputed: ["Disputed", "bad"],
  confirmed: ["Confirmed", "good"],
  suspect: ["Suspect", "doubt"],
  broken: ["Broken", "bad"],
  suggested: ["Suggested", "guess"],
  proposed: ["Proposed", "guess"],
  accepted: ["In the baseline", "doubt"],
  warning: ["Warning", "doubt"],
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

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Our own sentences mark commands with backticks.
const sentence = (text) =>
  text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
const part = (id) => document.getElementById(id);
const line = (...children) => element("div", {}, children);
const small = (...children) => element("small", {}, children);
const joined = (parts) => parts.map((each, index) => [index ? ", " : "", each]);

function badge(state) {
  return state
    ? element("span", { className: `badge ${STATES[state][1]}` }, STATES[state][0])
    : "–";
}

/** `content` is called when it is first opened, so that closed rows cost nothing. */
function expandable(summary, content, open = false) {
  const details = element("details", { open }, element("summary", {}, summary));
  const fill = () => details.append(line(content()));
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

function address(tab, options = {}) {
  const given = Object.entries({ tab, ...options }).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`;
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
  const pieces = name.split(/(?=[#(])|(?<=,)/).map((piece) => [piece, element("wbr")]);
  return element("code", { title }, pieces);
}

const placeCell = (place) => small(place.split(/(?<=\/)/).map((each) => [each, element("wbr")]));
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
  const key = ([count, tone, label, href]) => {
    const onclick = () => (location.hash = href);
    return count && element("button", { className: tone, onclick }, `${number(count)} ${label}`);
  };
  return element(
    "figure",
    {},
    element("h2", {}, title),
    line(element("strong", {}, share), small(`of ${number(total)} ${noun}`)),
    bar(parts),
    element("div", { className: "legend" }, parts.map(key)),
    aside.some(([count]) => count) &&
      element("div", { className: "legend aside" }, "Not counted:", aside.map(key)),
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
