"""An impact as one flat list, for programs."""

from collections.abc import Iterator

from msgspec import Struct

from reqlens.code.ends import CodeEnd
from reqlens.features.audit.impact import Impact
from reqlens.links.ends import RequirementEnd


class ImpactRow(Struct, frozen=True):
    kind: str
    requirement: str
    note: str = ""
    code: CodeEnd | None = None
    # Another requirement.
    target: str = ""
    by: str = ""


def impact_rows(found: Impact) -> Iterator[ImpactRow]:
    yield from (ImpactRow("caution", "", note) for note in found.cautions)
    for act in found.vouched:
        code = None if isinstance(act.end, RequirementEnd) else act.end
        child = act.end.id if isinstance(act.end, RequirementEnd) else ""
        yield ImpactRow(act.kind, act.requirement, act.note, code, child, act.by)
    for each in found.touched:
        name = each.requirement
        if each.change:
            yield ImpactRow("requirement", name, each.change)
        yield from (ImpactRow("serves", name, target=parent) for parent in each.serves)
        for child, note in each.children.items():
            yield ImpactRow("child", name, note, target=child)
        yield from (ImpactRow(gap, name) for gap in each.gaps)
        yield from (ImpactRow("changed", name, how, end) for end, how in each.changed.items())
        yield from (ImpactRow("affected", name, code=end) for end in each.affected)
        yield from (ImpactRow("test", name, code=end) for end in each.tests)
    yield from (ImpactRow("unlinked", "", note, end) for end, note in found.unlinked.items())
