"""Self-contained HTML pages, from the templates beside this module."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from textfs_cli.report.language import language, tr, tr_count
from textfs_cli.store.atomic import write_text
from textfs_cli.store.versions import MADE_BY


def script_json(value: object) -> Markup:
    """JSON that is safe inside a script element. Jinja's `tojson` would double the size of Chinese.

    >>> print(script_json(["</script>", "小麦"]))
    ["\\u003c/script>","小麦"]
    """
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(text.replace("<", "\\u003c"))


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
    environment.filters.update(script_json=script_json, counted=tr_count, thousands="{:,}".format)
    return environment


def render_page(template: str, **context: Any) -> str:
    """Fill in a template that extends base.html, which needs a `title`."""
    return _environment().get_template(template).render(context)


def write_page(path: Path, template: str, **context: Any) -> None:
    write_text(path, render_page(template, **context))
