"""One small paper, set on the page as each of many publishers and universities would set it."""

import csv
import re
import textwrap
from pathlib import Path

import pytest
from helpers import write_files
from pdf_files import Text, make_pdf

from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.paper.keyword_lists import split_keywords
from textfs_cli.ingest.pdf.reader import read_pdf

TITLE = "Drip irrigation improves the water use of winter wheat on the northern plain"
AUTHORS = "Ann Lee, Bo Chen and Carl Meyer"
AIM = "Winter wheat draws more water than the rain of a dry year can give it, and wells make up the rest."
METHOD = "Plots on three farms were watered by drip lines or by flooding, and their yields were weighed."
RESULT = "The plots with drip lines took a third less water and gave as much grain as the others did."
FINDING = "Drip lines suit the dry parts of the plain, where they would slow the fall of the water table."
SENTENCES = (AIM, METHOD, RESULT, FINDING)
ABSTRACT = " ".join(SENTENCES)
KEYWORDS = ("drip irrigation", "winter wheat", "water use efficiency", "groundwater")
BODY = (
    "Farmers have pumped the aquifer for half a century (Wu 1998), and its level falls by a metre in most "
    "years. Many ways to save water have been tried since March 2001, but few were measured on real farms, "
    "and fewer still over more than one season or on more than one kind of soil, as we have done."
)
LICENCE = (
    "This is an open access article distributed under the terms of a licence which permits any use, sharing "
    "and reproduction in any medium, provided that the authors and the source are credited and that the "
    "first publication in this journal is cited, as is the accepted practice among scholars."
)
DOI = "10.1234/crop.5678"


def flow(x, y, width, *paragraphs, size=9, gap=8):
    """Paragraphs down a column. Each is its text, or its text and size."""
    drawn = []
    for paragraph in paragraphs:
        text, points = (paragraph, size) if isinstance(paragraph, str) else paragraph
        for line in textwrap.wrap(text, int(2 * width / points), break_on_hyphens=False):
            y += 1.25 * points
            drawn.append(Text(x, y, line, points))
        y += gap
    return drawn


def head(title=TITLE, authors=AUTHORS):
    return flow(50, 110, 480, (title, 17), (authors, 11), ("Department of Soil, Plain University", 8))


def columns(y, *before):
    return flow(50, y, 235, *before, BODY, BODY, size=10) + flow(310, y, 235, BODY, BODY, size=10)


def steps(*labels, mark=": "):
    return [label + mark + text for label, text in zip(labels, SENTENCES, strict=True)]


def headed(*labels, size):
    return [each for label, text in zip(labels, SENTENCES, strict=True) for each in ((label, size), text)]


def top(text, size=8):
    return [Text(50, 45, text, size)]


def foot(*lines):
    return [Text(50, 780 + 10 * number, line, 7) for number, line in enumerate(lines)]


def read(*pages):
    return read_pdf(make_pdf(*pages, columns(100)), ReadOptions())


INTRODUCTION = ("1. Introduction", 11)
IMRAD = ("Background", "Methods", "Results", "Conclusions")
LISTED = "; ".join(KEYWORDS)

