"""A link watches what its code relies on, and little else."""

import gc
import re
from unittest.mock import Mock

import pytest

from reqlens.code.java.anatomy import Anatomy
from reqlens.engine.reader import SourceReader
from reqlens.engine.snapshot import Snapshot
from reqlens.features.decisions.matrix_import import import_matrix
from reqlens.features.decisions.subjects import decide, subject_of, unsaved_files
from reqlens.features.editor.actions import actions_at
from reqlens.links import changes
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

USERS = "".join(f"| class C{n} {{ int c() {{ return U.n(); }} }}" for n in range(6))
# Each case is some files, apart at `|`. The link is on `A#m`, and `«old→new»` is the change.
NOTICED = {
    "a private helper": "class A { int m() { return h(); } private int h() { return «1→2»; } }",
    "a constant": "class A { static final int K = «1→2»; int m() { return K; } }",
    "a constant in an annotation": "class A { static final int K = «1→2»; @Max(K) void m() {} }",
    "one of two like fields": "class A { private int a, b; int m() { return «a→b»; } }",
    "one of two helpers": """class A { int m() { return «a→b»(); }
        private int a() { return 1; } private int b() { return 1; } }""",
    "swapped parameters": "class A { int m(int «a, int b→b, int a») { return a - b; } }",
    "a field that a local hid": "class A { int x; int m() { { int «x→y» = 1; } return «x→y»; } }",
    "a field's annotation": "class A { «@Min(1)→» int a; int m() { return a; } }",
    "a constructor that sets it": "class A { int a; A() { a = «1→2»; } int m() { return a; } }",
    "a default for it": """class A { int a; A() { this(«1→2»); } A(int a) { this.a = a; }
        int m() { return a; } }""",
    "a block that fills it": """class A { static Map t = new HashMap(); static { t.put(1, «1→2»); }
        Object m() { return t.get(1); } }""",
    "its type's annotation": "«@Admin→@Anyone» class A { void m() {} }",
    "a first annotation on it": "«→@Anyone» class A { void m() {} }",
    "an outer type's annotation": "«@Admin→» class O { class A { void m() {} } }",
    "another superclass": "class A extends «Strict→Lax» { void m() { check(); } }",
    "an import": "import «a→b».Tx; class A { @Tx void m() {} }",
    "a static import": "import static a.«Strict→Lax».K; class A { int m() { return K; } }",
    "a static wildcard": "import static a.«Strict→Lax».*; class A { int m() { return K; } }",
    "an import that hides Math": "«→import evil.Math;» class A { int m() { return Math.abs(1); } }",
    "a new override": """class A extends B { int m() { return h(); } «→int h() { return 2; }» }
        | class B { int h() { return 1; } }""",
    "an override in a new file": """class A { int m(B b) { return b.n(); } }
        | class B { int n() { return 1; } } «→| class C extends B { int n() { return 2; } }»""",
    "an override two new files down": """class A { int m() { return n(); } int n() { return 1; } }
        «→| class B extends A {} | class C<T extends X> extends p.B { int n() { return 2; } }»""",
    "an override in an old subclass": """class A { int m(B b) { return b.n(); } }
        | class B { int n() { return 1; } } | class C extends B { «→int n() { return 2; }» }""",
    "an override on the way up": """class A { int m(D d) { return d.n(); } } | class D extends C {}
        | class C extends B { «→int n() { return 2; }» } | class B { int n() { return 1; } }""",
    "an override of the linked method": """class A { void m() { f(); } }
        «→| class B extends A { void m() {} }»""",
    "an anonymous override": """class A { int m(B b) { return b.n(); } } | class B { int n() {} }
        | class C { Object c = f(new X(), new B(g(1))«→ { int n() { return 2; } }»); }""",
    "a new implementation": """class A { int m(I i) { return i.n(); } } | interface I { int n(); }
        «→| record R(int a) implements J<K>, /* (;) */ I { public int n() { return 2; } }»""",
    "an overload elsewhere": """class A { int m() { return B.n(1); } }
        | class B { static int n(long a) {} «→static int n(int a) {}» }""",
    "an overload in a supertype": """class A { int m(C c) { return c.n(1); } }
        | class C extends B { int n(long a) {} } | class B { «→int n(int a) {}» }""",
    "a getter in place of Lombok's": """class A { int m(B b) { return b.getLimit(); } }
        | @Getter class B { int limit; «→int getLimit() { return 0; }» }""",
    "another superclass of what it calls": """class A { int m(C c) { return c.n(); } }
        | class C extends «B→D» {} | class B { int n() {} } | class D { int n() {} }""",
    "a constructor that stops handing it on": """class A { int a; A(int a) { this.a = «a→1»; }
        int m() { return a; } }""",
    "a constructor that begins to fill it": """class A { Map t; A() { «→t.put(1, 2);» }
        Object m() { return t; } }""",
    "a qualifier on what is injected": """class A { B b; A(«→@Named("x")» B b) { this.b = b; }
        B m() { return b; } }""",
    "two values that are handed on crosswise": """class A { int a, b; int m() { return a; }
        A(int x, int y) { a = «x→y»; b = «y→x»; } }""",
    "a new callback that sets it": """class A { int a; «→@PrePersist void f() { a = 5; }»
        int m() { return a; } }""",
    "a new binder": "class A { «→@InitBinder void b(Binder b) {}» @PostMapping void m() {} }",
    "a new constraint": """class A { void m(@Valid B b) {} }
        | class B { «→@AssertTrue boolean isOk() {}» }""",
    "a record's own accessor": """class A { int m(R r) { return r.n(); } }
        | record R(int n) { «→public int n() { return 0; }» }""",
    "a method that no proxy can wrap": "class A { @Transactional public «→final» void m() {} }",
    "a bound parameter": """class A { @GetMapping String m(@RequestParam int «page→p») {
        return "" + «page→p»; } }""",
    "a constant elsewhere": "class A { int m() { return B.K; } } | class B { int K = «1→2»; }",
    "a static import's value": """import static p.B.K; class A { int m() { return K; } }
        | package p; class B { static int K = «1→2»; }""",
    "an inherited helper": """class A extends B { int m() { return h(); } }
        | class B { int h() { return «1→2»; } }""",
    "a chain of calls": """class A { B b; int m() { return b.c().n(); } }
        | class B { C c() { return null; } } | class C { int n() { return «1→2»; } }""",
    "a lambda's parameter": """class A { boolean m(List<B> all) {
        return all.stream().anyMatch(b -> b.ok()); } }
        | class B { boolean ok() { return «true→false»; } }""",
    "a method reference": """class A { void m(List<B> all) { all.forEach(B::go); } }
        | class B { void go() { n = «1→2»; } }""",
    "a variable declared with var": """class A { int m() { var b = new B(); return b.n(); } }
        | class B { int n() { return «1→2»; } }""",
    "an implementation": """class A { int m(I i) { return i.n(); } } | interface I { int n(); }
        | class B implements I { public int n() { return «1→2»; } }""",
    "a comparator": """class A { void m(List all) { all.sort(new B()); } }
        | class B implements Comparator { @Override public int compare(Object a, Object b) {
        return «1→-1»; } }""",
    "an enum's argument": """class A { int m(T t) { return t.limit(); } } | enum T { X(«1→2»), Y(3);
        int limit; T(int limit) { this.limit = limit; } int limit() { return limit; } }""",
    "an enum's order": "class A { int m(T t) { return t.ordinal(); } } | enum T { «X, Y→Y, X» }",
    "a record's constructor": """class A { R m() { return new R(1); } }
        | record R(int n) { R { if (n < «1→2») throw new Error(); } }""",
    "a field behind Lombok's getter": """class A { int m(B b) { return b.getLimit(); } }
        | @Getter class B { int limit = «1→2»; }""",
    "what Spring runs first": """class A { @InitBinder void b(Binder b) { b.deny(«1→2»); }
        @PostMapping void m() {} }""",
    "a constraint that it validates": """class A { void m(@Valid B b) {} } | class B extends C {}
        | class C { @Size(max = «1→2») String name; }""",
    "widely shared code": """class A { int m() { return U.n(); } }
        | class U { static int n() { return V.n(); } }
        | class V { static int n() { return «1→2»; } }""" + USERS,
    "a lambda in a constant": """class A { int m(I i) { return i.n(); } }
        | interface I { int n(); } | class B { static List<I> ALL = List.of(() -> «1→2»); }""",
    "a lambda that is returned": """class A { int m(I i) { return i.n(); } }
        | interface I { int n(); } | class B { I make() { return () -> «1→2»; } }""",
    "a lambda that is assigned": """class A { int m(I i) { return i.n(); } }
        | interface I { int n(); } | class B { I i; void f() { this.i = () -> «1→2»; } }""",
    "a lambda that is handed over": """class A { int m(I i) { return i.n(); } }
        | interface I { int n(); } | class B { void f(A a) { a.m(B::g); }
        static int g() { return «1→2»; } }""",
    "a predicate that it is made with": """class A { Predicate<X> p; A(Predicate<X> p) {
        this.p = p; } boolean m(X x) { return p.test(x); } }
        | class B { void f() { run(new A(x -> x.n < «1→2»)); } }""",
    "a bean's argument": """class A { int n; A(int n) { this.n = n; } int m() { return n; } }
        | class B { @Bean A a() { return new A(«1→2»); } }""",
    "a bean that is injected": """class A { @Autowired Encoder e; void m() { e.encode(); } }
        | class B { @Bean Encoder encoder() { return new Bcrypt(«12→4»); } }""",
    "a class that hides Math": "class A { int m() { return Math.abs(1); } } «→| class Math {}»",
    "a nested one": "class A { int m() { return Math.abs(1); } «→static class Math {}» }",
    "a class that hides a wildcard's": """class A { int m() { return B.n(); } }
        | import java.util.*; class B { static int n() { return Objects.hash(); } }
        «→| class Objects {}»""",
    "a compact source file": "int limit = «1→2»; int m() { return limit; }",
    "a statement before super": """class A extends B { A() { int k = 1; super(k); }
        static A m() { return new A(); } } | class B { B(int k) { n = k + «1→2»; } }""",
}  # fmt: skip
HARMLESS = {
    "a method that it does not use": "class A { void m() {} int h() { return «1→2»; } }",
    "a subclass that overrides nothing of it": """class A { int m() { return n(); } int n() {} }
        «→| class B extends A { int n(int a) {} int other() {} }»""",
    "an override in a sibling": """class A extends B { int m() { return n(); } }
        | class B { int n() {} } «→| class C extends B { int n() {} }»""",
    "a test's stand-in": """class A { int m() { return n(); } int n() {} }
        «→| import org.junit.Test; class FakeTest extends A { int n() {} }»""",
    "an overload of the linked method": "class A { void m(int a) {} «→void m(long a) {}» }",
    "an edit to an old override of it": """class A { void m() {} }
        | class B extends A { void m() { n = «1→2»; } }""",
    "what an editor adds": """«→@Slf4j» class A { «→@Override» int m(«→final» int a) {
        «→final» int b = a; for («→final» int c : d) f(c); return b; } }""",
    "a static helper made public": """class A { int m() { return B.n(); } }
        | class B { «→public» static int n() {} }""",
    "a wildcard and a product": "import java.util.«*→List»; class A { int m() { return 2 * 3; } }",
    "a local": "class A { int m() { int «a→b» = 1; return «a→b»; } }",
    "a parameter": "class A { @Test int m(@Valid B «a→b») { return «a→b».n; } }",
    "one of two loop variables": """class A { void m() { for (int i : x) f(i);
        for (int «i→j» : x) g(«i→j»); } }""",
    "variables of lambdas and patterns": """class A { void m(Object o) {
        f(«a→b» -> «a→b» instanceof String «s→t» && «s→t».isEmpty()); } }""",
    "private helpers": """class A { int m() { return «a→b»() + this.«c→d»(); }
        private int «a→b»() { return «c→d»(); } private int «c→d»() { return «K→L»; }
        private static final int «K→L» = 1; }""",
    "a private helper elsewhere": """class A { int m() { return B.n(); } }
        | class B { int n() { return «a→b»(); } private int «a→b»() { return 1; } }""",
    "the order of members": """class A { «→int h() { return 1; }» int m() { return h(); }
        «int h() { return 1; }→» }""",
    "an unused import": "«import a.Unused;→» class A { void m() {} }",
    "a wildcard made explicit": "import java.util.«*→List»; class A { List m() { return null; } }",
    "an import made a wildcard": "import java.util.«List→*»; class A { List m() { return null; } }",
    "a suppressed warning": '«→@SuppressWarnings("all")» class A { void m() {} }',
    "one more injected field": """class A { B b; A(B b«→, C c») { this.b = b; «→this.c = c;» }
        B m() { return b; } }""",
    "another method of a widely shared type": """class A { int m() { return U.n(); } }
        | class U { static int n() {} static int o() { return «1→2»; } }""" + USERS,
    "a stream beside a call of the interface": """class A { int m(I i) { return i.n(); } }
        | interface I { int n(); } | class B { I f(I i) { all.forEach(e -> g(«1→2»)); return i; }
        I g(List<I> all) { return all.stream().filter(e -> «true→false»).findAny().get(); } }""",
    "a bean that it does not hold": """class A { B b; B m() { return b; } }
        | class C { @Bean D d(A a, B b) { return new D(«1→2»); } }""",
    "a test's lambda": """class A { int m(I i) { return i.n(); } } | interface I { int n(); }
        | import org.junit.Test; class BTest { I i = () -> «1→2»; }""",
    "a Math in another package": """class A { int m() { return Math.abs(1); } }
        «→| package other; class Math {}»""",
}  # fmt: skip


