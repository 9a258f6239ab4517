"""Which places are suggested, with the shipped model on the example and some more code."""

import pytest

from reqlens.code.helpers import entry_points
from reqlens.code.java.parser import parse_java
from reqlens.engine.reader import open_reader
from reqlens.engine.refresh import Refresh
from reqlens.features.editor.lenses import lenses
from reqlens.features.links import links_of_requirement
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.projects import LOGIC, MAIN, REQUIREMENTS, write

ROOMS = """package org.example.library;
class StudyRooms {
    public void book(Member member, int hour) { refuseDoubleBooking(member); save(hour); }
    private void refuseDoubleBooking(Member member) {
        if (bookedRooms.contains(member)) throw new IllegalStateException("second study room");
    }
    private void save(int hour) { hours.add(hour); }
}
"""
DONOR = """package org.example.library;
class Donor {
    @NotBlank String nickname;
    @Pattern(regexp = "[0-9]{5}") String postcode;
    @Autowired Clock clock;
}
"""


def require(root, text, files):
    write(root, {f"{MAIN}/{name}.java": source for name, source in files.items()})
    with (root / REQUIREMENTS).open("a") as stream:
        stream.write(f"\n### REQ-50: {text}\n")


def places(trace, root, *options):
    rows = trace(root, *options)
    return [row["code"] or row["field"] for row in rows if row["requirement"] == "REQ-50"]


def ranked(root):
    reader = open_reader(root, [], Cache(None), Workers())
    return Refresh(reader.memo, reader.read()).ready()


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("void a() { b(); } private void b() { c(); } private void c() {}", "a a a"),
        ("private void c() { c(); } private void b() { c(); } void a() { x(this::b); }", "a a a"),
        ("void a() { b(); c(); } private void b() { c(); } private void c() {}", "a a a"),
        (
            "void a() { c(); } void b() { c(); } private void c() { d(); } private void d() {}",
            "a b c c",
        ),
        ("void a() { b(); } void b() {}", "a b"),
        ("int x = b(); void a() { b(); } private int b() {}", "a b"),
        (f"void a() {{ b(); {LOGIC * 90} }} private void b() {{}}", "a b"),
    ],
    ids=["chain", "reference", "diamond", "shared", "not private", "field", "dispatcher"],
)
def test_a_helper_belongs_to_the_one_method_that_uses_it(members, expected):
    declarations = parse_java(f"class T {{ {members} }}").declarations
    names = [declarations[each].name for each in entry_points(declarations)[1:]]
    assert names == expected.split()


def test_a_helper_is_shown_on_its_caller_and_named(library, trace):
    require(library, "Double booking of a study room is refused", {"StudyRooms": ROOMS})
    first, *others = links_of_requirement(ranked(library), "REQ-50")
    assert first.label == "StudyRooms#book(Member,int)"
    assert first.reasons[0] == "through its helper refuseDoubleBooking"
    assert not any("StudyRooms" in each.label for each in others)
    rows = [row for row in trace(library, "--top", "9") if row["requirement"] == "REQ-50"]
    (helper,) = (row for row in rows if row["code"] == "StudyRooms#refuseDoubleBooking")
    assert helper["status"] == "candidate"
    assert helper["score"] < 0.08
    by_file = trace(library, "--level", "file")
    assert next(e for e in by_file if e["requirement"] == "REQ-50")["path"].endswith("Rooms.java")


def test_rejecting_a_method_does_not_bring_up_its_helper(library, trace, command):
    require(library, "Double booking of a study room is refused", {"StudyRooms": ROOMS})
    assert command("reject", "REQ-50", "StudyRooms#book", "--root", library).status == 0
    assert "StudyRooms#refuseDoubleBooking" not in places(trace, library)


def test_no_type_stands_beside_its_own_method(library, trace):
    rows = trace(library, "--include-tests")
    with_methods = {(row["requirement"], row["path"]) for row in rows if row["method"]}
    assert with_methods
    assert not with_methods & {(row["requirement"], row["path"]) for row in rows if row.get("type")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A donor's postcode has exactly five digits", "Donor#postcode"),
        ("Donor nickname\n\nThe nickname of a donor is not blank.", "Donor#nickname"),
        ("Donors\n\nA donor has a nickname and a postcode.", "Donor"),
    ],
)
def test_a_field_is_suggested_for_its_rule_and_a_type_for_itself(library, text, expected):
    require(library, text, {"Donor": DONOR})
    links = links_of_requirement(ranked(library), "REQ-50")
    assert [each.label for each in links if "Donor" in each.label] == [expected]


def test_a_test_is_suggested_once_there_is_confirmed_code(library, command):
    def tests():
        return [each for each in links_of_requirement(ranked(library), "REQ-15") if each.verifies]

    assert not tests()
    assert command("confirm", "REQ-15", "FineCalculator#overdueFine", "--root", library).status == 0
    assert tests()


def test_only_likely_suggestions_have_a_lens(library):
    require(library, "Staff see what a member has borrowed and owes", {})
    snapshot = ranked(library)
    names = snapshot.sources.requirements.by_id
    links = [each for name in names for each in links_of_requirement(snapshot, name)]
    assert {each.certainty for each in links} == {"likely", "possible"}
    shown = {
        (name, path)
        for path in snapshot.sources.codebase.java_paths
        for lens in lenses(snapshot, path)
        for name in lens.requirements
    }
    assert shown == {(e.requirement, e.place.path) for e in links if e.certainty == "likely"}
