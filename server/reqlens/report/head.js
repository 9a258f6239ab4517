// What stands above the tables: the commit, the gate's verdict and the charts.

const OPTIONAL_RULES = {
  untested: "missing tests",
  "unconfirmed-code": "unconfirmed code",
  ...(inLevels.length && { unrefined: "gaps between levels" }),
};

function drawHead() {
  const commit = data.commit ? `Commit ${data.commit}` : "No git commit";
  const provenance = `${commit} · ${data.made} · reqlens ${data.version}`;
  part("provenance").append(provenance, element("br"), data.about_results);
  // For the foot of each sheet, which may be filed without the others.
  const foot = CSS.escape(`${data.project} · ${provenance}`);
  document.documentElement.style.setProperty("--foot", `"${foot}"`);
  const notice = (tone, ...text) => element("p", { className: tone }, text, ".");
  const to = (tab, text, filter) => element("a", { href: address(tab, { filter }) }, text);
  const findings = groupBy(data.findings, ([status]) => status);
  const [unchecked, failed, accepted] = ["unchecked", "failed", "accepted"].map((status) =>
    findings.get(status),
  );
  const gate = sentence("`reqlens check` ");
  const baseline = (word) =>
    accepted && [word, to("findings", `${counted(accepted.length, "finding")} in the baseline`)];
  let verdict = notice("good", gate, "passes", baseline(", with "));
  if (failed) {
    const findings = to("findings", counted(failed.length, "finding"));
    verdict = notice("bad", gate, "fails, with ", findings, baseline(", beside "));
  }
  const violated = data.requirements.filter(inState("violated")).length;
  if (violated && !failed) {
    verdict.className = "doubt";
    verdict.append(" It accepts ", to("requirements", counted(violated, "violation"), "Violated"), ".");
  }
  const unasked = Object.keys(OPTIONAL_RULES).filter((rule) => data.rules_off.includes(rule));
  const gaps = new Intl.ListFormat("en", { type: "disjunction" });
  if (unasked.length) {
    verdict.append(` It is not set to fail on ${gaps.format(unasked.map((rule) => OPTIONAL_RULES[rule]))}.`);
  }
  if (unchecked) verdict = notice("bad", gate, "gives no verdict: ", to("findings", unchecked[0][1]));
  const strays = data.failures?.filter((failure) => !failure.code).length;
  const notices = [
    verdict,
    data.failures?.length > 0 &&
      notice(
        "bad",
        to("failures", counted(data.failures.length, "test failure")),
        strays > 0 && [", of which ", to("failures", number(strays), "Unmatched"), " matched no test"],
      ),
    data.notices.map((text) => notice("doubt", sentence(text[0].toUpperCase() + text.slice(1)))),
  ];
  part("notices").append(...notices.flat().filter(Boolean));
}

function drawCharts() {
  const share = (tone, label, filter, tab = "requirements") => [
    TABS[tab].rows.filter(TABS[tab].filters[filter]).length,
    tone,
    label,
    address(tab, { filter }),
  ];
  const methods = (tone, state) => [
    packages.reduce((sum, pack) => sum + pack.counts[state], 0),
    tone,
    state,
    address("unconfirmed", { filter: `With ${state} methods` }),
  ];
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
      share("none", "asking for no code", "Needs no code"),
    ]),
    chart("Tested", "requirements", [
      share("good", "tested", "Tested"),
      share("doubt", "suspect", "Test suspect"),
      share("bad", "not tested", "Not tested"),
    ]),
    data.failures &&
      chart("Passing", "requirements with tests", [
        share("good", "passed", "Passed"),
        share("doubt", "not run", "Not run"),
        share("doubt", "unclear", "Unclear"),
        share("bad", "failed", "Failed"),
      ]),
    inLevels.some((item) => item.level) &&
      chart("Linked between levels", "requirements", [
        share("good", "with no gap", "No gap", "levels"),
        share("doubt", "with a gap", "With a gap", "levels"),
      ]),
    chart("Code accounted for", "methods with logic", [
      methods("good", "confirmed"),
      methods("doubt", "suspect"),
      methods("none", "unconfirmed"),
    ]),
  ];
  part("charts").append(...charts.filter(Boolean));
}
