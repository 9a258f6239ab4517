// What each tab lists. `words` is what a search looks through, and a wide column may wrap.

const data = JSON.parse(document.getElementById("data").textContent);
const MOST_LINKS_SHOWN = 4;

const states = new Map(data.requirements.map((item) => [item.id, item.implemented]));
const titles = new Map(data.requirements.map((item) => [item.id, item.title]));
const linksOf = groupBy(
  [...data.links, ...data.disputes.filter((row) => row.code[0])],
  (link) => link.requirement,
);
const childrenOf = groupBy(data.refinements, (link) => link.requirement);
const parentsOf = groupBy(data.refinements, (link) => link.code[2]);
const inLevels = data.requirements.filter(
  (item) =>
    item.level || item.unknown_parents.length || childrenOf.has(item.id) || parentsOf.has(item.id),
);
const methodsOf = (pack, state) =>
  Object.entries(pack[state]).flatMap(([path, methods]) =>
    methods.map(([at, name]) => ({ name, state, place: `${path}:${at}` })),
  );
const packages = data.packages.map((pack) => {
  const [suspect, unconfirmed] = ["suspect", "unconfirmed"].map((state) => methodsOf(pack, state));
  const methods = [...suspect, ...unconfirmed];
  const confirmed = pack.significant - methods.length;
  const counts = { confirmed, suspect: suspect.length, unconfirmed: unconfirmed.length };
  return { ...pack, methods, counts };
});
const suspectVerdicts = data.requirements
  .filter((item) => item.verdict?.trouble)
  .map(({ id, verdict: { name, origin, trouble } }) => ({
    requirement: id,
    code: ["", null, ""],
    status: "suspect",
    origin,
    note: STATES[name][0],
    trouble,
  }));

const rowWords = (row) =>
  [
    row.requirement,
    titles.get(row.requirement),
    row.code[0],
    row.code[2],
    row.origin,
    row.note,
    row.trouble,
  ].join(" ");
const originOf = (row) => `${row.origin ?? ""}${row.unwatched ? "; not watched" : ""}`;
const troubleOf = (row) => row.trouble && element("small", { className: "doubt" }, row.trouble);
const noteOf = (link) => [troubleOf(link), link.note && small(link.note)];
const signature = (link) => element("small", { className: "origin" }, originOf(link));
const start = (text) => text.replace(/^(.{80,100}?)\s.*/s, "$1 …").slice(0, 102);
const named = (id) => (titles.has(id) ? [requirementLink(id), " ", titles.get(id)] : id);
const requirementCell = (row) => named(row.requirement) || "(an exemption)";
const isChild = (row) => !row.code[0];
function otherSideCell(row) {
  if (!isChild(row)) return codeCell(row.code);
  return row.code[2] ? [named(row.code[2]), small("as its child")] : "The verdict on it";
}
const unknownParents = (item) =>
  item.unknown_parents.map((id) =>
    element("small", { className: "bad" }, `Its parent ${id} is not among the requirements`),
  );
const flags = (link) => [
  link.status !== "confirmed" && [" ", badge(link.status), " "],
  link.outcome && [" ", badge(link.outcome), " "],
];

/** What is wrong comes first, so that it is not what gets folded away. */
function shortened(links, show, { whole }) {
  const weight = ({ outcome = "passed", status }) =>
    outcome === "failed" ? 2 : +(outcome !== "passed" || status !== "confirmed");
  const rows = links.toSorted((one, other) => weight(other) - weight(one));
  const rest = rows.slice(MOST_LINKS_SHOWN);
  if (whole || rest.length < 2) return rows.map(show);
  const more = expandable(`${number(rest.length)} more`, () => rest.map(show));
  return [rows.slice(0, MOST_LINKS_SHOWN).map(show), more];
}

function verdictLine({ name, reason, origin, trouble }) {
  return line(`Verdict: ${reason}`, small(`${STATES[name][0]}, ${origin}`, trouble && `; since then ${trouble}`));
}

function evidenceCell(item, verifies, view) {
  const links = (linksOf.get(item.id) ?? []).filter((link) => !!link.verifies === verifies);
  const bare = (link) => shortName(link.code).split("(")[0];
  const namesakes = groupBy(links, bare);
  const show = (link) => {
    const name = namesakes.get(bare(link)).length > 1 ? shortName(link.code) : bare(link);
    const href = address("code", { search: `${link.code[0]} ${link.code[2]}` });
    const title = [shortName(link.code), placeOf(link.code), originOf(link)].join("\n");
    const anchor = element("a", { href }, codeName(name, title));
    return [element("div", { className: "link" }, flags(link), anchor), noteOf(link), signature(link)];
  };
  const child = (id) => [
    requirementLink(id),
    !["covered", "not-needed"].includes(states.get(id)) && [" ", badge(states.get(id))],
  ];
  const throughChildren = !verifies && item.children.length > 0;
  return [
    !verifies && item.verdict && verdictLine(item.verdict),
    !verifies && !item.verdict && !links.length && item.reviewed && small(`None found ${item.reviewed}`),
    shortened(links, show, view),
    throughChildren && small("Refined by ", joined(item.children.map(child))),
  ];
}

