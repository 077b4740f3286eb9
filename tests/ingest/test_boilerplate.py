import json

import pytest

from textfs_cli.ingest.boilerplate import without_boilerplate
from textfs_cli.ingest.tables.subscripts import join_subscripts

WRITTEN = "Shade slows the growth of tea."


@pytest.mark.parametrize(
    "tail",
    [
        " © 2022 by the authors. Licensee MDPI, Basel, Switzerland.",
        "(c) 2019 Elsevier B.V. All rights reserved.",
        " (C) 2020 The Author(s). Published by Tea Press Ltd. This is an open access article under the CC BY "
        "license (http://creativecommons.org/licenses/by/4.0/).",
        " © The Author(s), under exclusive licence to Tea Press GmbH, part of Leaf Group 2021.",
        " Crown Copyright © 2011 Published by Tea Press Inc.",
        " Copyright 1999 Tea Press",
        " Published by Elsevier Ltd.",
        "& COPY; 2023 Tea Press Ltd.",
        " (c) 2004 tea press ltd. all rights reserved.",
        " Published 2014. This article is a U.S. Government work and is in the public domain in the USA.",
        " This article is protected by copyright. All rights reserved.",
        " (PsycInfo Database Record (c) 2020 APA, all rights reserved).",
        " [GRAPHICS] . © 2017",
        "\n© 2020 茶叶编辑部 版权所有",
        " 图2。表1。参考文献15。",
    ],
)
def test_a_tail_is_removed(tail):
    assert without_boilerplate(WRITTEN + tail) == WRITTEN


@pytest.mark.parametrize(
    "abstract",
    [
        "Copyright law protects recipes. Licensees pay for them.",
        "We tested the Teabot © robot on farms.",
        "We asked (a) 10 growers, (b) 50 sellers and (c) 2000 Chinese buyers.",
        "There are three findings. (c) 2008 was the driest year.",
        "We read books published by Elsevier and others.",
        "Published by a small press, the book sold well.",
        "All rights reserved is a phrase that misleads most readers.",
        "分析了茶叶的著作权。版权所有者应当获得报酬。",
        "统计了论文的参考文献15篇。",
        "None of the plots flooded.",
    ],
)
def test_what_the_authors_wrote_stays(abstract):
    assert without_boilerplate(abstract) == abstract


@pytest.mark.parametrize(
    "notice",
    ["© 2015 The Tea Society. ", "© 2015 Tea Press Ltd", "© 2015, Tea Press. All rights reserved.\n"],
)
def test_text_after_a_notice_stays(notice):
    assert without_boilerplate(notice + WRITTEN) == WRITTEN


@pytest.mark.parametrize(
    "abstract", ["[No abstract available]", "Abstract not available.", "N/A", "暂无摘要"]
)
def test_a_placeholder_is_no_abstract(abstract):
    assert without_boilerplate(abstract) == ""


@pytest.mark.parametrize(
    ("exported", "meant"),
    [
        ("CO_2、PM_(2.5)、Al_2O_3和Ca~(2+)", "CO2、PM2.5、Al2O3和Ca2+"),
        ("(NH_4)_2SO_4与NO_x(以NO_2计)", "(NH4)2SO4与NOx(以NO2计)"),
        ("NH_4~+-N和SO_4~(2-)", "NH4+-N和SO42-"),
        ("维生素B_(12)、β_2受体、CD4~+细胞", "维生素B12、β2受体、CD4+细胞"),
        ("每hm~2用~(60)Co,χ~2检验", "每hm2用60Co,χ2检验"),
    ],
)
def test_subscripts_are_joined(exported, meant):
    assert join_subscripts(exported) == meant


@pytest.mark.parametrize(
    "text",
    [
        "max_len layer_2 UTF_8 ISO_9001 OAI_DC x86_64 __init__(self)",
        "3~5 -5~-3 -5~(-3) 1h~2h 1 h~2 h 5a~5e A~D",
        "imaging~(MRI) in Table~(3) and Figure~2",
    ],
)
def test_names_and_ranges_are_no_subscripts(text):
    assert join_subscripts(text) == text


def test_no_keyword_comes_from_boilerplate(textfs, tmp_path):
    abstract = "Shade lowers CO_2 uptake. © 2022 by the authors. Licensee MDPI, Basel, Switzerland."
    records = [
        {"title": "Tea", "abstract": abstract},
        {"title": "Rice", "abstract": "[No abstract available]"},
    ]
    (tmp_path / "papers.json").write_text(json.dumps(records))
    textfs("extract", "papers.json", "-o", "out")
    keywords = (tmp_path / "out/keywords.csv").read_text("utf-8-sig").lower()
    assert "co2" in keywords
    assert not [word for word in ("mdpi", "basel", "licensee", "available") if word in keywords]