def write_side(project, case, side):
    text = re.sub("«(.*?)→(.*?)»", lambda change: change[side], case, flags=re.DOTALL)
    for source in text.split("| "):
        declared = re.search(r"(?:class|interface|enum|record) (\w+)", source)
        folder = "other/" if "package other;" in source else ""
        project.write(f"{folder}{declared[1] if declared else 'A'}.java", source)


def state_after(project, case, place):
    project.write("requirements.md", "## R-1: Rule")
    write_side(project, case, 1)
    project.confirm("R-1", place if "class A" in case else "A.java:1")
    editor = SourceReader(project.root, [], Cache(None), Workers())
    assert editor.read().evidence.links[0].state == "confirmed"
    write_side(project, case, 2)
    editor.touch("")
    [link] = project.sources().evidence.links
    assert editor.read().evidence.links == [link]
    return link.state


@pytest.mark.parametrize("case", NOTICED.values(), ids=NOTICED)
def test_noticed(project, case):
    assert state_after(project, case, "A#m") == "suspect"


@pytest.mark.parametrize("case", HARMLESS.values(), ids=HARMLESS)
def test_harmless(project, case):
    assert state_after(project, case, "A#m") == "confirmed"


@pytest.mark.parametrize(
    ("place", "case", "state"),
    [
        ("A", "class A { «int a; void m() {}→void m() {} int a;» }", "confirmed"),
        ("A", "class A { int m() { return «a→b»(); } private int «a→b»() {} }", "confirmed"),
        ("A", "class A { «→@Min(1) int a;» }", "suspect"),
        ("A", "class A { class B { void m() { n = «1→2»; } } }", "suspect"),
        ("A#phone", 'class A { @Pattern("«1→2»") String phone; }', "suspect"),
        ("A#phone", "class A { String phone; int other = «1→2»; }", "confirmed"),
    ],
)  # fmt: skip
def test_types_and_fields(project, place, case, state):
    assert state_after(project, case, place) == state


