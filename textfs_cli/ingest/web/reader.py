"""Saved web pages: the content without the site around it, and the tags that paper 4 weights."""

import re

from selectolax.lexbor import LexborHTMLParser

from textfs_cli.core.document import TAGS, Document
from textfs_cli.core.errors import InputError
from textfs_cli.core.messages import counted
from textfs_cli.ingest.decoding import decode_unchecked
from textfs_cli.ingest.dois import find_doi
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paper.keyword_lists import split_keywords
from textfs_cli.ingest.paper.mastheads import find_year
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.ingest.paper.titles import NOT_A_TITLE, mark_heading
from textfs_cli.ingest.readability import check_readable
from textfs_cli.ingest.signatures import refuse_other_kinds
from textfs_cli.ingest.tables.cells import parse_authors
from textfs_cli.ingest.web.content import NOT_TEXT, Content, page_content
from textfs_cli.text.normalise import normalise, unwrap

HTTP_HEADERS = re.compile(r"(?:HTTP/\d.*\n|\w[\w -]*:.*\n){2,}(?=\s*[<\n]|\Z)")
LONGEST_KEYWORD = 8  # A longer one that equals the title is only the headline again.
# A page with so little beyond ASCII, such as a foreign name, is worth reading even if that is garbled.
FEW_CHARACTERS, FEW_SHARE = 30, 0.01
SOURCE_TAGS = (
    *("citation_journal_title", "citation_conference_title", "citation_inbook_title"),
    *("citation_dissertation_institution", "citation_technical_report_institution", "prism.publicationname"),
)
DOI_TAGS = ("citation_doi", "prism.doi", "dc.identifier.doi", "dc.identifier")
PLACEHOLDER = re.compile("untitled|document$|无标题|新建网页", re.IGNORECASE)
SITE_SUFFIX = re.compile(r"\s*[_|].*|\s+[-–—]\s.*|(?<=[^\x00-\x7f])[-—]+[^\x00-\x7f]{2,8}(?:[-—].*)?$")


def read_html(data: bytes, options: ReadOptions) -> Document:
    refuse_other_kinds(data, "html")
    source, note = _decoded(data, options.encoding)
    tree = LexborHTMLParser(_markup(source))

    def tidy(text: str) -> str:
        return unwrap(normalise(text).replace("\n", " "), options.keep_spaces)

    meta_tags = _meta_tags(tree)
    meta = {name: tidy(";".join(values)) for name, values in meta_tags.items()}
    window_title = tidy(node.text()) if (node := tree.css_first("title")) else ""
    tree.strip_tags(NOT_TEXT)
    content = page_content(tree.body) if tree.body else Content("", [])
    tagged: dict[str, list[str]] = {tag: [] for tag in TAGS}
    tagged |= {"title": [window_title], "meta": [meta.get("keywords", ""), meta.get("description", "")]}
    for tag, inside in content.tagged:
        tagged[tag].append(tidy(inside))

    headings = [heading for tag in ("h1", "h2", "h3") for heading in tagged[tag] if heading]
    title = _first(meta, "citation_title", "dc.title") or _headline(window_title, headings)
    sections = set(tagged["h2"]) - {title}
    lines = filter(None, map(str.strip, normalise(content.text).split("\n")))
    text = "\n\n".join(mark_heading(line) if line in sections else line for line in lines)
    document = parse_paper(text, title=title, keep_spaces=options.keep_spaces)
    _fill_from_meta(document, meta, text)
    _fill_citation(document, meta_tags)
    document.note = note or document.note
    if not any(document.texts()):
        raise InputError("the page has no text; open it in a browser and save it as a complete web page")
    document.tagged = {tag: "\n".join(filter(None, texts)) for tag, texts in tagged.items() if any(texts)}
    return document


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The page's source, and a note if a few of its characters are garbage."""
    source = decode_unchecked(data, encoding, is_page=True)
    try:
        check_readable(source, data)
    except InputError as error:
        beyond_ascii = len(source) - len(source.encode("ascii", "ignore"))
        if not 0 < beyond_ascii <= min(FEW_CHARACTERS, FEW_SHARE * len(source)):
            raise
        return source, f"in {counted(beyond_ascii, 'character')}, {error}"
    return source, ""


def _fill_citation(document: Document, tags: dict[str, list[str]]) -> None:
    """The general `author` tag is passed over, since it mostly names the site."""

    def values(*names: str) -> list[str]:
        return [" ".join(normalise(value).split()) for name in names for value in tags.get(name, [])]

    authors = values("citation_author") or values("citation_authors") or values("dc.creator")
    document.authors = parse_authors(";".join(authors)) or document.authors
    document.source = next(iter(values(*SOURCE_TAGS)), document.source)
    document.doi = find_doi(" ".join(values(*DOI_TAGS))) or document.doi


def _first(meta: dict[str, str], *names: str) -> str:
    return next((meta[name] for name in names if meta.get(name)), "")


def _fill_from_meta(document: Document, meta: dict[str, str], text: str) -> None:
    """Supply the keywords, abstract and year that the page does not print under a label.

    The general `keywords` and `description` are written for search engines, and often describe the site.
    So such a keyword counts only if the page uses it, and a description only on a journal's page.
    """
    if not document.keywords:
        listed = _first(meta, "citation_keywords", "citation_keyword", "dc.subject", "dc.keywords")
        page = f"{document.title}\n{text}".casefold()
        document.keywords = split_keywords(listed) or tuple(
            word
            for word in split_keywords(meta.get("keywords", ""))
            if word.casefold() in page and (word != document.title or len(word) <= LONGEST_KEYWORD)
        )
    descriptions = ("dc.description", "description") if "citation_title" in meta else ()
    abstract = _first(meta, "citation_abstract", "dcterms.abstract", *descriptions)
    if abstract and not document.abstract:
        document.abstract = abstract
        for part in ("introduction", "body", "conclusion"):
            setattr(document, part, getattr(document, part).replace(abstract, "").strip())
    date = _first(meta, "citation_publication_date", "citation_date", "dc.date")
    document.year = find_year(date) or document.year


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
    if headings and (not bare or PLACEHOLDER.match(bare) or NOT_A_TITLE.fullmatch(bare.replace(" ", ""))):
        return headings[0]
    if 3 * len(bare) < len(window_title):
        return window_title
    return bare
