import datetime

import docx
import pytest
from odf import opendocument, table, text

from requirements.results import contents, fields, only_message, problems, saved, workbook

CLEAN = 'id,title,text\n1,Café,"Keeps a List<String>, sorted.\nAlways."\n20,Fees,Shown\n'
EXPECTED = [("1", "Café", "Keeps a List<String>, sorted.\nAlways."), ("20", "Fees", "Shown")]
ROWS = [["ID", "Title", "Text"], [1, *EXPECTED[0][1:]], [20.0, "Fees", "Shown"]]


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"{separator} ", ", ")


RESAVED = {
    "semicolons": separated(";").encode(),
    "tabs in UTF-16": separated("\t").encode("utf-16"),
    "separator line": ("sep=|\n" + separated("|")).encode(),
    "Windows-1252": CLEAN.encode("cp1252"),
    "accents apart": CLEAN.replace("é", "e\u0301").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "header's case": CLEAN.replace("id,title,text", " ID , TITLE ,Text").encode(),
    "title and empty rows": ("Export, May\n,,\n\n" + CLEAN + ",,\n").encode(),
    "header again": CLEAN.replace("\n20", "\nid,title,text\n20").encode(),
    "numbers with a point": CLEAN.replace("1,", "1.0,").replace("20,", "20.0,").encode(),
    "no-break spaces and NUL": CLEAN.replace(" a ", "\xa0a\xa0").replace("n\n", "n\0\n").encode(),
}


@pytest.mark.parametrize("form", RESAVED)
def test_resaved_csv_reads_like_a_clean_one(read, form):
    assert contents(read({"a.csv": RESAVED[form]})) == EXPECTED


def test_a_row_knows_its_lines(read):
    assert fields(read({"a.csv": CLEAN}), "line", "last_line") == [(2, 3), (4, 4)]


def test_each_flawed_row_is_reported_and_the_rest_is_read(read):
    found = read(
        {
            "a.csv": """
        id,title,text
        R1,One,first
        ,Lost,no id
        R1,Again,second
        R2,Two,with, a comma
        R3,"Three,unclosed
        R4,Four,fine
        Exported in May
    """
        }
    )
    assert fields(found, "id") == ["R1", "R2", "R3", "R4"]
    assert found.by_id["R1"].title == "One"
    assert sorted((line, code) for _, line, code in problems(found)) == [
        (3, "missing-id"),
        (4, "duplicate-id"),
        (5, "malformed-row"),
        (6, "malformed-row"),
        (8, "empty-requirement"),
    ]


def test_unknown_columns_are_named_and_can_be_mapped(read):
    files = {"a.csv": "Lfd;Punkt;Teil 1;Teil 2\n1;Sperre;Erst;Dann\n"}
    message = only_message(read(files))
    assert "Lfd, Punkt" in message
    assert "[reading.columns]" in message
    columns = {"id": "lfd", "title": "Punkt", "text": ["Teil 1", "Teil 2"]}
    assert contents(read(files, columns=columns)) == [("1", "Sperre", "Erst\n\nDann")]


def test_a_mapped_column_that_is_absent_is_reported(read):
    assert '"Titel"' in only_message(read({"a.csv": CLEAN}, columns={"title": "Titel"}))


def test_two_id_columns_that_differ_are_reported(read):
    assert problems(read({"a.csv": "ID,Text,ID\n1,a,7\n"})) == [("a.csv", 1, "ambiguous-column")]


def test_own_separator(read):
    files = {"a.csv": "id^text\nR1^a,b\n"}
    assert "`separator`" in only_message(read(files))
    assert contents(read(files, separator="^")) == [("R1", "", "a,b")]


JIRA = """
    Summary,Issue key,Issue id,Issue Type,Status,Labels,Labels,Description,Parent
    Login,APP-1,10001,Epic,Open,a,b,,
    Lockout,APP-2,10002,Story,Done,a,,"h2. Goal
    * lock the *account* after [five|https://example.com] tries
    {code:java}a_b_ * c *d*{code}",10001
    Crash,APP-3,10003,Bug,Won't Do,,,,
"""