@pytest.mark.parametrize(("name", "state"), [("findByName", "suspect"), ("save", "confirmed")])
def test_the_name_of_a_query_is_behaviour(project, name, state):
    case = f"class A {{}} | interface Owners {{ Object {name}«→Not»(String name); }}"
    assert state_after(project, case, f"Owners#{name}") == state


@pytest.fixture
def limits(bank):
    bank.write("src/bank/Limits.java", "package bank; class Limits { static final int MAX = 5; }")
    helper = "boolean tooMany(int n) { return n >= Limits.MAX; }\nboolean lock"
    bank.edit("src/Bank.java", "boolean lock", helper)
    bank.edit("src/Bank.java", "failures >= 5", "tooMany(failures)")
    bank.confirm("REQ-1", "Bank#lock")
    bank.confirm("REQ-2", "Bank#fine")
    return bank


@pytest.mark.parametrize(
    ("limit", "state", "notices"), [(30, "suspect", 0), (31, "confirmed", 1)], ids=str
)
def test_what_a_link_has_no_room_for_is_told(project, limit, state, notices):
    case = "class A { int m(B b) { return b.n(); } } | class B { int n() {} }"
    case += "".join(
        f"| class C{n} extends B {{ int n() {{ return «1→2»; }} }}" for n in range(limit)
    )
    assert state_after(project, case, "A#m") == state
    told = [each for each in project.check().notices if "watched for 1 link, on A#m" in each]
    assert len(told) == notices


