"""The blocks of a document, each with those that belong under it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.limits import MAX_NESTING
from reqlens.requirements.sentences import count_stories


@dataclass(eq=False)
class Node:
    # Among the blocks, or -1 for the whole document.
    position: int
    block: DocumentBlock
    children: list["Node"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text, self.kind = self.block.text, self.block.kind
        self.stories = count_stories(self.text)

    def of_kind(self, *kinds: str) -> list["Node"]:
        return [child for child in self.children if child.kind in kinds]

    def holding(self, children: list["Node"]) -> "Node":
        return Node(self.position, self.block, children)

    def below(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.below()


def tree_of(blocks: Iterable[tuple[int, DocumentBlock]]) -> Node:
    path = [Node(-1, DocumentBlock("heading", ""))]
    for position, block in blocks:
        node = Node(position, block)
        del path[next((n for n, each in enumerate(path) if not _holds(each, node)), MAX_NESTING) :]
        path[-1].children.append(node)
        path.append(node)
    return path[0]


def _holds(parent: Node, child: Node) -> bool:
    above, block = parent.block, child.block
    if "heading" in (above.kind, block.kind):
        return above.kind == "heading" and (block.kind != "heading" or block.depth > above.depth)
    is_outer = (above.kind, above.depth) in (("item", 1), ("paragraph", 0))
    is_sibling = block.kind == "item" and (above.depth, above.style) == (block.depth, block.style)
    if is_outer and parent.stories and not is_sibling:
        # Its notes and acceptance criteria, up to the next story.
        return not child.stories
    # Few people indent the table that an item leads up to.
    if is_outer and block.kind in ("table", "verbatim"):
        return True
    is_own_text = above.kind == "item" and block.kind != "item"
    return (is_outer or above.kind == "item") and block.depth > above.depth - is_own_text
