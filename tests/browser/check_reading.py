"""What a reader does: search, follow a number, unfold, print, and read the errata."""

from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup

DESK = 1280
LEMMA7 = "pg/final_stage.html"


def results(reader, query):
    page = reader.go(f"search.html?q={quote(query)}", DESK)
    page.until("all('#search-results h2')[0]?.textContent.includes('Results')")
    return page.each("#search-results li > a", "x.getAttribute('href')")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Lemma 5", {"claim-pg-lemma5", "claim-reps-lemma5"}),
        ("REPS lemma 5", {"claim-reps-lemma5"}),
        ("pg.eq160", {"claim-pg-eq160"}),
        ("Lemma 8 (ii)", {"claim-pg-lemma8-ii"}),
    ],
)
def test_a_number_leads_straight_to_its_statement(chromium, query, first):
    assert {link.partition("#")[2] for link in results(chromium, query)[: len(first)]} == first


@pytest.mark.parametrize("query", ["(160)", "160", "Eq. 160"])
def test_a_number_leads_straight_to_its_equation(chromium, query):
    assert results(chromium, query)[0].endswith(("#claim-pg-eq160", "#equation-pg-160"))


@pytest.mark.parametrize(
    ("query", "place"),
    [("--time-limit", "manual/commands.html#"), ("Assumption 3", "#term-assumption-3")],
)
def test_an_option_and_an_assumption_are_found_first(chromium, query, place):
    assert place in results(chromium, query)[0]


def test_search_shows_formulas_and_no_tex(reader):
    assert results(reader, "theorem 5")[0].endswith("#claim-reps-theorem5")
    links = results(reader, "Tsallis")
    assert any("reps/tsallis" in link for link in links)
    reader.until("all('#search-results .context').length >= 3").settle()
    assert reader.each("#search-results .context mjx-container", "1")
    assert [x for x in reader.each("#search-results li", "x.textContent") if "\\" in x] == []


def test_the_sidebar_carries_lemma_numbers(reader):
    entries = reader.go("errata.html", DESK).each(
        ".bd-sidebar-primary a", "[x.href, x.textContent]"
    )
    assert next(text for link, text in entries if link.endswith(LEMMA7)).endswith("Lemma\xa07")


def test_an_inline_formula_sits_on_the_baseline(reader):
    page = reader.go(LEMMA7, DESK)
    assert page.ask("innerWidth - document.documentElement.clientWidth") > 0  # real scrollbars
    assert set(page.each("article span.math", "getComputedStyle(x).display")) == {"inline"}


def test_a_lemmas_box_is_for_its_statement(reader):
    page = reader.go(LEMMA7, DESK)
    assert "Mending" not in page.ask("all('#claim-pg-lemma7')[0].innerText")
    page.click("#claim-pg-lemma7 > details > summary a[href*='errata.html#finding']")
    page.until("all('.finding:target').length === 1")


def test_a_cited_equation_is_a_link(reader):
    page = reader.go("pg/theorems.html", DESK)
    mentions = sum(text.count("(28)") for text in page.each("section > p", "x.textContent"))
    links = [x for x in page.each("section > p a", "[x.textContent, x.href]") if "(28)" in x]
    assert len(links) == mentions > 0
    page.go(links[0][1].removeprefix(page.site), DESK)
    assert "(28)" in page.ask("all(':target')[0].textContent")


def test_a_link_to_a_step_unfolds_it(reader):
    page = reader.go(f"{LEMMA7}#claim-pg-eq198")
    assert page.each("#claim-pg-eq198 > details, #claim-pg-eq200 > details", "x.open") == [1, 0]
    page.until("(top => 0 <= top && top < 400)(all(':target')[0].getBoundingClientRect().top)")
    assert page.each("#claim-pg-eq198 .claim-statement div.math mjx-container", "1")


def test_going_back_returns_to_the_link_with_its_fold_open(reader):
    page, step = reader.go(results(reader, "REPS Lemma 4")[0], DESK), "#claim-reps-lemma4-step5"
    link = f"{step} .line-by a[href*='#claim-']"
    page.click(f"{step} > details > summary").click(f"{step} .fold-proof > summary").settle()
    here = page.ask("location.href")
    page.click(link).until(f"location.href !== {here!r}").settle()
    page.ask("history.back()")
    page.until(f"location.href === {here!r} && all({link!r})[0].checkVisibility()")
    page.until(f"(y => 0 < y && y < innerHeight)(all({link!r})[0].getBoundingClientRect().top)")


