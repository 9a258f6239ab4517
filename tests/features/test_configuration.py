"""A link watches the properties that its code reads."""
# ruff: noqa: E501

import re

import pytest

from reqlens.engine.reader import SourceReader
from reqlens.features.audit.impact import impact_since
from reqlens.features.decisions.what_changed import differences
from reqlens.features.links import from_confirmed
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

RESOURCES = "src/main/resources/"
READS = 'class A { @Value("${loan.max-days:14}") int days; int m() { return days; } }'
BOUND = """class A { int m(P p) { return p.getMaxDays(); } }
    @Getter @ConfigurationProperties(%s) class P {
    static final String NAME = "loan"; int maxDays; int fee; }"""
RECORD = """class A { int m(P p) { return p.maxDays(); } }
    @ConfigurationProperties("loan") record P(int maxDays, int fee) {
    int weeks() { return maxDays / 7; } }"""


def link(project, code=READS):
    project.write("requirements.md", "## R-1: Rule")
    project.write("A.java", code)
    project.confirm("R-1", "A#m")


def state_after(project, code, files):
    """`«old→new»` is the change. A file with no text does not exist."""
    for side in (1, 2):
        for name, case in files.items():
            text = re.sub("«(.*?)→(.*?)»", rf"\{side}", case, flags=re.DOTALL)
            (project.root / RESOURCES / name).unlink(missing_ok=True)
            if text:
                project.write(RESOURCES + name, text)
        if side == 1:
            link(project, code)
    return project.sources().evidence.links[0].state


@pytest.mark.parametrize(
    "code",
    [
        READS,
        """class A { int days; A(@Value("${loan.maxDays}") int days) { this.days = days; }
            int m() { return days; } }""",
        'class A { String m(Environment e) { return e.getProperty("loan.max-days"); } }',
        'class A { @Scheduled(fixedRateString = "${loan.max-days}") void m() {} }',
        '@ConditionalOnProperty(prefix = "loan", name = "max-days") class A { void m() {} }',
        'class A { @ConfigProperty(name = "loan.max-days") int d; int m() { return d; } }',
        BOUND % '"loan"',
        BOUND % "prefix = P.NAME",
        RECORD,
        RECORD.replace("p.maxDays", "p.weeks"),
    ],
)
def test_the_ways_to_read_one(project, code):
    files = {"application.properties": "loan.max-days=«14→99»"}
    assert state_after(project, code, files) == "suspect"


@pytest.mark.parametrize(
    ("state", "files"),
    [
        ("suspect", {"application.yml": "v: @project.version@\nloan:\n  maxDays: «14→99»"}),
        ("suspect", {"application.yml": "«→loan.max-days: 99»"}),
        ("suspect", {"application.yml": "«loan.max-days: 99→»"}),
        ("suspect", {"rules.properties": "loan.max-days: «14→99»"}),
        ("suspect", {"application.yml": "loan.max-days: ${base}\nbase: «14→99»"}),
        ("suspect", {"application.yml": "base: &b {max-days: «14→99»}\nloan: {<<: *b}"}),
        ("suspect", {"application.yml": "loan.max-days: 1", "application-prod.yml": "«→loan.max-days: 9»"}),
        ("suspect", {"application.yml": "spring.profiles.active: «a→b»", "application-b.yml": "loan.max-days: 9"}),
        ("suspect", {"application.yml": "a: 1\n---\nspring.config.activate.on-profile: «a→b»\nloan.max-days: 9"}),
        ("suspect", {"application.yml": "not: [valid\nloan.max-days: «14→99»"}),
        ("suspect", {"application.yml": "loop: &a [*a]\nloan.max-days: «14→99»"}),
        ("confirmed", {"application.yml": "v: @project.version@\nloan: {max-days: 14, fee: «1→2»}"}),
        ("confirmed", {"application.properties": "«→# Days\n»loan.max-days«=→ = »14"}),
        ("confirmed", {"application.properties": "«loan.max-days=14→»", "application.yml": "«→loan: {maxDays: 14}»"}),
        ("confirmed", {"../../test/resources/application.yml": "loan.max-days: «14→99»"}),
    ],
)  # fmt: skip
def test_the_ways_to_set_one(project, files, state):
    assert state_after(project, READS, files) == state


@pytest.mark.parametrize("code", [BOUND % '"loan"', RECORD])
def test_a_bound_property_that_the_code_does_not_read(project, code):
    files = {"application.yml": "loan: {max-days: 14, fee: «1→2»}"}
    assert state_after(project, code, files) == "confirmed"


def test_the_change_is_named_and_shown(project):
    path = RESOURCES + "application.yml"
    project.write(path, "loan:\n  max-days: 14\n")
    link(project, READS.replace("max-days", "maxDays"))
    project.commit()
    project.edit(path, "14", "99")
    assert project.complaints() == [
        "A.java:1: suspect: R-1 on A#m(): "
        f"the property loan.max-days changed, which m reads through days; see {path}:2"
    ]
    sources = project.sources()
    [difference] = differences(sources, from_confirmed(sources, sources.evidence.links[0]))
    assert (difference.before, difference.after) == ("loan.max-days = 14", "loan.max-days = 99")
    assert len(impact_since(sources, "HEAD", [])[1].touched) == 1
    project.confirm_suspect(f"{path}:loan.max-days")
    assert project.failures() == []


def test_a_file_that_breaks_is_named_as_the_cause(project):
    project.write(RESOURCES + "application.yml", "loan:\n  max-days: 14")
    link(project)
    project.edit(RESOURCES + "application.yml", "  ", "\t")
    assert sorted(project.failures()) == ["suspect R-1", "unparsed"]


def test_a_running_server_notices_a_new_file_and_an_edit(project):
    link(project)
    reader = SourceReader(project.root, [], Cache(None), Workers())
    path = RESOURCES + "application.yml"
    states = [reader.read().evidence.links[0].state]
    for text in ("loan.max-days: 99", "other: 1"):
        project.write(path, text)
        assert reader.cares_about(path)
        reader.touch(path)
        states.append(reader.read().evidence.links[0].state)
    assert states == ["confirmed", "suspect", "confirmed"]