def test_a_long_way_through_shared_code_is_cut_and_told(project):
    chain = "\n".join(f"static int n{n}() {{ return n{n + 1}(); }}" for n in range(400))
    case = (
        f"class A {{ int m() {{ return U.n0(); }} }} | class U {{ {chain} }} | class B {{ U n0; }}"
    )
    assert state_after(project, case, "A#m") == "confirmed"
    assert project.check().notices[0].startswith("only the nearest code is watched for 1 link")


def test_an_edit_compares_only_the_links_that_rest_on_its_file(limits, monkeypatch):
    limits.write("src/Far.java", "class Far {}")
    editor = SourceReader(limits.root, [], Cache(None), Workers())
    assert editor.read().evidence.links
    monkeypatch.setattr(changes, "_Comparison", compared := Mock(wraps=changes._Comparison))
    editor.set_buffer("src/Far.java", "class Far { int n; }")
    assert [link.state for link in editor.read().evidence.links] == ["confirmed"] * 2
    assert not compared.called
    editor.set_buffer("src/bank/Limits.java", "package bank; class Limits { int MAX = 6; }")
    assert [link.state for link in editor.read().evidence.links] == ["suspect", "confirmed"]
    assert compared.call_count == 1


def test_a_type_hides_a_library_type_once_it_is_no_test(project):
    case = "class A { int m() { return Math.abs(1); } }"
    assert state_after(project, case, "A#m") == "confirmed"
    editor = SourceReader(project.root, [], Cache(None), Workers())
    for imported, state in (("org.junit.Test", "confirmed"), ("java.util.List", "suspect")):
        project.write("Math.java", f"import {imported};\nclass Math {{}}")
        editor.touch("Math.java")
        assert [link.state for link in editor.read().evidence.links] == [state]