function itemCell(item, { id, open, whole }) {
  const heading = [element("b", {}, item.id), " ", item.title || (!whole && start(item.text))];
  const body = () => [
    item.text && element("p", { className: item.text.length > 600 ? "prose long" : "prose" }, item.text),
    item.parents.length > 0 && small("Refines ", joined(item.parents.map(requirementLink))),
    small(item.place, item.revision !== null && `, revision ${item.revision}`, item.status && ` (${item.status})`),
    item.reviewed && small(`Reviewed ${item.reviewed}`),
  ];
  const unmet = item.unmet_needs.join(", ");
  const details = expandable(heading, body, whole || [id, open].includes(item.id));
  details.className = "item";
  return [
    details,
    unknownParents(item),
    unmet && small(`Still needs ${unmet}`),
    item.gaps.map((gap) => small(STATES[gap][0])),
  ];
}

/** `side` gives the id at a link's other end. */
function relativesCell(item, links, side, gap, view) {
  const show = (link) => [
    element("div", { className: "link", title: originOf(link) }, flags(link), named(side(link))),
    gap === "unasked" && [noteOf(link), view.whole && small(originOf(link))],
  ];
  return [item.gaps.includes(gap) && badge(gap), shortened(links.get(item.id) ?? [], show, view)];
}

function packageCell(pack, { words, whole }) {
  const fits = (method) => matches(`${pack.name} ${method.name} ${method.place}`, words);
  const show = ({ name, state, place }) =>
    line(codeName(name), state === "suspect" && [" ", badge(state)], placeCell(place));
  const name = pack.name || "(no package)";
  if (!pack.methods.length) return name;
  return expandable(name, () => pack.methods.filter(fits).map(show), whole);
}

function matches(text, words) {
  const folded = words.length ? text.toLowerCase() : "";
  return words.every((word) => folded.includes(word));
}

const is = (key, value) => (row) => row[key] === value;
const inState = (state) => is("implemented", state);
const wide = (heading, cell) => ({ heading, cell, className: "wide" });
const narrow = (heading, cell) => ({ heading, cell, className: "" });
const REQUIREMENT = wide("Requirement", requirementCell);
const CODE = wide("Code", (row) => codeCell(row.code));
const OTHER_SIDE = wide(inLevels.length ? "Code or child" : "Code", otherSideCell);
const STATUS = narrow("Status", (row) => badge(row.status));

