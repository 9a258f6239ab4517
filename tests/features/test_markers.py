import pytest

from reqlens.code.java.parser import parse_java


def marked(source, own=""):
    return [(each.requirement, each.marked) for each in parse_java(source, own).markers]


@pytest.mark.parametrize(
    ("marker", "ids"),
    [
        ("// @req REQ-1", ["REQ-1"]),
        ("// @req: REQ-1, REQ-2.", ["REQ-1", "REQ-2"]),
        ("// @req REQ-1 REQ-2 and REQ-3", ["REQ-1", "REQ-2", "REQ-3"]),
        ("// @req REQ-1, which locks the account", ["REQ-1"]),
        ("// @req REQ-1 locks the account", ["REQ-1"]),
        ("// @req REQ-1,\n// REQ-2,\n// REQ-3", ["REQ-1", "REQ-2", "REQ-3"]),
        ("// @req REQ-1,\n// @req REQ-2", ["REQ-1", "REQ-2"]),
        ("/** Locks.\n * @req REQ-1,\n *      REQ-2\n * @param x it */", ["REQ-1", "REQ-2"]),
        ("/** @req REQ-1,\n * @param x it */", ["REQ-1"]),
        ("/*@req REQ-1*/", ["REQ-1"]),
        ("/** {@req REQ-1} (@req 001-login/FR-2) */", ["REQ-1", "001-login/FR-2"]),
        ('// @req "Use case 7", Größe-1', ["Use case 7", "Größe-1"]),
        ("// @req 2.1, 2.3", ["2.1", "2.3"]),
        ("// [impl->dsn~a.b-c~2]", ["dsn~a.b-c~2"]),
        ("// [ utest -> dsn~a~1 ] [itest->dsn~b~1]", ["dsn~a~1", "dsn~b~1"]),
        ("// [impl~~3->req~a~1, req~b~1]", ["req~a~1", "req~b~1"]),
        ("// [dsn~name~3->req~a~1>>impl,utest]", ["req~a~1"]),
        ("// @relation(REQ-1, REQ-2, scope=function, role=Implementation)", ["REQ-1", "REQ-2"]),
        ("/** @relation{REQ-1} */", ["REQ-1"]),
        ("/** @relation(REQ-1,\n * REQ-2\n * ) */", ["REQ-1", "REQ-2"]),
        ("// @relation(REQ-1,\n//   REQ-2, scope=function)", ["REQ-1", "REQ-2"]),
        ("// @relation(REQ-1, scope = function)", ["REQ-1"]),
        ("// @relation(REQ-1, scope=range_end)", []),
        ('@Requirements("REQ_1")', ["REQ_1"]),
        ('@io.github.Requirements(value = {"A", // "no"\n "sys:B"})', ["A", "sys:B"]),
        ('@SVCs("SVC_1")', ["SVC_1"]),
        ("// @need-ids: REQ_1, REQ_2", ["REQ_1", "REQ_2"]),
        ("/** @wi.implements shop/EL-115:164 a message */", ["EL-115"]),
        ("/** {@wi\n * EL-115} */", ["EL-115"]),
        ('// @Requirements("REQ_1")', []),
        ('@Named("@req REQ-1")', []),
        ("/** Write {@code @req REQ-1} or `@req REQ-2`, or mail me@req REQ-3. */", []),
        ("// @requires x, @request y, chunk[i], a -> b~c", []),
    ],
)
def test_dialects(marker, ids):
    source = f"class A {{\n{marker}\nvoid m() {{}} }}"
    assert marked(source) == [(each, "A#m()") for each in ids]
    lines = source.split("\n")
    for each in parse_java(source).markers:
        assert lines[each.at.line - 1][each.at.column :].startswith(each.requirement)


