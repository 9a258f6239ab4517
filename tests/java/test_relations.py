import pytest
from msgspec.structs import replace

from reqlens.code.java.parser import parse_java
from reqlens.code.names import Names
from reqlens.code.relations import relate, users_of_new_names


def edges(kind, sources):
    files = {
        f"{n}.java": replace(parse_java(text), is_test="@Test" in text)
        for n, text in enumerate(sources)
    }
    return named(relate(files), kind)


def named(relations, kind):
    names = relations.catalogue.names
    return sorted({f"{names[a]} > {names[b]}" for a, b in getattr(relations, kind)})


CALLS = {
    "its own method before another's": (
        ["class A { B b; void m() { go(); } void go() {} }", "class B { void go() {} }"],
        ["A#m() > A#go()"],
    ),
    "inherited and enclosing methods": (
        ["class A { void a() {} class I extends B { void m() { a(); b(); } } }",
         "class B { void b() {} }"],
        ["A.I#m() > A#a()", "A.I#m() > B#b()"],
    ),
    "a common name only where the type is in reach": (
        ["class A { void m(B b) { b.run(); } }", "class B { void run() {} }",
         "class C { void run() {} }"],
        ["A#m(B) > B#run()"],
    ),
    "a particular name anywhere": (
        ["class A { void m() { x().waiveFines(); } }", "class B { void waiveFines() {} }"],
        ["A#m() > B#waiveFines()"],
    ),
    "but not a name of the standard library": (
        ["class A { void m() { x().isEmpty(); } }", "class B { void isEmpty() {} }"],
        [],
    ),
    "test code only from test code": (
        ["class A { void m(Clock c) { c.now(); setUp(); } }", "@Test class Clock { void now() {} }",
         "class T { @Test void setUp() { new A().m(); } }"],
        ["T#setUp() > A#m(Clock)"],
    ),
    "constructors, and references from a field": (
        ["class A { F f = B::make; void m() { new B(); } }",
         "class B { B() {} static B make() {} }"],
        ["A > B#make()", "A#m() > B#B()"],
    ),
    "the superclass's constructor": (
        ["class A extends B { A() { super(1); } }", "class B { B(int a) {} }"],
        ["A#A() > B#B(int)"],
    ),
    "the nearer of two types with one name": (
        ["package p; class B { void run() {} }", "package q; class A { void m(B b) { b.run(); } }",
         "package q; class B { void run() {} }"],
        ["q.A#m(B) > q.B#run()"],
    ),
    "the methods of an anonymous class": (
        ["class A { void m() { new Job() { void go() {} }; } }"],
        ["A#m() > A.m.$Job#go()"],
    ),
    "not itself": (["class A { void m() { m(); } }"], []),
}  # fmt: skip
OVERRIDES = {
    "through a type between": (
        ["interface I { void m(); }", "class A implements I {}",
         "class B extends A { void m() {} }"],
        ["A > I", "B > A", "B#m() > I#m()"],
    ),
    "a generic method": (
        ["interface I<T> { void m(T t); }", "class A implements I<X> { void m(X x) {} }"],
        ["A > I", "A#m(X) > I#m(T)"],
    ),
    "the right overload": (
        ["class A { void m(int a) {} void m(long a) {} }",
         "class B extends A { void m(long a) {} }"],
        ["B > A", "B#m(long) > A#m(long)"],
    ),
    "an enum constant": (
        ["enum E { A { void m() {} }; void m() {} }"],
        ["E.A > E", "E.A#m() > E#m()"],
    ),
    "no static method, and no endless cycle": (
        ["class A extends B { static void m() {} }", "class B extends A { static void m() {} }"],
        ["A > B", "B > A"],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("sources", "expected"), CALLS.values(), ids=CALLS)
def test_calls(sources, expected):
    assert edges("calls", sources) == expected


@pytest.mark.parametrize(("sources", "expected"), OVERRIDES.values(), ids=OVERRIDES)
def test_overrides(sources, expected):
    assert edges("overrides", sources) == expected


@pytest.mark.parametrize(
    "edited",
    [
        "class B { void go() { stop(); new C(); } void stop() {} }",
        "class B { void go() {} void run() {} }",
        "class B { private void go() {} void stop() {} }",
        "class B extends C { void go() {} void stop() {} }",
    ],
)
def test_relations_after_an_edit_are_those_of_a_fresh_start(edited):
    sources = {
        "A.java": "class A { B b; void m() { b.go(); b.run(); b.rest(); } }",
        "B.java": "class B { void go() {} void stop() {} }",
        "C.java": "class C { C() {} void rest() { new A().m(); } }",
    }
    before = {path: parse_java(text) for path, text in sources.items()}
    changed = {"B.java": parse_java(edited)}
    relations = relate(before)
    old_names = Names.of(relations.catalogue, before)
    names = old_names.updated(changed)
    relations = relations.updated(names, changed)
    relations = relations.updated(names, users_of_new_names(old_names, names))
    for kind in ("calls", "overrides", "mentions"):
        assert named(relations, kind) == named(relate(before | changed), kind)
