"""The built site, opened offline from `file:` URLs in a browser."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import sync_playwright
from support.browser import launch
from support.html_parsing import read_html

from compendium import ledger, references, results
from compendium.project import ROOT, list_notebooks
from hotdice.rulebook import SUMMARIES

pytestmark = pytest.mark.slow

PAGE_CHECKS_SCRIPT = Path(__file__).with_name("page_checks.js").read_text("utf-8")
VIEWPORT_HEIGHTS_BY_WIDTH = {390: 844, 1280: 800, 1920: 1080}
UNRENDERED_MARKUP = re.compile(r"\$|\\[(\[a-zA-Z]|\{\{|\| *:?--|\*\*|\]\(|[“”‘’]")
PROMPT = re.compile(r"^(?:\$|>>>) ", re.MULTILINE)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        browser = launch(playwright, tmp_path_factory.mktemp("probe"))
        yield browser.new_context(offline=True)
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.set_viewport_size({"width": 390, "height": VIEWPORT_HEIGHTS_BY_WIDTH[390]})
    page.set_default_timeout(60_000)
    yield page
    page.close()


def wait_until_ready(page):
    """Wait for the page's scripts to finish, then inject the checks of page_checks.js."""
    page.wait_for_selector("html[data-ready]", state="attached")
    page.evaluate(PAGE_CHECKS_SCRIPT)


def open_page(page, site_directory, url):
    page.goto(f"{site_directory.as_uri()}/{url}")
    wait_until_ready(page)


def extract_commands(code_block):
    """Return the input lines of `code_block` without prompts, or all of it if it has no prompt."""
    if not PROMPT.search(code_block):
        return code_block
    commands = re.findall(
        r"^(?:\$ |>>> )(.*(?:(?<=\\)\n.*|\n\.\.\.(?: .*)?$)*)", code_block, re.MULTILINE
    )
    return re.sub(r"(?m)^\.\.\. ?", "", "\n".join(commands))