# For each layout: its pages, its abstract, and whether it prints the keywords and the DOI. All are of 2019.
LAYOUTS = {
    "keywords beside steps that start with Introduction": (
        [
            top("Field Crop Letters 76 (2019) 120-128")
            + head()
            + flow(
                50, 230, 130, "A R T I C L E I N F O", "Keywords:", *KEYWORDS, "MSC:", "62P12", size=7, gap=0
            )
            + flow(200, 230, 340, "A B S T R A C T", *steps("Introduction", *IMRAD[1:]), size=8, gap=0)
            + columns(400, INTRODUCTION)
            + foot(f"https://doi.org/{DOI}", "Received 11 April 2018; Accepted 26 August 2018")
        ],
        steps("Introduction", *IMRAD[1:]),
        "keywords doi",
    ),
    "steps with no colon, and dots between keywords": (
        [
            [
                *top("Crop Water (2019) 12:345-356"),
                Text(50, 55, f"DOI {DOI}", 8),
                Text(50, 85, "ORIGINAL PAPER", 18),
                *head(),
                *flow(50, 220, 400, "Received: 3 May 2018 / Published online: 9 December 2018", size=8),
                *flow(50, 260, 235, "Abstract", *steps("Purpose", *IMRAD[1:], mark=" "), gap=0),
                *flow(50, 400, 235, "Keywords " + " . ".join(KEYWORDS), ("Introduction", 11), (BODY, 10)),
                *flow(310, 260, 235, BODY, BODY, BODY, size=10),
            ]
        ],
        steps("Purpose", *IMRAD[1:], mark=" "),
        "keywords doi",
    ),
    "a sidebar of addresses, and a letter-spaced label": (
        [
            top(f"Received: 2 May 2018 | Accepted: 7 November 2018 | DOI: {DOI}")
            + head()
            + flow(50, 230, 140, "Correspondence", "Ann Lee, Plain University, Northtown.", LICENCE, size=7)
            + flow(220, 230, 320, "Abstract", ABSTRACT, ("K E Y W O R D S", 7), (", ".join(KEYWORDS), 8))
            + columns(450, ("1 | INTRODUCTION", 11))
            + foot("Crop Sci. 2019;59:1-12.")
        ],
        [ABSTRACT],
        "keywords doi",
    ),
    "a conference that prints only its copyright": (
        [
            head()
            + flow(50, 230, 235, f"Abstract—{ABSTRACT}", f"Index Terms—{', '.join(KEYWORDS)}.")
            + flow(50, 400, 235, "I. INTRODUCTION", BODY, size=10)
            + flow(310, 230, 235, BODY, BODY, BODY, size=10)
            + foot("978-1-5386-1998-8/19/$31.00 Copyright 2019 IEEE")
        ],
        [ABSTRACT],
        "keywords",
    ),
    "no label, before concepts and a reference format": (
        [
            head()
            + flow(50, 220, 480, ABSTRACT, "CCS Concepts: Applied computing; Agriculture.")
            + flow(50, 300, 480, f"Additional Key Words and Phrases: {', '.join(KEYWORDS)}")
            + flow(
                50, 340, 480, "ACM Reference Format:", f"Ann Lee. 2019. Drip. https://doi.org/{DOI}", gap=0
            )
            + flow(50, 400, 480, INTRODUCTION, BODY, size=10)
        ],
        [ABSTRACT],
        "keywords doi",
    ),
    "two paragraphs, and proceedings in the footer": (
        [
            head()
            + flow(110, 230, 370, ("Abstract", 12), f"{AIM} {METHOD}", f"{RESULT} {FINDING}")
            + flow(50, 370, 490, INTRODUCTION, BODY, BODY, size=10)
            + foot("33rd Conference on Crops and Water (CCW 2019), Northtown.")
        ],
        [ABSTRACT],
        "",
    ),
    "a sidebar with the citation, in which the DOI is broken": (
        [
            [
                Text(80, 60, "agriwater", 22),
                Text(50, 100, "Article", 10),
                *head(),
                *flow(
                    170, 220, 370, f"Abstract: {ABSTRACT}", f"Keywords: {LISTED}", INTRODUCTION, (BODY, 10)
                ),
                *flow(
                    35, 240, 115, "Citation: Lee, A. Drip lines.", "Agriwater 2019, 15, 1653.", size=7, gap=0
                ),
                *flow(35, 257.5, 115, "https://doi.org/10.1234/", "crop.5678", size=7, gap=0),
                *flow(35, 290, 115, "Received: 5 December 2018", LICENCE, size=7),
            ]
        ],
        [ABSTRACT],
        "keywords doi",
    ),
    "no label, after a sidebar with a licence": (
        [
            top(f"ORIGINAL RESEARCH published: 12 March 2019 doi: {DOI}")
            + head()
            + flow(50, 230, 120, "Edited by: Dan Roe", LICENCE, "Received: 2 October 2018", size=7)
            + flow(
                200,
                230,
                340,
                ABSTRACT,
                (f"Keywords: {', '.join(KEYWORDS)}", 7),
                ("INTRODUCTION", 12),
                BODY,
                size=10,
            )
        ],
        [ABSTRACT],
        "keywords doi",
    ),
    "a banner, and steps with headings that go on overleaf": (
        [
            [
                Text(50, 60, "PLOS ONE", 24),
                Text(50, 100, "RESEARCH ARTICLE", 10),
                *head(),
                *flow(
                    50, 470, 120, "Citation: Lee A (2019) Drip lines. PLoS ONE 14(3): e01.", LICENCE, size=7
                ),
                *flow(200, 470, 340, ("Abstract", 14), *headed(*IMRAD, size=12)[:6]),
                *foot(f"PLOS ONE | https://doi.org/{DOI} March 7, 2019"),
            ],
            flow(
                200,
                120,
                340,
                ("Conclusions", 12),
                FINDING,
                ("Author summary", 12),
                LICENCE[5:],
                ("Introduction", 12),
                BODY,
            ),
        ],
        steps(*IMRAD),
        "doi",
    ),
    "no label and no heading after it": (
        [
            [
                Text(50, 60, "Crop Communications", 26),
                Text(50, 100, f"https://doi.org/{DOI}", 8),
                *head(),
                *flow(50, 220, 480, ABSTRACT, size=10),
                *columns(320),
                *foot("CROP COMMUNICATIONS | (2019) 10:123 | www.example.org"),
            ]
        ],
        [ABSTRACT],
        "doi",
    ),
    "no label, and bare keywords between bars": (
        [
            head()
            + flow(
                50,
                205,
                480,
                "Edited by Dan Roe, and approved December 3, 2018 (received for review June 1, 2018)",
                size=7,
            )
            + flow(50, 240, 235, ABSTRACT, (" | ".join(KEYWORDS), 7), (BODY, 10), (BODY, 10))
            + flow(310, 240, 235, (BODY, 10), "Significance", LICENCE[5:])
            + foot(f"646-651 | January 14, 2019 | vol. 116 | no. 2 www.example.org/cgi/doi/{DOI}")
        ],
        [ABSTRACT],
        "keywords doi",
    ),
    "a letter with its dates in brackets": (
        [
            top("CRL 122, 061102 (2019) CROP REVIEW LETTERS")
            + head()
            + flow(
                110,
                205,
                380,
                "(Received 21 November 2018; published 11 February 2019)",
                ABSTRACT,
                f"DOI: {DOI}",
            )
            + columns(340)
        ],
        [ABSTRACT],
        "doi",
    ),
    "an abstract that is wrapped round a picture": (
        [
            head()
            + flow(50, 220, 250, f"ABSTRACT: {AIM} {METHOD} The plots with drip lines took a", gap=0)
            + flow(
                50,
                276,
                490,
                f"{RESULT.partition('took a ')[2]} {FINDING}",
                f"KEYWORDS: {', '.join(KEYWORDS)}",
                gap=0,
            )
            + columns(360, ("■ INTRODUCTION", 11))
            + foot("Crop Chem. 2019, 53, 1234-1240")
        ],
        [ABSTRACT],
        "keywords",
    ),
    "small headings low on the page, beside addresses": (
        [
            [
                Text(150, 50, "The new northern journal of crops", 20),
                Text(220, 90, "Special Article", 19),
                *head(),
                *flow(50, 540, 350, "A BS TR AC T", *headed(*map(str.upper, IMRAD), size=7), size=10),
                *flow(
                    420,
                    560,
                    120,
                    "From the Department of Soil. " + LICENCE[5:],
                    "N Crop J 2019;380:11-22.",
                    f"DOI: {DOI}",
                    size=7,
                ),
            ],
            flow(50, 120, 235, BODY, ("Methods", 11), BODY, ("Results", 11), BODY, size=10),
        ],
        steps(*map(str.upper, IMRAD)),
        "doi",
    ),
    "a summary beside a narrow sidebar": (
        [
            head()
            + flow(
                50,
                220,
                420,
                ("Summary", 10),
                *steps("Background", "Methods", "Findings", "Interpretation", mark=" "),
            )
            + flow(
                480,
                240,
                60,
                "Crops 2019; 393: 497-506",
                "Published Online December 24, 2018",
                LICENCE,
                size=6,
            )
            + flow(50, 400, 200, ("Introduction", 10), BODY, BODY)
            + flow(270, 400, 200, BODY, BODY)
            + foot("www.example.org Vol 393 February 15, 2019")
        ],
        steps("Background", "Methods", "Findings", "Interpretation", mark=" "),
        "",
    ),
    "steps in capitals with no label above them": (
        [
            head(authors="Ann Lee, MD, PhD; Bo Chen, MSc")
            + flow(
                50,
                220,
                340,
                *steps(
                    "IMPORTANCE",
                    "DESIGN, SETTING, AND PARTICIPANTS",
                    "RESULTS",
                    "CONCLUSIONS AND RELEVANCE",
                    mark=" ",
                ),
            )
            + flow(50, 420, 340, (f"Crops. 2019;321(3):26-35. doi:{DOI}", 7))
            + flow(
                420,
                220,
                120,
                "Editorial page 12",
                "Supplemental content",
                "Corresponding Author: Ann Lee, Plain University",
                size=7,
            )
        ],
        steps(
            "IMPORTANCE",
            "DESIGN, SETTING, AND PARTICIPANTS",
            "RESULTS",
            "CONCLUSIONS AND RELEVANCE",
            mark=" ",
        ),
        "doi",
    ),
    "an author's manuscript in an archive": (
        [
            [
                Text(130, 40, "HHS Public Access", 22),
                Text(130, 55, "Author manuscript", 14),
                *flow(
                    90,
                    58,
                    450,
                    "Crop J. Author manuscript; available in PMC 2020 July 01.",
                    "Published in final edited form as:",
                    f"Crop J. 2019 July ; 12(3): 1-9. doi:{DOI}.",
                    gap=0,
                ),
                *head(),
                *flow(
                    50,
                    230,
                    480,
                    ("Abstract", 12),
                    *steps(*IMRAD, mark="—"),
                    ("Keywords", 11),
                    LISTED,
                    ("Introduction", 12),
                    BODY,
                ),
            ]
        ],
        steps(*IMRAD, mark="—"),
        "keywords doi",
    ),
    "a cover sheet, and keywords wrapped in a sidebar": (
        [
            head()
            + flow(
                50, 300, 480, f"To cite this article: Ann Lee (2019) Drip lines, Crops, 4:2, 1-9, DOI: {DOI}"
            ),
            head()
            + flow(50, 230, 350, "ABSTRACT", ABSTRACT, gap=0)
            + flow(
                430, 230, 100, "ARTICLE HISTORY", "Received 3 May 2017", "Accepted 9 June 2018", size=7, gap=0
            )
            + flow(430, 265, 100, "KEYWORDS", LISTED, size=7, gap=0)
            + flow(50, 350, 480, ("Introduction", 11), BODY, size=10),
        ],
        [ABSTRACT],
        "keywords doi",
    ),
    "under the end of another paper": (
        [
            flow(
                50, 50, 480, BODY, "References", "1. Roe D, Crops 12, 34 (2011). doi:10.9999/other.1", size=10
            )
            + flow(50, 200, 480, (TITLE, 17), (AUTHORS, 11), ABSTRACT)
            + columns(380)
            + foot("12 APRIL 2019 VOL 364 ISSUE 6436")
        ],
        [ABSTRACT],
        "",
    ),
    "an abstract that goes on in the next column, past a footnote": (
        [
            head()
            + flow(50, 600, 235, f"Abstract {AIM} {METHOD} The plots with drip lines took a third")
            + flow(
                50,
                720,
                235,
                "A. Lee, Department of Soil, Plain University",
                "e-mail: lee@example.org",
                size=7,
                gap=0,
            )
            + flow(
                310,
                600,
                235,
                f"{RESULT.partition('third ')[2]} {FINDING}",
                f"Keywords {LISTED}",
                INTRODUCTION,
                (BODY, 10),
            )
            + top("Crop Water (2019) 12:345-356")
        ],
        [ABSTRACT],
        "keywords",
    ),
    "an abstract in two columns above those of the text": (
        [
            head()
            + flow(50, 220, 235, ("Abstract", 11), *steps(*IMRAD)[:2], gap=0)
            + flow(
                310, 234, 235, steps(*IMRAD)[2], f"Conclusions: {FINDING} Crop Res; 23(12); 301-24.", gap=0
            )
            + flow(50, 350, 235, ("Introduction", 11), BODY, BODY)
            + flow(310, 350, 235, BODY, BODY)
            + foot("301 Crop Res; 23(12) June 15, 2019")
        ],
        steps(*IMRAD),
        "",
    ),
    "paragraphs in the text's type, before a heading that is run in": (
        [
            head()
            + flow(
                50,
                220,
                235,
                f"ABSTRACT: {AIM}",
                METHOD,
                f"{RESULT} {FINDING}",
                f"1. Water on the plain. {BODY}",
                size=10,
            )
            + top("Crop Journal, Vol. 9, No. 2, pp. 86-94, 2019")
        ],
        [ABSTRACT],
        "",
    ),
    "the date and keywords in footnotes": (
        [
            head()
            + flow(80, 220, 420, f"Abstract. {ABSTRACT}", size=8)
            + flow(50, 300, 480, INTRODUCTION, BODY, BODY, size=10)
            + flow(
                50,
                690,
                480,
                "Date: March 3, 2019.",
                f"Key words and phrases. {', '.join(KEYWORDS)}.",
                size=8,
                gap=0,
            )
        ],
        [ABSTRACT],
        "keywords",
    ),
    "a preprint with a stamp along its edge": (
        [
            [
                Text(30, 600, "arXiv:1812.01234v2 [cs.CY] 17 May 2019", 18, turn="0 1 -1 0"),
                *head(),
                *flow(110, 230, 370, ("Abstract", 11), ABSTRACT),
                *flow(50, 350, 490, ("1 Water on the plain", 12), BODY, BODY, size=10),
            ]
        ],
        [ABSTRACT],
        "",
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_publishers_layout(name):
    pages, abstract, printed = LAYOUTS[name]
    paper = read(*pages)
    assert (paper.title, paper.year) == (TITLE, "2019")
    assert paper.abstract.split() == " ".join(abstract).split()
    assert paper.keywords == (KEYWORDS if "keywords" in printed else ())
    assert paper.doi == (DOI if "doi" in printed else "")
    assert BODY in paper.introduction
    assert FINDING not in paper.introduction + paper.body + paper.conclusion


PLAIN = head() + flow(50, 220, 480, f"Abstract: {ABSTRACT}") + columns(320, INTRODUCTION)


@pytest.mark.parametrize(
    ("printed", "year"),
    [
        (top("第35卷第2期 2019年3月"), "2019"),
        (top("2019.03 某某科技"), "2019"),
        (foot("某某研究 2019年第3期"), "2019"),
        (foot("Journal of Crops, Vol. 63, No. 3, July 2019, Pp. 577-593"), "2019"),
        (foot("[Journal of Crops, 2019, vol. 112, no. 4]"), "2019"),
        (top("Published as a conference paper at CCW 2019"), "2019"),
        (top("Crops 147 (2020) 113232") + foot("Copyright 2019 Some Press"), "2020"),
        (foot("Preprint submitted to Crops October 24, 2019"), "2019"),
        (flow(50, 195, 300, "(Dated: March 3, 2019)"), "2019"),
        (flow(50, 280, 300, "文章编号：1998-2004（2019）05-0012-06"), "2019"),
        (foot("Received 3 May 2018; revised 9 June 2018; accepted 1 July 2018"), ""),
        (foot("Manuscript received May 3, 2018."), ""),
        (foot("收稿日期：2018-05-03"), ""),
        (foot("基金项目：2017年度某某省科技计划（2017-03）"), ""),
        (foot("作者简介：某某，男，1978.09，教授"), ""),
        (foot("Downloaded from example.org on March 3, 2023"), ""),
        (foot("(C)1994-2021 China Academic Journal Electronic Publishing House"), ""),
        (foot("①某某：《小麦》，《某某研究》2015年第3期。"), ""),
        (top("Annals of Crops 160 (2019), 17-46"), "2019"),
        (top("Electron. J. Crops 24 (2019), no. 3, 1-15."), "2019"),
        (top("Crop Informatics, 36(5), 2019, 1234-1240"), "2019"),
        (foot("c The Author(s) 2019. Published by Some Press."), "2019"),
        (foot("c 2019 Ann Lee"), "2019"),
        (top("ISSN 2004-1998"), ""),
        (top("JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015"), ""),
        (foot("Proceedings of the Meeting on Crops, pages 1995-2103", "July 5 - 10, 2019."), "2019"),
        (flow(50, 700, 200, "Received:", "3 May 2018", size=7, gap=0), ""),
        (flow(50, 700, 200, "1991年8月某某省颁布灌溉规程"), ""),
    ],
)
def test_the_year_is_the_issues_or_blank(printed, year):
    assert read(PLAIN + printed).year == year


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        (["0142-0615/$ - see front matter", f"doi:{DOI}"], DOI),
        (["Lee et al. Crops (2019) 17:12", f"https://doi.org/{DOI}"], DOI),
        ([f"Digital Object Identifier {DOI.upper()}"], DOI),
        (["DOI: 10. 3969 / j. issn. 1000-1234. 2019. 05. 002"], "10.3969/j.issn.1000-1234.2019.05.002"),
        ([f"[1] Roe D. Wells. Crops, 2011. doi:{DOI}"], ""),
        (["1 See Dan Roe, Wells, 12 Crops 34 (2011),", f"https://doi.org/{DOI}"], ""),
        (["References", "Roe D (2011) Wells. Crops 12:34.", f"https://doi.org/{DOI}"], ""),
        (["The yields from every farm have been placed online at", f"https://doi.org/{DOI}"], ""),
        (["Data: https://doi.org/10.5281/zenodo.123"], ""),
    ],
)
def test_the_doi_is_the_papers_own(lines, doi):
    assert read(PLAIN + flow(50, 740, 480, *lines, size=7, gap=0)).doi == doi


