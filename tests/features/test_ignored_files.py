"""Which files count is git's decision. Without git, `check` gives the same verdict or none."""

import shutil

import pytest

from reqlens.base.problems import InputError
from reqlens.history.tracked import workspace_tree
from support.projects import write
from support.repositories import commit, git

NAMES = ["A.java", "notes.md", ":odd *.java", "größe.java"]
FILES = [f"{folder}{name}" for folder in ("", "gen/", "gen/kept/", "src/gen/") for name in NAMES]
RULES = [
    "* !*/ !*.java",
    "* !src !*.java",
    "/* !/src/",
    "gen/ !gen/kept/",
    "gen/* !gen/kept/",
    "gen/** !*.java",
    "**/gen/*.java",
    "*.java !/A.java",
    "[[:upper:]].java",
    "gr*e.java ?odd*",
    "*/",
]


def files_in(root):
    return {path for path, entry in workspace_tree(root, ()).walk() if entry.is_file()}


@pytest.mark.parametrize("rules", RULES)
def test_the_files_are_those_that_git_lists(tmp_path, rules):
    commit(tmp_path, "Start", {"gen/kept/A.java": ""})
    write(tmp_path, dict.fromkeys(FILES, "") | {".gitignore": rules.replace(" ", "\n")})
    listed = git(tmp_path, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    counted = set(listed.split("\0")[:-1])
    assert files_in(tmp_path) == counted
    for path in FILES:
        (tmp_path / path).unlink()
    assert set(filter(workspace_tree(tmp_path, ()).includes, FILES)) == counted - {".gitignore"}


def test_submodules_global_excludes_and_worktrees(tmp_path):
    main, library = tmp_path / "main", tmp_path / "library"
    commit(library, "Start", {"gen/L.java": "", ".gitignore": "Own.java"})
    commit(main, "Start", {"A.java": "", ".gitignore": "gen/"})
    write(tmp_path, {"global": "Global.java", "main/.git/info/exclude": "Mine.java"})
    git(main, "config", "core.excludesFile", str(tmp_path / "global"))
    git(main, "worktree", "add", "trees/next")
    git(main, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    write(main, dict.fromkeys(["Global.java", "lib/Own.java", "lib/gen/New.java"], ""))
    write(main / "trees/next", dict.fromkeys(["Global.java", "Mine.java"], ""))

    def java_in(root):
        return {each for each in files_in(root) if each.endswith(".java")}

    assert java_in(main) == {"A.java", "lib/gen/L.java", "lib/gen/New.java"}
    assert java_in(main / "trees/next") == {"A.java"}


def test_an_ignored_folder_can_be_opened_by_itself(tmp_path):
    commit(tmp_path, "Start", {".gitignore": "gen/\nB.java", "gen/A.java": "", "m/A.java": ""})
    write(tmp_path, {"m/B.java": ""})
    assert files_in(tmp_path / "gen") == files_in(tmp_path / "m") == {"A.java"}


@pytest.fixture(params=["an export", "git is not installed", "git refuses"])
def lose_git(request, linked, monkeypatch):
    def lose():
        if request.param == "an export":
            shutil.rmtree(linked.root / ".git")
        elif request.param == "git refuses":
            monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
            monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(linked.root / "none"))
        else:
            monkeypatch.setenv("PATH", "")

    return lose


def test_what_the_ledger_names_counts_without_git(linked, lose_git):
    linked.commit()
    linked.write(".gitignore", "src/")
    linked.write("src/Generated.java", "class Generated {}")
    linked.edit("src/Bank.java", ">= 5", "> 5")
    with_git = linked.check()
    lose_git()
    assert linked.check() == with_git
    assert linked.failures() == ["suspect REQ-1"]


@pytest.mark.parametrize(
    ("path", "text", "rules", "failure"),
    [
        ("gen/B.java", "/** @req REQ-9 */ class B {}", {}, "unknown-requirement REQ-9"),
        ("gen/requirements.md", "## REQ-3: More", {}, "unimplemented REQ-3"),
        ("gen/B.java", "class B { void m() { if (a) b(); } }", {"require_confirmed_code": True},
         "unconfirmed-code B#m()"),
    ],
)  # fmt: skip
def test_without_git_nothing_is_silently_out(linked, lose_git, path, text, rules, failure):
    linked.write(path, text)
    linked.commit()
    linked.write(".gitignore", "gen/")
    assert failure in linked.failures(**rules)
    lose_git()
    with pytest.raises(InputError, match=f"an ignore rule hides .* in {path}, and git cannot"):
        linked.check(**rules)
    linked.write("reqlens.toml", '[java]\nexclude = ["gen/"]')
    assert failure not in linked.failures(**rules)
