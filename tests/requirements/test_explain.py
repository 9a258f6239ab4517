import json

from reqlens.cli.main import main

SPECIFICATION = """
    # Bank
    ## Introduction
    Clerks must read this.
    ## REQ-1: Lockout
    It locks.
    ## Security
    The desk shall log all loans.
    ## ADR-1: One database
"""


def explained(root, name, capsys):
    arguments = ["requirements", "--root", str(root), "--explain", str(root / name)]
    assert main([*arguments, "--format", "jsonl"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    return [(row["line"], row["became"], row["reason"]) for row in rows]


def test_each_part_of_a_document_is_accounted_for(write, tmp_path, capsys):
    write({"requirements.md": SPECIFICATION})
    rows = explained(tmp_path, "requirements.md", capsys)
    assert [row[:2] for row in rows] == [
        *((line, []) for line in (1, 2, 3)),
        *((line, ["REQ-1"]) for line in (4, 5)),
        *((line, []) for line in (6, 7)),
        (7, ["unread-statement"]),
        (8, []),
    ]
    assert "an introduction" in rows[2][2]
    assert "ADR-1 is a decision" in rows[-1][2]


def test_a_mention_names_the_definition(write, tmp_path, capsys):
    write({"requirements.md": SPECIFICATION, "requirements/index.md": "- [REQ-1: Locks](x.md)"})
    assert explained(tmp_path, "requirements/index.md", capsys) == [
        (1, [], "it repeats REQ-1, which requirements.md defines")
    ]


def test_a_table_that_is_not_discovered(write, tmp_path, capsys):
    write({"data/a.csv": "Code,Owner,Details\nA-1,Ada,It locks.\n"})
    rows = explained(tmp_path, "data/a.csv", capsys)
    assert "neither named nor discovered" in rows[0][2]
    assert rows[1:] == [
        (1, [], "it is a header; id: Code; text: Details"),
        (2, ["A-1"], "it is a row or an entry"),
    ]