def test_jira(read):
    found = read({"a.csv": JIRA})
    text = "Goal\n- lock the account after five tries\na_b_ * c *d*"
    assert contents(found)[1] == ("APP-2", "Lockout", text)
    assert fields(found, "kind", "parents", "expects_code")[1:] == [
        ("Story", ("APP-1",), True),
        ("Bug", (), False),
    ]


def test_jira_export_at_its_limit_is_reported(read):
    rows = "".join(f"APP-{number},Title\n" for number in range(1000))
    found = read({"a.csv": "Issue key,Summary\n" + rows})
    assert problems(found) == [("a.csv", None, "partial-export")]


def test_filters(read):
    files = {"a.csv": JIRA, "b.md": "## REQ-1: Has neither status nor type"}
    found = read(files, skip_types="bug", statuses=["DONE", "won't do"])
    assert [row[0] for row in contents(found)] == ["APP-2", "REQ-1"]
    assert found.filtered_out == {"APP-1", "10001", "APP-3", "10003"}
    assert "Bug, Epic, Story" in only_message(read({"a.csv": JIRA}, types=["Storie"]))


def test_azure_devops(read):
    found = read(
        {
            "a.csv": """
        ID,Work Item Type,Title 1,Title 2,Description,Acceptance Criteria
        7,Feature,Login,,,
        8,User Story,,Lockout,<div>Lock&nbsp;it if n <b</div><ul><li>soon</li></ul>,<p>Locked</p>
        9,Test Case,,Try it,,
    """
        }
    )
    text = "Lock it if n <b\n- soon\n\nLocked"
    assert contents(found) == [("7", "Login", ""), ("8", "Lockout", text)]
    assert found.by_id["8"].parents == ("7",)


@pytest.mark.parametrize(
    "export",
    [
        "Object Identifier,Object Heading,Object Text,Object Level\nS1,Login,,1\nS2,,Lock it,2",
        "id,Name,Primary Text,Artifact Type,isHeading\nS1,Login,,Text,true\nS2,,Lock it,Req,false",
        "ID,Title,Description,Type\nS1,Login,,Heading\nS2,,<p>Lock it</p>,Requirement",
    ],
    ids=["DOORS", "DOORS Next", "Polarion"],
)
def test_a_heading_is_neither_a_requirement_nor_a_parent(read, export):
    found = read({"a.csv": export})
    assert contents(found) == [("S2", "", "Lock it")]
    assert fields(found, "parents") == [()]


def test_excel(read):
    book = workbook(Cover=[["Bank"]], Backlog=[[], [None, "Export"], *([None, *r] for r in ROWS)])
    found = read({"a.xlsx": saved(book)})
    assert contents(found) == EXPECTED
    assert fields(found, "line", "place")[0] == (None, "sheet Backlog, row 4")


def test_a_sheet_that_is_left_out_is_named_and_can_be_chosen(read):
    history = [["No", "Description"], [1, "First draft"]]
    files = {"a.xlsx": saved(workbook(History=history, A=ROWS, B=[ROWS[0], [30, "More", ""]]))}
    found = read(files)
    assert fields(found, "id") == ["1", "20", "30"]
    assert 'sheet "History"' in only_message(found)
    assert contents(read(files, sheet="a")) == EXPECTED
    assert "History, A, B" in only_message(read(files, sheet="C"))


def test_problems_in_a_workbook_name_the_row(read):
    rows = [*ROWS, [None, "Lost", ""], [1, "Again", ""], [datetime.date(2024, 1, 2), "Was 1-2", ""]]
    found = read({"a.xlsx": saved(workbook(A=rows))})
    assert sorted((p.message.partition(":")[0], p.code) for p in found.problems) == [
        ("sheet A, row 4", "missing-id"),
        ("sheet A, row 5", "duplicate-id"),
        ("sheet A, row 6", "ambiguous-id"),
    ]


def opendocument_of(rows, repeat=1):
    sheet = table.Table(name="Backlog")
    for values in rows:
        row = table.TableRow(numberrowsrepeated=repeat)
        for value in values:
            kind = (
                {"valuetype": "string"}
                if isinstance(value, str)
                else {"valuetype": "float", "value": float(value)}
            )
            cell = table.TableCell(numbercolumnsrepeated=repeat, **kind)
            for line in str(value).split("\n"):
                cell.addElement(text.P(text=line))
            row.addElement(cell)
        sheet.addElement(row)
    # LibreOffice fills the rest of a sheet like this.
    filler = table.TableRow(numberrowsrepeated=1_000_000)
    filler.addElement(table.TableCell(numbercolumnsrepeated=1024))
    sheet.addElement(filler)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    return saved(document)


