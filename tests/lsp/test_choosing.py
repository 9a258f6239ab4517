"""What a user chooses by hand: the requirements file, its columns, and a parent."""

import pytest

from reqlens.base.problems import InputError
from reqlens.features.settings import choose_requirements
from support.client import Client
from support.projects import write

ODD_TABLE = "Zeile,Was,Wer\nlock,Lockout,Ann\nfine,Fines,Bob\n"
OWN = '# Ours\nrequirements = "old.md"\n\n[untraced]\nscope = "off"\n'


@pytest.fixture
def root(tmp_path):
    files = {"reqlens.toml": OWN, "odd.csv": ODD_TABLE, "plain.csv": "id,title\nA-1,Lockout\n"}
    write(tmp_path, files | {"empty.md": "Hello", "damaged.xlsx": "?", "Main.java": "class A {}"})
    return tmp_path


@pytest.mark.parametrize("name", ["empty.md", "damaged.xlsx", "Main.java", "absent.md"])
def test_a_file_that_gives_nothing_is_refused(root, name):
    with pytest.raises(InputError, match=f"^{name}"):
        choose_requirements(root, [root / "plain.csv", root / name], {})
    assert (root / "reqlens.toml").read_text() == OWN


@pytest.mark.parametrize("following", ["plain.csv", "plain.md"])
def test_columns_are_asked_for_and_the_next_choice_forgets_them(root, following):
    write(root, {"plain.md": "## A-1: Lockout"})
    settings = root / "reqlens.toml"
    assert choose_requirements(root, [root / "odd.csv"], {}).columns == ["Zeile", "Was", "Wer"]
    assert settings.read_text() == OWN
    choice = choose_requirements(root, [root / "odd.csv"], {"id": "Zeile", "text": "Was"})
    assert choice.summary == "Read 2 requirements. The first is lock: Lockout"
    assert settings.read_text().startswith(OWN.replace('"old.md"', '["odd.csv"]'))
    assert choose_requirements(root, [root / following], {}).summary
    assert settings.read_text().strip() == OWN.replace('"old.md"', f'["{following}"]').strip()


def test_any_parent_can_be_linked_and_a_rejection_is_listed(tmp_path):
    write(tmp_path, {"requirements.md": "## A-1: Safe\n\n## A-2: Fast\n\n## B-1: Blue\n"})
    with Client(tmp_path) as client:
        client.ready()
        (child,) = client.actions("requirements.md", 4)["Link to a parent…"]["command"]["arguments"]
        assert [each["id"] for each in client.command("listNearest", **child)] == ["A-1", "A-2"]
        assert client.command("confirm", **child | {"requirement": "A-1"})
        assert client.command("reject", **child | {"requirement": "A-2"})
        listed = client.command("listRequirements")
        statuses = [[link["status"] for link in each["links"]] for each in listed]
        assert statuses == [["confirmed"], ["rejected"], []]
        assert [
            each["id"] for each in client.command("listNearest", **child | {"name": "A-1"})
        ] == ["A-2"]
