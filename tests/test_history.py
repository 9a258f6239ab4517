import pytest

from reqlens.base.settings import Settings
from reqlens.history.changes import file_edits, list_commits, method_changes
from reqlens.history.git import GitError, Repository
from support.repositories import commit, git

CART = """package shop;
class Cart {
    int total() { return price * quantity + shipping(); }
    int shipping() { return weight > 10 ? 9 : 4; }
    void clear() { items.clear(); coupons.clear(); }
}
"""


def changes(root, revisions=("HEAD",)):
    with Repository(root) as repository:
        found = method_changes(repository, list_commits(repository, revisions), Settings())
        return {
            commit.message: {file.path: tuple(m.full_name for m in file.methods) for file in files}
            for commit, files in found
        }


@pytest.fixture
def shop(tmp_path):
    root = tmp_path / "shop"
    commit(root, "Add a cart", {"app/Cart.java": CART, "README": "A shop"})
    commit(root, "Ship cheaper\n\nSee REQ-7.", {"app/Cart.java": CART.replace("? 9", "? 7")})
    return root


SHOP_CHANGES = {
    "Ship cheaper\n\nSee REQ-7.": {"app/Cart.java": ("shop.Cart#shipping()",)},
    "Add a cart": {
        "app/Cart.java": ("shop.Cart#total()", "shop.Cart#shipping()", "shop.Cart#clear()")
    },
}


def test_commits_give_the_methods_that_they_added_or_changed(shop):
    assert list(changes(shop).items()) == list(SHOP_CHANGES.items())
    assert list(changes(shop, ["HEAD~1..HEAD"])) == ["Ship cheaper\n\nSee REQ-7."]


def test_reformatting_and_deleting_change_no_method(shop):
    commit(shop, "Format", {"app/Cart.java": CART.replace("? 9", "?\n  7 /* euros */")})
    commit(shop, "Delete", {"app/Cart.java": None})
    found = changes(shop)
    assert (found["Format"], found["Delete"]) == ({"app/Cart.java": ()}, {})


def test_a_rename_changes_no_method_and_earlier_commits_know_the_new_path(shop):
    moved = CART.replace("? 9", "? 7").replace("Cart", "Basket")
    commit(shop, "Rename", {"app/Cart.java": None, "app/Bäsket x.java": moved})
    assert changes(shop)["Rename"] == {"app/Bäsket x.java": ()}
    with Repository(shop) as repository:
        found = method_changes(repository, list_commits(repository), Settings())
        assert {file.latest_path for _, files in found for file in files} == {"app/Bäsket x.java"}


def test_a_bad_file_in_an_old_commit_stops_nothing(shop, command):
    table = "class Table { " + "int a; " * 2000 + "void last() {} }"
    commit(shop, "REQ-7 add generated table", {"app/Table.java": table})
    requirements = "## REQ-7: Postage\n\nParcels travel cheaply.\n"
    commit(shop, "Drop the table", {"app/Table.java": None, "requirements.md": requirements})
    assert changes(shop)["REQ-7 add generated table"] == {}
    traced = command("trace", "--root", shop)
    assert traced.status == 0
    assert "which names REQ-7" in traced.out


def test_old_commits_are_read_in_the_encoding_of_the_settings(shop):
    (shop / "Uctar.java").write_bytes("class Uctar { void přečti() { go(); } }".encode("cp1250"))
    commit(shop, "Czech", {})
    with Repository(shop) as repository:
        commits = list_commits(repository, most=1)
        [(_, [file])] = method_changes(repository, commits, Settings(encoding="cp1250"))
    assert [method.name for method in file.methods] == ["přečti"]


def test_a_root_inside_the_repository_sees_only_its_own_files(shop):
    commit(shop, "Elsewhere", {"other/Tool.java": "class Tool { void run() { go(); } }"})
    found = changes(shop / "app")
    assert {message: list(files) for message, files in found.items()} == {
        message: ["Cart.java"] for message in SHOP_CHANGES
    }
    with Repository(shop / "app") as repository:
        assert list(repository.files()) == ["Cart.java"]


def test_a_bare_clone_gives_the_same(shop, tmp_path):
    git(tmp_path, "clone", "--bare", shop, "bare")
    assert changes(tmp_path / "bare") == SHOP_CHANGES


def test_the_first_commit_of_a_shallow_clone_is_not_credited_with_everything(shop, tmp_path):
    git(tmp_path, "clone", "--depth=1", shop.as_uri(), "shallow")
    assert changes(tmp_path / "shallow") == {"Ship cheaper\n\nSee REQ-7.": {}}


def test_a_partial_clone_fetches_nothing(shop, tmp_path):
    commit(shop, "Move", {"app/Cart.java": None, "Cart.java": CART})
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--bare", "--filter=blob:none", shop.as_uri(), "partial")
    packs = sorted((tmp_path / "partial/objects/pack").iterdir())
    assert list(changes(tmp_path / "partial").values()) == [{}, {}, {}]
    assert sorted((tmp_path / "partial/objects/pack").iterdir()) == packs


def test_nothing_that_the_repository_configures_is_run(shop, tmp_path):
    commit(shop, "Attributes", {".gitattributes": "*.java diff=own filter=own"})
    script, trace = tmp_path / "script", tmp_path / "ran"
    script.write_text(f"#!/bin/sh\ntouch {trace}\n")
    script.chmod(0o755)
    for key in (
        "core.fsmonitor", "core.pager", "diff.external", "diff.own.command", "diff.own.textconv",
        "filter.own.clean", "filter.own.smudge", "gpg.program",
    ):  # fmt: skip
        git(shop, "config", key, script)
    git(shop, "config", "log.showSignature", "true")
    assert changes(shop) == {"Attributes": {}, **SHOP_CHANGES}
    assert not trace.exists()


def test_edits_can_be_listed_and_chosen_before_anything_is_parsed(shop):
    with Repository(shop) as repository:
        commits = list_commits(repository, most=1)
        [(only, [edit])] = file_edits(repository, commits)
        assert (only.author, edit.path) == ("Ada Byron", "app/Cart.java")
        assert repository.read(edit.old_blob) == CART.encode()
        assert list(method_changes(repository, commits, Settings(), lambda edits: [])) == [
            (only, [])
        ]


def test_a_repository_without_commits_has_no_history(tmp_path):
    git(tmp_path, "init")
    assert changes(tmp_path) == {}


def test_what_is_missing_is_named(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    with pytest.raises(GitError, match="not a git repository"):
        Repository(tmp_path)
    with pytest.raises(GitError, match="--output=x"):
        changes(shop, ["--output=x"])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GitError, match="git is needed"):
        Repository(shop)