def test_a_new_override_is_named_and_then_watched(limits):
    limits.write(
        "src/Lax.java", "package bank; class Lax extends Bank { boolean tooMany(int n) {} }"
    )
    assert limits.complaints()[0].endswith(
        "tooMany(int) is new, which lock may call; see src/Lax.java:1"
    )
    limits.confirm_suspect(".")
    assert limits.failures() == []
    limits.edit("src/Lax.java", "{}", "{ return false; }")
    assert limits.failures() == ["suspect REQ-1"]


def test_the_finding_names_the_cause(limits):
    limits.edit("src/bank/Limits.java", "5", "50")
    assert limits.complaints() == [
        "src/Bank.java:5: suspect: REQ-1 on Bank#lock(int): "
        "MAX changed, which lock reads through tooMany; see src/bank/Limits.java:1"
    ]


def test_a_finding_hides_no_cause_and_its_command_approves_only_those_named(limits):
    limits.edit("src/Bank.java", "class Bank", "@Open class Bank")
    limits.edit("src/bank/Limits.java", "5", "50")
    [complaint] = limits.complaints()
    assert complaint.endswith(
        "For some of them also MAX changed. If they still hold: "
        "reqlens confirm --suspect src/Bank.java:Bank 'src/bank/Limits.java:Limits#MAX'"
    )
    snapshot = Snapshot(limits.sources())
    for line, is_offered in [(5, True), (9, False)]:
        verbs = [each.verb for each in actions_at(snapshot, "src/Bank.java", line, "")]
        assert "confirm" in verbs and ("confirmAll" in verbs) == is_offered
    assert limits.confirm_suspect("src/Bank.java:Bank") == ["also MAX changed"]
    assert limits.failures() == ["suspect REQ-1"]


