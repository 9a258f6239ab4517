from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from requirements.results import contents, fields, only_message, saved, zipped


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value


def test_word(read):
    document = docx.Document()
    document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH)
    document.add_paragraph("REQ-7: Only in the contents\t3", style="toc 1")
    document.add_heading("REQ-1: Lockout", 1)
    tracked = document.add_paragraph("Lock after ")._p
    tracked.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>3</w:delText></w:r></w:del>"))
    tracked.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>5 &lt; n</w:t></w:r></w:ins>"))
    document.add_heading("Payments", 1)
    split = document.add_paragraph("RE")
    split.add_run("Q-2").bold = True
    split.add_run("\tfees are shown.")
    document.add_heading("Tables", 1)
    add_table(document, [["Version", "Change"], ["1", "First draft"]])
    add_table(document, [["ID", "Requirement"], ["REQ-3", "Sign it.\nAlways."]])
    add_table(document, [["ID", "REQ-4"], ["Title", "Card"], ["Description", "One table each."]])
    found = read({"a.docx": saved(document)})
    assert contents(found) == [
        ("REQ-1", "Lockout", "Lock after 5 < n"),
        ("REQ-2", "", "fees are shown."),
        ("REQ-3", "", "Sign it.\nAlways."),
        ("REQ-4", "Card", "One table each."),
    ]
    assert fields(found, "line", "place")[:3] == [
        (None, 'heading "REQ-1: Lockout"'),
        (None, 'heading "Payments", paragraph 1'),
        (None, 'heading "Tables", table 2, row 2'),
    ]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_is_part_of_the_requirement_that_cites_it(read, kind):
    document = docx.Document()
    add_table(document, [["ID", "Requirement"], ["REQ-3", "Sign each transfer."]])
    citing = [
        document.add_heading("REQ-1: Lockout", 1),
        document.add_paragraph("Lock it."),
        document.tables[0].cell(1, 0).paragraphs[0],
    ]
    document.add_heading("REQ-2: Fees", 1)
    notes = ""
    for n, paragraph in enumerate(citing, 2):
        paragraph._p.append(parse_xml(f'<w:r {nsdecls("w")}><w:{kind}Reference w:id="{n}"/></w:r>'))
        notes += f'<w:{kind} w:id="{n}"><w:p><w:r><w:t>&lt; {n} days</w:t></w:r></w:p></w:{kind}>'
    with ZipFile(BytesIO(saved(document))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[f"word/{kind}s.xml"] = f"<w:{kind}s {nsdecls('w')}>{notes}</w:{kind}s>"
    assert contents(read({"a.docx": zipped(members)})) == [
        ("REQ-3", "", "Sign each transfer.\n(< 4 days)"),
        ("REQ-1", "Lockout", "(< 2 days)\n\nLock it. (< 3 days)"),
        ("REQ-2", "Fees", ""),
    ]


def value(kind, definition, inner="", attributes=""):
    reference = f"ATTRIBUTE-DEFINITION-{kind}-REF"
    return (
        f"<ATTRIBUTE-VALUE-{kind} {attributes}><DEFINITION><{reference}>{definition}</{reference}>"
        f"</DEFINITION>{inner}</ATTRIBUTE-VALUE-{kind}>"
    )


def string(definition, text):
    return value("STRING", definition, attributes=f'THE-VALUE="{text}"')


def node(key, children=""):
    return (
        f'<SPEC-HIERARCHY IDENTIFIER="h{key}"><OBJECT><SPEC-OBJECT-REF>{key}</SPEC-OBJECT-REF>'
        f"</OBJECT><CHILDREN>{children}</CHILDREN></SPEC-HIERARCHY>"
    )


def reqif(module="Bank", text_name="ReqIF.Text"):
    xhtml = "<THE-VALUE><x:div><x:p>Lock <x:b>it</x:b></x:p><x:p>n &lt; 5</x:p></x:div></THE-VALUE>"
    status = value("ENUMERATION", "s", "<VALUES><ENUM-VALUE-REF>e</ENUM-VALUE-REF></VALUES>")
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"
    xmlns:x="http://www.w3.org/1999/xhtml"><CORE-CONTENT><REQ-IF-CONTENT>
<DATATYPES><ENUM-VALUE IDENTIFIER="e" LONG-NAME="Draft"/></DATATYPES>
<SPEC-TYPES>
<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="i" LONG-NAME="ReqIF.ForeignID"/>
<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="c" LONG-NAME="ReqIF.ChapterName"/>
<ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="t" LONG-NAME="{text_name}"/>
<ATTRIBUTE-DEFINITION-ENUMERATION IDENTIFIER="s" LONG-NAME="Status"/>
</SPEC-TYPES><SPEC-OBJECTS>
<SPEC-OBJECT IDENTIFIER="{module}3"><VALUES>{string("i", 3)}{string("t", "Count")}{status}</VALUES>
</SPEC-OBJECT>
<SPEC-OBJECT IDENTIFIER="{module}2"><VALUES>{string("i", 2)}{value("XHTML", "t", xhtml)}</VALUES>
</SPEC-OBJECT>
<SPEC-OBJECT IDENTIFIER="{module}1"><VALUES>{string("c", "Login")}</VALUES></SPEC-OBJECT>
</SPEC-OBJECTS><SPEC-RELATIONS><SPEC-RELATION IDENTIFIER="r">
<SOURCE><SPEC-OBJECT-REF>{module}3</SPEC-OBJECT-REF></SOURCE>
<TARGET><SPEC-OBJECT-REF>{module}2</SPEC-OBJECT-REF></TARGET>
</SPEC-RELATION></SPEC-RELATIONS>
<SPECIFICATIONS><SPECIFICATION IDENTIFIER="m" LONG-NAME="{module}"><CHILDREN>
{node(module + "1", node(module + "2") + node(module + "3"))}
</CHILDREN></SPECIFICATION></SPECIFICATIONS>
</REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"""


def test_reqif(read):
    found = read({"a.reqif": reqif()})
    assert contents(found) == [("2", "", "Lock it\nn < 5"), ("3", "", "Count")]
    assert fields(found, "line", "status", "parents") == [(13, "", ()), (11, "Draft", ("2",))]


def test_reqifz_qualifies_numbers_that_repeat_across_modules(read):
    archive = zipped({"a.reqif": reqif("Bank"), "b/b.reqif": reqif("Shop"), "c.reqif": "<a>"})
    found = read({"a.reqifz": archive})
    assert fields(found, "id", "parents") == [
        ("Bank/2", ()),
        ("Bank/3", ("Bank/2",)),
        ("Shop/2", ()),
        ("Shop/3", ("Shop/2",)),
    ]
    assert found.by_id["Shop/2"].place == "b/b.reqif, line 13"
    assert found.is_ambiguous("2")
    assert only_message(found).startswith("c.reqif, line 1 cannot be read")


def test_an_unknown_reqif_attribute_is_guessed_aloud_or_mapped(read):
    files = {"a.reqif": reqif(text_name="Wortlaut")}
    found = read(files)
    assert fields(found, "id") == ["2", "3"]
    assert '"wortlaut" is read as the text' in only_message(found)
    assert contents(read(files, columns={"text": "Wortlaut"})) == fields(
        found, "id", "title", "text"
    )


def test_words_automatic_numbers_are_ids_if_they_have_a_prefix(read):
    document = docx.Document()
    level = '<w:lvl w:ilvl="{}"><w:numFmt w:val="{}"/><w:lvlText w:val="{}"/></w:lvl>'
    levels = level.format(0, "decimalZero", "FR-%1") + level.format(1, "decimal", "FR-%1.%2")
    numbering = document.part.numbering_part.element
    form = f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'
    numbering.insert(0, parse_xml(form))
    number = numbering.add_num(90).numId
    for depth, text in [(0, "Lend."), (1, "Count."), (0, "Renew."), (1, "Once.")]:
        own = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        own.get_or_add_ilvl().val, own.get_or_add_numId().val = depth, number
    assert fields(read({"a.docx": saved(document)}), "id", "text", "parents") == [
        ("FR-01", "Lend.", ()),
        ("FR-01.1", "Count.", ("FR-01",)),
        ("FR-02", "Renew.", ()),
        ("FR-02.1", "Once.", ("FR-02",)),
    ]
