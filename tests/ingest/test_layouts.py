"""One small paper, dressed as publishers, databases and news sites dress theirs."""

from dataclasses import replace

import pytest

from textfs_cli.core.document import Document
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.plain import read_markdown, read_text

CHINESE = Document(
    title="滴灌对冬小麦水分利用效率的影响",
    abstract="为探明滴灌对冬小麦的作用，开展了两年田间试验，发现滴灌可显著增产。",
    keywords=("滴灌", "冬小麦"),
    introduction="华北平原水资源短缺，地下水连年超采，发展节水农业已经十分迫切。",
    body="试验设三个处理，每个处理重复四次，各小区随机排列并单独计量用水。",
    conclusion="总体来看，滴灌既能节水又能增产，适合在缺水地区大面积推广。",
)
ENGLISH = Document(
    title="Drip irrigation improves water use of winter wheat",
    abstract="We ran a field trial for two years and found that drip irrigation raised the yield.",
    keywords=("drip irrigation", "winter wheat"),
    introduction="Water is scarce on the northern plain, and the water table has long been falling.",
    body="Three treatments were laid out at random, and each of them was repeated four times.",
    conclusion="Drip irrigation saves water and raises yield, so it suits the dry regions.",
)
TEMPLATES = {
    CHINESE.title: "{above}\n{0.title}{under}\n摘要：{0.abstract}\n关键词：滴灌；冬小麦；\n{fields}\n"
    "1 引言\n{0.introduction}\n{notes}\n2 方法\n{0.body}\n3 结论\n{0.conclusion}\n{end}",
    ENGLISH.title: "{above}\n{0.title}{under}\nAbstract\n{0.abstract}\n{fields}\n"
    "Keywords: drip irrigation; winter wheat\n"
    "1. Introduction\n{0.introduction}\n{notes}\n2. Methods\n{0.body}\n3. Conclusion\n{0.conclusion}\n{end}",
}


def read(text):
    return read_text(text.encode(), ReadOptions())


def dressed(paper, above="", under="", fields="", notes="", end=""):
    template = TEMPLATES[paper.title]
    return read(template.format(paper, above=above, under=under, fields=fields, notes=notes, end=end))


def news(paper, under="", end=""):
    return f"{paper.title}\n{under}{paper.introduction}\n{paper.body}\n{paper.conclusion}\n{end}"


def as_news(paper, year=""):
    return replace(paper, abstract="", keywords=(), year=year)


@pytest.mark.parametrize(
    ("above", "year"),
    [
        ("某某学报 . 2021 ,37 (05) 北大核心", "2021"),
        ("首页 > 过刊浏览 > 2022年第38卷第4期", "2022"),
        (
            "第 34 卷 第 5 期  某 某 学 报  Vol.34 No.5\n2018 年 3 月  Transactions of Examples  Mar. 2018",
            "2018",
        ),
        ("2015年6月\n第28卷第3期\n某某科学\nJournal of Examples\nJun. 2015", "2015"),
        ("某某杂志2020年3月第55卷第3期\n·论著·", "2020"),
        ("·试验研究·", ""),
        ("- 45 -\n某某科技 2019.08", "2019"),
        ("某某研究期刊 第六十一卷第二期\n2016年，61（2），1-28", "2016"),
        ("某某雙月刊 2012年4月號 總第一三〇期", "2012"),
        ("國立某某大學農藝學系\n碩士論文", ""),
        ("工程技术\n某某导报 2020 NO.12\nScience and Technology Examples", "2020"),
        ("某某学报\nISSN 1000-0000,CN 11-1964/S\n《某某学报》网络首发论文", ""),
        ("某某大学\n硕士专业学位（毕业）论文", ""),
        ("某某研究\n", ""),
    ],
)
def test_chinese_mastheads(above, year):
    assert dressed(CHINESE, above=above, under="\n张某 李某") == replace(CHINESE, year=year)


