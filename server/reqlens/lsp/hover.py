"""Hover cards. What users wrote stays text in them: no emphasis, links, images or HTML."""

import re
from itertools import islice
from pathlib import Path

from markdown_it import MarkdownIt

from reqlens.base.text import count, shorten
from reqlens.engine.snapshot import Snapshot
from reqlens.features.editor.cursor import Hover
from reqlens.features.levels import chains
from reqlens.features.links import Link
from reqlens.features.requirements import label
from reqlens.lsp.convert import uri_of
from reqlens.requirements.model import Requirement

_MOST_REQUIREMENTS = 5
_MOST_CHAINS = 3
_MOST_CHARACTERS = 600
_ACTIVE = re.compile(r"[*_`\[\]\\<>&|~#$@]|://|www\.|^[-=+]{2,}$")
_BULLET = re.compile(r"[-*+•] +")
_ITEM = re.compile(r"[-*+•] |\d+[.)] ")


def hover_card(snapshot: Snapshot, hover: Hover) -> str:
    by_id = snapshot.sources.requirements.by_id
    cards = [_card_with_chain(snapshot, each) for each in hover.requirements]
    for link in hover.links[:_MOST_REQUIREMENTS]:
        cards.append(_card_with_chain(snapshot, by_id[link.requirement], _verdict(link)))
    if others := [each.requirement for each in hover.links[_MOST_REQUIREMENTS:]]:
        cards.append(f"And {count(len(others), 'more requirement')}: {as_text(', '.join(others))}")
    if exemption := hover.exemption:
        trouble = f" **Suspect:** {exemption.trouble}." if exemption.trouble else ""
        words = as_text(f"{exemption.note} ({exemption.origin}).")
        cards.append(f"**Needs no requirement:** {words}{trouble}")
    return "\n\n---\n\n".join(cards)


def requirement_card(root: Path, requirement: Requirement, verdict: str = "") -> str:
    name = ": ".join(filter(None, (requirement.id, requirement.title)))
    file_name = requirement.path.rpartition("/")[2]
    if requirement.line:
        target = f"{uri_of(root, requirement.path)}#L{requirement.line}"
        place = f"[{as_text(f'{file_name}:{requirement.line}')}]({target})"
    else:
        place = as_text(f"{file_name}, {requirement.place}")
    heading = f"**{as_text(shorten(name, 160))}** · {place}"
    return "\n\n".join(filter(None, (heading, _paragraphs(requirement.text), verdict)))


def without_markup(card: str) -> str:
    parser = MarkdownIt()
    # Else a link to a file would stay as it is written.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    blocks = (block.children for block in parser.parse(card) if block.children)
    return "\n\n".join(
        "".join("\n" if each.tag == "br" else each.content for each in block) for block in blocks
    )


def as_text(text: str) -> str:
    """One line. Neovim shows backslash escapes as they are, but every editor knows code spans."""
    return " ".join(_quoted(word) if _ACTIVE.search(word) else word for word in text.split())


def as_message(text: str) -> str:
    """VS Code makes a link of `[a](b)` in a notification, and an icon of `$(a)` in a lens."""
    return text.replace("](", "] (").replace("$(", "$ (")


def _card_with_chain(snapshot: Snapshot, requirement: Requirement, verdict: str = "") -> str:
    """Below the card, a line for each way up to the highest level."""
    by_id = snapshot.sources.requirements.by_id

    def step(link: Link) -> str:
        name = as_text(label(by_id[link.requirement], 60))
        return name if link.status == "confirmed" else f"{name} *({link.status})*"

    found = list(islice(chains(snapshot, requirement.id), _MOST_CHAINS + 1))
    lines = ["**Refines** " + " → ".join(map(step, chain)) for chain in found[:_MOST_CHAINS]]
    if len(found) > _MOST_CHAINS:
        lines.append("… and more")
    if assessment := snapshot.sources.evidence.assessments.get(requirement.id):
        words = as_text(f"{assessment.summary} ({assessment.decision.origin})")
        lines.insert(0, f"**Verdict:** {words}")
    card = requirement_card(snapshot.sources.root, requirement, verdict)
    return "\n\n".join(filter(None, (card, "  \n".join(lines))))


def _quoted(word: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", word)), default=0) + 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{word}{padding}{fence}"


def _paragraphs(text: str) -> str:
    if len(text := text.strip()) > _MOST_CHARACTERS:
        text = text[:_MOST_CHARACTERS].rsplit(maxsplit=1)[0] + " …"
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", text):
        items = re.split(rf"\n\s*(?={_ITEM.pattern})", paragraph.strip())
        bulleted = (_BULLET.sub("• ", item, 1) if _BULLET.match(item) else item for item in items)
        paragraphs.append("  \n".join(map(as_text, bulleted)))
    return "\n\n".join(paragraphs)


def _verdict(link: Link) -> str:
    reasons = as_text("; ".join(link.reasons))
    as_test = " as a test" if link.verifies else ""
    if link.status == "confirmed":
        return f"✓ **Confirmed**{as_test}{reasons.removeprefix('confirmed')}"
    if link.status == "suspect":
        return f"⚠ **Suspect**: {reasons}"
    if link.status == "proposed":
        return f"**Proposed**{as_test}{reasons.removeprefix('proposed')}"
    return f"**Suggested**{as_test}, {link.certainty}: {reasons}"