@pytest.mark.parametrize(
    ("drawn", "title"),
    [
        ([Text(50, 70, "Dryland Farming", 28), *head()], TITLE),
        (
            flow(
                50,
                110,
                480,
                ("Dry wheat fields", 22),
                (AUTHORS, 12),
                ("Soil and Water Unit of the North", 12),
            ),
            "Dry wheat fields",
        ),
        (
            flow(
                50,
                110,
                480,
                ("Drip lines for wheat:", 18),
                ("a trial on three farms", 14),
                (AUTHORS, 11),
                gap=0,
            ),
            "Drip lines for wheat: a trial on three farms",
        ),
        (flow(50, 80, 200, (TITLE, 17), (AUTHORS, 11)), TITLE),
        (
            flow(50, 110, 480, ("THE FATE OF WATER IN SOIL", 17), ("WITH LOW pH", 17), gap=0),
            "THE FATE OF WATER IN SOIL WITH LOW pH",
        ),
    ],
)
def test_a_title_is_whole_and_no_banner(drawn, title):
    assert read(drawn + PLAIN[len(head()) :]).title == title


def test_a_title_no_larger_than_the_text_stands_above_smaller_authors():
    masthead = [Text(50, 60, "Draft version March 3, 2019", 8)]
    front = flow(150, 110, 250, (TITLE, 10), (AUTHORS, 9), ("Department of Soil, Plain University", 8))
    paper = read(masthead + front + PLAIN[len(head()) :])
    assert (paper.title, paper.note) == (TITLE, "")