def test_going_back_from_another_page_restores_the_folds(reader):
    page, fold = (
        reader.go("reps/gradient_to_policy.html", DESK),
        "#claim-reps-lemma4 > .fold:last-child",
    )
    link = f"{fold} a[href*='.html#claim-']"
    page.click(f"{fold} > summary").settle().click(link)
    page.until("!location.href.includes('gradient_to_policy')").settle().ask(
        "void setTimeout(() => history.back())"
    )
    page.until(f"all({link!r})[0]?.checkVisibility()")
    page.until(f"(y => 0 < y && y < innerHeight)(all({link!r})[0].getBoundingClientRect().top)")


@pytest.mark.parametrize(
    ("path", "id"),
    [
        ("pg/theorems.html", "pg-theorem1"),
        (LEMMA7, "pg-lemma7"),
        ("reps/gradient_to_policy.html", "reps-lemma4"),
    ],
)
def test_a_symbol_shows_its_definition_on_hover(chromium, path, id):
    page = chromium.go(f"{path}#claim-{id}", DESK)
    page.page.locator(f"#claim-{id} .claim-statement a.term-link use").first.hover(force=True)
    page.until("all('.glance mjx-container').length")
    page.page.keyboard.press("Escape")
    page.until("!all('.glance').length")


def test_a_first_tap_shows_a_definition_and_a_second_goes_there(chromium_process, site):
    with chromium_process.new_context(
        has_touch=True, viewport={"width": 390, "height": 800}
    ) as phone:
        page = phone.new_page()
        page.goto(f"{site}reps/gradient_to_policy.html")
        link = page.locator("#claim-reps-lemma4 .claim-statement a[href='#term-assumption-3']")
        link.tap()
        assert "Assumption 3 means" in page.locator(".glance").inner_text() and "#" not in page.url
        link.tap()
        page.locator("#term-assumption-3:target").wait_for()


def test_a_cited_claim_on_another_page_shows_on_hover(chromium):
    page = chromium.go("index.html", DESK)
    page.page.locator("article td a[href$='claim-reps-theorem4']").hover()
    page.until("all('.glance .claim-statement mjx-container').length")


def test_a_proved_statement_says_nothing_of_estimates(chromium):
    page, box = chromium.go(LEMMA7, DESK), "#claim-pg-lemma7-repaired"
    text = page.ask(f"all({box!r})[0].innerText")
    assert "proved by machine" in text and "instances" not in text and "stimate" not in text
    numbers = page.each(f"{box} .claim-statement .tag", "x.textContent")
    assert "(37)" in numbers and len(set(numbers)) == len(numbers)


def test_lemma_7_has_the_papers_numbers_in_its_order(chromium):
    page = chromium.go(LEMMA7, DESK)
    numbers = page.each("#claim-pg-lemma7 .claim-statement .tag", "x.textContent")
    assert numbers == ["(37)", "(38a)", "(38b)", "(38c)"]


def test_a_cited_fact_shows_on_hover(chromium):
    page = chromium.go(f"{LEMMA7}#claim-pg-lemma7-repaired", DESK)
    page.click("#claim-pg-lemma7-repaired .fold-proof > summary").settle()
    link = page.page.locator("#claim-pg-lemma7-repaired .line-by a[href*='#lemma-']").first
    link.hover()
    page.until("all('.glance .claim-statement mjx-container').length")
    assert page.page.locator(".glance").inner_text().startswith(f"{link.inner_text()}.")


def test_no_shade_is_left_when_a_formula_fits_again(chromium):
    page = chromium.go(LEMMA7, 200).until("all('span.math.more-right').length")
    page.page.set_viewport_size({"width": DESK, "height": 800})
    page.until("!all('span.math.more-right').length")


@pytest.mark.parametrize("width", [390, DESK])
def test_the_home_page_shows_its_verdicts_whole(chromium, width):
    page = chromium.go("index.html", width)
    box = page.ask("all('article table')[0].getBoundingClientRect().toJSON()")
    assert box["right"] <= width and (width < DESK or box["bottom"] < 800)


