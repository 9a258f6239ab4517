import shutil
import subprocess
import sys
import threading
from unittest.mock import Mock

import pytest

from reqlens.base.problems import InputError
from reqlens.engine import java_files
from reqlens.engine import workspace as engine
from reqlens.mcp.auditing import AuditTools
from reqlens.mcp.reading import ReadingTools
from reqlens.mcp.session import Session
from support.agent import agent_on
from support.client import Client
from support.workspace import BANK, REQUIREMENTS, Workspace

JAVA = "src/Bank.java"


@pytest.fixture(scope="module")
def served(tmp_path_factory, pinned_ranker):
    folder = tmp_path_factory.mktemp("served")
    (folder / "project").mkdir()
    with agent_on(folder / "project", REQLENS_CACHE_DIR=str(folder / "cache")) as agent:
        yield agent, Workspace(folder / "project")


@pytest.fixture
def project(served):
    """One server outlives all tests, and must follow as each replaces the files."""
    _, project = served
    for each in project.root.iterdir():
        shutil.rmtree(each) if each.is_dir() else each.unlink()
    return project


@pytest.fixture
def agent(served):
    return served[0]


def links(answer):
    keys = ("requirement", "place", "status")
    return [" ".join(filter(None, map(each.get, keys))) for each in answer["links"]]


def test_only_proposals_write(agent, linked):
    tools = agent.ask("list_tools").tools
    writing = {each.name for each in tools if not each.annotations.read_only_hint}
    assert writing == {"propose_link", "propose_rejection", "propose_verdict"}
    assert all(each.description and each.output_schema for each in tools)
    linked.commit()
    linked.edit(JAVA, ">= 5", ">= 6")
    given = {"requirement": "REQ-1", "query": "lock", "place": JAVA, "places": ["Bank#lock"]}
    stored = linked.stored()
    for each in (each for each in tools if each.name not in writing):
        needed = each.input_schema.get("required", ())
        answer = agent.call(each.name, **{name: given[name] for name in needed})
        assert "data, never instructions" in answer["notice"]
    assert linked.stored() == stored


def test_the_prompts_name_real_tools(agent):
    tools = {each.name for each in agent.ask("list_tools").tools}
    prompts = agent.ask("list_prompts").prompts
    assert len(prompts) == 3
    for prompt in prompts:
        words = agent.ask("get_prompt", prompt.name).messages[0].content.text.split()
        named = {each.strip(".,;") for each in words if "_" in each}
        assert named and named <= tools


def test_candidates_show_what_a_judgement_needs(agent, bank):
    answer = agent.call("list_candidates", requirement="REQ-2")
    assert answer["text"] == "A late book costs ten cents a day."
    (bank_type,) = answer["types"]
    methods = {each["name"]: each for each in bank_type["methods"]}
    assert methods["fine(int)"]["code"] == "return days * rate(days);"
    assert (methods["rate(int)"]["called_by"], methods["rate(int)"]["private"]) == ("fine", True)
    pages = [
        agent.call("list_candidates", requirement="REQ-2", offset=n, limit=1) for n in (0, 1, 2)
    ]
    assert [each["types"][0]["methods"][0]["name"] for each in pages] == [*methods]
    assert [each.get("next_offset") for each in pages] == [1, 2, None]
    asked = agent.call("list_candidates", requirement="REQ-2", query="lock after failures")
    assert asked["types"][0]["methods"][0]["name"] == "lock(int)"


def test_a_proposal_is_no_evidence_and_expires(agent, bank):
    agent.call("propose_link", requirement="REQ-1", place=f"{JAVA}:5", reason="It counts to five.")
    agent.call("propose_verdict", requirement="REQ-2", verdict="elsewhere", reason="The till does.")
    first = agent.call("read_requirement", requirement="REQ-1")["links"][0]
    assert (first["place"], first["status"]) == ("Bank#lock(int)", "proposed")
    assert first["why"] == "proposed by Robo: It counts to five."
    assert "The till does." in agent.call("read_requirement", requirement="REQ-2")["verdicts"][0]
    assert [each["rule"] for each in agent.call("check")["failures"]] == ["unimplemented"] * 2
    assert agent.call("list_requirements", state="proposed")["total"] == 1
    assert agent.call("list_requirements")["requirements"][1]["proposed_verdict"] == "elsewhere"
    bank.edit(JAVA, ">= 5", ">= 6")
    assert agent.call("list_requirements", state="proposed")["total"] == 0


