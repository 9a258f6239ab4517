"""Each format of prose gives the extractor the same tree."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from reqlens.requirements.documents import pdf as pdf_parser
from requirements.results import contents, fields, only_message, pdf, problems, saved

SAME = {
    "a.md": """
        ## REQ-1: Lockout

        Five *wrong* PINs lock it:

        - for an hour

        ## Others

        | ID | Name | Description |
        |---|---|---|
        | F0010 | Receipt | It is printed. |
    """,
    "a.adoc": """
        :tries: Five
        // REQ-8: A comment
        == REQ-1: Lockout

        {tries} _wrong_ link:x.html[PINs] lock it:

        * for an hour

        == Others

        [cols="1h,2*"]
        |===
        |ID |Name |Description

        |[[F0010]]<<F0010>>
        |Receipt
        a|It is printed.
        |===
    """,
    "a.rst": """
        REQ-1: Lockout
        ==============

        Five *wrong* :term:`PINs` lock it:

        - for an hour

        .. REQ-8: A comment

        Others
        ======

        .. list-table::

           * - ID
             - Name
             - Description
           * - F0010
             - Receipt
             - It is printed.
    """,
    "a.html": """
        <title>REQ-7: The title</title><nav><ul><li>REQ-8: The menu</ul></nav>
        <h2>REQ-1: Lockout<a class="headerlink" href="#a">¶</a></h2>
        <p>Five <em>wrong</em>
          PINs lock it:
        <ul><li><p>for an hour</ul>
        <h2>Others</h2>
        <table><tr><th>ID<th>Name<th>Description
        <tr><td>F0010<td>Receipt<td>It is printed.</table>
    """,
}


@pytest.mark.parametrize(
    ("name", "lines"),
    [("a.md", [1, 11]), ("a.adoc", [3, 15]), ("a.rst", [1, 18]), ("a.html", [2, 8])],
)
def test_one_document_in_each_format(read, name, lines):
    found = read({name: SAME[name]})
    assert contents(found) == [
        ("REQ-1", "Lockout", "Five wrong PINs lock it:\n- for an hour"),
        ("F0010", "Receipt", "It is printed."),
    ]
    assert fields(found, "line") == lines


def test_asciidoc_anchors_attached_blocks_and_merged_cells(read):
    text = """
        [[REQ-1]]
        == Lockout

        It is [.line-through]#not# locked.

        == More

        * REQ-2: Fees are shown.
        +
        ----
        2 coins
        ----

        |===
        |Parent |ID |Text
        .2+|REQ-1 |<<third>> |[[third,REQ-3]]One a\\|b
        |REQ-4 |Two
        |===
    """
    found = read({"a.adoc": text})
    assert contents(found) == [
        ("REQ-1", "Lockout", "It is ~~not~~ locked."),
        ("REQ-2", "", "Fees are shown.\n\n2 coins"),
        ("REQ-3", "", "One a|b"),
        ("REQ-4", "", "Two"),
    ]
    assert fields(found, "parents")[2:] == [("REQ-1",), ("REQ-1",)]


def test_asciidoc_attributes_cannot_blow_up(read):
    doubling = ":a: xx\n" + ":a: {a}{a}\n" * 200
    assert len(read({"a.adoc": doubling + "\nREQ-1: {a}"}).requirements[0].text) == 2000


def test_sphinx_needs_directives(read):
    text = """
        .. needtable::
           :filter: id == "R_9"

        .. safety_req:: Late fee
           :id: R_1
           :status: draft
           :rationale: Books come back sooner

           Late days cost coins.

           .. spec:: Rounding
              :id: S_1

              To whole coins.

        .. test:: Three days
           :id: T_1
           :links: R_1, S_1

        .. item:: R_2 Receipt

           It is printed.
    """
    found = read({"docs/requirements/fees.rst": text}, named=[])
    assert contents(found) == [
        ("R_1", "Late fee", "Late days cost coins.\n\nBooks come back sooner"),
        ("S_1", "Rounding", "To whole coins."),
        ("T_1", "Three days", ""),
        ("R_2", "Receipt", "It is printed."),
    ]
    assert fields(found, "line", "kind", "parents", "expects_code") == [
        (4, "safety_req", (), False),
        (11, "spec", ("R_1",), True),
        (16, "test", ("R_1", "S_1"), False),
        (20, "item", (), True),
    ]


@pytest.mark.parametrize(
    "directive", ["include:: {}", "raw:: html\n   :file: {}", "csv-table::\n   :file: {}"]
)
def test_restructuredtext_opens_no_other_file(read, tmp_path, directive):
    text = f"REQ-1: One\n==========\n\n.. {directive.format(tmp_path / 'notes')}\n"
    found = read({"a.rst": text, "notes": "private words"}, named=["a.rst"])
    assert fields(found, "id") == ["REQ-1"]
    assert "private words" not in found.requirements[0].text


def test_a_table_written_as_html_in_markdown(read):
    table = "<table>\n<tr><th>ID<th>Text\n<tr><td>A-1<td>It locks.\n</table>"
    found = read({"a.md": "# Bank\n\n" + table})
    assert (contents(found), fields(found, "line")) == ([("A-1", "", "It locks.")], [5])


def test_text_as_in_an_rfc(read_settled):
    pages = [
        "1.  Introduction\n\n   Readers must know the desk.\n\n2.  Loans\n\n   "
        "A desk MUST lend for\n",
        "   two weeks.  It MUST NOT lend twice.\n\n   o  A clerk SHOULD smile.\n",
    ]
    text = "\f".join(f"Desk Protocol\n\n{page}\nAda  [Page {n}]\n" for n, page in enumerate(pages))
    found = read_settled({"rfc.txt": text})
    assert contents(found) == [
        ("lend-for-two-weeks", "", "A desk MUST lend for\ntwo weeks."),
        ("not-lend-twice", "", "It MUST NOT lend twice."),
        ("a-clerk-should-smile", "", "A clerk SHOULD smile."),
    ]


def test_pdf(read):
    first = [
        "Bank SRS",
        "#2 Loans",
        "REQ-1 A loan lasts two weeks.",
        "REQ-2 A member may",
        "Page 1",
    ]
    second = ["Bank SRS", "renew it once.", "#3 Glossary", "Loan: a book that is out.", "Page 2"]
    found = read({"docs/SRS.pdf": pdf(first, second)}, named=[])
    assert contents(found) == [
        ("REQ-1", "", "A loan lasts two weeks."),
        ("REQ-2", "", "A member may\nrenew it once."),
    ]
    assert fields(found, "line", "place")[1] == (None, "page 1")


def test_line_numbers_in_the_margin_of_a_pdf(read):
    lines = [part for n in range(15) for part in ("A desk MUST keep", f"rule {n} [LEND-{n}].")]
    found = read({"a.pdf": pdf([f"{n} {line}" for n, line in enumerate(lines, 1)])})
    assert contents(found)[14] == ("LEND-14", "", "A desk MUST keep rule 14.")


def test_a_pdf_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(pdf_parser, "MAX_PAGES", 2)
    assert "limit of 2 pages" in only_message(read({"a.pdf": pdf(["One"], ["Two"], ["Three"])}))


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [("scan.pdf", pdf([]), "OCR"), ("old.doc", b"\xd0\xcf\x11\xe0", "save it as .docx")],
)
def test_text_that_is_out_of_reach_says_what_to_do(read, name, content, advice):
    found = read({"requirements/a.md": "## A-1: One", f"requirements/{name}": content}, named=[])
    assert problems(found) == [(f"requirements/{name}", None, "no-requirements")]
    assert advice in only_message(found)


def test_an_export_beside_its_source_is_not_read(read):
    files = {"docs/SRS.md": "## A-1: One", "docs/SRS.pdf": pdf(["A-1: An older one"])}
    assert contents(read(files, named=[])) == [("A-1", "One", "")]


def test_words_fields_equations_and_struck_words(read):
    document = docx.Document()
    paragraph = document.add_paragraph("REQ-1: Lock after ")
    field = "<w:r><w:t>five</w:t></w:r>"
    paragraph._p.append(
        parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="REF n">{field}</w:fldSimple>')
    )
    paragraph.add_run(" or six").font.strike = True
    paragraph.add_run(" for ")
    fraction = (
        "<m:f><m:num><m:r><m:t>n</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    )
    paragraph._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{fraction}</m:oMath>"))
    assert contents(read({"a.docx": saved(document)})) == [
        ("REQ-1", "", "Lock after five~~ or six~~ for (n)/(2)")
    ]


def test_word_with_typed_contents_and_headings(read):
    document = docx.Document()
    document.add_paragraph("3.1\tUC-1: Pay.............. 3")
    document.add_paragraph("3.2\tUC-2: Renew............ 4")
    document.add_heading("UC-1 : Pay", 2)
    document.add_paragraph("At the desk.")
    document.add_paragraph().add_run("UC-2 : Renew").bold = True
    document.add_paragraph("For two weeks.")
    document.add_paragraph().add_run("5.1 Qualities").bold = True
    for line in ("US1 - Help is near.", "US2 - A tour is shown.", "PE1 - A search is fast."):
        document.add_paragraph(line)
    found = read({"a.docx": saved(document)})
    assert contents(found) == [
        ("UC-1", "Pay", "At the desk."),
        ("UC-2", "Renew", "For two weeks."),
        ("US1", "", "Help is near."),
        ("US2", "", "A tour is shown."),
        ("PE1", "", "A search is fast."),
    ]
    assert set(fields(found, "parents")) == {()}


def test_broken_restructuredtext_is_reported_and_a_short_underline_is_not(read):
    text = "REQ-1: Lockout\n=====\n\nIt locks.\n\nMore\n=====\n\n+---+\n| F1 | Two |\n+---+\n"
    found = read({"a.rst": text})
    assert fields(found, "id", "text") == [("REQ-1", "It locks.")]
    assert "markup of" in only_message(found)


def test_a_ruled_table_in_a_pdf_runs_over_pages(read):
    first = ["#1 Loans", "ID|Title|Description", "REQ-1|Lend|A book is lent"]
    found = read({"a.pdf": pdf(first, ["||for a week.", "REQ-2|Renew|Only once."])})
    assert contents(found) == [
        ("REQ-1", "Lend", "A book is lent for a week."),
        ("REQ-2", "Renew", "Only once."),
    ]
