"""Edits, decisions and git operations at random, against a model of what people decided."""

import random
import re
import subprocess
from contextlib import suppress
from typing import NamedTuple

import pytest

from reqlens.base.problems import InputError

RULES = range(2)


class Made(NamedTuple):
    number: int
    rule: int
    verdict: str
    # The constant that the rule's method read then.
    limit: int
    # The numbers of the decisions on this link that its branch had.
    seen: frozenset[int]


class History:
    """Each commit has one edit or decision. A note beside a decision tells where git took it."""

    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        self.made = []
        self.commits = []
        self.has_reverted = False
        project.write("requirements.md", "## R-1: Limits")
        for rule in RULES:
            self.write_rule(rule, "a")
            self.write_limit(rule, 0)
        project.commit()
        project.git("branch", "other")

    def write_rule(self, rule, name):
        project = self.project
        project.write(f"Rule{rule}.java", f"""class Rule{rule} {{
            boolean holds(int {name}) {{ return {name}Fits({name}); }}
            private boolean {name}Fits(int n) {{ return n < Limit{rule}.MAX; }} }}""")  # fmt: skip

    def write_limit(self, rule, limit):
        self.project.write(f"Limit{rule}.java", f"class Limit{rule} {{ int MAX = {limit} ; }}")

    def limit(self, rule):
        return int((self.project.root / f"Limit{rule}.java").read_text().split()[6])

    def present(self, rule):
        notes = (self.project.root / f"notes/{each.number}" for each in self.made)
        return [
            each
            for each, note in zip(self.made, notes, strict=True)
            if note.exists() and each.rule == rule
        ]

    def step(self):
        rule = self.random.choice(RULES)
        verb = self.random.choice(
            [
                "confirm",
                "confirm",
                "reject",
                "undo",
                "limit",
                "rename",
                "watch",
                "switch",
                "switch",
                "merge",
                "rebase",
                "revert",
                "revert",
                "cherry-pick",
            ]
        )
        if verb in ("merge", "rebase", "revert", "cherry-pick", "switch"):
            self.use_git(verb)
            return
        if verb == "limit":
            self.write_limit(rule, self.random.randrange(3))
        elif verb == "rename":
            self.write_rule(rule, self.random.choice("abc"))
        elif verb == "watch":
            self.project.watch()
        else:
            self.decide(verb, rule)
        self.commits.append(self.project.commit())

    def decide(self, verb, rule):
        seen = frozenset(each.number for each in self.present(rule))
        # There may be nothing to undo.
        with suppress(InputError):
            getattr(self.project, verb)("R-1", f"Rule{rule}#holds")
            self.project.write(f"notes/{len(self.made)}", f"Decision {len(self.made)}")
            self.made.append(Made(len(self.made), rule, verb, self.limit(rule), seen))

    def use_git(self, verb):
        git = self.project.git
        other = "other" if git("branch", "--show-current").strip() == "main" else "main"
        if verb == "switch":
            git("switch", other)
        elif self.commits:
            subject = other if verb in ("merge", "rebase") else self.random.choice(self.commits)
            self.has_reverted |= verb == "revert"
            try:
                git(verb, subject, *([] if verb == "rebase" else ["--no-edit"]))
            except subprocess.CalledProcessError:
                # If both sides lack a decision, git may take a like file for it under a new name.
                conflicts = re.findall(r"^(\w\w) \.reqlens", git("status", "--short"), re.MULTILINE)
                assert not {"UU", "AA"}.intersection(conflicts)
                assert self.has_reverted or not any("U" in each for each in conflicts)
                with suppress(subprocess.CalledProcessError):
                    git(verb, "--abort")
                git("reset", "--hard")

    def allowed_states(self, rule):
        present = self.present(rule)
        standing = [one for one in present if not any(one.number in each.seen for each in present)]
        verdicts = {each.verdict for each in standing}
        deciding = [each for each in standing if each.verdict != "undo"]
        if len(verdicts - {"undo"}) > 1:
            return {"disputed"}
        if not deciding:
            return {"none"}
        state = "rejected"
        if "confirm" in verdicts:
            state = "confirmed" if deciding[-1].limit == self.limit(rule) else "suspect"
        # An undo contradicts another branch's decision only if both go back to the same one.
        return {state, "disputed"} if "undo" in verdicts else {state}

    def states(self):
        evidence = self.project.sources().evidence
        found = {link.end.path: link.state for link in evidence.links}
        found |= {end.path: "rejected" for _, end in evidence.rejections}
        found |= {each.path: "disputed" for each in evidence.disputed}
        return [found.get(f"Rule{rule}.java", "none") for rule in RULES]


@pytest.mark.parametrize("seed", range(12))
def test_no_decision_is_lost_or_revived_and_no_changed_reach_passes(project, seed):
    history = History(project, seed)
    for _ in range(50):
        history.step()
        for rule, state in zip(RULES, history.states(), strict=True):
            assert state in history.allowed_states(rule)


@pytest.mark.parametrize("seed", range(6))
def test_no_marker_and_no_watch_passes_a_limit_that_nobody_confirmed(project, seed):
    chance = random.Random(seed)
    code = {"limit": 0, "name": "a", "marker": ""}
    rule = """class Rule {{ int MAX = {limit}; boolean holds(int {name}) {{ return fits({name}); }}
        {marker} boolean fits(int n) {{ return n < MAX; }} }}"""
    project.write("requirements.md", "## R-1: Limits")
    project.write("Rule.java", rule.format(**code))
    project.confirm("R-1", "Rule#holds")
    confirmed = {0}
    for step in range(40):
        verb = chance.choice(["limit", "name", "marker", "watch", "watch", "undo", "holds", "fits"])
        if verb in code:
            marker = "" if code["marker"] else "/** @req R-1 */"
            code[verb] = {"limit": step + 1, "name": f"n{step}", "marker": marker}[verb]
            project.write("Rule.java", rule.format(**code))
        elif verb == "watch":
            project.watch(prune=chance.random() < 0.5)
        elif verb == "undo":
            with suppress(InputError):
                project.undo("R-1", "Rule#fits")
        else:
            project.confirm("R-1", f"Rule#{verb}")
            confirmed.add(code["limit"])
        assert code["limit"] in confirmed or "suspect R-1" in project.failures()
