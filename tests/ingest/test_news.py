"""Text that is plainly no paper takes a short cut, which must change nothing."""

import random

from textfs_cli.ingest.paper import front_matter
from textfs_cli.ingest.paper.structure import parse_paper
from textfs_cli.text import lines as text_lines

HEADLINES = [
    "北方冬小麦开始收割",
    "小麦价格上涨 农户增收*",
    "2019年第3期国债今日发行",
    "WHEAT PRICES RISE",
    "Rain at last",
]
PARAGRAPHS = [
    "今年北方降水充足，冬小麦长势良好。",
    "　　专家认为，滴灌既能节水又能增产，适合在缺水地区推广。" * 12,
    "Farmers sold more wheat this week, traders said.",
    "The harvest was the largest for ten years, and prices fell in every port. " * 5,
]
ODD_LINES = [
    "",
    " ",
    "        北方的小麦",
    "小麦的价格，",
    "2019年3月5日 来源：某某日报",
    "March 5, 2019",
    "本报记者 王小明",
    "记者 王明。",
    "By Ann Lee",
    "第12卷第3期",
    "Vol. 12 No. 3 2019",
    "某某学报 2019(3)",
    "https://example.org/wheat",
    "（某某大学农学院，北京 100000）",
    "责任编辑：某某",
    "①某某：《小麦》，第12页。",
    "今年北方降水充足所以各地冬小麦的长势普遍好于往年而且",
    "and the price of bread",
    "”他说：",
    "专家提出了三条建议：",
]


def test_the_short_cut_gives_what_the_full_parser_does(monkeypatch):
    generator = random.Random(0)
    cases = []
    for _ in range(4000):
        lines = generator.sample(HEADLINES, generator.randint(0, 1))
        lines += generator.choices(PARAGRAPHS, k=generator.randint(0, 4))
        for line in generator.choices(ODD_LINES, k=generator.choice([0, 0, 1, 3])):
            lines.insert(generator.randint(0, len(lines)), line)
        text = generator.choice(["\n", "\n\n"]).join(lines) + generator.choice(["", "\n"])
        title = generator.choice(["", "", "", *HEADLINES[:2]])
        cases.append((text, {"title": title, "keep_spaces": generator.random() < 0.2}))

    full_reads = []
    read_top = front_matter.read_top
    monkeypatch.setattr(front_matter, "read_top", lambda *a, **k: full_reads.append(1) or read_top(*a, **k))
    quick = [parse_paper(text, **options) for text, options in cases]
    assert len(full_reads) < 0.65 * len(cases)

    monkeypatch.setattr(front_matter, "read_headline", lambda *_: None)
    monkeypatch.setattr(text_lines, "_is_unwrapped", lambda _: False)
    for (text, options), document in zip(cases, quick, strict=True):
        assert parse_paper(text, **options) == document, text