def split_nonblank_lines(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def collect_page_errors(page, site_directory, url, mutation_script=None):
    """Return the errors of the page at `url` at each width, after running `mutation_script`."""
    errors = []

    def record_external_request(request):
        if not request.url.startswith(("file:", "data:")):
            errors.append(request.url)

    listeners = {
        "request": record_external_request,
        "requestfailed": lambda request: errors.append(request.url),
        "pageerror": lambda error: errors.append(str(error)),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    open_page(page, site_directory, url)
    if mutation_script:
        page.evaluate(mutation_script)
    for width, height in reversed(VIEWPORT_HEIGHTS_BY_WIDTH.items()):
        page.set_viewport_size({"width": width, "height": height})
        errors += [f"at {width} px {error}" for error in page.evaluate("pageChecks.checkLayout()")]
    content = page.evaluate("pageChecks.inspectContent()")
    prose = content["prose"]
    if url in ("paper.html", "supplement.html"):  # TeX's quotation marks are curly
        prose = re.sub("[“”]", "", prose)
    errors += content["errors"] + [
        f"{markup} is in the prose" for markup in UNRENDERED_MARKUP.findall(prose)
    ]
    for button in content["copies"]:
        if button["isOutput"] or split_nonblank_lines(button["copied"]) != split_nonblank_lines(
            extract_commands(button["shown"])
        ):
            errors.append(f"a button copies {button['copied'][:60]!r}")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    return errors


def test_pages_have_no_errors_at_any_viewport_width(page, site_directory):
    urls = sorted(
        path.relative_to(site_directory).as_posix() for path in site_directory.rglob("*.html")
    )
    urls = [url for url in urls if not url.startswith("play/")]  # see tests/player/web
    assert {f"notebooks/{name}.html" for name in list_notebooks()} <= set(urls)
    errors = [
        f"{url}: {error}"
        for url in urls
        for error in collect_page_errors(page, site_directory, url)
    ]
    assert not errors, "\n".join(errors)


def build_style_script(css):
    """Return JavaScript that adds the rules `css`, with each declaration marked `!important`."""
    style_tag = f"<style>{css.replace(';', ' !important;')}</style>"
    return f"document.head.insertAdjacentHTML('beforeend', `{style_tag}`);"


def test_page_checks_detect_injected_defects(page, site_directory):
    """Inject each kind of defect into the page with Verhoeff's covariance matrix."""
    invalid_html = "<img src=no.png alt=no.png><code>“doubling”</code><p>$x$</p>"
    long_table = (
        "<div><table><tr><th>n</th></tr><tbody>" + "<tr><td>1</td></tr>" * 30 + "</table></div>"
    )
    patterns_by_mutation = {
        build_style_script(
            ".cut > * { opacity: 1; } th, td { position: static; } svg { max-width: 9px; }"
        )
        + "document.querySelector('article')"
        + f".insertAdjacentHTML('beforeend', `{invalid_html}{long_table}`);"
        + "document.querySelector('.copybtn').dataset.clipboardTarget = 'h1'": [
            "is cut or overprints",
            "loses its row names",
            "loses its header",
            "too small to read",
            "does not load",
            "has no alt text",
            "has curly quotes",
            r"\$ is in the prose",
            "has no filter",
            "a button copies",
        ],
        build_style_script(
            ".table-sign { display: none; } pre { white-space: pre; overflow: visible; }"
        ): [
            "scrolls with no sign",
            "wider than the screen",
        ],
        build_style_script("td { max-width: 1em; min-width: 0; } th { top: 300px; }"): [
            "at 1920 px .* overprints",
            "covers a row",
        ],
    }
    for mutation_script, expected_patterns in patterns_by_mutation.items():
        errors = "\n".join(
            collect_page_errors(
                page, site_directory, "notebooks/05-covariance.html", mutation_script
            )
        )
        assert [pattern for pattern in expected_patterns if not re.search(pattern, errors)] == []


def test_home_page_links_to_small_app_for_each_preset(page, site_directory):
    for preset in SUMMARIES:
        open_page(page, site_directory, "index.html")
        page.locator(f"article a[href='play/{preset}.html']").click()
        page.get_by_role("button", name="Start the game").click()
        assert f"Rules: {preset}" in page.inner_text("header")
        assert (site_directory / "play" / f"{preset}.html").stat().st_size < 2_000_000
    names = {link.text for link in read_html(site_directory / "index.html").select(".button-row a")}
    assert {"Farkle PlayMonster", "Yahtzee Hasbro", "Kniffel Schmidt", "Yatzy"} <= names


@pytest.mark.parametrize("name", list_notebooks())
def test_anchor_link_scrolls_to_target(page, site_directory, name):
    """Test the last anchor of each kind, which shifts most, and the last in a collapsed cell."""
    article = read_html(site_directory / "notebooks" / f"{name}.html").article
    selectors = [f"[id^={kind}-]:not(section)" for kind in ("figure", "table", "claim", "value")]
    selectors.append("details a[id]")
    targets = [tag["id"] for selector in selectors for tag in article.select(selector)[-1:]]
    assert targets
    for anchor in targets:  # the first loads the page; the others only change the fragment
        open_page(page, site_directory, f"notebooks/{name}.html#{anchor}")
        page.wait_for_function("pageChecks.isTargetInView()", timeout=10_000)


def test_ledger_links_to_each_claim(site_directory):
    article = read_html(site_directory / "notebooks" / f"{ledger.NOTEBOOK}.html").article
    links = {link["href"] for link in article.select("a[href]")}
    claims = results.collect_records("claims").items()
    for key, record in claims:
        assert f"{record['notebook']}.html#{results.anchor('claim', key)}" in links


@pytest.mark.parametrize(
    "phrase, notebook",
    [("three pairs", "01"), ("5/216", "01"), ("254.5896", "03"), ("10500", "09")],
)
def test_search_shows_excerpt_and_links_to_match(page, site_directory, phrase, notebook):
    open_page(page, site_directory, f"search.html?q={quote(phrase)}")
    marks = page.locator("#search-results mark").all_text_contents()
    assert re.sub("[-, ]", "", marks[0].lower()) == phrase.replace(" ", "")
    last_result = page.locator(f"#search-results > ul a[href^='notebooks/{notebook}']").last
    assert len(last_result.inner_text()) > len(phrase)
    last_result.click()
    page.wait_for_url("**/notebooks/**")
    wait_until_ready(page)
    assert page.evaluate("pageChecks.isTargetInView()")


def test_search_matches_entire_numbers_and_accepts_special_characters(page, site_directory):
    open_page(page, site_directory, "search.html")
    expected_summaries = {"54.5896": "No page", "(a[*\\": "No page", "pairs three": "all"}
    for query, summary in expected_summaries.items():
        page.fill("#query", query)
        assert summary in page.locator("#search-results p").inner_text()


@pytest.mark.parametrize("query", ["joker", "jokers"])
def test_search_ranks_stemmed_heading_match_first(page, site_directory, query):
    open_page(page, site_directory, f"search.html?q={query}")
    assert page.locator("#search-results a").first.inner_text() == "Jokers"


def test_search_matches_synonyms(page, site_directory):
    open_page(page, site_directory, "search.html?q=farkle+probability")
    top_titles = page.locator("#search-results h2").all_inner_texts()[:5]
    assert any(title.startswith("01") for title in top_titles)


def test_roll_table_shows_matching_roll_and_restores_filter_on_back(page, site_directory):
    open_page(page, site_directory, "search.html?q=33456")
    page.locator("#search-results a[href^='notebooks/18']").last.click()
    page.wait_for_url("**/notebooks/**")
    wait_until_ready(page)
    assert page.locator(":target td:not(.cut)", has_text="33456").count()

    roll_table = page.locator("details:has(tr:nth-child(252))")
    roll_table.evaluate("details => { details.open = true }")
    for query in ("33456", "61413", "1 1 3 4 6"):
        roll_table.locator("input").fill(query)
        roll = "".join(sorted(query.replace(" ", "")))
        assert roll_table.locator("tr:not([hidden]) td:not(.cut)", has_text=roll).count()
    open_page(page, site_directory, "index.html")
    page.go_back()
    wait_until_ready(page)
    assert roll_table.locator("input").input_value() == "1 1 3 4 6"
    assert roll_table.locator("tbody tr:not([hidden])").count() < 5


def test_rule_names_do_not_wrap_at_phone_width(page, site_directory):
    open_page(page, site_directory, "docs/rules.html")
    heights = page.eval_on_selector_all("td code .pre", "tags => tags.map(tag => tag.offsetHeight)")
    assert len(heights) > 50 and max(heights) < 1.5 * min(heights)


def test_notebook_link_downloads_file_from_file_url(page, site_directory):
    open_page(page, site_directory, "notebooks/01-farkle-odds.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="this notebook").click()
    name = download.value.suggested_filename
    assert (
        Path(download.value.path()).read_bytes()
        == (site_directory / "notebooks" / name).read_bytes()
    )


def test_covariance_matrix_is_not_clipped_at_laptop_width(page, site_directory):
    page.set_viewport_size({"width": 1280, "height": VIEWPORT_HEIGHTS_BY_WIDTH[1280]})
    open_page(page, site_directory, "notebooks/05-covariance.html")
    assert page.locator("th:nth-child(17)").count() and not page.locator(".cut").count()


def test_solutions_are_initially_collapsed(page, site_directory):
    open_page(page, site_directory, "notebooks/02-three-of-a-kind.html")
    solution = page.locator("details:not(.hide)").last
    assert not solution.locator("p").first.is_visible()
    solution.locator("summary").click()
    assert solution.locator("p").first.is_visible()
    assert page.locator("mjx-container").count() > 5


def test_menu_lists_every_page_and_sources_list_every_url(site_directory):
    home = read_html(site_directory / "index.html")
    menu = {link["href"] for link in home.select(".sidebar-tree a")}
    assert {f"docs/{path.stem}.html" for path in (ROOT / "docs").glob("*.md")} <= menu
    assert {f"notebooks/{name}.html" for name in list_notebooks()} <= menu
    sources = read_html(site_directory / "sources.html")
    for citation_key, reference in references.load_references().items():
        entry = sources.find(id=results.anchor("source", citation_key)).parent
        assert not reference.url or entry.find("a", href=reference.url)


def test_paper_value_shows_card_that_links_to_highlighted_note(page, site_directory):
    open_page(page, site_directory, "paper.html")
    for selector in ("a.number[href$=odds-farkle-6]", "mjx-container a[href$=odds-losing-6]"):
        link = page.locator(selector).first
        link.scroll_into_view_if_needed()
        page.wait_for_timeout(100)  # a scroll hides the card
        link.dispatch_event("pointerdown", {"pointerType": "touch"})
        link.dispatch_event("click")
        card = page.locator(".card:visible")
        assert "Exact · odds." in card.inner_text() and "scor" in card.inner_text()
    card.get_by_role("link").click()
    page.wait_for_url("**/notebooks/01-*")
    wait_until_ready(page)
    mark = page.locator(":target mark")
    assert (
        mark.inner_text() == "1,080"
        and 0 < mark.bounding_box()["y"] < VIEWPORT_HEIGHTS_BY_WIDTH[390]
    )
