"""What a file really is, for telling the user when that is not what its suffix says."""

import re

from textfs_cli.core.errors import InputError

# Each kind of file: how it begins, and what to say when it turns up under another kind's suffix.
KINDS = {
    "empty": (rb"\s*\Z", "the file is empty; download or save it again"),
    "caj": (
        rb"(?:CAJ|HN|TEB|\xc8)\x00|KDH \d",
        "a CAJ file under another suffix; download the PDF from CNKI, or print it to PDF in CAJViewer",
    ),
    "ole": (
        rb"\xd0\xcf\x11\xe0",
        "an old Word file (.doc), or one with a password; save it in Word as .docx without a password",
    ),
    "rtf": (rb"\{\\rtf", "an RTF file under another suffix; save it in Word as .docx"),
    "zip": (rb"PK\x03\x04", "a Word file or zip archive under another suffix; rename it .docx, or unpack it"),
    "pdf": (rb"\s*%PDF-", "a PDF under another suffix; rename it .pdf"),
    "html": (
        rb"(?is)(?:\xef\xbb\xbf)?\s*(?=<).*<(?:!doctype html|html|head|body|script)",
        "a web page under another suffix, as a failed download leaves; download it again, or rename it .html",
    ),
}


def refuse_other_kinds(data: bytes, expected: str) -> None:
    """Raise InputError if `data` begins like any of `KINDS` but `expected`."""
    for kind, (signature, message) in KINDS.items():
        if kind != expected and re.match(signature, data[:4096]):
            raise InputError(message)
