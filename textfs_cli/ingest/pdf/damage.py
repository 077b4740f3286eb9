"""Damage that PDFium passes over without a word, reading what is left of each page."""

import re
import zlib

from textfs_cli.ingest.limits import MIB

HOLE = bytes(2048)  # what a failed download leaves in place of a part
# The keyword that opens a stream, and then one of zlib's headers, as in b"stream\r\nx\x9c".
COMPRESSED_STREAM = re.compile(rb"stream\r*\n(?=x[\x01\x5e\x9c\xda]|H[\x89\x0d\x4b\xc7]|h[\xde\x81\x43\x05])")


def damaged_share(data: bytes, was_repaired: bool) -> float:
    """The share of the compressed streams that are broken. Only a file that shows a sign is searched."""
    if not (was_repaired or HOLE in data) or b"/Encrypt" in data:
        return 0
    starts = [found.end() for found in COMPRESSED_STREAM.finditer(data)]
    ends = [*starts[1:], len(data)]
    broken = sum(not _unpacks(data[start:end]) for start, end in zip(starts, ends, strict=False))
    return broken / max(len(starts), 1)


def _unpacks(stream: bytes) -> bool:
    unpacker = zlib.decompressobj()
    try:
        while not unpacker.eof and unpacker.decompress(stream, 16 * MIB):
            stream = unpacker.unconsumed_tail
    except zlib.error:
        return False
    return unpacker.eof
