"""The formats of word processors that are not read, so that their files are not passed over."""

from typing import NoReturn

from reqlens.requirements.file import NoTextError, RequirementFile


def read(file: RequirementFile) -> NoReturn:
    raise NoTextError(f"{file.disk_path.suffix.lower()} files are not read; save it as .docx")
