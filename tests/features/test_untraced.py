"""Which code is said to serve no requirement, with the shipped model on the example."""

import tomllib

import pytest

from reqlens.base.problems import InputError
from reqlens.engine.reader import open_reader
from reqlens.engine.refresh import Refresh
from reqlens.features.editor.diagnostics import untraced_to_show
from reqlens.features.untraced.code import untraced
from reqlens.features.untraced.remedies import new_requirement, put_out_of_scope
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.projects import LOANS, LOGIC, MAIN, RAFFLE, REQUIREMENTS, edit, unasked_features, write
from support.repositories import commit


def ranked(root):
    reader = open_reader(root, [], Cache(None), Workers())
    return Refresh(reader.memo, reader.read()).ready()


def messages(root):
    snapshot = ranked(root)
    return [each.message for each in untraced_to_show(snapshot, untraced(snapshot), set())]


def flagged(root):
    return {each.end.short_name for each in untraced(ranked(root)).each()} - {"Raffle"}


def java(name, members, extends=""):
    body = f"package org.example.library; class {name} {extends} {{ {members} }}"
    return {f"{MAIN}/{name}.java": body}


def logic(name, calls=""):
    return f"public void {name}() {{ {calls} {LOGIC * 9} }}"


KARAOKE = java("KaraokeController", "KaraokeService k; " + logic("sing", "k.tuneMicrophone();"))
KARAOKE |= java("KaraokeService", "Jukebox j; " + logic("tuneMicrophone", "j.spin();"))
KARAOKE |= java("Jukebox", logic("spin"))


def test_the_example_has_one_finding_and_it_says_why(library):
    (message,) = messages(library)
    assert message == "No requirement traces to Raffle: none speaks of “raffle”"


def test_a_feature_is_one_finding_on_its_entry_point(library):
    assert flagged(write(library, KARAOKE)) == {"KaraokeController", "KaraokeService", "Jukebox"}
    feature, _ = messages(library)
    assert (
        "KaraokeController and what belongs to it (3 methods): none speaks of “karaoke”" in feature
    )


def test_what_a_served_feature_uses_belongs_to_it(library):
    edit(write(library, KARAOKE) / LOANS, "loan.renewals++;", "loan.renewals++; Jukebox.spin();")
    assert flagged(library) == {"KaraokeController", "KaraokeService"}


def test_code_behind_an_interface_goes_with_its_user(library):
    write(library, java("KaraokeController", "Stage s; " + logic("sing", "s.light();")))
    write(library, {f"{MAIN}/Stage.java": "interface Stage { void light(); }"})
    write(library, java("NeonStage", logic("light"), "implements Stage"))
    assert flagged(library) == {"KaraokeController", "NeonStage"}
    assert len(messages(library)) == 2


def desk(members):
    """A type that a requirement asks for, with more members."""
    return java("FrontController", logic("bookStudyRoom") + members)


@pytest.mark.parametrize(
    "trigger",
    [
        '@PostMapping("/x")',
        '@GET @Path("x")',
        "@Scheduled(cron = C)",
        "@EventListener",
        "@Override",
    ],
)
def test_an_endpoint_is_found_among_those_that_are_asked_for(library, trigger):
    helper = logic("shuffle").replace("public", "private")
    write(library, desk(f"{trigger} " + logic("gamble", "shuffle();") + helper))
    assert flagged(library) == {"FrontController#gamble()", "FrontController#shuffle()"}
    assert (
        "gamble and what belongs to it (2 methods): none speaks of “gamble”" in messages(library)[0]
    )


@pytest.mark.parametrize("annotation", ["", "@ExceptionHandler", "@Bean", "@Verb(GET)"])
def test_a_method_that_nothing_outside_starts_is_a_helper(library, annotation):
    assert flagged(write(library, desk(f"{annotation} " + logic("gamble")))) == set()


def test_an_endpoint_that_only_passes_its_call_on_stands_for_the_code_behind_it(library, command):
    write(library, desk("Casino casino; @PostMapping void gamble() { casino.gamble(); }"))
    write(library, java("Casino", logic("gamble")))
    assert "to gamble and what belongs to it (1 method)" in messages(library)[0]
    place = "FrontController#gamble"
    assert command("exempt", place, "--reason", "Demo", "--root", library).status == 0
    assert flagged(library) == set()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("junit", "JUnit"),
        ("bluray", "a Blu-ray"),
        ("horos", "a horoscope"),
        ("orgs", "an org"),
        ("logout", "who signs out"),
    ],
)
def test_a_word_is_spoken_of_however_code_spells_it(library, name, text):
    assert flagged(write(library, desk("@GetMapping " + logic(name))))
    write(library, {"requirements.csv": f"id,title,status\nOLD-1,Show {text},Rejected\n"})
    assert flagged(library) == set()


