"""Self-contained HTML pages, from the templates beside this module."""

import json
import zlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from textfs_cli.report.language import language, tr, tr_count
from textfs_cli.store.atomic import encoded, write_text
from textfs_cli.store.versions import MADE_BY

# More data than this is compressed, at some cost in time both to write and to open.
MOST_PLAIN_BYTES = 12_000_000


def script_json(value: object) -> Markup:
    """JSON that is safe inside a script element. Jinja's `tojson` would double the size of Chinese.

    >>> print(script_json(["</script>", "小麦"]))
    ["\\u003c/script>","小麦"]
    """
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(text.replace("<", "\\u003c"))


def packed(data: bytes) -> str:
    return b64encode(zlib.compress(data, 4)).decode()


def data_script(value: object) -> Markup:
    """The element from which `withData` in paper_list.js takes `value`."""
    text = script_json(value)
    if len(data := encoded(text)) <= MOST_PLAIN_BYTES:
        return Markup('<script id="data" type="application/json">{}</script>').format(text)
    return Markup('<script id="data" type="application/zlib">{}</script>').format(packed(data))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(made_by=MADE_BY, tr=tr, language=language)
    environment.filters.update(
        script_json=script_json, data_script=data_script, counted=tr_count, thousands="{:,}".format
    )
    return environment


def render_page(template: str, **context: Any) -> str:
    """Fill in a template that extends base.html, which needs a `title`."""
    return _environment().get_template(template).render(context)


def write_page(path: Path, template: str, **context: Any) -> None:
    write_text(path, render_page(template, **context))
