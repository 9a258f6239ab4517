"""On a clean tree nothing has changed, however git has laid it out."""

import os

from support.repositories import commit

JAVA = "src/Bank.java"
RULE = "class Rule { int most(int a) { return a > 5 ? 5 : a; } }"


def found(project, *arguments):
    rows = project.do("impact", "--format", "jsonl", *arguments).rows
    return [" ".join(filter(None, map(row.get, ("kind", "method", "note")))) for row in rows]


def test_submodules(linked, tmp_path):
    commit(
        tmp_path / "rules", "Start", {"Rule.java": RULE, "Same.java": RULE.replace("Rule", "Same")}
    )
    linked.commit()
    linked.git("-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "rules", "lib")
    linked.commit()
    assert found(linked) == []
    commit(linked.root / "lib", "Raise", {"Rule.java": RULE.replace("5", "6")})
    assert found(linked) == ["unlinked Rule#most(int)"]
    linked.commit()
    assert (found(linked), found(linked, "HEAD~")) == ([], ["unlinked Rule#most(int)"])
    linked.git("update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    linked.git("commit", "--message=Ahead")
    assert found(linked)[0] == "caution Submodules that lack their earlier commit seem new: lib"
    linked.git("submodule", "deinit", "--force", "lib")
    assert found(linked) == []


def test_a_sparse_checkout(linked):
    linked.write("far/Rule.java", RULE)
    linked.confirm("REQ-1", "Rule#most")
    linked.commit()
    linked.edit("far/Rule.java", "5", "6")
    linked.commit()
    linked.git("sparse-checkout", "set", "--sparse-index", "src")
    assert "git sparse-checkout add .reqlens" in linked.refuses("impact")
    linked.git("sparse-checkout", "add", ".reqlens")
    assert found(linked) == []
    assert found(linked, "HEAD~") == [
        "caution Changes outside the sparse checkout are not shown: far/Rule.java"
    ]


def test_a_clean_filter(linked):
    linked.commit()
    for step in ("clean", "smudge"):
        linked.git("config", f"filter.secret.{step}", "tr a-zA-Z n-za-mN-ZA-M")
    linked.write(".gitattributes", "*.java filter=secret\n*.md filter=secret\n")
    for path in (JAVA, "requirements.md"):
        os.utime(linked.root / path, (1e9, 1e9))
    linked.commit()
    assert "Ybpxbhg" in linked.git("show", "HEAD:requirements.md")
    assert found(linked) == []
    linked.write("requirements.csv", "id,title\nREQ-3,Fees\n")
    assert found(linked) == ["requirement added"]
    linked.edit(JAVA, ">= 5", ">= 6")
    assert found(linked)[0].endswith(f"a filter, so more may seem changed: {JAVA}")


def test_a_shallow_clone(linked, tmp_path):
    linked.commit()
    linked.git("switch", "--create", "topic")
    linked.edit(JAVA, ">= 5", ">= 6")
    linked.commit()
    linked.git("switch", "main")
    linked.edit("requirements.md", "ten cents", "a euro")
    linked.commit()
    linked.git("switch", "--create", "merged")
    linked.git("merge", "--no-edit", "topic")
    options = ("--depth=1", "--no-single-branch", "--branch=topic")
    linked.git("clone", *options, linked.root.as_uri(), tmp_path / "clone")
    linked.root = tmp_path / "clone"
    assert "git fetch --unshallow" in linked.refuses("impact", "origin/main")
    linked.git("switch", "merged")
    assert found(linked, "origin/main") == ["changed bank.Bank#lock(int) changed"]


def test_a_repository_of_another_user(linked, monkeypatch):
    linked.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "safe.directory" in linked.refuses("impact")
    linked.do("report", "--no-suggestions", "-o", linked.root / "report.html")
    assert "unknown: git refuses to read" in (linked.root / "report.html").read_text()
