"""Small PDF files, written by hand so that a test decides where each piece of text is drawn."""

from typing import NamedTuple

CID_FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/{encoding}/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering({ordering})/Supplement 4>>"
    "/FontDescriptor<</FontName/Song>>/DW 1000/W[1 95 500]>>]>>"
)
FONTS = {
    "Song": CID_FONT.format(encoding="UniGB-UCS2-H", ordering="GB1"),
    "Unmapped": CID_FONT.format(encoding="Identity-H", ordering="Identity"),
    "Times": "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>",
    "Italic": "<</Type/Font/Subtype/Type1/BaseFont/Times-Italic>>",
    "Vertical": CID_FONT.format(encoding="UniGB-UCS2-V", ordering="GB1"),
}
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


class Text(NamedTuple):
    """Text on an A4 page, from its top left. A Chinese character is `size` wide and a letter half that."""

    x: float
    y: float
    text: str
    size: float = 10
    font: str = "Song"
    turn: str = "1 0 0 1"

    def __str__(self):
        codes = self.text.encode("ascii" if self.font in ("Times", "Italic") else "utf-16-be").hex()
        return f"BT /{self.font} {self.size} Tf {self.turn} {self.x} {842 - self.y} Tm <{codes}> Tj ET"


def column(x, y, lines, size=10, font="Song"):
    return [Text(x, y + 1.5 * size * number, line, size, font) for number, line in enumerate(lines)]


def make_pdf(*pages, trailer="", page_entries=""):
    """A PDF with a page for each list of `Text` or raw operators."""
    fonts = "".join(f"/{name} {number} 0 R" for number, name in enumerate(FONTS, start=3))
    first = 3 + len(FONTS)
    kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    objects += FONTS.values()
    for page in pages:
        content = "\n".join(map(str, page))
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>>>"
            f"{page_entries}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()
