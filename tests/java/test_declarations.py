from itertools import pairwise
from textwrap import dedent

import pytest

from reqlens.base.text import Position
from reqlens.base.words import split_words
from reqlens.code.half_typed import keep_last_good
from reqlens.code.java.parser import parse_java

NAMES = {
    "overloads and constructors": (
        "package p; class A { A() {} A(int a) {} void m() {} void m(String s, long t) {} }",
        "p.A p.A#A() p.A#A(int) p.A#m() p.A#m(String,long)",
    ),
    "parameter types are erased": (
        "class A { <T> void m(Map<K, List<T>> a, final int b[], @Min(1) long[] c, T... d) {} }",
        "A A#m(Map,int[],long[],T...)",
    ),
    "comments are no part of a name": (
        "class A { void m(final /* a */ List</* b */ T> /* c */ d, final /* e */ T... f) {} }",
        "A A#m(List,T...)",
    ),
    "a receiver is no parameter": ("class A { void m(A this, int a) {} }", "A A#m(int)"),
    "nested types": (
        "class A { static class B { interface C { void m(); } } } class D {}",
        "A A.B A.B.C A.B.C#m() D",
    ),
    "anonymous types": (
        "class A { void m() { new Job() { void go() {} }; new Job() { void go() {} }; } }",
        "A A#m() A.m.$Job A.m.$Job#go() A.m.$Job$2 A.m.$Job$2#go()",
    ),
    "local types": ("class A { void m() { class B { void n() {} } } }", "A A#m() A.m.B A.m.B#n()"),
    "lambdas are no methods": ("class A { Job j = () -> { go(); }; static { go(); } }", "A"),
    "records": (
        "record R(int x, List<String> y) { R { check(x); } R(int x) { this(x, null); } }",
        "R R#R(int,List) R#R(int)",
    ),
    "enums": (
        "enum E { A { int f() { return 1; } }, B; E() {} int f() { return 0; } }",
        "E E.A E.A#f() E#E() E#f()",
    ),
    "interfaces": (
        "sealed interface I permits A { void a(); default void b() {} static void c() {} }",
        "I I#a() I#b() I#c()",
    ),
    "annotation types": ("@interface T { String value() default null; }", "T T#value()"),
    "a compact source file": ("void main() { go(); }", "#main()"),
    "code in comments and strings": (
        'class A { /* void a() {} */ String s = """\n void b() {}\n"""; }',
        "A",
    ),
    "any script": ("class 貸出 { void продлить(Книга к) {} }", "貸出 貸出#продлить(Книга)"),
    "syntax newer than the grammar": (
        "import module java.base; class A { A() { check(); super(); } void m() {} }",
        "A A#A() A#m()",
    ),
    "a missing semicolon": ("class A { void a() { go() } void b() {} }", "A A#a() A#b()"),
    "a package's description": ("/** Loans. */ package p;", ""),
    "nothing": ("", ""),
}


@pytest.mark.parametrize(("source", "names"), NAMES.values(), ids=NAMES)
def test_names(source, names):
    assert [each.full_name for each in parse_java(source).declarations] == names.split()


def member(source):
    return parse_java(f"class A {{\n{source}\n}}").declarations[1]


@pytest.mark.parametrize(
    ("comment", "prose"),
    [
        ("/**\n * Lends <b>one</b>\n * {@code Book} out.\n * @param a\n */", "Lends one Book out."),
        ("/** @return the fine */", "the fine"),
        ("// Lends\n// a copy.", "Lends a copy."),
        ("// Section two\n", ""),
        ("int a; // About the field.", ""),
        ("/** Lends. */\n// @req REQ-1", "Lends."),
    ],
)  # fmt: skip
def test_the_comment_above_becomes_prose(comment, prose):
    assert member(f"{comment}\nvoid m() {{}}").doc == prose


def test_places_count_code_points_far_into_a_file():
    found = member("\n" * 300 + "/** Doc. */\n@Override\n" + " " * 300 + "/*😀*/ void m() {\n}")
    assert (found.first_line, found.last_line) == (302, 305)
    assert (found.start, found.name_at) == (Position(303, 0), Position(304, 311, "😀"))


@pytest.mark.parametrize(
    ("body", "calls"),
    [
        ("a(); this.b(); x.c(d());", "a b .c d"),
        ("new Loan(); new Box<>(); map(Loan::due, Copy::new);", "+Loan +Box map .due +Copy"),
        ('if (a) { while (b) { s = "c()"; } } // d()', ""),
    ],
)  # fmt: skip
def test_calls(body, calls):
    assert member(f"void m() {{ {body} }}").calls == calls


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPHeader(max_size)", "parse http header max size"),
        ("findURLs UTF8", "find urls utf 8"),
        ("продлитьВыдачу größeÄndern", "продлить выдачу größe ändern"),
        ("cafe\u0301 get貸出 किताब", "café get 貸出 किताब"),
    ],
)
def test_words(text, words):
    assert split_words(text) == words.split()


WHOLE = dedent("""\
    class A {
        void first(int a) {
            go(a);
        }

        // @req REQ-1
        void second() {
            stop();
        }
    }
    """)


def typed(*texts):
    file = parse_java(texts[0])
    for before, text in pairwise(texts):
        file = keep_last_good(file, before, parse_java(text), text)
    return file


@pytest.mark.parametrize("line", ["if (a > 1) {", "go(a,", 'say("open', "a.", "for (int i", "}"])
def test_each_keystroke_of_a_line_leaves_the_methods_and_their_markers(line):
    texts = [
        WHOLE.replace("go(a);\n", f"go(a);\n        {line[:n]}\n") for n in range(len(line) + 1)
    ]
    for end in range(1, len(texts) + 1):
        file = typed(WHOLE, *texts[:end])
        lines = {each.full_name: each.name_at.line for each in file.declarations}
        assert lines == {"A": 1, "A#first(int)": 2, "A#second()": 8}
        assert [marker.marked for marker in file.markers] == ["A#second()"]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [("first(int a)", "first(long a)", "A#first(long)"), ("first", "firstOne", "A#firstOne(int)")],
)
def test_an_error_elsewhere_does_not_keep_a_changed_method_from_changing(old, new, name):
    before = WHOLE.replace("stop();", "stop()")
    file = typed(WHOLE, before, before.replace(old, new))
    assert [each.full_name for each in file.declarations] == ["A", name, "A#second()"]
