"""The search index. test_browser.py tests the search page."""

from support.html_parsing import parse_article

from pipeline.site import search


def test_index_page_converts_formulas_to_plain_text():
    soup = parse_article(
        r"<h1>Odds</h1><p>It is \(\frac{1{,}080}{46{,}656} = \tfrac{5}{216}\).</p>"
    )
    assert search.index_page(soup, "a.html").blocks[1].text == "It is 1,080/46,656 = 5/216."
