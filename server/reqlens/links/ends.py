"""What a link leads to from its requirement: some code, or a lower requirement."""

from msgspec import Struct

from reqlens.code.ends import CodeEnd


class RequirementEnd(Struct, frozen=True, array_like=True, gc=False, tag="requirement"):
    id: str

    @property
    def short_name(self) -> str:
        return self.id


End = CodeEnd | RequirementEnd


def sort_key(end: End) -> tuple[str, str]:
    """Requirements by id, and then code by path and name."""
    return ("", end.id) if isinstance(end, RequirementEnd) else (end.path, end.name)


def as_code(end: End) -> CodeEnd:
    """For the end of a link that is known to lead to code."""
    assert not isinstance(end, RequirementEnd)
    return end


def name_of(end: End) -> str:
    """As stored files and the protocol spell it."""
    return end.id if isinstance(end, RequirementEnd) else end.name