def test_opendocument(read):
    assert contents(read({"a.ods": opendocument_of(ROWS)})) == EXPECTED


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2.1, "0.00", "2.10"),
        (7, '"REQ-"000', "REQ-007"),
        (7, r"\R\-0_)", "R-7"),
        (7, '"UC"General', "UC7"),
        (2.1, "General", "2.1"),
        (7, "0", "7"),
        ("2.10", "0.00", "2.10"),
        (1234, "00-00", ""),
        (2.15, "0.0", ""),
    ],
)
def test_an_id_with_a_number_format_is_read_as_shown_or_reported(read, value, code, shown):
    book = workbook(A=[[], [None, "ID", "Title", "Cost"], [None, value, "Log in", 7]])
    book["A"]["B3"].number_format = code
    book["A"]["D3"].number_format = "0.00"
    found = read({"a.xlsx": saved(book)})
    assert [each.id for each in found.cited_as(str(value))] == [shown or str(value)]
    assert problems(found) == [("a.xlsx", None, "ambiguous-id")] * (not shown)


def test_an_id_that_opendocument_shows_otherwise_is_read_as_shown(read):
    class Shown(float):
        def __str__(self):
            return "2.10"

    found = read({"a.ods": opendocument_of([*ROWS, [Shown(2.1), "Log in", ""]])})
    assert contents(found)[-1] == ("2.10", "Log in", "")


def test_sheets_that_span_too_many_cells_are_refused(read):
    book = workbook(A=ROWS)
    book["A"]["XFD1048576"] = "stray"
    for files in ({"a.xlsx": saved(book)}, {"a.ods": opendocument_of(ROWS, repeat=10_000)}):
        assert "limit of 20,000,000 cells" in only_message(read(files))


# A caret stands for a cell that is merged with the one above.
MERGED = [
    ["Parent", "ID", "Status", "Title", "Text"],
    ["", "R1", "open", "Login", "Users log in."],
    ["R1", "R2", "draft", "Lockout", "Lock it."],
    ["^", "R3", "^", "Reset", "Mail a link."],
    ["^", "^", "^", "^", "It expires."],
    ["^", "", "", "", ""],
    ["", "R4", "", "Fees", "Show them."],
]


def merges(rows):
    """The first row, the column and the last row of each merged cell, from 0."""
    for column, cells in enumerate(zip(*rows, strict=True)):
        starts = [row for row, cell in enumerate(cells) if cell != "^"]
        for top, following in zip(starts, [*starts[1:], len(rows)], strict=True):
            if following > top + 1:
                yield top, column, following - 1


def merged_xlsx(rows):
    book = workbook(Cover=[["Bank"]], A=[[], *([None, *row] for row in rows)])
    for top, column, bottom in merges(rows):
        book["A"].merge_cells(None, top + 2, column + 2, bottom + 2, column + 2)
    return saved(book)


def merged_ods(rows):
    heights = {(top, column): bottom - top + 1 for top, column, bottom in merges(rows)}
    sheet = table.Table(name="A")
    sheet.addElement(table.TableRow(numberrowsrepeated=2))
    for top, values in enumerate(rows):
        row = table.TableRow()
        row.addElement(table.TableCell(numbercolumnsrepeated=2))
        for column, value in enumerate(values):
            cell = table.TableCell(
                valuetype="string", numberrowsspanned=heights.get((top, column), 1)
            )
            cell.addElement(text.P(text=value))
            row.addElement(table.CoveredTableCell() if value == "^" else cell)
        sheet.addElement(row)
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(table.Table(name="Cover"))
    document.spreadsheet.addElement(sheet)
    return saved(document)