@pytest.mark.parametrize(
    ("above", "year"),
    [
        (
            "Example Management 228 (2020) 105901\nContents lists available at Example\n"
            "Example Management\njournal homepage: www.example.org/locate",
            "2020",
        ),
        ("Example Science (2019) 37:123–135\nhttps://doi.org/10.1000/s-2011-1\nORIGINAL PAPER", "2019"),
        ("water\nArticle", ""),
        ("arXiv:2001.01234v2 [cs.CL] 5 Jan 2023", "2023"),
        ("1. J Exa Bot. 2020 Mar 12;71(5):1234-1245.\n", "2020"),
        ("Name et al. Example Biology (2021) 21:123\nRESEARCH Open Access", "2021"),
        ("2019 International Conference on Examples", "2019"),
        ("Proceedings of the Meeting on Examples, pages 1–10\nSome City, July 28, 2019. ©2019", "2019"),
        ("Journal of Examples 12(3), 2023", "2023"),
    ],
)
def test_english_mastheads(above, year):
    assert dressed(ENGLISH, above=above, under="\nAuthor Name") == replace(ENGLISH, year=year)


@pytest.mark.parametrize(
    ("paper", "under", "year"),
    [
        (CHINESE, " 被引量：12", ""),
        (CHINESE, "  张某 李某", ""),
        (CHINESE, "\n某某市农业办公室　张某某", ""),
        (CHINESE, "\n张某\n1. 某某大学农学院\n2. 某某研究所", ""),
        (CHINESE, "\n2020年5月1日", "2020"),
        (CHINESE, "\n研究生：张某\n二〇一九年六月", "2019"),
        (CHINESE, "\n研究生：张某\n中華民國98年6月", "2009"),
        (ENGLISH, "\nAuthor Name, Member, IEEE, and Other Name, Fellow, IEEE", ""),
        (ENGLISH, "\nAuthor Name1 · Other van der Name2", ""),
        (ENGLISH, "\nAuthor Name1 | Other Name2", ""),
        (ENGLISH, ".\nName A(1), Name B(2).", ""),
        (ENGLISH, "\nAuthor Name1\n1 Some University, Some City", ""),
        (ENGLISH, "\nA thesis submitted in partial fulfillment of the requirements\nby\nMay 2020", "2020"),
    ],
)
def test_what_follows_a_title_is_no_part_of_it(paper, under, year):
    assert dressed(paper, under=under) == replace(paper, year=year)


@pytest.mark.parametrize(
    "title",
    [
        "2020年小麦生产形势分析",
        "小麦生产的变迁(1978-2018)",
        "2008年5月12日地震对小麦的影响",
        "《某某》杂志2020年第3期论文的计量分析",
        "高产　优质　高效农业的发展　方向",
        "论现代大学",
    ],
)
def test_a_title_may_look_like_a_masthead(title):
    assert read(f"{title}\n张某\n摘要：{CHINESE.abstract}") == Document(
        title=title, abstract=CHINESE.abstract
    )


@pytest.mark.parametrize(
    ("paper", "extra"),
    [
        (CHINESE, {"fields": "基金资助：某某基金(123)；\n专辑：农业科技\n专题：农作物\n页数：6"}),
        (CHINESE, {"fields": "专辑：\n农业科技\n分类号：\nS512"}),
        (CHINESE, {"fields": "中图分类号：S512\n张某. 滴灌的影响[J]. 某某学报，34(5)：1-8."}),
        (CHINESE, {"notes": "① 某某：《灌溉史》，某某出版社，1996年，第12页。"}),
        (CHINESE, {"end": "利益冲突 所有作者均声明不存在利益冲突"}),
        (
            CHINESE,
            {"end": "本文研究得到某某科学基金(No.123)和某某高科技项目基金(No.456)资助.\n张某,1970年生,教授."},
        ),
        (CHINESE, {"end": "本文的写作得到某某教授的指导，在此表示感谢。\n版权所有 © 某某编辑部"}),
        (ENGLISH, {"fields": "© The Authors. Published by Example."}),
        (ENGLISH, {"notes": "E-mail address: name@example.org\nhttps://doi.org/10.1000/example"}),
        (ENGLISH, {"end": "Author Contributions: Writing, A.N.\nFunding: This research had none."}),
    ],
)
def test_fields_notes_and_credits_are_in_no_part(paper, extra):
    assert dressed(paper, **extra) == paper