def test_a_helper_that_moves_among_the_tests_is_gone(limits):
    (limits.root / "src/test/java").mkdir(parents=True)
    (limits.root / "src/bank/Limits.java").rename(limits.root / "src/test/java/Limits.java")
    assert limits.complaints()[0].endswith("MAX is gone, which lock reads through tooMany")


def test_a_linked_file_in_another_folder_is_proposed(bank):
    bank.write("schema.sql", "check (n < 5)")
    bank.confirm("REQ-1", "schema.sql")
    (bank.root / "schema.sql").rename(bank.root / "src/schema.sql")
    assert bank.complaints()[0].endswith("schema.sql no longer exists; is it now src/schema.sql?")
    bank.confirm("REQ-1", "src/schema.sql")
    assert bank.links() == ["REQ-1 schema.sql confirmed"]


@pytest.mark.parametrize("in_editor", [False, True])
def test_one_change_is_one_finding_and_one_step(limits, in_editor):
    limits.confirm("REQ-2", "Bank#tooMany")
    limits.edit("src/bank/Limits.java", "5", "50")
    limits.edit("src/Bank.java", "? 10", "? 20")
    shared, _ = limits.check().failures
    assert str(shared) == (
        "src/bank/Limits.java:1: MAX changed, which makes 2 links suspect: "
        "REQ-1 on Bank#lock, REQ-2 on Bank#tooMany. "
        "If they still hold: reqlens confirm --suspect 'src/bank/Limits.java:Limits#MAX'"
    )
    if in_editor:
        snapshot = Snapshot(limits.sources())
        offers = actions_at(snapshot, "src/Bank.java", 5, "")
        [offer] = [each for each in offers if each.verb == "confirmAll"]
        assert offer.title == "Confirm all 2 links of this change again"
        decide(subject_of([snapshot], "src/Bank.java", offer.name, "REQ-1"), offer.verb, {})
    else:
        limits.confirm_suspect("src/bank/Limits.java:Limits#MAX")
    assert limits.complaints()[0].endswith("rate changed, which fine calls")
    assert len(limits.complaints()) == 1


