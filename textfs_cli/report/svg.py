"""The elements that every chart is drawn from. All text is escaped here."""

import math
from collections.abc import Sequence
from urllib.parse import urlencode

from markupsafe import Markup, escape

from textfs_cli.report.text import one_line, width
from textfs_cli.store.versions import MADE_BY

INK, GRID = "#1f2933", "#e4e8ec"
FONT_SIZE = 12
_FONTS = "Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
# In ems, a little over Arial's widths.
_ADVANCES = {
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ&", 0.76),
    **dict.fromkeys("MWmw%@", 0.96),
    **dict.fromkeys(" Iijlft.,:;'!()/-r", 0.36),
}


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """The room to leave for `text`, whose font is known only where it is read.

    >>> text_width("小麦", 10), text_width("Wheat", 10)
    (20.0, 31.2)
    """
    ems = (_ADVANCES.get(letter, 0.6) if letter < "ɐ" else 1.0 for letter in text)
    return round(size * sum(ems), 1)


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    pairs = (
        (key.replace("_", "-"), round(v, 1) if isinstance(v, float) else v) for key, v in attributes.items()
    )
    start = name + "".join(f' {key}="{escape(value)}"' for key, value in pairs)
    return f"<{start}>{content}</{name}>" if content else f"<{start}/>"


def text_at(x: float, y: float, text: str, anchor: str = "start", **attributes: object) -> str:
    return (
        tag("text", str(escape(one_line(text))), x=x, y=y, text_anchor=anchor, **attributes) if text else ""
    )


def linked(content: str, search: dict[str, object], tip: str = "") -> str:
    """Make a part of a chart start a search of its page's papers."""
    title = tag("title", str(escape(one_line(tip)))) if tip else ""
    return tag("a", title + content, href="#" + urlencode(search, errors="replace"))


def figure(wide: float, high: float, title: str, parts: Sequence[str], role: str = "img") -> Markup:
    """A whole chart. One with links needs the role "group", since screen readers do not enter an image."""
    wide, high = math.ceil(max(wide, 16 + 8 * width(title))), math.ceil(high)
    heading = [f"<!-- {MADE_BY} -->", text_at(4, 16, title, font_size=13, font_weight="bold")]
    content = "\n".join(filter(None, [*heading, *parts]))
    frame = {"width": wide, "height": high, "viewBox": f"0 0 {wide} {high}", "role": role}
    look = {"font_family": _FONTS, "font_size": FONT_SIZE, "fill": INK, "aria_label": one_line(title)}
    return Markup(tag("svg", content, xmlns="http://www.w3.org/2000/svg", **frame, **look) + "\n")
