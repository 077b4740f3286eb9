"""A list that JSON or Python wrote into one cell of a table."""

import ast
from contextlib import suppress


def list_as_lines(cell: str) -> str:
    """Its items, one a line. Any other cell stays as it is.

    >>> list_as_lines("['tea', 7]"), list_as_lines("[sic]")
    ('tea\\n7', '[sic]')
    """
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return "\n".join(map(str, ast.literal_eval(cell)))
    return cell
