"""A Word document's XML to the paragraphs that a reader sees, with every tracked change accepted."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from textfs_cli.ingest.paper.titles import CITATION_MARK
from textfs_cli.ingest.word.numbering import Numbering, value

# Deleted and moved text, the second copy of a text box, phonetic guides, formulas and formatting.
UNSEEN = frozenset({"del", "moveFrom", "Fallback", "rt", "oMath", "pPr", "rPr", "sdtPr"})
CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
DEFAULT_HALF_POINTS = "20"


class Paragraph(NamedTuple):
    text: str
    size: float
    style: str  # The style's name in lower case. Word stores the built-in ones in English in every language.
    opens_section: bool


class ParagraphReader:
    """Takes XML whose namespaces have been removed. `imported` reads the part that an `altChunk` names."""

    def __init__(
        self, styles: Element, numbering: Element, imported: Callable[[str], list[Paragraph]]
    ) -> None:
        self.imported = imported
        self.styles = {style.get("styleId", ""): style for style in styles.findall("style")}
        self.default_style = next(
            (
                key
                for key, style in self.styles.items()
                if style.get("default") and style.get("type") == "paragraph"
            ),
            "",
        )
        self.default_size = value(styles, "docDefaults/rPrDefault/rPr/sz", DEFAULT_HALF_POINTS)
        self.numbering = Numbering(numbering)
        self.inherited: dict[tuple[str, str], str] = {}

    def read(self, parent: Element) -> Iterator[Paragraph]:
        for element in parent:
            if element.tag == "p":
                yield from self._paragraph(element)
            elif element.tag == "tr":
                yield from self._row(element)
            elif element.tag == "altChunk":
                yield from self.imported(element.get("id", ""))
            elif element.tag not in UNSEEN and not _is_furniture(element):
                yield from self.read(element)

    def _row(self, row: Element) -> Iterator[Paragraph]:
        """Covers and abstracts are often laid out as a label in one cell and its text in the next."""
        if row.find("trPr/del") is not None:
            return
        cells = [kept for cell in row if (kept := [each for each in self.read(cell) if each.text.strip()])]
        if len(cells) == 2 and len(cells[0]) == 1 and len(cells[0][0].text) < 16:
            (label,), (first, *rest) = cells
            cells = [[first._replace(text=f"{label.text}\t{first.text}"), *rest]]
        for cell in cells:
            yield from cell

    def _paragraph(self, paragraph: Element) -> Iterator[Paragraph]:
        style = value(paragraph, "pPr/pStyle", self.default_style)

        def setting(path: str) -> str:
            return value(paragraph, path) or self._from_style(style, path)

        pieces = []
        sizes: Counter[str] = Counter()
        boxes: list[Element] = []
        for run in _runs(paragraph, boxes):
            text = "".join(
                child.text or "" if child.tag == "t" else CHARACTERS.get(child.tag, "") for child in run
            )
            form = {
                child.tag: child.get("val", "true")
                for properties in run.findall("rPr")
                for child in properties
            }
            if form.get("vanish") in ("true", "1", "on"):
                continue
            if form.get("vertAlign") == "superscript" and CITATION_MARK.fullmatch(text):
                continue
            pieces.append(text)
            sizes[form.get("sz") or self._from_style(style, "rPr/sz") or self.default_size] += len(
                text.strip()
            )

        text = "".join(pieces)
        if paragraph.find("pPr/rPr/del") is None and (list_id := setting("pPr/numPr/numId")):
            label = self.numbering.next_label(list_id, int(setting("pPr/numPr/ilvl") or 0))
            text = f"{label} {text}" if label and text.strip() else text
        size = max(sizes, key=sizes.__getitem__, default=self.default_size)
        name = value(self.styles.get(style), "name").lower()
        opens_section = name == "heading 1" or setting("pPr/outlineLvl") == "0"
        yield Paragraph(
            text, float(size[:-2]) if size.endswith("pt") else float(size) / 2, name, opens_section
        )
        for box in boxes:
            yield from self.read(box)

    def _from_style(self, style: str, path: str) -> str:
        """A setting of a style, or of the nearest that it is based on."""
        if (style, path) not in self.inherited:
            self.inherited[style, path] = ""  # Ends a circle of styles.
            if (definition := self.styles.get(style)) is not None:
                found = value(definition, path) or self._from_style(value(definition, "basedOn"), path)
                self.inherited[style, path] = found
        return self.inherited[style, path]


def _is_furniture(element: Element) -> bool:
    """A content control that holds the table of contents, or only its prompt to type something."""
    return element.tag == "sdt" and (
        value(element, "sdtPr/docPartObj/docPartGallery") == "Table of Contents"
        or element.find("sdtPr/showingPlcHdr") is not None
    )


def _runs(parent: Element, boxes: list[Element]) -> Iterator[Element]:
    """A paragraph's own runs. The text boxes anchored in it are added to `boxes`."""
    for element in parent:
        if element.tag == "txbxContent":
            boxes.append(element)
        elif len(element) and element.tag not in UNSEEN and not _is_furniture(element):
            if element.tag == "r":
                yield element
            yield from _runs(element, boxes)