def merged_docx(rows):
    document = docx.Document()
    grid = document.add_table(len(rows), len(rows[0]))
    for row, values in zip(grid.rows, rows, strict=True):
        for cell, value in zip(row.cells, values, strict=True):
            cell.text = value.strip("^")
    for top, column, bottom in merges(rows):
        grid.cell(top, column).merge(grid.cell(bottom, column))
    return saved(document)


MERGING = {"a.xlsx": merged_xlsx, "a.ods": merged_ods, "a.docx": merged_docx}


@pytest.mark.parametrize("name", MERGING)
def test_a_merged_cell_counts_for_each_of_its_rows(read, name):
    found = read({name: MERGING[name](MERGED)})
    assert problems(found) == []
    assert fields(found, "id", "title", "text", "parents", "status") == [
        ("R1", "Login", "Users log in.", (), "open"),
        ("R2", "Lockout", "Lock it.", ("R1",), "draft"),
        ("R3", "Reset", "Mail a link.\nIt expires.", ("R1",), "draft"),
        ("R4", "Fees", "Show them.", (), ""),
    ]


def test_a_header_of_two_rows_and_a_tree_with_merged_titles(read):
    rows = [
        ["ID", "Title 1", "Title 2"],
        ["^", "(feature)", "(story)"],
        ["R1", "Login", ""],
        ["R2", "^", "Lockout"],
    ]
    found = read({"a.xlsx": merged_xlsx(rows)})
    assert contents(found) == [("R1", "Login", ""), ("R2", "Lockout", "")]
    assert found.by_id["R2"].parents == ("R1",)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Código,Nome,Descrição\nRF01,Multa,Cobra.", ("RF01", "Multa", "Cobra.")),
        ("Tunnus,Kuvaus\nVAA-1,Tili lukitaan heti", ("VAA-1", "", "Tili lukitaan heti")),
        ("VAA-1,Tili lukitaan heti", ("VAA-1", "", "Tili lukitaan heti")),
        ("No,Requirement,Description\n1,FR-7,It locks.", ("FR-7", "", "It locks.")),
        ("ID,Task Name,Description (long),Name\n1,Fee,It is due.,Ada", ("1", "Fee", "It is due.")),
        ("ID,Description,Name\n1,It is due.,Ada King", ("1", "", "It is due.")),
        ("ID,Title,Details,Owner\n1,Fee,Due,Ada van der Berg", ("1", "Fee", "Due")),
        (
            "ID,Title,Text,Why,Area\n1,Fee,Due.,Books come back.,Desk",
            ("1", "Fee", "Due.\n\nBooks come back."),
        ),
        ("Requirement,Priority\nFR 1.1 It locks,H", ("FR 1.1", "", "It locks")),
        ("ID,Text\n✅ A\u20111,It locks", ("A-1", "", "It locks")),
        ("ID,,User story\nA-1,It locks at once,US1", ("A-1", "", "It locks at once")),
        (
            "Requirement,Priority\nFees:,\nCharge for late days,must",
            ("charge-for-late-days", "", "Charge for late days"),
        ),
    ],
)
def test_columns_are_found_by_name_in_any_language_or_by_content(read_settled, rows, expected):
    assert contents(read_settled({"a.csv": rows})) == [expected]


def test_a_sheet_that_repeats_the_backlog_is_left_out(read):
    backlog = [["Requirement ID", "Description (short)"], [1, "Fee"], [2, "Receipt"]]
    sprint = [["Requirement ID", "Task Name", "Name"], [1, "Fee", "Ada"]]
    found = read({"a.xlsx": saved(workbook(Sprint=sprint, Backlog=backlog))})
    assert fields(found, "id", "title") == [("1", "Fee"), ("2", "Receipt")]
    assert 'sheet "Sprint" has only ids that "Backlog" has' in only_message(found)


def test_jiras_resolution_and_epic_link(read):
    text = """
        Issue key,Issue id,Summary,Status,Resolution,Parent id,Custom field (Epic Link),Comment
        APP-1,1,Login,Done,Done,,,We talked about it
        APP-2,2,Lockout,Done,Won't Do,,APP-1,
        APP-3,3,Counter,Done,Duplicate,2,,
    """
    assert fields(read({"a.csv": text}), "parents", "expects_code", "text") == [
        ((), True, ""),
        (("APP-1",), False, ""),
        (("APP-2",), False, ""),
    ]
