"""Config files, with a message for each of the usual slips in typing one."""

import re
import tomllib
from typing import Any

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode

BACKSLASH = "a backslash in double quotes is an escape; write the path with / or in 'single quotes'"


def parse_toml(data: bytes) -> dict[str, Any]:
    text = decode(data)
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.splitlines()[int(place[1]) - 1 if place else -1]
        if "\\" in line:
            fix = BACKSLASH
        elif typed_in_chinese := re.search("[“”‘’，＝【】［］｛｝\u3000\u00a0]", line):
            fix = f"type {typed_in_chinese[0]!r} as its plain ASCII form"
        else:
            fix = 'write a line as key = value, with text in "quotes" and lists in [brackets]'
        raise InputError(f"not TOML: {error}; {fix}") from error
