"""A page's own text, without the menus, link lists and footers of the site around it."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from textfs_cli.core.document import TAGS
from textfs_cli.ingest.paper.titles import CITATION_MARK

NOT_TEXT = [
    *("script", "style", "noscript", "template", "iframe", "noframes", "svg", "math", "rt", "rp"),
    *("title", "select", "button", "textarea"),
]
CONTAINERS = frozenset(
    {"aside", "div", "dl", "footer", "form", "header", "nav", "ol", "section", "table", "ul"}
)
BLOCKS = CONTAINERS | {
    *("address", "article", "blockquote", "br", "caption", "center", "dd", "details", "dt", "figcaption"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "main", "p", "pre", "summary", "td", "th", "tr"),
}
SITE_TAGS = frozenset({"nav", "footer", "aside"})
SITE_NAMES = re.compile(
    r"(?<![a-z])(?:(?:top|sub|main|site)?(?:nav|navbar|navigation|menu)|foot|side|comments?|share|login"
    r"|cookies?|ads?)(?![a-z])|footer|sidebar|crumb|copyright|recommend|related|toolbar|contentinfo"
)
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
WHITE_SPACE = re.compile(r"[ \t\n\f]{2,}|[\t\n\f]")
ABSTRACT_NAMES = re.compile("abstract|keyword|summary")


class Content(NamedTuple):
    text: str  # A line per block.
    tagged: list[tuple[str, str]]  # Each element of `TAGS` that was kept, with its text.


class _Opened(NamedTuple):
    """An element, and how much had been read when it opened."""

    node: LexborNode
    tag: str
    pieces: int
    tagged: int
    prose: int
    linked: int


def page_content(body: LexborNode) -> Content:
    """Walk the page once, taking back each element that turns out to belong to the site.

    An element that holds half of the page's prose is content, whatever it is called: class names such as
    "has-sidebar" are common on the element that wraps everything.
    """
    all_prose = _size(body.text()) - sum(_size(link.text()) for link in body.css("a[href]"))
    pieces: list[str] = []
    spans: list[tuple[str, int, int]] = []
    prose = linked = links_open = pres_open = 0
    opened: list[_Opened] = []
    node = body.first_child
    while node is not None or opened:
        if node is None:
            start = opened.pop()
            element, tag = start.node, start.tag
            links_open -= tag == "a" and "href" in element.attrs
            pres_open -= tag == "pre"
            own_prose, own_linked = prose - start.prose, linked - start.linked
            if 2 * own_prose < all_prose and _is_clutter(element, tag, own_prose, own_linked):
                del pieces[start.pieces :], spans[start.tagged :]
                prose, linked = start.prose, start.linked
            elif tag in TAGS:
                spans.append((tag, start.pieces, len(pieces)))
            if tag in BLOCKS:
                pieces.append("\n")
            node = element.next
        elif node.is_element_node:
            tag = node.tag or ""
            opened.append(_Opened(node, tag, len(pieces), len(spans), prose, linked))
            links_open += tag == "a" and "href" in node.attrs
            pres_open += tag == "pre"
            if tag in BLOCKS:
                pieces.append("\n")
            node = node.first_child
        else:
            if text := node.text_content:
                pieces.append(text if pres_open else WHITE_SPACE.sub(" ", text))
                if links_open:
                    linked += _size(text)
                else:
                    prose += _size(text)
            node = node.next
    return Content("".join(pieces), [(tag, "".join(pieces[first:last])) for tag, first, last in spans])


def _size(text: str) -> int:
    return len("".join(text.split()))


def _is_clutter(element: LexborNode, tag: str, prose: int, linked: int) -> bool:
    if tag in SITE_TAGS or (tag == "sup" and CITATION_MARK.fullmatch(element.text())):
        return True
    if not prose + linked or not (attributes := element.attributes):
        return False
    names = " ".join(attributes.get(key) or "" for key in ("class", "id", "role")).strip().lower()
    if ABSTRACT_NAMES.search(names):  # Journals fold abstracts away, and make each keyword a link.
        return False
    if "hidden" in attributes or HIDDEN.search(attributes.get("style") or ""):
        return True
    # Templates name their blocks. On a page written by hand, a plain list of links is the content.
    if tag not in CONTAINERS or not names:
        return False
    if SITE_NAMES.search(names):
        return True
    return linked > 2 * prose and not re.match(r"\s*(?:关\s*键\s*[词字]|(?i:key\s*words))", element.text())
