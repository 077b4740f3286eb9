"""How much one file may ask of a reader. A doctoral thesis stays far below each limit."""

import io
import zipfile

from textfs_cli.core.errors import InputError

MIB = 2**20

MAX_FILE_BYTES = 512 * MIB  # A PDF, a Word file or a workbook, whose size is mostly pictures.
MAX_TEXT_BYTES = 256 * MIB  # Any other file, such as a table or an export.
MAX_DOCUMENT_BYTES = 64 * MIB  # One text or page is worked on whole, in up to forty times its size of memory.
MAX_UNPACKED_BYTES = 1024 * MIB
MAX_WORD_XML_BYTES = 128 * MIB  # Parsed XML takes ten to twenty times its size in memory.
MAX_PAGES = 3000
MAX_SECONDS = 300
MAX_LOST_SHARE = 0.4  # Of the type, in fonts that do not say which characters they draw.


def check_archive(data: bytes) -> None:
    """Refuse a zip file (docx, xlsx) that is damaged or unpacks past the limit, without unpacking it.

    The sizes in its directory can be trusted, because zipfile stops reading a member at its stated size.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError("damaged, or not what its suffix says; open it and save it again") from error
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"unpacks to {size // MIB:,} MiB, past the limit of {MAX_UNPACKED_BYTES // MIB:,} MiB; "
            "remove its pictures or split it"
        )
