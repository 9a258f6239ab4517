// What each tab lists. `words` is what a search looks through, and a wide column may wrap.

const data = JSON.parse(document.getElementById("data").textContent);
const MOST_LINKS_SHOWN = 4;

const titles = new Map(data.requirements.map((item) => [item.id, item.title]));
const linksOf = groupBy(data.links, (link) => link.requirement);
const childrenOf = groupBy(data.refinements, (link) => link.requirement);
const parentsOf = groupBy(data.refinements, (link) => link.code[2]);
const inLevels = data.requirements.filter(
  (item) => item.level || childrenOf.has(item.id) || parentsOf.has(item.id),
);
const methodsOf = (pack) =>
  Object.entries(pack.unconfirmed).flatMap(([path, methods]) =>
    methods.map(([at, name]) => ({ name, place: `${path}:${at}` })),
  );
const packages = data.packages.map((pack) => ({ ...pack, methods: methodsOf(pack) }));

const rowWords = (row) =>
  [
    row.requirement,
    titles.get(row.requirement),
    row.code[0],
    row.code[2],
    row.origin,
    row.note,
  ].join(" ");
const originOf = (row) => `${row.origin}${row.unwatched ? "; not watched" : ""}`;
const noteOf = (link) => link.note && small(link.note);
const stateOf = ({ verdict, implemented }) =>
  verdict ? (verdict.trouble ? "suspect" : verdict.name) : implemented;
const start = (text) => text.replace(/^(.{80,100}?)\s.*/s, "$1 …").slice(0, 102);
const named = (id) => (titles.has(id) ? [requirementLink(id), " ", titles.get(id)] : id);
const requirementCell = (row) => named(row.requirement) || "(an exemption)";
const isChild = (row) => !row.code[0];
const otherSideCell = (row) =>
  isChild(row) ? [named(row.code[2]), small("as its child")] : codeCell(row.code);
const flags = (link) => [
  link.status !== "confirmed" && [" ", badge(link.status), " "],
  link.outcome && [" ", badge(link.outcome), " "],
];

function shortened(rows, show) {
  const rest = rows.slice(MOST_LINKS_SHOWN);
  if (rest.length < 2) return rows.map(show);
  const more = expandable(`${number(rest.length)} more`, () => rest.map(show));
  return [rows.slice(0, MOST_LINKS_SHOWN).map(show), more];
}

function verdictLine({ name, reason, origin, trouble }) {
  return line(reason, small(`${STATES[name][0]}, ${origin}`, trouble && `; since then ${trouble}`));
}

function evidenceCell(item, verifies) {
  const links = (linksOf.get(item.id) ?? []).filter((link) => !!link.verifies === verifies);
  const show = (link) => {
    const name = shortName(link.code).split("(")[0];
    const href = address("code", { search: `${link.code[0]} ${link.code[2]}` });
    const title = [shortName(link.code), placeOf(link.code), originOf(link)].join("\n");
    const anchor = element("a", { href }, codeName(name, title));
    return [element("div", { className: "link" }, flags(link), anchor), noteOf(link)];
  };
  const throughChildren = !verifies && item.children.length > 0;
  return [
    !verifies && item.verdict && verdictLine(item.verdict),
    !verifies && !item.verdict && !links.length && item.reviewed && small(`None found ${item.reviewed}`),
    shortened(links, show),
    throughChildren && small("Refined by ", joined(item.children.map(requirementLink))),
  ];
}

function itemCell(item, { id }) {
  const heading = [element("b", {}, item.id), " ", item.title || start(item.text)];
  const body = () => [
    element("p", { className: "prose" }, item.text),
    item.parents.length > 0 && small("Refines ", joined(item.parents.map(requirementLink))),
    small(item.place, item.status && ` (${item.status})`),
    item.reviewed && small(`Reviewed ${item.reviewed}`),
  ];
  const unmet = item.unmet_needs.join(", ");
  return [
    expandable(heading, body, id === item.id),
    unmet && small(`Still needs ${unmet}`),
    item.gaps.map((gap) => small(STATES[gap][0])),
  ];
}

/** `side` gives the id at a link's other end. */
function relativesCell(item, links, side, gap) {
  const show = (link) =>
    element("div", { className: "link", title: originOf(link) }, flags(link), named(side(link)));
  return [item.gaps.includes(gap) && badge(gap), shortened(links.get(item.id) ?? [], show)];
}