@pytest.mark.parametrize("address", ["Department of Soil, Plain University", "Plain Seeds"])
def test_authors_above_a_smaller_address_are_no_title(address):
    paper = read(flow(50, 110, 480, TITLE, AUTHORS, (address, 8), size=10) + PLAIN[len(head()) :])
    assert paper.title == TITLE


def test_a_brief_abstract_with_no_label_stands_above_its_keywords():
    paper = read(head() + flow(50, 220, 480, f"{AIM} {RESULT}", f"Keywords: {LISTED}") + columns(320))
    assert (paper.abstract, paper.keywords) == (f"{AIM} {RESULT}", KEYWORDS)


@pytest.mark.parametrize("label", ["Resumen. ", "Zusammenfassung "])
def test_a_translation_is_no_part_of_the_abstract(label):
    translation = f"{label}El riego por goteo ahorra un tercio del agua y da la misma cosecha."
    front = flow(50, 220, 480, f"Abstract. {ABSTRACT}", translation, "JEL classification: Q15")
    assert read(head() + front + columns(360, INTRODUCTION)).abstract == ABSTRACT


def test_the_numbers_of_every_fifth_line_are_no_part_of_the_text():
    lines = flow(50, 220, 110, f"Abstract: {ABSTRACT}", size=8)
    lines += flow(50, 420, 235, INTRODUCTION, BODY, BODY, size=10)
    numbers = [Text(36, line.y, str(10 + 5 * count), 5) for count, line in enumerate(lines[2::5])]
    paper = read(head() + lines + numbers)
    assert paper.abstract.split() == ABSTRACT.split()
    assert BODY in paper.introduction