def test_places():
    source = """
        // @req file
        package p;
        /** @req type */
        class A {
            // @req field
            int x;
            int y; // @req trailing
            void first() {
                // @req inside
                run(() -> { /* @req lambda */ });
                // @req last
            } // @req closing
            @Override
            // @req between
            public void second() { // @req opening
                new Thread() {
                    // @req anonymous
                    public void run() {}
                };
                // @relation(whole, scope=class)
            }
            enum E {
                // @req constant
                ONE,
                TWO
            }
            // @req end
        }
    """
    assert dict(marked(source)) == {
        **dict.fromkeys(["file", "type", "field", "trailing", "whole", "end"], "p.A"),
        **dict.fromkeys(["inside", "lambda", "last", "closing"], "p.A#first()"),
        **dict.fromkeys(["between", "opening"], "p.A#second()"),
        "anonymous": "p.A.second.$Thread#run()",
        "constant": "p.A.E",
    }


def test_a_marker_before_the_next_method_is_not_the_previous_ones():
    source = """class A { void a() {} /* @req R-1 */ void b() {}
        void c() {}
        // @req R-2

        void d() {} }"""
    assert marked(source) == [("R-1", "A#b()"), ("R-2", "A#d()")]


def test_literals_hold_no_markers():
    body = 's = "// @req R-1", t = """\n // [impl->dsn~a~1]\n """; c = \'"\'; // @req R-2\n'
    assert marked(f"class A {{ void m() {{ {body} }} }}") == [("R-2", "A#m()")]


def test_strictdocs_skip_turns_markers_off():
    source = """class A {
        // @relation(skip, scope=range_start)
        // @relation(R-1, scope=function)
        void a() {}
        // @relation(skip, scope=range_end)
        // @relation(R-2, scope=function)
        void b() {}
    }"""
    assert marked(source) == [("R-2", "A#b()")]


@pytest.mark.parametrize(
    ("marker", "own"),
    [
        ("// Traces: R-1 and some prose", r"// Traces: (\S+)"),
        ("/* Traces: R-1 */", r"Traces: (\S+) \*/"),
        ("/* Traces: R-1 */", r"Traces: (.*)"),
        ("/* Traces: R-1*/", r"Traces: (\S+)"),
        ("// @req R-1", r"@req (\S+)"),
        ('@Requirements({"R-1"})', ""),
    ],
)
def test_marking_code_does_not_change_it(marker, own):
    def parsed(text):
        return parse_java(f"class A {{\n{text}\nint m() {{ return 1; /* end */ }} }}", own)

    assert [each.requirement for each in parsed(marker).markers] == ["R-1"]
    fingerprints = [[d.fingerprint for d in parsed(text).declarations] for text in (marker, "")]
    assert fingerprints[0] == fingerprints[1]


def test_an_unknown_id_proposes_the_nearest(linked):
    linked.edit("src/Bank.java", "    private", "    // @req req-2\n    private")
    assert linked.complaints()[0] == (
        "src/Bank.java:12: unknown-requirement: "
        "no requirement has the id req-2; did you mean REQ-2?"
    )


def test_markers_among_test_resources_are_data(linked):
    linked.write("src/test/resources/Sample.java", "// @req SAMPLE-1\nclass Sample {}")
    assert linked.failures() == []


def test_a_filtered_out_requirement_is_neither_unknown_nor_broken(project):
    project.write("requirements.csv", "id,title,status\nR-1,Lock,open\nR-2,Fine,later\n")
    project.write("A.java", "// @req R-1, R-2\nclass A { void m() {} }")
    project.confirm("R-2", "A#m")
    project.watch()
    project.write("reqlens.toml", '[reading]\nskip-statuses = ["later"]\n')
    assert project.links() == ["R-1 A confirmed"]
    assert project.failures() == []


def test_strictdocs_range_marks_each_declaration_in_it():
    source = """class A {
        // @relation(R-1, scope=range_start)
        void a() {}
        void b() { new Thread() { public void run() {} }; }
        // @relation(R-1, scope=range_end)
        void c() {}
    }"""
    assert marked(source) == [("R-1", "A#a()"), ("R-1", "A#b()")]