const TABS = {
  requirements: {
    label: "Requirements",
    about: "From each requirement to its code. Only links that a person confirmed count.",
    rows: data.requirements,
    words: (item) =>
      [
        [item.id, item.title, item.text, item.unknown_parents, item.verdict?.reason, item.verdict?.origin],
        (linksOf.get(item.id) ?? []).map(rowWords),
      ].join(" "),
    filters: {
      Implemented: inState("covered"),
      "Implementation suspect": inState("suspect"),
      "Not implemented": inState("missing"),
      "Partly met": inState("partial"),
      Violated: inState("violated"),
      "Not applicable": inState("not-applicable"),
      "Provided elsewhere": inState("elsewhere"),
      "Needs no code": inState("not-needed"),
      Tested: is("tested", "covered"),
      "Test suspect": is("tested", "suspect"),
      "Not tested": is("tested", "missing"),
      ...(data.failures && {
        Passed: is("passing", "passed"),
        Failed: is("passing", "failed"),
        "Not run": is("passing", "not-run"),
        Unclear: is("passing", "unclear"),
      }),
    },
    columns: [
      wide("Requirement", itemCell),
      narrow("Implemented", (item) => [
        badge(item.implemented),
        // A status such as "draft" is why nothing is asked of it.
        item.implemented === "not-needed" && item.status && small(item.status),
      ]),
      narrow("Tested", (item) => badge(item.tested)),
      ...(data.failures ? [narrow("Passing", (item) => badge(item.passing))] : []),
      wide("Code", (item, view) => evidenceCell(item, false, view)),
      wide("Tests", (item, view) => evidenceCell(item, true, view)),
    ],
  },
  ...(inLevels.length && {
    levels: {
      label: "Levels",
      about: "Each requirement with those that it refines, and those that refine it.",
      rows: inLevels,
      words: (item) => [item.id, item.title, item.level, item.parents, item.children].join(" "),
      filters: {
        "Nothing refines it": (item) => item.gaps.includes("unrefined"),
        "Nothing asked for it": (item) => item.gaps.includes("unasked"),
        "With a gap": (item) => item.gaps.length > 0,
        "No gap": (item) => item.level && !item.gaps.length,
      },
      columns: [
        wide("Requirement", (item) => [named(item.id), item.level && small(item.level)]),
        narrow("Implemented", (item) => badge(item.implemented)),
        wide("Parents", (item, view) => [
          relativesCell(item, parentsOf, (link) => link.requirement, "unasked", view),
          unknownParents(item),
        ]),
        wide("Children", (item, view) =>
          relativesCell(item, childrenOf, (link) => link.code[2], "unrefined", view),
        ),
      ],
    },
  }),
  code: {
    label: "Code",
    about: "From each linked method or type to its requirements.",
    rows: [...groupBy(data.links, ({ code }) => `${code[0]} ${code[2]}`)]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([, links]) => links),
    words: (links) => links.map(rowWords).join(" "),
    filters: {
      "Production code": (links) => links.some((link) => !link.verifies),
      Tests: (links) => links.some((link) => link.verifies),
      Imported: (links) => links.some((link) => link.origin?.startsWith("imported")),
      "Not watched": (links) => links.some((link) => link.unwatched),
    },
    columns: [
      wide("Code", ([link]) => codeCell(link.code)),
      narrow("Role", ([link]) => (link.verifies ? "verifies" : "implements")),
      wide("Requirements", (links, view) => {
        const show = (link) =>
          line(requirementCell(link), flags(link), noteOf(link), small(originOf(link)));
        return shortened(links, show, view);
      }),
    ],
  },
  suspect: {
    label: "Suspect links",
    about:
      "Decided once, but since changed, gone or disputed. `reqlens review` walks through them.",
    rows: [data.disputes, data.links, data.refinements, data.exemptions, suspectVerdicts]
      .flat()
      .filter((row) => row.status !== "confirmed"),
    words: rowWords,
    filters: {
      Suspect: is("status", "suspect"),
      Broken: is("status", "broken"),
      Disputed: is("status", "disputed"),
    },
    columns: [
      REQUIREMENT,
      OTHER_SIDE,
      STATUS,
      wide("Why", (row) => [
        row.trouble ?? row.note,
        row.trouble && row.note && small(row.note),
        row.origin && small(`${row.code.some(Boolean) ? "Confirmed" : "Assessed"} ${row.origin}`),
      ]),
    ],
  },
  ...(data.failures && {
    failures: {
      label: "Test failures",
      about: "Every failure in the test results, whether or not a requirement is linked to it.",
      rows: data.failures.toSorted((one, other) => !!one.code - !!other.code),
      words: (row) => [row.suite, row.name, row.message, row.code].join(" "),
      filters: { Unmatched: (row) => !row.code },
      columns: [
        wide("Result", (row) => [row.name || "(outside any test)", small(row.suite)]),
        wide("Test", (row) => (row.code ? codeCell(row.code) : "Matches no single test here")),
        wide("Message", (row) => row.message),
      ],
    },
  }),
  unconfirmed: {
    label: "Unconfirmed code",
    about:
      "Methods with logic that no confirmed link accounts for, directly or through their type or callers.",
    rows: packages.sort((one, other) => other.methods.length - one.methods.length),
    count: packages.reduce((sum, pack) => sum + pack.methods.length, 0),
    noun: "package",
    words: (pack) =>
      [pack.name, pack.methods.map(({ name, place }) => `${name} ${place}`)].join(" "),
    filters: {
      "With unconfirmed methods": (pack) => pack.counts.unconfirmed > 0,
      "With suspect methods": (pack) => pack.counts.suspect > 0,
      "With confirmed methods": (pack) => pack.counts.confirmed > 0,
    },
    columns: [
      wide("Package", packageCell),
      narrow(
        "Unconfirmed",
        (pack) => `${number(pack.methods.length)} of ${number(pack.significant)}`,
      ),
      narrow("Share confirmed", ({ counts }) =>
        bar([
          [counts.confirmed, "good"],
          [counts.suspect, "doubt"],
          [counts.unconfirmed, "none"],
        ]),
      ),
    ],
  },
  exemptions: {
    label: "Exemptions",
    about: "Code that a person declared to need no requirement.",
    rows: data.exemptions,
    words: rowWords,
    columns: [CODE, STATUS, wide("Reason", (row) => [row.note, troubleOf(row), small(row.origin)])],
  },
  rejections: {
    label: "Rejections",
    about: "Links that a person declared to be wrong.",
    rows: data.rejections,
    words: rowWords,
    columns: [REQUIREMENT, OTHER_SIDE, wide("Reason", (row) => [row.note, small(row.origin)])],
  },
  findings: {
    label: "Findings",
    about: "What `reqlens check` reports with this project's settings.",
    rows: data.findings,
    words: ([, text]) => text,
    columns: [narrow("Status", ([status]) => badge(status)), wide("Finding", ([, text]) => text)],
  },
  ...(data.suggestions && {
    suggestions: {
      label: "Suggestions",
      tone: "guess",
      about:
        "Guesses by a model, which nobody has reviewed. They are no evidence, and count nowhere in this report.",
      rows: data.suggestions,
      words: rowWords,
      filters: {
        "Production code": (row) => !row.verifies && !isChild(row),
        Tests: (row) => row.verifies,
        ...(inLevels.length && { "Between levels": isChild }),
      },
      columns: [
        REQUIREMENT,
        OTHER_SIDE,
        narrow("Status", (row) => [
          badge(row.status),
          row.certainty && small(row.certainty),
        ]),
        wide("Why", (row) => row.note),
      ],
    },
  }),
};
