import json

from markdown_it import MarkdownIt


def impact(project, *arguments):
    rows = project.do("impact", "--format", "jsonl", *arguments).rows
    keys = ("requirement", "kind", "method", "type", "target", "note")
    return [" ".join(filter(None, map(row.get, keys))).replace("bank.", "") for row in rows]


def test_a_root_inside_a_repository_with_named_requirements(project):
    project.write("module/spec/all.md", "## R-1: Lock\n\nIt locks.\n")
    project.write("module/A.java", "// @req R-1\nclass A {}")
    project.commit()
    project.root /= "module"
    project.edit("spec/all.md", "locks", "bars")
    found = impact(project, "--requirements", project.root / "spec")
    assert found == ["R-1 requirement changed", "R-1 affected A"]


def test_bad_revisions(bank):
    assert "not a git repository" in bank.refuses("impact")
    bank.commit()
    assert "git knows no commit named nowhere" in bank.refuses("impact", "nowhere")
    assert "must end at HEAD" in bank.refuses("impact", "a..b")


def test_markdown_keeps_text_as_text(bank):
    bank.commit()
    title = "<img src=x> [a](b) *c* | @someone"
    bank.write("requirements.jsonl", json.dumps({"id": "`X|1", "title": title}))
    html = MarkdownIt("js-default", {"html": True}).render(
        bank.do("impact", "--format=markdown").out
    )
    assert (
        "<td><code>`X|1</code> &lt;img src=x&gt; [a](b) *c* | <code>@someone</code> "
        "<strong>(added)</strong></td>"
    ) in html


def test_gaps_and_children_in_each_format(project):
    project.write("requirements.csv", "id,title,parent\nBR-1,Trust,\nSR-1,Lockout,BR-1\n")
    project.write("reqlens.toml", 'levels = ["BR-*", "SR-*"]')
    project.write("A.java", "class A {}")
    project.commit()
    assert "touch no requirement" in project.do("impact").out
    project.edit("requirements.csv", "Lockout,BR-1", "Lockout,")
    assert impact(project) == ["BR-1 child SR-1 link removed", "BR-1 unrefined", "SR-1 unasked"]
    assert "gap      it is refined by no lower-level requirement" in project.do("impact").out
    assert "Children: `SR-1` (link removed)" in project.do("impact", "--format=markdown").out
