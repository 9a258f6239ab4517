"""Opens ZIP files, which workbooks, Word documents and `.reqifz` are, within the limits."""

import re
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from reqlens.requirements.limits import MAX_UNPACKED_BYTES, UnreadableError, check_size

_OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_DOCTYPES = [b"<!DOCTYPE", "<!DOCTYPE".encode("utf-16-le")[:-1]]
# Older OpenDocument files have a harmless one in these.
_ODF_EXTRA = re.compile(r"META-INF/|Configurations2/|Basic/|Dialogs/")


def open_archive(data: bytes) -> ZipFile:
    """An archive in memory. `ZipFile` never gives more of a member than its declared size."""
    if data.startswith(_OLD_OFFICE_FILE):
        raise UnreadableError("it has a password or an old Office format; save a plain copy")
    try:
        archive = ZipFile(BytesIO(data))
    except BadZipFile as error:
        raise UnreadableError("it is cut short, or not in the format that its name says") from error
    check_size(sum(info.file_size for info in archive.infolist()), MAX_UNPACKED_BYTES, "unpacked")
    return archive


def check_office_parts(archive: ZipFile) -> None:
    """Vet an archive for a library that trusts its declared sizes or expands entities."""
    for info in archive.infolist():
        # Reading fails on a member that is longer than declared.
        part = archive.read(info)
        is_content = info.filename.endswith((".xml", ".rels")) and not _ODF_EXTRA.match(
            info.filename
        )
        if is_content and any(mark in part for mark in _DOCTYPES):
            raise UnreadableError(f"{info.filename} has a DOCTYPE; XML entities are not expanded")
