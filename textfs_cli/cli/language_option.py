"""`--lang`, for the commands that write a page, table or figure."""

from functools import wraps
from typing import Any

import click

from textfs_cli.cli.options import Command
from textfs_cli.report.language import LANGUAGES, writing_in


def language_option(command: Command) -> Command:
    @click.option(
        "--lang",
        type=click.Choice(LANGUAGES, case_sensitive=False),
        default="en",
        envvar="TEXTFS_LANG",
        show_envvar=True,
        help="The language of pages, tables and figures.",
    )
    @wraps(command)
    def in_language(lang: str, **arguments: Any) -> None:
        with writing_in(lang):
            command(**arguments)

    return in_language
