"""What the numbers of a document's titles say of its outline, where its styles say less."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from reqlens.requirements.documents.blocks import DocumentBlock, number_of_title

Number = tuple[int, ...]


def nested_by_numbers(blocks: Sequence[DocumentBlock]) -> list[DocumentBlock]:
    """3.1.1 is not under 2.7, and a "2." between 1.1 and 1.2 is under 1.1."""
    found = list(blocks)
    numbers = _numbers(blocks)
    counting = set(_counting_inside(numbers))
    # The numbered sections that we are in, each with its depth.
    path: list[tuple[Number, int]] = []
    for position, number in numbers.items():
        depth = blocks[position].depth
        if position in counting:
            found[position] = blocks[position]._replace(depth=max(depth, path[-1][1] + 1))
            continue
        while path and len(number) > 1 and path[-1][0] != number[: len(path[-1][0])]:
            above, above_depth = path.pop()
            depth = min(depth, above_depth) if number > above else depth
        found[position] = blocks[position]._replace(depth=depth)
        path = [*(each for each in path if each[1] < depth), (number, depth)]
    return found


def continuing(blocks: Sequence[DocumentBlock]) -> Iterator[int]:
    """The positions of the headings whose number goes on from the last, unlike a step's."""
    numbers = _numbers(blocks)
    counting = set(_counting_inside(numbers))
    last: Number = ()
    for position, number in numbers.items():
        if position not in counting:
            if last < number and last and number[0] <= last[0] + 1:
                yield position
            last = number


def _numbers(blocks: Sequence[DocumentBlock]) -> dict[int, Number]:
    titles = ((n, block.text) for n, block in enumerate(blocks) if block.kind == "heading")
    return {n: number for n, text in titles if (number := number_of_title(text))}


def _counting_inside(numbers: dict[int, Number]) -> Iterator[int]:
    """The positions of the whole numbers that count the parts of a section, and no chapters."""
    dotted = [position for position, number in numbers.items() if len(number) > 1]
    for start, end in pairwise(dotted):
        chapter, following = numbers[start][0], numbers[end][0]
        between = [n for n in range(start + 1, end) if n in numbers]
        # The chapters count up to the one that follows, so they are found from the end.
        while between and chapter < numbers[between[-1]][0] <= following:
            following = numbers[between.pop()][0] - 1
        if numbers[start] < numbers[end]:
            yield from between
