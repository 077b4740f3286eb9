"""A paper from its title and paragraphs, in the formats that record how they are set."""

from textfs_cli.core.document import Document
from textfs_cli.ingest.boilerplate import without_notices
from textfs_cli.ingest.paper.abstract_spans import Marked
from textfs_cli.ingest.paper.paragraph_kinds import SENTENCE_END
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.ingest.paper.titles import FRONT_LABEL, is_unfinished
from textfs_cli.text.lines import unwrap

_LONG_ABSTRACT = 6000  # bytes
_SHORT_ABSTRACT = 40
_LONGEST_FORMS = 6000
_SHORTEST_PAPER = 5000  # characters


def parse_typeset(title: str, marked: Marked, *, is_thesis: bool, keep_spaces: bool) -> Document:
    """The paper's parts, with a note of any doubt about its title or abstract."""
    texts = [passage.text for passage in marked.passages]
    text = "\n\n".join(_without_forms(texts) if is_thesis and title else texts)
    document = parse_paper(text, title=unwrap(title, keep_spaces), keep_spaces=keep_spaces)
    document.abstract = without_notices(document.abstract)
    # A letter or a handout has neither, and lacks nothing.
    if document.abstract or document.keywords or len(text) > _SHORTEST_PAPER:
        doubts = {
            "title": _doubt_title(document.title, stands_out=bool(title)),
            "abstract": _doubt_abstract(document.abstract, marked.is_guess, is_thesis),
        }
        document.note = "; ".join(f"check the {part}: {doubt}" for part, doubt in doubts.items() if doubt)
    return document


def _without_forms(texts: list[str]) -> list[str]:
    """A thesis from its abstract on. Before that stand only covers and declarations, under any name."""
    length = 0
    for number, text in enumerate(texts):
        if FRONT_LABEL.match(text):
            return texts[number:]
        if (length := length + len(text.encode())) > _LONGEST_FORMS:
            break
    return texts


def _doubt_title(title: str, *, stands_out: bool) -> str:
    if not title:
        return "none was found"
    if not stands_out:
        return "no type stands out, so the first line was taken"
    return "it seems cut short" if is_unfinished(title) or len(title.encode()) < 12 else ""


def _doubt_abstract(abstract: str, is_guess: bool, is_thesis: bool) -> str:
    if not abstract:
        return "none was found"
    if is_guess:
        return "it has no label, so the opening paragraph was taken"
    length = len(abstract.encode())
    if length < _SHORT_ABSTRACT or not (
        SENTENCE_END.search(abstract) or abstract[-1] in ")）]" or "://" in abstract[-100:]
    ):
        return "it seems cut short"
    return "it may run into the text" if length > _LONG_ABSTRACT and not is_thesis else ""
