"""Users store fingerprints, so the pinned values here must never change."""

import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reqlens.base.text import decode
from reqlens.code.java.anatomy import Anatomy
from reqlens.code.java.implicit import Implicit
from reqlens.code.java.parser import parse_java
from reqlens.code.java.shapes import Shape
from reqlens.links.ledger import text_fingerprint
from reqlens.requirements.model import Requirement

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

# Tokens are separated by spaces here, and `_` is a space inside a literal.
STATEMENTS = [
    "int n = a + + b - 1 ;",
    "n += i ++ << 2 ;",
    "if ( a != null && ! b ) { return 0x1F ; } else throw new Größe ( ) ;",
    'log ( "a_//_b" , "/*_c_*/" , \'"\' , "\\"" , \'_\' ) ;',
    "Map < String , List < int [ ] > > map = new HashMap < > ( ) ;",
    "items . forEach ( x -> use ( x , A :: b ) ) ;",
    "run ( new Runnable ( ) { public void run ( ) { n = n * 2 / 3 ; } } ) ;",
    "for ( ; ; ) { switch ( k ) { case 1 -> stop ( ) ; default -> { } } }",
]
GAPS = [" ", "\t", "\n", "\r\n", "\r", "\n\n    ", "\f", ' /* it\'s "x" */ ', " // @req R-1 {\n"]
PUNCTUATION = set("(){}[];,.")

bodies = st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=4).map(
    lambda chosen: [token.replace("_", " ") for token in " ".join(chosen).split()]
)


def fingerprints(body):
    source = decode(f"class A {{ int m(int a) {{ {body} }} }}".encode())
    return [each.fingerprint for each in parse_java(source).declarations[:2]]


def of_member(member):
    return parse_java(f"class A {{ {member} }}").declarations[1].fingerprint


@seeded
@given(bodies, st.randoms(use_true_random=False))
def test_reformatting_changes_no_fingerprint(tokens, random):
    text = ""
    for token, following in zip(tokens, [*tokens[1:], "}"], strict=True):
        may_touch = token in PUNCTUATION or following in PUNCTUATION or token == following == ">"
        text += token + random.choice(GAPS + [""] * 5 * may_touch)
    assert fingerprints(text) == fingerprints(" ".join(tokens))


@seeded
@given(bodies, st.data())
def test_changing_any_token_changes_the_method_and_its_type(tokens, data):
    # With a brace more or less, the method would end elsewhere and the file not compile.
    at = data.draw(st.sampled_from([n for n, each in enumerate(tokens) if each not in "{}"]))
    token = tokens[at]
    other = token[0] + " " + token[1:] if token[0] in "\"'" else token + "x"
    change = data.draw(st.sampled_from([[], [token, token], [other], ["other"]]))
    old = fingerprints(" ".join(tokens))
    new = fingerprints(" ".join([*tokens[:at], *change, *tokens[at + 1 :]]))
    assert set(old).isdisjoint(new)


def test_pinned_fingerprints():
    source = '''
        package p;
        /** Doc. */
        @Deprecated public class Größe<T> extends Base {
            static final double RATE = 1.5e-3;
            Größe(int n) { super(n >>> 2); }
            @Override public <U> List<List<U>> m(final T... all) throws E {
                String s = """
                    a \\""" // b
                      c\\n""" + '\\'' + "\\u00e4";
                return a-- >= 0 ? A::b : x -> x <<= 1; // The end.
            }
            enum E { ONE { int n() { return 1; } } }
        }
    '''
    assert {each.full_name: each.fingerprint for each in parse_java(source).declarations} == {
        "p.Größe": "1:568b632b8eaf6520",
        "p.Größe#Größe(int)": "1:60bd6103023302d5",
        "p.Größe#m(T...)": "1:e393ea7da2ede4bd",
        "p.Größe.E": "1:57c4bd7abaa05a66",
        "p.Größe.E.ONE": "1:9e42cfaf6e59d213",
        "p.Größe.E.ONE#n()": "1:c671176ab290b4cc",
    }
    assert parse_java("module a { requires b; }").fingerprint == "1:d0d5a849d4e73855"


def test_pinned_fingerprints_of_a_reach():
    source = """
        package p;
        import a.Tx;
        @Tx class A extends B {
            private static final int K = 5;
            private final int limit;
            A(int n) { limit = n + 1; }
            @Override public int m(List<E> all) {
                for (var each : all) { if (each instanceof F f && f.ok(x -> x > K)) return h(); }
                return E.values().length;
            }
            private int h() { return this.limit; }
            enum E { ONE(1); E(int n) {} }
        }
    """
    members = Anatomy("A.java", source, "").members
    assert {name: Shape(each, Implicit()).fingerprint() for name, each in members.items()} == {
        "A": "70249ca0be012234",
        "A#*": "6fef80b305848529",
        "A#@binders": "5feceb66ffc86f38",
        "A#@constraints": "5feceb66ffc86f38",
        "A#K": "801f0b7e5be0c70e",
        "A#limit": "ac045f7d41866fcc",
        "A#A(int)": "a362c38bf09faca1",
        "A#m(List)": "54530f7a42f75f96",
        "A#h()": "b3c0cb19d5c6c960",
        "A.E": "e3b0c44298fc1c14",
        "A.E#*": "a2f9fdc18c66ca77",
        "A.E#@binders": "5feceb66ffc86f38",
        "A.E#@constraints": "5feceb66ffc86f38",
        "A.E#ONE": "230bc15fdb8c8ea6",
        "A.E#values()": "2192e8955d5e1ad1",
        "A.E#E(int)": "cd5a226f5312cf16",
    }


def test_a_fingerprint_is_the_documented_hash():
    digest = hashlib.sha256(b"int\0(\0)\0{\0return\0001\0;\0}").hexdigest()
    assert of_member("int m() { return 1; }") == "1:" + digest[:16]


def test_pinned_requirement_fingerprint():
    digest = hashlib.sha256("Größe Five wrong PINs.".encode()).hexdigest()
    for title, text in [
        ("Größe", "Five wrong PINs."),
        ("Gro\u0308ße ", "Five\n  wrong\xa0PINs.\n"),
    ]:
        assert text_fingerprint(Requirement("R-1", title, text, "a.md", 1)) == "1:" + digest[:16]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("int a() { return 1; }", "int b() { return 1; }"),
        ('void m() { s = """\n  a\n   b\n  """; }', 'void m() { s = """ \n\ta \n\t b\n\t"""; }'),
        ("void m() { // \\\\u000a a();\n }", "void m() { }"),
    ],
)
def test_same_code(one, other):
    assert of_member(one) == of_member(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("void m() { a = b - -c; }", "void m() { a = b-- c; }"),
        ("void m() { if (a) { b(); c(); } }", "void m() { if (a) { b(); } c(); }"),
        ("void m(int a) {}", "void m(long a) {}"),
        ("@Admin void m() {}", "void m() {}"),
        ("synchronized void m() {}", "void m() {}"),
        ('void m() { s = """\n  a\n  """; }', 'void m() { s = """\n   a\n  """; }'),
        ("void m() { // \\u000a a();\n }", "void m() { }"),
        ("void m() { /* \\u002a/ a(); /* */ }", "void m() { }"),
    ],
)
def test_other_code(one, other):
    assert of_member(one) != of_member(other)