def test_computed_figures_are_in_sight_and_short(chromium):
    page = chromium.go("reps/convergence.html", DESK)
    cells = page.each(
        "#claim-reps-corollary2 td:not(details td)", "[x.checkVisibility(), x.textContent]"
    )
    assert cells and all(seen and "000000" not in text for seen, text in cells)


def test_source_unfolds_on_a_click(reader):
    page, fold = reader.go(LEMMA7), "#claim-pg-lemma7 > .claim-facts + details"
    assert page.each(f"{fold} .highlight-python", "x.checkVisibility()") == [False]
    page.click(f"{fold} > summary")
    assert page.each(f"{fold} .highlight-python", "x.checkVisibility()") == [True]
    assert "pg.lemma7" in page.each(f"{fold} .highlight-python", "x.textContent")[0]


def test_a_printed_chapter_has_its_steps_in_dark_ink(reader):
    page = reader.go("pg/recursions.html", DESK)
    steps = page.each(".claim-step > details:not([open]) > .claim-facts > code", "x.textContent")
    page.ask("document.documentElement.dataset.theme = 'dark'")
    sheets = page.printed()
    text = "".join("".join(sheet.extract_text().split()) for sheet in sheets)
    assert steps and [id for id in steps if id not in text] == []

    inks, ink = [], [0]

    def note(operator, operands, *_):
        if operator in (b"rg", b"g"):
            ink[:] = operands
        elif operator in (b"Tj", b"TJ"):
            inks.append(min(ink))

    sheets[1].extract_text(visitor_operand_before=note)
    assert sorted(inks)[len(inks) // 2] < 0.25
    page.until("document.documentElement.dataset.theme === 'dark'")


def test_printed_code_is_not_cut(chromium):
    page = chromium.go("manual/tutorial.html", 600)
    page.page.emulate_media(media="print")
    assert not any(page.each("article pre", "x.scrollWidth > x.clientWidth + 1"))


def test_the_errata_follow_the_report(reader, files):
    page = reader.go("errata.html")
    ids = page.each(".finding", "x.id")
    assert len(set(ids)) == len(ids) > 10 and all(id.startswith("finding-") for id in ids)
    severities = page.each(".finding", "x.querySelector('.severity').textContent")
    assert {"theorem", "statement", "gap", "slip"} <= set(severities)
    assert "a lapse of logic" in page.ask("all('article')[0].innerText")
    assert page.each("details:not([open]) > :not(summary) mjx-container", "1") == []
    assert len(page.each("[data-tex]", "1")) > len(page.each("mjx-container", "1"))
    downloads = page.each("article a[download]", "x.getAttribute('href')")
    assert any(
        r"\documentclass" in (files / x).read_text("utf-8") for x in downloads if ".tex" in x
    )


def test_a_small_mdp_is_drawn(reader):
    page = reader.go("reps/smoothness.html")
    assert page.each("#claim-reps-lemma3 .mdp-diagram g.node", "x.textContent.trim()") == ["0", "1"]


def test_a_click_in_the_graph_leads_to_the_statement(reader):
    page = reader.go("standing.html", DESK)
    assert not any(page.each(".claim-graph", "x.scrollWidth > x.clientWidth + 1"))
    assert min(page.each(".claim-graph text", "x.getBoundingClientRect().height")) >= 10
    assert page.each("#open-gaps strong", "x.textContent") == ["Softmax PG", "REPS"]
    page.click(".claim-graph a[*|href$='claim-pg-lemma7-repaired'] text")
    page.until(f"location.href.endsWith('{LEMMA7}#claim-pg-lemma7-repaired')")


def test_the_copy_button_leaves_prompts_out(chromium):
    chromium.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = chromium.go("manual/crossings.html", DESK).click(".highlight-console .copybtn")
    lines = page.run("navigator.clipboard.readText()").splitlines()
    assert lines and all(line.startswith("verify crossings") for line in lines)


def test_the_api_page_has_every_field(files):
    from dataclasses import fields

    from verify import Claim, Result

    html = (files / "manual" / "api.html").read_text("utf-8")
    names = [f"verify.{kind.__name__}.{x.name}" for kind in (Claim, Result) for x in fields(kind)]
    assert [name for name in names if f'id="{name}"' not in html and "._" not in name] == []
    page = BeautifulSoup(html, "html.parser")
    about = {x.name: page.find(id=f"verify.Claim.{x.name}") for x in fields(Claim)}
    assert [name for name, x in about.items() if not x.find_next("dd").get_text().strip()] == []
