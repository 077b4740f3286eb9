"""Saved web pages: the content without the site around it, and the tags that paper 4 weights."""

import re

from selectolax.lexbor import LexborHTMLParser

from textfs_cli.core.document import TAGS, Document
from textfs_cli.core.errors import InputError
from textfs_cli.ingest.decoding import decode
from textfs_cli.ingest.keyword_lists import split_keywords
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.signatures import refuse_other_kinds
from textfs_cli.ingest.structure import parse_paper
from textfs_cli.ingest.titles import mark_heading
from textfs_cli.ingest.web_content import Content, page_content
from textfs_cli.text.normalise import normalise, unwrap

NOT_TEXT = [
    *("script", "style", "noscript", "template", "iframe", "noframes", "svg", "math", "rt", "rp"),
    *("title", "select", "button", "textarea"),
]
HTTP_HEADERS = re.compile(r"(?:HTTP/\d.*\n|\w[\w -]*:.*\n){2,}(?=\s*[<\n]|\Z)")
SITE_SUFFIX = re.compile(r"\s*[_|].*|\s+[-–—]\s.*|(?<=[^\x00-\x7f])[-—]+[^\x00-\x7f]{2,8}(?:[-—].*)?$")


def read_html(data: bytes, options: ReadOptions) -> Document:
    """Read a page. What it prints as its abstract and keywords wins over what its meta tags say."""
    refuse_other_kinds(data, "html")
    tree = LexborHTMLParser(_markup(decode(data, options.encoding)))

    def tidy(text: str) -> str:
        return unwrap(normalise(text).replace("\n", " "), options.keep_spaces)

    meta = _meta_tags(tree)
    window_title = tidy(node.text()) if (node := tree.css_first("title")) else ""
    tree.strip_tags(NOT_TEXT)
    content = page_content(tree.body) if tree.body else Content("", [])

    tagged = {"title": [window_title], "meta": meta.get("keywords", []) + meta.get("description", [])}
    for tag, inside in content.tagged:
        tagged.setdefault(tag, []).append(inside)

    def stated(*names: str) -> str:
        return next((tidy(";".join(meta[name])) for name in names if name in meta), "")

    headings = [tidy(heading) for tag in ("h1", "h2", "h3") for heading in tagged.get(tag, [])]
    title = stated("citation_title", "dc.title") or _headline(window_title, headings)
    sections = {normalise(heading).strip() for heading in tagged.get("h2", [])} - {title}
    lines = filter(None, map(str.strip, normalise(content.text).split("\n")))
    text = "\n\n".join(mark_heading(line) if line in sections else line for line in lines)
    document = parse_paper(text, title=title, keep_spaces=options.keep_spaces)
    document.tagged = {
        tag: lines for tag in TAGS if (lines := "\n".join(filter(None, map(tidy, tagged.get(tag, [])))))
    }
    if not any(document.texts()):
        raise InputError("the page has no text; open it in a browser and save it as a complete web page")

    document.abstract = document.abstract or stated("citation_abstract", "dcterms.abstract", "dc.description")
    document.keywords = document.keywords or split_keywords(
        stated("citation_keywords", "citation_keyword", "dc.subject", "dc.keywords")
    )
    # The general tags are written for search engines, and often describe the site instead of the page.
    if not document.keywords:
        page = f"{title}\n{text}".casefold()
        listed = split_keywords(stated("keywords"))
        document.keywords = tuple(word for word in listed if word != title and word.casefold() in page)
    if not document.abstract and "citation_title" in meta:
        document.abstract = stated("description")
    if year := re.search(r"(?:19|20)\d\d", stated("citation_publication_date", "citation_date", "dc.date")):
        document.year = year[0]
    return document


def _markup(source: str) -> str:
    """The page without the HTTP headers that a crawler saves, or a comment that would hide all the rest."""
    if (headers := HTTP_HEADERS.match(source)) and re.search("(?im)^(content-type|server|date):", headers[0]):
        source = source[headers.end() :]
    closed, end, rest = source.rpartition("-->")
    return closed + end + rest.replace("<!--", "<!")


def _meta_tags(tree: LexborHTMLParser) -> dict[str, list[str]]:
    meta: dict[str, list[str]] = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        if (name := attributes.get("name")) and (value := attributes.get("content")):
            meta.setdefault(name.lower(), []).append(value)
    return meta


def _headline(window_title: str, headings: list[str]) -> str:
    """The page's own title: a window's title usually has the site's name added to it."""
    quoted = [heading for heading in headings if heading in window_title]
    longest = max(quoted, key=len, default="")
    if 2 * len(longest) > len(window_title):
        return longest
    bare = SITE_SUFFIX.sub("", window_title)
    if 3 * len(bare) < len(window_title):
        return window_title
    return bare or next(filter(None, headings), "")