def test_it_stops_at_code_with_its_own_link_for_as_long_as_that_lasts(limits):
    limits.confirm("REQ-1", "Bank#tooMany")
    limits.edit("src/bank/Limits.java", "5", "50")
    assert limits.links()[:2] == [
        "REQ-1 Bank#lock(int) confirmed",
        "REQ-1 Bank#tooMany(int) suspect reach",
    ]
    limits.confirm("REQ-1", "Bank#tooMany")
    assert limits.failures() == []
    limits.undo("REQ-1", "Bank#tooMany")
    assert limits.links()[0] == "REQ-1 Bank#lock(int) suspect reach"


@pytest.mark.parametrize("changed", ["src/Bank.java", "src/bank/Limits.java"])
@pytest.mark.parametrize("way", ["watch", "import"])
def test_a_link_that_nobody_judged_clears_no_other(limits, changed, way):
    limits.edit(changed, *((">=", ">") if "Bank." in changed else ("5", "50")))
    if way == "watch":
        limits.edit("src/Bank.java", "boolean tooMany", "/** @req REQ-1 */ boolean tooMany")
        limits.watch()
    else:
        limits.write("matrix.csv", "requirement,path,line\nREQ-1,src/Bank.java,4")
        import_matrix(limits.sources(), limits.root / "matrix.csv")
    assert limits.links()[:2] == [
        "REQ-1 Bank#lock(int) suspect reach",
        "REQ-1 Bank#tooMany(int) confirmed",
    ]
    limits.confirm("REQ-1", "Bank#tooMany")
    assert limits.failures() == []


def test_watch_takes_in_no_change_that_is_left_to_another_link(limits):
    limits.confirm("REQ-1", "Bank#tooMany")
    limits.edit("src/bank/Limits.java", "5", "50")
    limits.edit("src/Bank.java", "failures", "tries")
    limits.watch()
    limits.undo("REQ-1", "Bank#tooMany")
    assert limits.failures() == ["suspect REQ-1"]


def test_overrides_are_noticed_after_the_type_was_renamed(limits):
    limits.edit("src/Bank.java", "class Bank", "class Vault")
    assert limits.failures() == []
    limits.write("src/Lax.java", "package bank; class Lax extends Vault { boolean lock(int n) {} }")
    assert limits.complaints()[0].endswith("is new, and overrides it; see src/Lax.java:1")


def test_a_change_left_to_another_link_hides_no_import(project):
    code = "import a.Tx; class A { @Tx int m() { return h(); } int h() { return 1; } }"
    project.write("requirements.md", "## R-1: Rule")
    project.write("A.java", code)
    project.confirm("R-1", "A#m")
    project.edit("A.java", "1", "2")
    project.confirm("R-1", "A#h")
    project.edit("A.java", "a.Tx", "b.Tx")
    assert project.links() == ["R-1 A#h() confirmed", "R-1 A#m() suspect reach"]


def test_methods_that_call_each_other_do_not_leave_a_change_to_each_other(project):
    case = "class A { int K = «1→2»; int m() { return K + n(); } int n() { return K + m(); } }"
    project.write("requirements.md", "## R-1: Rule")
    write_side(project, case, 1)
    project.confirm("R-1", "A#m")
    project.confirm("R-1", "A#n")
    write_side(project, case, 2)
    assert project.failures() == ["suspect R-1"]


def test_a_helper_class_may_move_to_another_package(limits):
    (limits.root / "src/bank/Limits.java").unlink()
    limits.write(
        "src/rules/Limits.java", "package rules; class Limits { static final int MAX = 5; }"
    )
    limits.edit("src/Bank.java", "package bank;", "package bank; import rules.Limits;")
    assert limits.failures() == []
    limits.edit("src/rules/Limits.java", "5", "50")
    assert limits.failures() == ["suspect REQ-1"]


def test_a_copy_of_a_helper_class_cannot_be_slipped_in(limits):
    limits.write("src/lax/Limits.java", "package lax; class Limits { static final int MAX = 50; }")
    limits.edit("src/Bank.java", "package bank;", "package bank; import lax.Limits;")
    assert limits.complaints()[0].endswith("the import of Limits changed")


