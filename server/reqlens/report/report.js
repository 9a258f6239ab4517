// Draws the page. The address holds the tab and its filter, so that Back and bookmarks work.

const PAGE_ROWS = 100;
const part = (id) => document.getElementById(id);
// Our own sentences mark commands with backticks.
const sentence = (text) =>
  text.split("`").map((piece, at) => (at % 2 ? element("code", {}, piece) : piece));
const searchable = new WeakMap();
let tab, found, shown, query;

function drawHead() {
  const commit = data.commit ? `Commit ${data.commit}` : "No git commit";
  part("provenance").textContent = `${commit} · ${data.made} · reqlens ${data.version}`;
  const failed = data.findings.filter(([status]) => status !== "accepted").length;
  const accepted = data.findings.length - failed;
  const findings = (count, rest) =>
    element(
      "a",
      { href: address("findings") },
      `${number(count)} finding${count === 1 ? "" : "s"}${rest}`,
    );
  const verdict = failed
    ? [sentence("`reqlens check` fails, with "), findings(failed, "")]
    : [
        sentence("`reqlens check` passes"),
        accepted && [", with ", findings(accepted, " in the baseline")],
      ];
  part("notices").append(
    element("p", { className: failed ? "bad" : "good" }, verdict, "."),
    ...data.notices.map((text) => element("p", { className: "doubt" }, sentence(text), ".")),
  );
}

function drawCharts() {
  const share = (tone, label, filter, tab = "requirements") => [
    TABS[tab].rows.filter(TABS[tab].filters[filter]).length,
    tone,
    label,
    address(tab, { filter }),
  ];
  const unconfirmed = TABS.unconfirmed.count;
  const significant = packages.reduce((sum, pack) => sum + pack.significant, 0);
  const charts = [
    chart("Implemented", "requirements", [
      share("good", "implemented", "Implemented"),
      share("doubt", "suspect", "Implementation suspect"),
      share("doubt", "partly met", "Partly met"),
      share("bad", "violated", "Violated"),
      share("bad", "not implemented", "Not implemented"),
    ], [
      share("none", "not applicable", "Not applicable"),
      share("none", "provided elsewhere", "Provided elsewhere"),
    ]),
    chart("Tested", "requirements", [
      share("good", "tested", "Tested"),
      share("doubt", "suspect", "Test suspect"),
      share("bad", "not tested", "Not tested"),
    ]),
    data.has_results &&
      chart("Passing", "requirements with tests", [
        share("good", "passed", "Passed"),
        share("doubt", "not run", "Not run"),
        share("bad", "failed", "Failed"),
      ]),
    inLevels.some((item) => item.level) &&
      chart("Linked between levels", "requirements", [
        share("good", "with no gap", "No gap", "levels"),
        share("doubt", "with a gap", "With a gap", "levels"),
      ]),
    chart("Code accounted for", "methods with logic", [
      [
        significant - unconfirmed,
        "good",
        "confirmed",
        address("unconfirmed", { filter: "With confirmed methods" }),
      ],
      [
        unconfirmed,
        "none",
        "unconfirmed",
        address("unconfirmed", { filter: "With unconfirmed methods" }),
      ],
    ]),
  ];
  part("charts").append(...charts.filter(Boolean));
}

function openTab() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const name = Object.hasOwn(TABS, wanted.get("tab")) ? wanted.get("tab") : "requirements";
  tab = TABS[name];
  part("tabs").replaceChildren(
    ...Object.entries(TABS).map(([key, each]) => {
      const properties = {
        href: address(key),
        className: each.tone ?? "",
        ariaCurrent: key === name ? "page" : null,
      };
      return element(
        "a",
        properties,
        each.label,
        element("b", {}, number(each.count ?? each.rows.length)),
      );
    }),
  );
  part("about").replaceChildren(...sentence(tab.about));
  const options = ["All", ...Object.keys(tab.filters ?? {})];
  part("filter").replaceChildren(...options.map((label) => element("option", {}, label)));
  part("filter").value = options.includes(wanted.get("filter")) ? wanted.get("filter") : "All";
  part("filter").hidden = !tab.filters;
  part("search").value = wanted.get("id") ?? wanted.get("search") ?? "";
  part("table").className = name;
  find(wanted.get("id"));
}

/** With an id, only that requirement: a search for REQ-1 would find REQ-10 too. */
function find(id = null) {
  query = { id, words: part("search").value.toLowerCase().split(/\s+/).filter(Boolean) };
  if (query.words.length && !searchable.has(tab)) searchable.set(tab, tab.rows.map(tab.words));
  const passes = tab.filters?.[part("filter").value] ?? (() => true);
  const fits = (row, at) => (id ? row.id === id : matches(searchable.get(tab)?.[at], query.words));
  found = tab.rows.filter((row, at) => passes(row) && fits(row, at));
  shown = 0;
  const headings = tab.columns
    .filter(Boolean)
    .map(({ heading }) => element("th", { scope: "col" }, heading));
  part("table").replaceChildren(
    element("thead", {}, element("tr", {}, headings)),
    element("tbody"),
  );
  showMore(PAGE_ROWS);
}

function showMore(most) {
  const columns = tab.columns.filter(Boolean);
  const body = part("table").tBodies[0];
  for (const row of found.slice(shown, shown + most)) {
    const cells = columns.map(({ cell, className }) =>
      element("td", { className }, cell(row, query)),
    );
    body.append(element("tr", {}, cells));
  }
  shown = body.rows.length;
  const total = `${number(found.length)} ${tab.noun ?? "row"}${found.length === 1 ? "" : "s"}`;
  const none = tab.rows.length ? "Nothing matches" : "None";
  part("count").textContent = found.length ? `${number(shown)} of ${total}` : none;
  part("table").parentElement.hidden = !found.length;
  part("more").hidden = shown === found.length;
}

drawHead();
drawCharts();
openTab();
addEventListener("hashchange", openTab);
addEventListener("beforeprint", () => showMore(Infinity));
part("search").addEventListener("input", () => find());
part("filter").addEventListener("change", () => find());
part("next").addEventListener("click", () => showMore(PAGE_ROWS));
part("all").addEventListener("click", () => showMore(Infinity));
