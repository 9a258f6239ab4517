import pytest

from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.requirements.matrices import read_matrix
from requirements.results import saved, workbook


@pytest.fixture
def matrix(tmp_path, write):
    def matrix(name, content):
        write({name: content})
        return read_matrix(tmp_path / name, Settings())

    return matrix


def test_a_workbook_gives_the_links_of_its_visible_sheets(matrix):
    rows = [["Our matrix"], ["Requirement", "Path", "Line"], [7, "A.java", 5], [None, "B.java"]]
    hidden = [["requirement", "path"], [8, "Old.java"]]
    book = workbook(
        Cover=[["Bank"]], Code=rows, Old=hidden, Levels=[["requirement", "target"], [9]]
    )
    book["Code"].merge_cells("A3:A4")
    book["Old"].sheet_state = "hidden"
    found = matrix("m.xlsx", saved(book))
    assert [(row.requirement, row.path, row.line) for row in found] == [
        ("7", "A.java", "5"),
        ("7", "B.java", ""),
        ("9", "", ""),
    ]
    assert found[2].problem(found[2].flaw).message == "sheet Levels, row 2: the target is missing"


def test_text_is_taken_as_it_is_spelt(matrix):
    [row] = matrix("m.txt", "Title\n\nPath ;Requirement\nCafe\u0301.java; '-1\n;\n")
    assert (row.requirement, row.path, row.flaw, row.row.line) == ("-1", "Cafe\u0301.java", "", 4)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("m.csv", "id,file\n1,A.java", "m.csv must be CSV or a workbook with the columns"),
        ("m.csv", "requirement,path,Path\n", "m.csv:1: two columns are named path"),
        ("m.csv", 'requirement,path\n"1,A.java\n', "m.csv:2: cannot be read: a quotation mark"),
        ("m.csv", b"requirement,path\n1,\x81.java", "m.csv:2: cannot be read: it is not UTF-8"),
        ("m.xlsx", "requirement,path\n", "m.xlsx: cannot be read: it is cut short"),
    ],
)
def test_a_file_that_is_no_matrix_says_why(matrix, name, content, complaint):
    with pytest.raises(InputError, match=complaint):
        matrix(name, content)