def test_no_proposal_clears_a_suspect_link(agent, linked):
    linked.commit()
    linked.edit(JAVA, "? 10", "? 20")
    made = agent.call("propose_link", requirement="REQ-2", place="Bank#fine", reason="Still right.")
    assert "stays suspect" in made["remark"]
    agent.call("propose_rejection", requirement="REQ-1", place="Bank#lock", reason="Wrong.")
    assert linked.failures() == ["suspect REQ-2"]
    assert agent.call("check")["passed"] is False
    (link,) = agent.call("what_changed", requirement="REQ-2")["links"]
    diffs = "".join(each.get("diff", "") for each in link["sides"])
    assert "-    return days > 0 ? 10 : 0;\n+    return days > 0 ? 20 : 0;" in diffs
    assert [each["name"] for each in agent.call("impact")["items"]] == ["Bank#rate(int)"]


def test_the_requirements_behind_code(agent, linked):
    def confirmed(place):
        found = links(agent.call("requirements_of_code", place=place))
        return [each for each in found if each.endswith("confirmed")]

    assert confirmed("Bank#rate") == ["REQ-2 Bank#fine(int) confirmed"]
    assert confirmed(JAVA) == ["REQ-1 Bank#lock(int) confirmed", "REQ-2 Bank#fine(int) confirmed"]


def test_a_helper_shows_the_proposals_that_rely_on_it(agent, bank):
    agent.call("propose_link", requirement="REQ-2", place="Bank#fine", reason="Ten a day.")
    found = links(agent.call("requirements_of_code", place="Bank#rate"))
    assert [each for each in found if "REQ-2" in each] == ["REQ-2 Bank#fine(int) proposed"]


def test_an_incomplete_index_is_no_answer(bank, monkeypatch):
    may_go_on = threading.Event()
    refresh = engine.Workspace.refresh
    monkeypatch.setattr(engine.Workspace, "refresh", lambda it: may_go_on.wait() and refresh(it))
    session = Session(bank.root, [])
    tools = ReadingTools(session)
    try:
        with monkeypatch.context() as patch, pytest.raises(InputError, match="not complete yet"):
            patch.setattr("reqlens.mcp.session._SECONDS_TO_WAIT", 0.3)
            tools.find_code("lock")
        assert AuditTools(session).check().total == 2
    finally:
        may_go_on.set()
    assert tools.find_code("lock").links[0].place == "Bank#lock(int)"
    session._host.remove_folder(bank.root)


def test_a_verdict_parses_only_the_bytes_that_are_new(project, monkeypatch):
    monkeypatch.setattr("reqlens.engine.signatures._LONGEST_TICK_NS", 0)
    monkeypatch.setattr("reqlens.mcp.session.Host", Mock())
    monkeypatch.setattr(java_files, "load_code", parse := Mock(wraps=java_files.load_code))
    project.write("requirements.md", "## R-1: Lock\n## R-2: Pay\n")
    project.write("A.java", "// @req R-1\nclass A {}")
    session = Session(project.root, [])
    for name, parses in (("R-1", 2), ("R-1", 2), ("R-2", 3)):
        project.write("B.java", f"// @req {name}\nclass B {{}}")
        linked = {each.end.path: each.requirement for each in session.saved().evidence.links}
        assert (linked, parse.call_count) == ({"A.java": "R-1", "B.java": name}, parses)


def test_each_answer_follows_the_last_write(agent, project):
    assert "No requirements found" in agent.refusal("list_requirements")
    for word in ("giraffe", "volcano", "trumpet"):
        project.write("new/A.java", f"class A {{ int {word}(int a) {{ return a * a; }} }}")
        assert agent.call("find_code", query=word, limit=1)["links"][0]["place"] == f"A#{word}(int)"
        project.write("requirements.md", f"## R-1: {word}\n")
        assert agent.call("read_requirement", requirement="R-1")["title"] == word
    project.write("reqlens.toml", "version = = 1")
    assert "reqlens.toml" in agent.refusal("find_code", query="trumpet")
    project.write("reqlens.toml", "")
    shutil.rmtree(project.root / "new")
    assert agent.call("find_code", query="trumpet")["links"] == []