@pytest.mark.parametrize(
    ("separator", "keywords"),
    [
        (" – ", ("stars: winds, outflows", "methods: numerical")),
        (" — ", ("dust, extinction", "comets", "meteors", "tides")),
        (", ", ("Navier – Stokes equations", "Runge – Kutta method")),
    ],
)
def test_keywords_with_both_dashes_and_commas(separator, keywords):
    assert split_keywords(separator.join(keywords)) == keywords


def test_a_paper_that_starts_with_its_text_has_no_abstract():
    paper = read(head() + columns(220), columns(100), columns(100), columns(100))
    assert (paper.abstract, paper.note) == ("", "check the abstract: none was found")


def test_doubts_are_noted_in_the_table_of_documents(textfs):
    plain_title = flow(50, 110, 480, TITLE, AUTHORS, f"Abstract: {ABSTRACT}", size=10) + columns(
        320, INTRODUCTION
    )
    cut_short = head() + flow(50, 220, 480, f"Abstract: {AIM} We found that") + columns(320, INTRODUCTION)
    unlabelled = LAYOUTS["no label and no heading after it"][0][0]
    pages = {"a.pdf": PLAIN, "b.pdf": plain_title, "c.pdf": cut_short, "d.pdf": unlabelled}
    write_files("papers", {name: make_pdf(page) for name, page in pages.items()})
    textfs("extract", "papers", "-o", "out")
    with Path("out/documents.csv").open(encoding="utf-8-sig") as table:
        assert [re.sub(r"(; )?copy of [^;]*(; )?", "", row["note"]) for row in csv.DictReader(table)] == [
            "",
            "check the title: no type stands out, so the first line was taken",
            "check the abstract: it seems cut short",
            "check the abstract: it has no label, so the opening paragraph was taken",
        ]


def test_labels_that_ocr_misread():
    lines = flow(50, 200, 480, "摘耍：研究灌溉制度对冬小麦产量的影响。", "关链词：小麦”，灌溉", size=10)
    paper = read(
        [Text(50, 60, "某某科技2019年第28卷第7期", 20), Text(150, 150, "灌溉对小麦的影响", 18), *lines]
    )
    assert (paper.title, paper.keywords) == ("灌溉对小麦的影响", ("小麦", "灌溉"))
    assert paper.abstract == "研究灌溉制度对冬小麦产量的影响。"


@pytest.mark.parametrize("separator", [" . ", " | ", "|", " · ", " Á ", " 两 ", " • "])
def test_keyword_separators(separator):
    keywords = ("E. coli", "ASP.NET", "1,2-dichloroethane", "water use")
    assert split_keywords(separator.join(keywords)) == keywords
