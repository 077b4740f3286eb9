"""From what a PDF draws to its words: no character lost, and spaces only between words."""

import random
import zlib

import numpy as np
import pytest
from helpers import read_rows, write_files
from pdf_files import PICTURE, Text, column, make_pdf

from textfs_cli.ingest.pdf import columns
from textfs_cli.ingest.pdf.fonts import repair
from textfs_cli.ingest.pdf.glyphs import UNKNOWN, UNMAPPED, Glyphs, as_codes, as_text
from textfs_cli.ingest.pdf.lines import read_lines
from textfs_cli.ingest.pdf.reader import read_runs
from textfs_cli.ingest.pdf.runs import Run

SENTENCE = "土壤水分是限制旱地冬小麦产量的主要因素"


def lines(page, **settings):
    return [line.text for line in read_lines(read_runs(make_pdf(page, **settings))[0][0])]


def spread(x, y, text, step, **style):
    return [Text(x + step * number, y, character, **style) for number, character in enumerate(text)]


def test_characters_drawn_one_by_one_in_a_font_that_is_not_embedded_are_all_read():
    text = "".join(bytes([0xB0 + number // 50, 0xA1 + number % 50]).decode("gb2312") for number in range(400))
    rows = [text[start : start + 40] for start in range(0, 400, 40)]
    page = [glyph for number, row in enumerate(rows) for glyph in spread(60, 200 + 15 * number, row, 10)]
    assert "".join(run.text for run in read_runs(make_pdf(page))[0][0]) == text


def test_text_outside_the_crop_box_is_not_read(textfs):
    page = [*column(150, 300, [SENTENCE + "。"] * 2), Text(10, 400, "校样"), Text(200, 20, "印刷厂")]
    write_files(".", {"paper.pdf": make_pdf(page, page_entries="/CropBox[100 100 500 750]")})
    words = textfs("segment", "paper.pdf", "-o", "-").stdout
    assert "小麦" in words
    assert "校样" not in words
    assert "印刷" not in words


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_page_that_is_shown_turned(turn):
    assert lines(column(60, 300, ["小麦产量", "逐年提高"]), page_entries=f"/Rotate {turn}") == [
        "小麦产量",
        "逐年提高",
    ]


def test_vertical_writing_is_read_from_the_right():
    page = [Text(300, 200, "逐年提高", font="Vertical"), Text(320, 200, "小麦产量", font="Vertical")]
    assert lines(page) == ["小麦产量", "逐年提高"]


def test_a_hyphen_that_ends_a_line_is_kept():
    assert lines(column(60, 300, ["winter-", "wheat"], font="Times")) == ["winter-", "wheat"]


@pytest.mark.parametrize("font", ["Times", "Italic"])
def test_a_leaning_letter_does_not_hide_the_gap_between_words(font):
    drawn = f"BT /{font} 10 Tf 60 500 Td [(payoff) -230 (of) -230 (five) -230 (jobs)] TJ ET"
    assert lines([drawn]) == ["payoff of five jobs"]


def test_a_space_of_no_width_does_not_cut_a_word():
    assert lines(["BT /Times 10 Tf 60 500 Td [(the under ) 250 (estimate)] TJ ET"]) == ["the underestimate"]


@pytest.mark.parametrize("spread", [0.7, 1, 2])
def test_a_line_that_is_justified_by_spreading_its_letters(spread):
    drawn = f"BT /Times 10 Tf {spread} Tc 60 500 Td [(R) -40 (T) -20 (P) -250 (is) -250 (measured)] TJ ET"
    assert lines([drawn]) == ["RTP is measured"]


def test_uneven_letters_stay_in_their_word():
    gaps = [0.5, 1.5, 5, 0.4, 0.6, 1.4, 0.5, 5, 0.6, 0.3, 0.5, 0]
    places = 60 + np.cumsum([0, *np.add(gaps, 5)]).round(1)
    assert lines([Text(x, 300, letter) for x, letter in zip(places, "RTPmodelworks", strict=True)]) == [
        "RTP model works"
    ]


@pytest.mark.parametrize("seed", range(20))
def test_holes_are_filled_by_what_is_drawn_later(seed):
    generator = random.Random(seed)
    rows = ["".join(generator.sample("abcdeghkmnopqrstuvwxyz", 20)) for _ in range(4)]
    layers = [[], [], []]
    for number, row in enumerate(rows):
        for glyph in spread(60, 300 + 12 * number, row, 5):
            layer = generator.randrange(3)
            layers[layer].append(glyph._replace(y=glyph.y + 0.4 * layer))
    assert lines([glyph for layer in layers for glyph in layer]) == rows


def test_an_ocr_layer_that_fits_each_character_to_its_ink():
    generator = random.Random(0)
    rows = [SENTENCE[:8] + "，" + SENTENCE[8:] + "。", "小麦、水稻都需要灌溉。"]
    page = [PICTURE, "3 Tr"]
    for number, row in enumerate(rows):
        for glyph in spread(60, 300 + 15 * number, row, 10):
            is_mark = glyph.text in "，、。"
            size = 2.5 if is_mark else round(generator.uniform(8, 9.5), 1)
            page.append(glyph._replace(size=size, y=glyph.y - 6 * is_mark + glyph.x / 50))
    assert lines(page) == rows


@pytest.mark.parametrize(
    ("numbers", "is_type3", "expected"),
    [
        ("the\x0celdisinthesoutheast" * 4, False, "theﬁeldisinthesoutheast" * 4),
        ("0.85AUROC", True, "0.85AUROC"),
        ("WKHILHOGLVLQWKHVRXWK" * 4, False, chr(UNKNOWN) * 80),
        ("\x01\x02\x03\x01\x04A", True, chr(UNKNOWN) * 6),
    ],
)
def test_unmapped_glyphs_are_read_only_if_they_are_numbered_as_ascii(numbers, is_type3, expected):
    zeros = np.zeros(len(numbers), np.int32)
    glyphs = Glyphs(as_codes(numbers) + UNMAPPED, zeros, zeros + 5.0, zeros, zeros + 10.0, zeros, zeros)
    repair([glyphs], [is_type3])
    assert as_text(glyphs.codes) == expected


def test_a_lost_page_is_noted(textfs):
    text = column(60, 300, [SENTENCE + "。"] * 2)
    write_files("papers", {"a.pdf": make_pdf(text, [], text)})
    textfs("extract", "papers", "-o", "out")
    assert "1 page blank or damaged" in read_rows("out/documents.csv")[0]["note"]


@pytest.mark.parametrize(
    ("broken", "status", "note"), [(0, "ok", False), (1, "ok", True), (4, "skipped", True)]
)
def test_broken_streams_are_noted_or_refused(textfs, broken, status, note):
    whole = make_pdf(column(60, 300, [SENTENCE + "。"] * 2))
    packed = zlib.compress(bytes(range(256)))
    streams = [packed[:50] + bytes(4096)] * broken + [packed] * (8 - broken)
    objects = [
        b"%d 0 obj\n<<>>\nstream\n%s\nendstream\nendobj\n" % (90 + number, stream)
        for number, stream in enumerate(streams)
    ]
    write_files(
        "papers", {"a.pdf": whole.replace(b"xref\n0", b"".join(objects) + b"xref\n0"), "b.txt": "水稻"}
    )
    textfs("extract", "papers", "-o", "out")
    row = read_rows("out/documents.csv")[0]
    assert (row["status"], "damaged" in row["note"]) == (status, note)


@pytest.mark.parametrize("seed", range(30))
def test_the_strongest_gutter_is_the_one_that_measuring_all_finds(seed):
    generator = random.Random(seed)
    places = [(generator.choice([60, 210, 360]), 15 * generator.randrange(30)) for _ in range(50)]
    bands = columns._bands(
        [Run(x, x + generator.choice([40, 120, 130, 130, 280]), y, 10, "字") for x, y in places]
    )
    gutters = columns._gutters(bands)
    assert columns._strongest(gutters, bands) == max((columns._strength(g, bands), g) for g in gutters)