@pytest.mark.parametrize(("word", "is_feature"), [("Horoscope", True), ("Segment", False)])
def test_a_subject_that_served_code_uses_is_a_feature_unless_it_is_how_programs_work(
    library, word, is_feature
):
    names = {f"{word}{role}" for role in ("Service", "Writer", "Printer")}
    for name in names:
        write(library, java(name, logic(f"run{word}") + logic(f"stop{word}")))
    test = f"class {word}Test {{ @Test void runs{word}() {{}} @Test void stops{word}() {{}} }}"
    write(library, {f"src/test/java/{word}Test.java": test})
    uses = "".join(f"new {name}().run{word}();" for name in names)
    edit(library / LOANS, "loan.renewals++;", "loan.renewals++;" + uses)
    assert flagged(library) == (names if is_feature else set())
    assert len(messages(library)) == 1 + is_feature


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("download", "The stock is offered as CSV"),
        ("login", "Users authenticate"),
        ("sell", "Old stock is sold"),
    ],
)
def test_a_common_synonym_speaks_of_a_word(library, name, text):
    assert flagged(write(library, desk("@GetMapping " + logic(name))))
    write(library, {"requirements.csv": f"id,title,status\nOLD-1,{text},Rejected\n"})
    assert flagged(library) == set()


@pytest.mark.parametrize("annotation", ["@GetMapping", ""])
def test_a_good_match_on_its_nouns_does_not_excuse_what_a_method_does(library, annotation):
    write(library, desk(f"{annotation} " + logic("exportStudyRoomBookings")))
    assert flagged(library) == {"FrontController#exportStudyRoomBookings()"}
    assert any(each.endswith("none speaks of “export”") for each in messages(library))


def test_a_listener_that_is_named_after_its_event_is_no_feature(library):
    assert flagged(write(library, desk("@EventListener " + logic("onSunrise")))) == set()


def test_a_type_that_only_a_library_calls_is_no_feature(library):
    assert flagged(write(library, java("Karaoke", logic("run")))) == {"Karaoke"}
    assert flagged(write(library, java("Karaoke", logic("run"), "implements Filter"))) == set()


def test_a_layer_is_never_offered_as_a_part_to_put_out_of_scope(library):
    write(library, unasked_features(4, "org.example.library.controllers"))
    assert [each.package for each in untraced(ranked(library)).features()] == [""] * 5


def test_a_package_with_a_foreign_name_is_flagged_whatever_its_types_are_called(library):
    for name in ("MainService", "Worker", "Loader"):
        text = f"package org.example.karaoke; public class {name} {{ {logic('run')} int karaoke; }}"
        write(library, {f"src/karaoke/{name}.java": text})
    assert "to the package org.example.karaoke (3 methods): none speaks of “karaoke”" in "".join(
        messages(library)
    )


def test_an_endpoint_that_passes_its_call_to_served_code_is_served(library):
    write(library, java("Rooms", logic("bookStudyRoom")))
    write(library, java("WizardController", "Rooms r; @PostMapping " + logic("conjure", "idle();")))
    assert flagged(library) == {"WizardController"}
    edit(library / MAIN / "WizardController.java", "idle();", "r.bookStudyRoom();")
    assert flagged(library) == set()


def test_an_endpoint_takes_no_unrelated_code_along_for_sharing_its_verb(library):
    write(library, desk("@PostMapping " + logic("shuffle")))
    write(library, java("Shelves", logic("shuffleRows") + logic("bookStudyRoom")))
    assert flagged(library) == {"FrontController#shuffle()"}


def test_a_query_for_what_was_archived_archives_nothing(library):
    assert flagged(write(library, desk(logic("listArchivedStudyRoomBookings")))) == set()


def test_a_link_teaches_what_the_code_calls_a_thing(library, command):
    for name in ("KaraokeController", "KaraokeKiosk"):
        write(library, java(name, logic("start")))
    assert len(flagged(library)) == 2
    assert command("confirm", "REQ-20", "KaraokeKiosk", "--root", library).status == 0
    assert flagged(library) == set()


@pytest.mark.parametrize(
    "name", ["KaraokeConfiguration", "KaraokeConverter", "KaraokeRepository", "CacheManager"]
)
def test_what_a_framework_calls_is_no_feature(library, name):
    assert flagged(write(library, java(name, logic("initialize")))) == set()


@pytest.mark.parametrize("decision", [("confirm", "REQ-20"), ("exempt", "--reason", "Demo")])
def test_a_decision_on_the_entry_point_settles_it(library, command, decision):
    verb, *rest = decision
    place = f"{MAIN}/KaraokeController.java"
    arguments = [*rest, place] if verb == "confirm" else [place, *rest]
    assert command(verb, *arguments, "--root", write(library, KARAOKE)).status == 0
    assert flagged(library) == set()


