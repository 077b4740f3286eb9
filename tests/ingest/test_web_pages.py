import pytest

from textfs_cli.core.errors import InputError
from textfs_cli.ingest.options import ReadOptions
from textfs_cli.ingest.web.reader import read_html

ARTICLE = "土壤水分是限制旱地冬小麦产量的主要因素，合理灌溉能够明显提高水分利用效率。"
LINKS = '<a href="a">体育</a> <a href="b">娱乐</a>'


def read(page, encoding="utf-8"):
    return read_html(page.encode(encoding), ReadOptions())


def running_text(page):
    document = read(f"<title>灌溉</title>{page}")
    return "\n".join(filter(None, [document.introduction, document.body, document.conclusion]))


@pytest.mark.parametrize(
    "clutter",
    [
        "<script>var a = '脚本'</script><style>p {color: red}</style><!-- 注释 -->",
        f"<nav>{LINKS}</nav><footer>版权所有</footer><aside>推荐</aside>",
        f'<div class="box">更多 {LINKS} {LINKS}</div>',
        '<div id="pageFooter">联系我们</div><ul role="navigation"><li>首页</ul>',
        '<p style="display: none">请登录</p><p hidden>请注册</p><select><option>北京</select>',
    ],
)
def test_the_site_around_the_content_is_dropped(clutter):
    assert running_text(f"{clutter}<p>{ARTICLE}</p>{clutter}") == ARTICLE


@pytest.mark.parametrize("wrapper", ['div class="has-sidebar"', "form", "aside", 'div style="display:none"'])
def test_the_element_with_most_of_the_prose_stays_whatever_it_is_called(wrapper):
    assert running_text(f"<{wrapper}><p>{ARTICLE}") == ARTICLE


def test_links_on_a_page_written_by_hand_are_content():
    assert "Lecture notes" in running_text(
        '<p>All about compilers.<ul><li><a href="n">Lecture notes</a></ul>'
    )


def test_blocks_end_words_and_inline_tags_do_not():
    page = "<p>Winter <b>w</b>heat<sup>[1]</sup> needs\n water.</p><table><tr><td>soil<td>rain</table>"
    assert running_text(page).split() == ["Winter", "wheat", "needs", "water.", "soil", "rain"]


def test_weighted_tags_keep_a_line_per_element():
    document = read(
        '<title>小麦_某某网</title><meta name="Keywords" content="小麦,新闻"><nav><b>首页</b></nav>'
        f"<h1>小麦</h1><p>{ARTICLE}<b>土壤\n水分</b>和<b><i>ＳＶＭ</i></b>。"
    )
    expected = {"title": "小麦_某某网", "meta": "小麦,新闻", "h1": "小麦", "b": "土壤水分\nSVM", "i": "SVM"}
    assert document.tagged == expected
    assert document.keywords == ("小麦",)  # 新闻 describes the site: the page never uses it.


@pytest.mark.parametrize(
    ("head", "title"),
    [
        ("<title>小麦产量研究_农业频道_某某网</title><h1>某某网</h1>", "小麦产量研究"),
        ("<title>小麦产量研究--农业--某某网</title>", "小麦产量研究"),
        ("<title>观察|小麦产量研究_某某网</title><h1>观察|小麦产量研究</h1>", "观察|小麦产量研究"),
        ("<title>基于预报-校正内点法的优化</title>", "基于预报-校正内点法的优化"),
        ("<title>Long-term wheat yields | Some Site</title>", "Long-term wheat yields"),
        ("<title>Untitled Document</title><h1>小麦产量研究</h1>", "小麦产量研究"),
        ("<title>某某学报</title><h1>小麦产量研究</h1><p>摘要：研究灌溉。", "小麦产量研究"),
        ("<h2>小麦产量研究</h2>", "小麦产量研究"),
    ],
)
def test_the_title_is_the_pages_own(head, title):
    assert read(f"{head}<p>{ARTICLE}").title == title


def test_a_journals_citation_tags():
    tags = [("title", "小麦产量研究"), ("keywords", "小麦"), ("keywords", "灌溉"), ("abstract", "研究灌溉。")]
    head = "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in tags)
    paper = read(
        f'<title>某某学报</title>{head}<meta name="citation_date" content="2019/03/01"><p>研究灌溉。'
    )
    assert (paper.title, paper.keywords, paper.year) == ("小麦产量研究", ("小麦", "灌溉"), "2019")
    assert "".join(paper.texts()).count(paper.abstract) == 1
    assert paper.abstract == "研究灌溉。"


def test_a_paper_whose_keywords_are_links():
    paper = read(
        f'<h1>小麦产量研究</h1><p>摘要：{ARTICLE}<div class="row">关键词：<a href="a">冬小麦产量</a>；'
        '<a href="b">水分利用效率</a></div>'
        "<h2>引言</h2><p>水很重要。<h2>试验田</h2><p>九个小区。<h2>结论</h2><p>要灌溉。"
    )
    assert (paper.abstract, paper.keywords) == (ARTICLE, ("冬小麦产量", "水分利用效率"))
    assert (paper.introduction, paper.body, paper.conclusion) == (
        "水很重要。",
        "试验田\n九个小区。",
        "要灌溉。",
    )


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_the_declared_charset_is_not_trusted(encoding):
    assert ARTICLE in read(f'<meta charset="iso-8859-1"><p>{ARTICLE}', encoding).texts()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_http_headers_and_an_unclosed_comment(end):
    lines = [
        "HTTP/1.0 200 OK",
        "Server: CERN/3.0",
        "Content-Type: text/html",
        "",
        "<!-- top ><p>Wheat grows.",
    ]
    assert "".join(read(end.join(lines)).texts()) == "Wheat grows."


def test_deep_nesting_is_read():
    assert running_text("<div>" * 3000 + ARTICLE) == ARTICLE


@pytest.mark.parametrize(
    ("page", "message"), [("<script>draw()</script>", "no text"), (" ", "empty"), ("%PDF-1.4", "a PDF")]
)
def test_a_page_with_nothing_to_read(page, message):
    with pytest.raises(InputError, match=message):
        read(page)