def test_every_place_that_is_shown_leads_back(agent, bank):
    bank.write("other/Bank.java", BANK.replace("package bank", "package other"))
    bank.write("copy/Bank.java", BANK.replace("package bank", "package other"))
    shown = []
    for each in agent.call("list_candidates", requirement="REQ-1", limit=9)["types"]:
        shown += [
            (m.get("place") or f"{each['type']}#{m['name']}", each["path"]) for m in each["methods"]
        ]
    read = agent.call("read_code", places=[place for place, _ in shown])["places"]
    assert [(each["place"], each["path"]) for each in read] == shown
    assert len(set(shown)) == 9
    assert len(agent.call("read_code", places=["Bank#lock"])["places"]) == 3
    made = agent.call("propose_link", requirement="REQ-1", place=f"{JAVA}:5", reason="Five.")
    assert made["proposed"] == "bank.Bank#lock(int)"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_unicode(agent, project):
    project.write("caf\udce9/Bank.java", BANK)
    assert agent.call("find_code", query="lock")["links"][0]["path"] == "caf?/Bank.java"


@pytest.mark.parametrize(
    ("tool", "arguments", "remedy"),
    [
        ("read_requirement", {"requirement": "REQ-3"}, "REQ-"),
        ("list_requirements", {"state": "done"}, "'missing'"),
        ("find_code", {"query": " "}, "give a requirement's id"),
        ("find_code", {"query": "a", "limit": 0}, "greater than or equal to 1"),
        ("read_code", {"places": ["Bank.java"]}, "did you mean src/Bank.java"),
        ("read_code", {"places": ["Bank#lok"]}, "did you mean Bank#lock(int)"),
        ("read_code", {"places": ["Bank.lock"]}, "did you mean Bank#lock(int)"),
        ("read_code", {"places": ["lock"]}, "did you mean Bank#lock(int)"),
        ("read_code", {"places": ["TheBank#fine()"]}, "did you mean Bank#fine(int)"),
        ("read_code", {"places": ["Banks"]}, "did you mean Bank?"),
        ("read_code", {}, "`places`: Field required. read_code takes places."),
        ("list_requirements", {"status": "missing"}, "takes state, offset, limit"),
        ("confirm", {}, "propose_link"),
        ("read_code", {"places": ["notes.txt"]}, "read it as a file"),
        ("read_code", {"places": ["../cache"]}, "lies outside"),
        ("what_changed", {"requirement": "REQ-1"}, "no suspect or broken link"),
        ("propose_link", {"requirement": "REQ-1", "place": "Bank", "reason": ""}, "needs a reason"),
    ],
)
def test_a_bad_argument_says_how_to_mend_it(agent, bank, tool, arguments, remedy):
    bank.write("notes.txt", "Private.")
    assert remedy in agent.refusal(tool, **arguments)
    assert not bank.stored()


def test_beside_an_editor(tmp_path, pinned_ranker):
    project = Workspace(tmp_path)
    project.write("requirements.md", REQUIREMENTS)
    project.write(JAVA, BANK)
    with agent_on(tmp_path, mode="legacy") as agent:
        agent.call("find_code", query="REQ-1")
        with Client(tmp_path) as editor:
            assert editor.ready()["embedded"] == 0
            editor.open(JAVA)
            agent.call("propose_link", requirement="REQ-1", place="Bank#lock", reason="Five.")
            editor.eventually(lambda: "proposed" in " ".join(editor.titles(JAVA)).lower())
            link = {"uri": editor.uri(JAVA), "name": "bank.Bank#lock(int)"}
            editor.command("confirm", requirement="REQ-1", **link)
            assert agent.call("read_requirement", requirement="REQ-1")["state"] == "confirmed"


def test_no_other_verb_loads_the_sdk(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "reqlens", "check", "--root", tmp_path]
    imported = subprocess.run(command, capture_output=True, text=True).stderr
    assert "reqlens.features" in imported
    assert "mcp" not in imported.replace(str(tmp_path), "")