def test_a_commit_that_names_a_requirement_excuses_nothing(library):
    commit(library, "Start", {})
    commit(library, "REQ-11: renewals", KARAOKE)
    assert "KaraokeController" in flagged(library)


def test_a_word_of_any_requirement_is_spoken_of(library):
    write(library, {"requirements.csv": "id,title,status\nOLD-1,Draw a raffle,Rejected\n"})
    assert "raffle" not in " ".join(messages(library))


def test_where_most_requirements_fit_no_code_it_says_that_it_cannot_tell(library):
    text = "## A-1: Autopilot\n\nThe drone keeps its altitude.\n\n## A-2: Pump\n\nAir stops it.\n"
    (message,) = messages(write(library, {REQUIREMENTS: text}))
    assert message.startswith("Untraced code cannot be told yet")
    assert flagged(library) == set()


@pytest.mark.parametrize(
    "settings",
    [None, "# Ours\r\n[untraced]\r\nexempt = ['a'] # why\r\n", "untraced.scope = 'workspace'"],
)
def test_a_package_that_no_requirement_reaches_is_one_finding_until_it_is_put_out_of_scope(
    library, settings
):
    write(library, unasked_features(4, "org.example.arcade.games"))
    if settings:
        write(library, {"reqlens.toml": settings.encode()})
    package, _ = messages(library)
    assert "to the package org.example.arcade (4 methods): none speaks of “amber" in package
    put_out_of_scope(ranked(library).sources, "org.example.arcade")
    assert len(messages(library)) == 1
    text = (library / "reqlens.toml").read_bytes().decode()
    assert tomllib.loads(text)["untraced"]["exempt"][-1] == "org.example.arcade"
    assert ("# why\r\n" in text) == ("# why" in (settings or ""))


def test_broken_settings_are_left_as_they_are(library):
    sources = ranked(library).sources
    write(library, {"reqlens.toml": "untraced = "})
    with pytest.raises(InputError, match="was not changed"):
        put_out_of_scope(sources, "org.example.arcade")
    assert (library / "reqlens.toml").read_text() == "untraced = "


@pytest.mark.parametrize("ending", ["", "\n", "\n\n\n## Glossary\n\nWords.\n"])
def test_a_new_requirement_follows_the_last_and_traces_the_code(library, ending):
    text = (library / REQUIREMENTS).read_text().rstrip() + ending
    before = ranked(write(library, {REQUIREMENTS: text})).sources
    raffle = before.codebase.files[RAFFLE].declarations[0]
    name, path, change = new_requirement(before, raffle, lambda _: text)
    lines = text.split("\n")
    assert change.at.column == len(lines[change.at.line - 1])
    lines[change.at.line - 1] += change.new
    after = ranked(write(library, {path: "\n".join(lines)})).sources.requirements.by_id
    assert (name, after[name].title) == ("REQ-21", "Raffle")
    assert after["REQ-20"].text == before.requirements.by_id["REQ-20"].text
    assert not any("traces to Raffle" in each for each in messages(library))


@pytest.mark.parametrize(
    ("path", "text", "new"),
    [
        (
            "specs/001-a/spec.md",
            "- **FR-009**: It MUST lend.\n- **FR-010**: It MUST renew.\n\nEnd.\n",
            "\n- **FR-011**: Raffle",
        ),
        (
            "requirements.adoc",
            "= Spec\n\n== R-1: Lend\n\nIt lends.\n\n== R-2: Renew\n\nIt renews.\n",
            "\n\n== R-3: Raffle",
        ),
        (
            "requirements.md",
            "| ID | Priority | Text |\n|-|-|-|\n| **R-1** || It shall lend a \\| b. |\n",
            "\n| **R-2** | | Raffle |",
        ),
        ("requirements.csv", "id,title\nR-1,Lend\n", None),
    ],
)
def test_a_new_requirement_is_written_like_the_others(tmp_path, path, text, new):
    write(tmp_path, {path: text, "Raffle.java": "class Raffle {}"})
    sources = open_reader(tmp_path, [], Cache(None), Workers()).read()
    found = new_requirement(
        sources, sources.codebase.files["Raffle.java"].declarations[0], lambda _: text
    )
    assert (found and found[2].new) == new


def test_code_with_a_suggestion_is_not_untraced(library):
    rooms = java("WristbandKiosk", logic("bookStudyRoom"))
    snapshot = ranked(write(library, rooms))
    assert {end.path for end in snapshot.suggestions.by_end} >= rooms.keys()
    assert flagged(library) == set()
