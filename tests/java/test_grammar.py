"""Java that is newer than tree-sitter's grammar."""

import pytest

from reqlens.code.java.parser import parse_java


@pytest.mark.parametrize(
    ("member", "name"),
    [
        ("void m(@Nullable Object @Nullable ... parts) {}", "m(Object...)"),
        ('void m(int @NonNull [] @Size("...") ... rows) {}', "m(int[]...)"),
        ("void m(Object o) { if (o instanceof a.B.P(int x, c.Q<T>(var y))) go(); }", "m(Object)"),
        ("void m(Object o) { switch (o) { case S.P(int x) when x > 0 -> go(); } }", "m(Object)"),
        ("void m(Object o) { switch (o) { case B _, C _: case final D d: } }", "m(Object)"),
        ("A(int n) { if (n < 0) throw new Error(); super(n); }", "A(int)"),
        ("A() { int n = 1; this(n); }", "A()"),
    ],
)  # fmt: skip
def test_it_parses_and_keeps_its_neighbours(member, name):
    file = parse_java(
        f"import module java.base;\nclass A {{\n// @req R-1\n{member}\nvoid z() {{}} }}"
    )
    assert not file.is_damaged
    assert [each.full_name for each in file.declarations] == ["A", f"A#{name}", "A#z()"]
    assert [each.marked for each in file.markers] == [f"A#{name}"]


def test_what_is_hidden_from_the_grammar_stays_in_the_fingerprint():
    one, other = (parse_java(f"class A {{ void m(int @{name} ... n) {{}} }}") for name in "XY")
    assert one.declarations[1].fingerprint != other.declarations[1].fingerprint


def test_a_compact_source_file():
    file = parse_java("import module java.base;\nint n = 1;\nvoid main() { IO.println(n); }")
    assert (file.is_damaged, [each.full_name for each in file.declarations]) == (False, ["#main()"])
