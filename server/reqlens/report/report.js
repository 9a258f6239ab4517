// Draws the tables. The address holds all that is chosen, so that Back and bookmarks work.

const PAGE_ROWS = 100;
const searchable = new WeakMap();
const ids = new Set(data.requirements.map((item) => item.id.toLowerCase()));
let found, shown;

/** With an `id`, only that requirement: a search for REQ-1 would find REQ-10 too. */
function chosen() {
  const { tab, filter, search, id, open } = Object.fromEntries(
    new URLSearchParams(location.hash.slice(1)),
  );
  const known = Object.hasOwn(TABS, tab) ? tab : "requirements";
  const filters = TABS[known].filters ?? {};
  return { tab: known, filter: Object.hasOwn(filters, filter) ? filter : "", search, id, open };
}

/** An id may be pasted with its revision, or in the backticks that it is written in. */
function wordsOf(search = "") {
  return search.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const id = word.replaceAll("`", "").replace(/~\d+$/, "");
    return ids.has(id) && !ids.has(word) ? id : word;
  });
}

function rowsOf(tab, { filter, search, id }) {
  const words = wordsOf(search);
  if (words.length && !searchable.has(tab)) searchable.set(tab, tab.rows.map(tab.words));
  const fits = (row, at) => (id ? row.id === id : matches(searchable.get(tab)?.[at], words));
  return tab.rows.filter((row, at) => (!filter || tab.filters[filter](row)) && fits(row, at));
}

function tableParts(tab) {
  const headings = tab.columns.map(({ heading }) => element("th", { scope: "col" }, heading));
  return [element("thead", {}, element("tr", {}, headings)), element("tbody")];
}

/** `view.whole` is for paper, where nothing can be opened. */
function addRows(table, tab, rows, view) {
  const query = { ...view, words: wordsOf(view.search) };
  for (const row of rows) {
    const cells = tab.columns.map(({ heading, cell, className }) => {
      const node = element("td", { className }, cell(row, query));
      node.dataset.heading = heading;
      return node;
    });
    table.tBodies[0].append(element("tr", { tabIndex: -1 }, cells));
  }
}

function drawTabs() {
  for (const [key, tab] of Object.entries(TABS)) {
    const count = element("b", {}, number(tab.count ?? tab.rows.length));
    const properties = { href: address(key), className: tab.tone ?? "" };
    part("tabs").append(element("a", properties, tab.label, count));
  }
}

function followAddress() {
  const view = chosen();
  const tab = TABS[view.tab];
  const hadFocus = part("table").contains(document.activeElement);
  for (const link of part("tabs").children) {
    link.ariaCurrent = link.hash === address(view.tab) ? "page" : null;
  }
  part("about").replaceChildren(...sentence(tab.about));
  const options = Object.keys(tab.filters ?? {}).map((label) => new Option(label));
  part("filter").replaceChildren(new Option("All", ""), ...options);
  part("filter").value = view.filter;
  part("filter").hidden = !tab.filters;
  part("search").value = view.id ?? view.search ?? "";
  drawTable();
  // The row that was left, else the open one. Focus that was in the old table must not be lost.
  const at = history.state?.left ?? found.findIndex((row) => view.open && row.id === view.open);
  if (at >= shown) showMore(at - shown + PAGE_ROWS);
  if (at >= 0 || hadFocus) focusRow(Math.max(at, 0));
}

function focusRow(at) {
  const row = part("table").tBodies[0].rows[at];
  (row?.querySelector("summary, a") ?? row ?? part("search")).focus();
}

function drawTable() {
  const view = chosen();
  found = rowsOf(TABS[view.tab], view);
  shown = 0;
  part("table").className = view.tab;
  part("table").replaceChildren(...tableParts(TABS[view.tab]));
  showMore(PAGE_ROWS);
}

function showMore(most) {
  const view = chosen();
  const tab = TABS[view.tab];
  addRows(part("table"), tab, found.slice(shown, shown + most), view);
  shown = part("table").tBodies[0].rows.length;
  const none = tab.rows.length ? "Nothing matches" : "None";
  const narrowed = found.length < tab.rows.length ? "matching " : "";
  const total = counted(found.length, narrowed + (tab.noun ?? "row"));
  part("count").textContent = found.length ? `${number(shown)} of ${total}` : none;
  part("table").parentElement.hidden = !found.length;
  part("more").hidden = shown === found.length;
}

function choose(changes, how = "pushState") {
  const view = { ...chosen(), ...changes };
  history[how](null, "", address(view.tab, view));
}

function onSearch() {
  // One search is one step back, however many keys it took.
  const how = history.state?.isTyped ? "replaceState" : "pushState";
  choose({ search: part("search").value, id: "", open: "" }, how);
  history.replaceState({ isTyped: true }, "");
  drawTable();
}

function onTableClick({ target }) {
  const row = target.closest("tbody tr");
  const details = target.closest("summary")?.parentElement;
  if (target.closest("a")) history.replaceState({ left: row.sectionRowIndex }, "");
  else if (details?.classList.contains("item")) {
    const { id } = found[row.sectionRowIndex];
    if (!details.open) choose({ open: id });
    else if (chosen().open === id) choose({ open: "" });
  }
}

function onMore(most) {
  const first = shown;
  showMore(most);
  focusRow(first);
}

/**
 * Every table of evidence in full, and the suggestions only if they are on the screen.
 * Only the table on the screen keeps its filter, and says so.
 */
function drawPaper() {
  const tabs = Object.entries(TABS).filter(([key]) => key !== "suggestions" || chosen().tab === key);
  const contents = tabs.map(([key, tab]) =>
    element("a", { href: `#${key}` }, `${tab.label} (${number(tab.count ?? tab.rows.length)})`),
  );
  const sections = tabs.map(([key, tab]) => {
    const view = { ...(chosen().tab === key && chosen()), whole: true };
    const rows = rowsOf(tab, view);
    const limits = [view.filter, view.id ?? (view.search && `search “${view.search}”`)];
    const filter = limits.filter(Boolean).join(", ");
    const share = `${number(rows.length)} of ${counted(tab.rows.length, tab.noun ?? "row")}`;
    const table = element("table", { className: key }, tableParts(tab));
    addRows(table, tab, rows, view);
    return element(
      "section",
      { id: key },
      element("h2", {}, tab.label),
      small(sentence(tab.about)),
      filter && element("p", { className: "filtered" }, `Filtered by ${filter}: ${share}.`),
      rows.length ? table : line("None."),
    );
  });
  part("paper").replaceChildren(line("Contents: ", joined(contents)), ...sections);
}

drawHead();
drawCharts();
drawTabs();
followAddress();
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", drawPaper);
addEventListener("afterprint", () => part("paper").replaceChildren());
part("search").addEventListener("input", onSearch);
part("filter").addEventListener("change", () => {
  choose({ filter: part("filter").value });
  drawTable();
});
part("table").addEventListener("click", onTableClick);
part("next").addEventListener("click", () => onMore(PAGE_ROWS));
part("all").addEventListener("click", () => onMore(Infinity));
