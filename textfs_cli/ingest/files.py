"""A file's bytes, or the reason why they are not worth reading."""

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.folders import Source
from textfs_cli.ingest.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, MIB

BINARY_SUFFIXES = (".pdf", ".docx", ".xlsx", ".xlsm", ".xls")
REMEDIES = {
    **dict.fromkeys(
        (".caj", ".kdh", ".nh", ".teb"),
        "CAJ is CNKI's closed format; download the PDF instead, or print it to PDF from CAJViewer",
    ),
    **dict.fromkeys(
        (".doc", ".wps", ".rtf", ".odt", ".pages"), "this word processor format is not read; save it as .docx"
    ),
    **dict.fromkeys((".zip", ".rar", ".7z", ".tar", ".gz", ".xz"), "an archive is not read; unpack it"),
    **dict.fromkeys((".mht", ".mhtml"), "a web archive is not read; save the page as HTML"),
    **dict.fromkeys((".ppt", ".pptx", ".epub", ".djvu", ".ps"), "this format is not read; convert it to PDF"),
}


def read_bytes(source: Source) -> bytes:
    if problem := source.problem or REMEDIES.get(source.suffix):
        raise InputError(problem)
    check_size(source.size, MAX_FILE_BYTES if source.suffix in BINARY_SUFFIXES else MAX_TEXT_BYTES)
    try:
        with open(source.path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.readall()
    except OSError as error:
        raise InputError(f"{error.strerror}; check that the file exists and may be read") from error


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{size // MIB:,} MiB is past the limit of {limit // MIB} MiB; split it")
