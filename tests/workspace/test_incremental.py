"""An edit costs what it touched, and after a refresh the links are those of a fresh start."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Queue
from unittest.mock import Mock

import pytest

from reqlens.base.cancellation import CancelledError, observed_by
from reqlens.code.ends import code_end
from reqlens.engine.host import Host
from reqlens.engine.reader import SourceReader, open_reader
from reqlens.engine.refresh import Refresh
from reqlens.engine.workspace import Workspace
from reqlens.features.links import links_of_code
from reqlens.features.search import find_code
from reqlens.features.untraced.code import untraced
from reqlens.ranking import edits, shortlists
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.edits import random_edit
from support.projects import (
    LOANS,
    MAIN,
    RAFFLE,
    RENEW,
    REQUIREMENTS,
    edit,
    made_up_code,
    write,
)

RANKING_STEPS = {"catalogue", "term index", "relations", "corpus", "queries", "matches", "results"}


def workspace_of(root, cache_folder=None, on_snapshot=lambda _: None):
    return Workspace(SourceReader(root, [], Cache(cache_folder), Workers(slots=1)), on_snapshot)


def cancelling(after, stage=None):
    left = iter(range(after, -1, -1))

    def observe(now, *_):
        if stage in (None, now) and not next(left, 0):
            raise CancelledError

    return observed_by(observe)


def best_for(snapshot, name, path=LOANS):
    return [link.requirement for link in links_of_code(snapshot, code_end(path, name))][:1]


def typed(workspace, path, old, new):
    """The snapshot right after an edit in a buffer."""
    text = workspace.reader.buffers.get(path) or (workspace.reader.root / path).read_text()
    assert old in text
    workspace.reader.set_buffer(path, text.replace(old, new))
    workspace.update()
    return workspace.snapshot


@pytest.fixture
def large(library):
    """Large enough for a few edits to bring no refresh."""
    workspace = workspace_of(write(library, made_up_code(300, methods=2)))
    workspace.settle()
    workspace.reader.memo.runs.clear()
    return workspace


@pytest.fixture
def scored(monkeypatch):
    """For each time that candidates are scored, the number of requirements, and the files."""
    calls = []

    def spy(corpus, queries, scores, members):
        calls.append((len(queries), set(map(corpus.catalogue.path_at, members.ravel()))))
        return real(corpus, queries, scores, members)

    real = edits.signals_of
    monkeypatch.setattr(edits, "signals_of", spy)
    monkeypatch.setattr(shortlists, "signals_of", spy)
    return calls


def test_an_edit_of_a_body_ranks_no_other_file(large, scored):
    typed(large, LOANS, "loan.renewals++;", "loan.renewals++; stampCard();")
    snapshot = large.settle()
    runs = large.reader.memo.runs
    assert (snapshot.stage, best_for(snapshot, RENEW)) == ("ready", ["REQ-11"])
    assert set().union(*(paths for _, paths in scored)) == {LOANS}
    assert runs["methods embedded"] == 1
    assert not runs.keys() & {*RANKING_STEPS, "Parsing Java", "requirements", "listing"}


def test_an_edit_of_a_requirement_scores_one_row(large, scored):
    before = large.snapshot.suggestions.by_requirement
    new = "### NEW-1: Prize draw\n\nThe winners of a raffle are drawn at random.\n\n### REQ-1:"
    typed(large, REQUIREMENTS, "### REQ-1:", new)
    after = large.settle().suggestions.by_requirement
    assert [rows for rows, _ in scored] == [1]
    assert after["NEW-1"][0].end.path == RAFFLE
    assert all(after[name] is before[name] for name in before)
    assert not large.reader.memo.runs.keys() & RANKING_STEPS


def test_a_decision_scores_nothing_and_moves_only_what_it_bears_on(large, scored):
    before = large.snapshot.suggestions.by_requirement
    typed(large, LOANS, "    public void renew(", "    /** @req REQ-11 */ public void renew(")
    after = large.settle().suggestions.by_requirement
    assert scored == []
    assert RENEW not in [each.end.name for each in after.get("REQ-11", ())]
    assert after["REQ-7"] is before["REQ-7"]


def test_an_id_in_a_comment_is_followed_without_a_refresh(large):
    def hinted():
        found = large.settle().suggestions.items
        return [
            (each.requirement, each.end.name) for each in found if "it names" in each.reasons[0]
        ]

    typed(large, LOANS, "loan.renewals++;", "loan.renewals++; // See REQ-2 and NEW-1.")
    assert hinted() == [("REQ-2", RENEW)]
    typed(large, REQUIREMENTS, "### REQ-2:", "### NEW-1:")
    assert hinted() == [("NEW-1", RENEW)]
    typed(large, LOANS, " and NEW-1", "")
    assert hinted() == []
    assert not large.reader.memo.runs.keys() & RANKING_STEPS


def test_edits_are_followed_closely_until_the_next_refresh(large, library):
    renamed = RENEW.replace("renew", "renewLoan")
    assert best_for(typed(large, LOANS, "renew(", "renewLoan("), renamed) == ["REQ-11"]
    body = "void rentStudyRoom(Wristband band, int hours) { if (hours > 0) door.open(band); }"
    rooms = f"{MAIN}/Rooms.java"
    write(library, {rooms: f"class Rooms {{ {body} }}"})
    (library / RAFFLE).unlink()
    for path in (rooms, RAFFLE):
        large.reader.touch(path)
    followed = large.settle()
    assert large.has_drifted
    assert best_for(followed, "Rooms#rentStudyRoom(Wristband,int)", rooms) == ["REQ-20"]
    assert followed.search("rent a study room", 1)[0].end.path == rooms
    assert RAFFLE not in {each.end.path for each in followed.search("draw winners", 50)}
    large.refresh()
    refreshed = large.settle()
    assert not large.has_drifted
    scores = {(each.requirement, each.end): each.score for each in followed.suggestions.items}
    for each in refreshed.suggestions.items:
        if each.score > 0.3:
            assert scores[each.requirement, each.end] == pytest.approx(each.score, abs=0.1)
    assert [g.end for g in untraced(followed).each()] == [g.end for g in untraced(refreshed).each()]


def test_code_that_came_and_went_leaves_searches_and_requirements_working(large, library):
    path = f"{MAIN}/Brief.java"
    write(library, {path: "class Brief { void stay() {} }"})
    large.reader.touch(path)
    large.settle()
    (library / path).unlink()
    large.reader.touch(path)
    assert large.settle().search("renew a loan", 1)[0].end.name == RENEW
    assert best_for(typed(large, REQUIREMENTS, "renewed twice", "renewed once"), RENEW) == [
        "REQ-11"
    ]
    assert large.has_drifted


def test_a_call_in_another_file_finds_a_new_method(large):
    typed(large, LOANS, "loan.renewals++;", "loan.renewals++; desk().stampTheCard(loan);")
    large.settle()
    typed(
        large,
        RAFFLE,
        "    public List<String> draw",
        "void stampTheCard(Loan l) {} public List<String> draw",
    )
    relations = large.settle().relations
    names = relations.catalogue.names
    assert (RENEW, "stampTheCard(Loan)") in {
        (names[a], names[b].partition("#")[2]) for a, b in relations.calls
    }


def test_many_changes_bring_a_refresh(large, library):
    for path, text in made_up_code(20, seed=1).items():
        write(library, {path: text})
        large.reader.touch(path)
    large.settle()
    assert (large.reader.memo.runs["matches"], large.has_drifted) == (1, False)


@pytest.mark.parametrize("extra_files", [0, 1000])
@pytest.mark.parametrize("seed", range(2))
def test_edits_and_cancelled_work_end_as_a_fresh_start(library, cache_folder, seed, extra_files):
    chance = random.Random(seed)
    workspace = workspace_of(write(library, made_up_code(extra_files)), cache_folder)
    workspace.settle()
    for _ in range(20):
        for path in random_edit(library, chance):
            workspace.reader.touch(path)
            is_open = (library / path).exists() and chance.random() < 0.5
            workspace.reader.set_buffer(path, (library / path).read_text() if is_open else None)
        workspace.update()
        with suppress(CancelledError), cancelling(chance.randrange(150)):
            workspace.settle()
    followed = workspace.settle()
    workspace.refresh()
    settled, fresh = workspace.settle(), workspace_of(library).settle()
    assert followed.sources.codebase.files == fresh.sources.codebase.files
    assert followed.method_count == fresh.method_count
    assert all(fresh.sources.codebase.has(end) for end in followed.suggestions.by_end)
    assert settled.suggestions == fresh.suggestions
    assert len(fresh.suggestions.items) > 10
    assert settled.sources.problems == fresh.sources.problems


def test_an_edit_is_served_in_the_middle_of_a_refresh(large):
    renamed, seen = RENEW.replace("renew", "renewLoan"), []

    def type_once(stage, *_):
        if stage == "Ranking" and not seen:
            with observed_by(None):
                seen.append(best_for(typed(large, LOANS, "renew(", "renewLoan("), renamed))

    typed(large, RAFFLE, "limit(prizes)", "limit(prizes + 1)")
    with observed_by(type_once):
        large.refresh()
    assert seen == [["REQ-11"]]
    assert best_for(large.settle(), renamed) == ["REQ-11"]


def test_opening_and_closing_a_file_ranks_nothing_again(library):
    workspace = workspace_of(library)
    first = workspace.settle()
    for text in ((library / LOANS).read_text(), None):
        workspace.reader.set_buffer(LOANS, text)
        workspace.update()
        assert workspace.snapshot is first
        assert workspace.settle() is first


def test_in_a_large_workspace_the_open_file_goes_first(library, monkeypatch):
    monkeypatch.setattr("reqlens.engine.preview._LONG_WAIT", 200)
    monkeypatch.setattr("reqlens.engine.preview._SAMPLE", 100)
    steps = []
    write(library, made_up_code(40, methods=8))
    workspace = workspace_of(library, None, lambda each: steps.append((each, workspace.embedded)))
    workspace.reader.set_buffer(LOANS, (library / LOANS).read_text())
    workspace.settle()
    first, embedded = next(step for step in steps if best_for(step[0], RENEW) == ["REQ-11"])
    assert (first.stage, embedded < workspace.embedded / 2) == ("searchable", True)
    assert workspace.snapshot.suggestions == workspace_of(library).settle().suggestions


def test_a_large_workspace_is_searched_and_judged_before_it_is_parsed(library, monkeypatch):
    monkeypatch.setattr("reqlens.engine.java_files._LEAST_TO_SKIM_FIRST", 10)
    monkeypatch.setattr("reqlens.engine.java_files._FILES_PER_LOOK_UP", 10)
    write(library, made_up_code(40))
    monkeypatch.setattr("reqlens.ranking.first_search._MOST_FILES", 3)
    write(library, {f"{MAIN}/Marked.java": "// @req REQ-1\nclass Marked {}"})
    # Each of these fits the search better than any file that can answer it.
    fitting = "class A { void renew(Loan loan) { renewLoans(); renewedLoaner(); } }"
    write(library, {f"src/test/java/t{n}/A.java": fitting for n in range(3)})
    (library / MAIN / "Unreadable.java").write_text(f"// @req REQ-1\n{fitting}" + "/* " * 1001)
    seen = []

    def look(snapshot):
        if snapshot.stage == "skimmed" and not seen:
            with ThreadPoolExecutor(1) as pool:
                found = pool.submit(find_code, snapshot, "renew a loan").result()
                assert not any(pool.map(partial(find_code, snapshot), ["the", "zzzqq"]))
            seen.extend([found, snapshot.sources.evidence.links, memo.runs["Parsing Java"]])

    workspace = workspace_of(library, None, look)
    memo = workspace.reader.memo
    # Typing must neither make it start again nor lose what is done.
    for batches in (0, 0, 0, 0, 0, 2, 2):
        with suppress(CancelledError), cancelling(batches, "Reading Java"):
            workspace.needs_refresh()
    found, links, parsed = seen
    final = workspace.settle()
    assert RENEW in [link.name for link in found[:3]]
    assert links and links == final.sources.evidence.links
    assert parsed == len([*final.sources.codebase.marked_paths, *final.sources.file_problems])
    monkeypatch.undo()
    assert final.suggestions == workspace_of(library).settle().suggestions


def saved(root, cache_folder):
    workspace = workspace_of(root, cache_folder)
    snapshot = workspace.settle()
    workspace.save()
    return snapshot


def test_a_restart_shows_the_saved_suggestions_of_unchanged_requirements(library, cache_folder):
    saved(library, cache_folder)
    for expected in (["REQ-11"], []):
        restarted = workspace_of(library, cache_folder)
        restarted.reader.set_buffer(LOANS, (library / LOANS).read_text())
        restarted.update()
        assert restarted.snapshot.stage == "opening"
        assert best_for(restarted.snapshot, RENEW) == expected
        edit(library / REQUIREMENTS, "REQ-11: ", "REQ-11: No ")


@pytest.mark.parametrize("piece_bytes", [256, 2**21])
def test_a_restart_goes_on_from_the_saved_ranking(library, cache_folder, monkeypatch, piece_bytes):
    monkeypatch.setattr("reqlens.engine.saving._PIECE_BYTES", piece_bytes)
    first = saved(library, cache_folder)
    restarted, fresh = workspace_of(library, cache_folder), workspace_of(library)
    second = restarted.settle()
    assert not restarted.reader.memo.runs.keys() & {*RANKING_STEPS, "Parsing Java"}
    assert second.suggestions == first.suggestions
    assert second.search("late fees", 5) == first.search("late fees", 5)
    fresh.settle()
    edited = [typed(each, LOANS, "loan.renewals++;", "pay(loan);") for each in (restarted, fresh)]
    assert edited[0].suggestions == edited[1].suggestions != first.suggestions


@pytest.mark.parametrize("pieces", [1, 20, 100])
def test_a_ranking_that_was_saved_halfway_is_not_mixed_with_the_one_before(
    library, cache_folder, monkeypatch, pieces
):
    monkeypatch.setattr("reqlens.engine.saving._PIECE_BYTES", 256)
    first = saved(library, cache_folder)
    edit(library / LOANS, "renew", "prolong")
    with pytest.raises(CancelledError), cancelling(pieces, "Saving the index"):
        saved(library, cache_folder)
    edit(library / LOANS, "prolong", "renew")
    assert workspace_of(library, cache_folder).settle().suggestions == first.suggestions


def test_a_warm_command_reads_no_unchanged_file_but_notices_any_change(
    library, cache_folder, monkeypatch
):
    def search():
        reader = open_reader(library, [], Cache(cache_folder), Workers())
        found = Refresh(reader.memo, reader.read()).searchable().search("prolong a loan", 1)
        reader.memo.save()
        return found[0].end.short_name

    monkeypatch.setattr("reqlens.engine.signatures._LONGEST_TICK_NS", 0)
    search()
    with monkeypatch.context() as patch:
        patch.delattr("reqlens.engine.java_files.content_of")
        search()
    # Neither the size nor the time of the last change differs.
    status = (library / LOANS).stat()
    edit(library / LOANS, "public void renew(", "     void prolong(")
    os.utime(library / LOANS, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (library / LOANS).stat().st_size == status.st_size
    assert search() == "LoanService#prolong(Loan)"


@pytest.mark.parametrize("place", ["project/docs/requirements", "elsewhere"])
def test_a_look_at_the_whole_disk_reads_only_requirements_that_changed(
    tmp_path, monkeypatch, place
):
    def titles():
        reader.touch("")
        return [each.title for each in reader.read().requirements.requirements]

    monkeypatch.setattr("reqlens.engine.signatures._LONGEST_TICK_NS", 0)
    root, folder = tmp_path / "project", tmp_path / place
    write(tmp_path, {f"{place}/deep/a.md": "## R-1: Lock\n", "project/src/A.java": "class A {}"})
    reader = open_reader(root, [folder] if place == "elsewhere" else [], Cache(None), Workers())
    assert titles() == ["Lock"]
    runs = reader.memo.runs["requirements"]
    write(root, {"src/A.java": "class A { int a; }", "src/B.java": "class B {}"})
    assert titles() == ["Lock"]
    assert reader.memo.runs["requirements"] == runs
    write(folder, {"deep/a.md": "## R-1: Unlock\n"})
    assert titles() == ["Unlock"]
    write(folder, {"new/b.md": "## R-2: Fine\n"})
    assert titles() == ["Unlock", "Fine"]
    (folder / "deep/a.md").unlink()
    assert titles() == ["Fine"]


def test_the_gate_parses_only_what_links_and_markers_need(library, command):
    write(library, made_up_code(50))
    edit(
        library / RAFFLE, "    public List<String> draw", "// @req REQ-20\npublic List<String> draw"
    )
    assert command("confirm", "REQ-11", LOANS, "--root", library).status == 0
    reader = open_reader(library, [], Cache(None), Workers())
    links = reader.read().evidence.links
    assert {(each.end.path, each.state) for each in links} == {
        (LOANS, "confirmed"),
        (RAFFLE, "confirmed"),
    }
    # The other file is as its decision recorded it.
    assert reader.memo.runs["Parsing Java"] == 1


def test_after_a_long_idle_the_links_are_those_of_a_fresh_start(library, monkeypatch):
    monkeypatch.setattr("reqlens.engine.host._IDLE_SECONDS", 0.01)
    write(library, made_up_code(100))
    text = (library / LOANS).read_text().replace("loan.renewals++;", "payTheFine(loan);")
    snapshots = Queue()
    host = Host(Mock(on_snapshot=snapshots.put), watches_code=False, named=[])

    def next_ready():
        return next(
            each for each in iter(lambda: snapshots.get(timeout=120), None) if each.stage == "ready"
        )

    host.add_folder(library)
    next_ready()
    host.set_buffer(library, LOANS, text)
    followed, refreshed = next_ready(), next_ready()
    host.remove_folder(library)
    fresh = workspace_of(write(library, {LOANS: text})).settle()
    assert followed.suggestions != refreshed.suggestions == fresh.suggestions