function packageCell(pack, { words }) {
  const fits = (method) => matches(`${pack.name} ${method.name} ${method.place}`, words);
  const show = (method) => line(codeName(method.name), placeCell(method.place));
  const name = pack.name || "(no package)";
  return pack.methods.length ? expandable(name, () => pack.methods.filter(fits).map(show)) : name;
}

function matches(text, words) {
  const folded = words.length ? text.toLowerCase() : "";
  return words.every((word) => folded.includes(word));
}

const is = (key, value) => (row) => row[key] === value;
const inState = (...states) => (item) => states.includes(stateOf(item));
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
      [item.id, item.title, item.text, item.verdict?.reason, (linksOf.get(item.id) ?? []).map(rowWords)].join(" "),
    filters: {
      Implemented: inState("covered"),
      "Implementation suspect": inState("suspect"),
      "Not implemented": inState("missing"),
      "Partly met": inState("partial"),
      Violated: inState("violated"),
      "Not applicable": inState("not-applicable"),
      "Provided elsewhere": inState("elsewhere"),
      "Needs no code": inState("not-needed", "not-applicable", "elsewhere"),
      Tested: is("tested", "covered"),
      "Test suspect": is("tested", "suspect"),
      "Not tested": is("tested", "missing"),
      ...(data.has_results && {
        Passed: is("passing", "passed"),
        Failed: is("passing", "failed"),
        "Not run": is("passing", "not-run"),
      }),
    },
    columns: [
      wide("Requirement", itemCell),
      narrow("Implemented", (item) => badge(stateOf(item))),
      narrow("Tested", (item) => badge(item.tested)),
      data.has_results && narrow("Passing", (item) => badge(item.passing)),
      wide("Code", (item) => evidenceCell(item, false)),
      wide("Tests", (item) => evidenceCell(item, true)),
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
        narrow("Implemented", (item) => badge(stateOf(item))),
        wide("Parents", (item) =>
          relativesCell(item, parentsOf, (link) => link.requirement, "unasked"),
        ),
        wide("Children", (item) =>
          relativesCell(item, childrenOf, (link) => link.code[2], "unrefined"),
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
      Imported: (links) => links.some((link) => link.origin.startsWith("imported")),
      "Not watched": (links) => links.some((link) => link.unwatched),
    },
    columns: [
      wide("Code", ([link]) => codeCell(link.code)),
      narrow("Role", ([link]) => (link.verifies ? "verifies" : "implements")),
      wide("Requirements", (links) =>
        shortened(links, (link) => line(requirementCell(link), flags(link), noteOf(link), small(originOf(link)))),
      ),
    ],
  },
  suspect: {
    label: "Suspect links",
    about:
      "Confirmed once, but one side has changed or gone since. `reqlens review` walks through them.",
    rows: [...data.links, ...data.refinements, ...data.exemptions].filter(
      (row) => row.status !== "confirmed",
    ),
    words: rowWords,
    filters: { Suspect: is("status", "suspect"), Broken: is("status", "broken") },
    columns: [
      REQUIREMENT,
      OTHER_SIDE,
      STATUS,
      wide("Why", (row) => [row.note, small(`Confirmed ${row.origin}`)]),
    ],
  },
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
      "With unconfirmed methods": (pack) => pack.methods.length > 0,
      "With confirmed methods": (pack) => pack.methods.length < pack.significant,
    },
    columns: [
      wide("Package", packageCell),
      narrow(
        "Unconfirmed",
        (pack) => `${number(pack.methods.length)} of ${number(pack.significant)}`,
      ),
      narrow("Share confirmed", ({ methods, significant }) =>
        bar([
          [significant - methods.length, "good"],
          [methods.length, "none"],
        ]),
      ),
    ],
  },
  exemptions: {
    label: "Exemptions",
    about: "Code that a person declared to need no requirement.",
    rows: data.exemptions,
    words: rowWords,
    columns: [CODE, STATUS, wide("Reason", (row) => [row.note, small(row.origin)])],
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
          row.score && small(`${Math.round(100 * row.score)}% likely`),
        ]),
        wide("Why", (row) => row.note),
      ],
    },
  }),
};