@pytest.mark.parametrize(
    "line",
    [
        "本文得到的结论可为灌溉项目提供指导，研究成果也适用于玉米。",
        "①学习《灌溉手册》。",
        "多方之间存在着难以调和的、长期得不到解决的\n利益冲突；这需要协调。",
    ],
)
def test_prose_that_resembles_a_credit_stays(line):
    assert dressed(CHINESE, end=line).conclusion.endswith(line.replace("\n", ""))


def test_an_address_does_not_swallow_the_paragraph_under_it():
    text = f"{CHINESE.title}\n摘要：{CHINESE.abstract}\n作者单位：100000 某某市 某某大学附属医院护理部\n"
    assert read(text + CHINESE.introduction).body == CHINESE.introduction


@pytest.mark.parametrize(
    ("first", "last"), [("壹、緒論", "伍、結論與建議"), ("1 | INTRODUCTION", "4 | CONCLUSION")]
)
def test_other_ways_to_number_headings(first, last):
    text = f"{CHINESE.title}\n{first}\n{CHINESE.introduction}\n{last}\n{CHINESE.conclusion}"
    assert read(text) == replace(as_news(CHINESE), body="")


def test_a_label_lost_from_the_next_field_adds_no_keyword():
    assert read("小麦研究\n关键词: 滴灌; 冬小麦;: A").keywords == CHINESE.keywords


@pytest.mark.parametrize(
    ("paper", "under", "end", "year"),
    [
        (CHINESE, "http://www.example.org 2010年05月12日 08:30 某某报\n", "", "2010"),
        (CHINESE, "2023-05-12 08:30:15 来源：某某网\n", "来源：某某日报\n【纠错】 责任编辑：某某", "2023"),
        (CHINESE, "张某 李某\n", "张某，男，1975年生，副教授。\n本文系某某基金项目的阶段性成果。", ""),
        (CHINESE, "", "&nbsp;", ""),
        (ENGLISH, "", "", ""),
        (ENGLISH, "by Author Name\n", "", ""),
        (ENGLISH, "By Author Name, Science correspondent\nPublished 12 March 2021\n", "", "2021"),
    ],
)
def test_news_and_essays(paper, under, end, year):
    assert read(news(paper, under, end)) == as_news(paper, year)


def test_a_long_title_above_one_short_sentence():
    title, sentence = "基于深度学习的小麦病害图像识别方法研究", "本文研究小麦病害识别问题。"
    assert read(f"{title}\n{sentence}") == Document(title=title, body=sentence)


@pytest.mark.parametrize("links", ["Abstract\n\nSchedule\n\nStudents\n\nForum", "Abstract, Paper (200K)."])
def test_a_link_to_an_abstract_makes_no_paper(links):
    page = read(f"Farming Course\n\nDepartment of Agronomy, Some University\n\n{links}")
    assert not page.abstract
    assert "Department of Agronomy" in page.introduction


def test_a_post_loses_the_header_that_names_its_class():
    header = "Newsgroups: sci.farming\nFrom: name@example.org\nDate: 5 Apr 1993 12:00:00 GMT\nSubject: Re: "
    text = header + news(ENGLISH, under="Keywords: drip irrigation,\n winter wheat\nLines: 3\n\n")
    assert read(text) == replace(ENGLISH, abstract="", year="1993")


def test_markdown_from_a_pdf_has_headings_that_are_no_sections():
    text = (
        f"# 某某学报\n\n第35卷 第2期 2019年1月\n\n# {CHINESE.title}\n\n张某\n\n"
        f"摘要：{CHINESE.abstract}\n\n关键词：滴灌；冬小麦\n\n"
        f"# {ENGLISH.title}\n\nAuthor Name\n\nAbstract: {ENGLISH.abstract}\n\n"
        f"# 0 引言\n\n{CHINESE.introduction}\n\n# 1 方法\n\n{CHINESE.body}\n\n"
        f"# 2 结论\n\n{CHINESE.conclusion}"
    )
    paper = read_markdown(text.encode(), ReadOptions())
    assert paper == replace(CHINESE, year="2019", second_abstract=ENGLISH.abstract)