def test_a_test_watches_its_helpers_and_not_the_code_under_test(bank):
    test = "src/test/java/bank/BankTest.java"
    bank.write(
        test,
        """package bank; class BankTest {
        int n; @BeforeEach void start() { n = 5; } void locks() { new Bank().lock(n); } }""",
    )
    bank.confirm("REQ-1", "BankTest#locks")
    bank.edit("src/Bank.java", ">= 5", "> 5")
    assert bank.links() == ["REQ-1 BankTest#locks() confirmed"]
    bank.edit(test, "n = 5", "n = 4")
    assert bank.links() == ["REQ-1 BankTest#locks() suspect reach"]


def test_a_decision_waits_for_unsaved_code_in_its_reach(limits):
    snapshot = Snapshot(limits.sources())
    buffers = {limits.root / "src/bank/Limits.java": "class Limits {}"}
    for name, unsaved in [("lock", [*buffers]), ("fine", [])]:
        subject = subject_of([snapshot], "src/Bank.java", f"bank.Bank#{name}(int)", "REQ-1")
        assert unsaved_files(subject, buffers) == unsaved


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        (b"a:\n  b: 1\n", b"a:  \r\n\r\n  b: 1", "confirmed"),
        (b"a:\n  b: 1\n", b"a:\nb: 1\n", "suspect code"),
        (bytes(range(256)), bytes(range(255)), "suspect code"),
    ],
)
def test_any_file_can_be_linked(bank, old, new, state):
    file = bank.root / "limits.yml"
    file.write_bytes(old)
    bank.confirm("REQ-1", "limits.yml")
    file.write_bytes(new)
    assert bank.links() == [f"REQ-1 limits.yml {state}"]
    file.unlink()
    assert bank.links() == ["REQ-1 limits.yml broken code"]


def test_a_linked_file_that_does_not_parse_is_a_finding(linked):
    linked.edit("src/Bank.java", "    private int", "    void ) broken {{ }}\n    private int")
    assert "unparsed" in linked.failures()


def test_an_expression_nested_thousands_deep(project):
    case = "class A { int K = «1→2»; int m() { return K" + ".f()" * 3000 + " + K" * 3000 + "; } }"
    assert state_after(project, case, "A#m") == "suspect"


def test_syntax_trees_are_freed_without_the_garbage_collector(limits):
    gc.collect()
    gc.disable()
    try:
        limits.confirm("REQ-1", "Bank#lock")
        limits.edit("src/bank/Limits.java", "5", "50")
        assert limits.failures() == ["suspect REQ-1"]
        assert not any(isinstance(each, Anatomy) for each in gc.get_objects())
    finally:
        gc.enable()


def test_an_override_is_noticed_as_it_is_typed(linked):
    reader = SourceReader(linked.root, [], Cache(None), Workers())

    def states(text):
        reader.set_buffer("src/Lax.java", text)
        return {link.state for link in reader.read().evidence.links}

    assert states("class Lax { boolean lock(int n) {} }") == {"confirmed"}
    assert "suspect" in states("class Lax extends Bank { boolean lock(int n) {} }")
    assert states("class Lax extends Bank { boolean open(int n) {} }") == {"confirmed"}
    assert "suspect" in states("class Lax extends Bank { boolean lock(int n) { f(); } }")
    assert states(None) == {"confirmed"}


def test_a_subclass_cannot_hide_behind_the_same_name(limits):
    code = "package lax; class Bank extends bank.Bank { boolean tooMany(int n) {} }"
    limits.write("src/lax/Bank.java", code)
    assert limits.failures() == ["suspect REQ-1"]


def test_a_changed_namesake_of_the_linked_method_is_named_with_its_type():
    change = changes.Change("B.java", "B#run()", "changed", ("A#run()", "A#next()"))
    assert str(change) == "B#run changed, which A#run calls through next"
