"""The page in Chromium."""

import re
import shutil
from contextlib import contextmanager

import pytest

from situated.bln import build, load
from situated.knowledge import constant

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKED = """<b>"mug"</b> & 'cup'"""
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 700}


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (program := next(found, None)) is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@contextmanager
def page_of(browser, **options):
    page, faults = browser.new_page(**options), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    own = ("http://127.0.0.1:", "data:")
    page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(browser):
    with page_of(browser, viewport=LAPTOP) as page:
        yield page


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def visit(page, service, *seeds):
    page.goto(f"{service.url}/#" + "&".join(f"seed={seed}" for seed in seeds))
    settle(page)


def node(page, atom):
    return page.locator(f'.node[aria-label^="{atom}:"]')


def expect_node(page, atom, value):
    shown = value if isinstance(value, str) else f"{value:.0%}"
    expect(node(page, atom)).to_have_attribute("aria-label", f"{atom}: {shown}")


def expect_given(page, *literals):
    settle(page)
    expect(page.locator(".chip")).to_have_text([f"{text} ×" for text in literals])  # noqa: RUF001


def words(page):
    return page.get_by_label("Seed words")


def enter_seeds(page, text):
    settle(page)
    words(page).fill(text)
    page.get_by_label("Environment").fill("")
    page.get_by_role("button", name="Build").click()


def sense_of(page, word):
    return page.locator("#senses label", has=page.locator("b", has_text=word)).locator("select")


def find_substitutes(page, missing, purpose="", among=""):
    for label, text in [("Missing", missing), ("Wanted for", purpose), ("At hand", among)]:
        page.get_by_label(label).fill(text)
    page.get_by_role("button", name="Find").click()


def test_from_seeds_to_posteriors_and_back(page, service):
    before = service.path.read_bytes()
    visit(page, service)
    expect(words(page)).to_have_value("frying pan, knife, saucepan, sock")
    enter_seeds(page, "saucepan, iron")
    sense_of(page, "iron").select_option("iron.n.02")
    expect(words(page)).to_have_value("saucepan, iron.n.02")

    trial = build(["saucepan", "iron.n.02"])
    pan = "IsA(x,Saucepan)"
    for value, evidence in [("true", f" | {pan}"), ("false", f" | !{pan}"), (None, "")]:
        node(page, pan).click()
        expect_node(page, pan, value or trial.query(f"P({pan})").probability)
        expected = trial.query(f"P(IsA(x,iron.n.02){evidence})").probability
        iron = page.locator(".node", has_text="from the seed iron.n.02")
        expect(iron).to_have_attribute("aria-label", re.compile(f": {expected:.0%}$"))

    page.get_by_role("button", name="Back to the served network").click()
    expect(node(page, "IsA(x,Sock)")).to_be_visible()
    assert service.path.read_bytes() == before


def test_reload_and_back_keep_seeds_senses_and_evidence(page, service):
    visit(page, service)
    enter_seeds(page, "iron, fork")
    sense_of(page, "iron").select_option("iron.n.02")
    settle(page)
    node(page, "IsA(x,Fork)").click()
    expect_given(page, "IsA(x,Fork)")
    page.reload()
    expect_given(page, "IsA(x,Fork)")
    expect(sense_of(page, "iron")).to_have_value("iron.n.02")

    page.evaluate("history.back()")
    expect_given(page)
    expect(words(page)).to_have_value("iron.n.02, fork")
    page.evaluate("history.back()")
    expect(words(page)).to_have_value("iron, fork")
    page.evaluate("history.back()")
    expect(words(page)).to_have_value("frying pan, knife, saucepan, sock")


def test_overlapping_changes_keep_each_other_the_evidence_and_what_was_typed(page, service):
    visit(page, service, "iron", "fork", "sock")
    node(page, "IsA(x,Fork)").click()
    expect_given(page, "IsA(x,Fork)")
    words(page).fill("iron, fork, sock, mug")
    page.evaluate(
        """() => ["iron.n.02", "fork.n.03"].forEach((pin, at) => {
            const select = document.getElementById(`sense-${at}`);
            select.value = pin;
            select.dispatchEvent(new Event("change"));
        })"""
    )
    settle(page)
    expect(sense_of(page, "iron")).to_have_value("iron.n.02")
    expect(sense_of(page, "fork")).to_have_value("fork.n.03")
    expect(words(page)).to_have_value("iron.n.02, fork.n.03, sock, mug")
    fork = page.locator(".node", has_text="from the seed fork.n.03")
    expect(fork).to_have_attribute("aria-label", re.compile(": true$"))


def test_a_change_that_fails_or_hangs_says_so_and_shows_the_sense_in_use(page, service):
    page.clock.install()
    visit(page, service, "iron", "fork")
    in_use = sense_of(page, "iron").input_value()
    page.route("**/explorer/seeds", lambda route: None)
    sense_of(page, "iron").select_option("iron.n.02")
    page.clock.fast_forward(5_000)
    expect(page.locator("#waiting")).to_be_in_viewport()
    page.clock.fast_forward(30_000)
    expect(page.locator("#error")).to_contain_text("no answer in 30 seconds")
    expect(sense_of(page, "iron")).to_have_value(in_use)
    expect(words(page)).to_have_value("iron, fork")


def test_only_contradicted_evidence_is_withdrawn(page, service):
    visit(page, service)
    sock, knife, pan = "IsA(x,Sock)", "IsA(x,Knife)", "IsA(x,Frying_pan)"
    node(page, sock).click()
    expect_given(page, sock)
    node(page, knife).click()
    expect_given(page, knife)
    node(page, knife).click()
    expect_given(page, sock, f"!{knife}")
    node(page, sock).click(button="right")
    node(page, "IsA(x,Saucepan)").click()
    node(page, pan).click()
    expect_given(page, f"!{knife}", f"!{sock}", pan)
    expect(page.locator("#moves")).to_contain_text("withdrawn: IsA(x,Saucepan)")


def test_the_page_catches_up_with_observations(page, service, home):
    visit(page, service)
    page.locator('.node[aria-label^="AtLocation"]').first.click()
    settle(page)
    given = page.locator(".chip").inner_text().split()[0]
    places = ["Bathtub", "Piano", "Car"]
    try:
        facts = [f"IsA(x,{constant(w)}), AtLocation(x,{p})" for w in home.senses for p in places]
        service.post("/observe", facts=facts * 12).raise_for_status()
        node(page, "IsA(x,Sock)").click()
        expect_given(page, given, "IsA(x,Sock)")
        expect(node(page, given)).to_have_count(0)
        for place in places:
            seen = load(service.path).query(f"P(AtLocation(x,{place}) | IsA(x,Sock), {given})")
            expect_node(page, f"AtLocation(x,{place})", seen.probability)
    finally:
        home.save(service.path)


def test_a_state_or_a_material_changes_what_a_thing_is_for(page, service, home):
    visit(page, service)
    page.locator("#thing").fill("knife")
    page.get_by_label("State").select_option("broken")
    name = page.locator("#effects .fell span").first
    use = constant(name.inner_text())
    before, after = (
        home.query(f"P(UsedFor(x,{use}) | IsA(x,Knife){more})").probability
        for more in ("", ", HasProperty(x,Broken)")
    )
    assert after < 0.1 < 0.9 < before
    expect(page.locator("#effects .fell").first).to_contain_text(f"{before:.0%} → {after:.0%}")
    page.get_by_label("State").select_option("")
    page.locator("#thing").fill("cup")
    page.get_by_label("Material").select_option("steel")
    expect(page.locator("#effects .fell", has_text="fragile")).to_be_visible()


def test_substitutes_come_with_reasons_for_and_against(page, service, home):
    visit(page, service)
    job = "plate", "heat soup in microwave"
    find_substitutes(page, *job, "bowl, tin can")
    offers = home.substitutes(*job, ["bowl", "tin can"])
    for text in (offers[0].reasons[0], *offers[0].confirm):
        expect(page.locator(".offer")).to_contain_text(text)
    page.reload()
    expect(page.locator(".rejection")).to_contain_text(offers.turned_down[0].reasons[0])


def test_the_picture_works_by_keyboard(page, service):
    visit(page, service)
    page.get_by_label("Find by name").focus()
    focused = page.locator(".node:focus")

    def atom_after(key):
        page.keyboard.press(key)
        return focused.get_attribute("aria-label").partition(":")[0]

    seed = atom_after("Tab")
    atom = atom_after("ArrowRight")
    assert seed.startswith("IsA") and atom.startswith(("UsedFor", "AtLocation"))
    for key, value in [("Enter", "true"), ("f", "false"), ("t", "true")]:
        page.keyboard.press(key)
        expect(focused).to_have_attribute("aria-label", f"{atom}: {value}")
    page.keyboard.press("Delete")
    expect_given(page)
    page.keyboard.press("Tab")
    expect(page.get_by_label("Missing")).to_be_focused()


def test_markup_stays_text_and_refusals_are_plain(page, service):
    visit(page, service)
    find_substitutes(page, MARKED)
    expect(page.locator("#substitutes .error")).to_contain_text("<b>")
    for text, cause in [(f"{MARKED}, sock", "<b>"), (", ,", "Name at least one thing")]:
        enter_seeds(page, text)
        expect(page.locator("#error")).to_contain_text(cause)
    assert page.locator("#error b, #substitutes b").count() == 0
    expect(node(page, "IsA(x,Sock)")).to_be_visible()


@pytest.mark.parametrize("width", [768, 1366])
def test_the_page_fits_and_every_label_fits_its_box(page, service, width):
    page.set_viewport_size({"width": width, "height": 900})
    visit(page, service)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    gaps = page.locator(".node").evaluate_all(
        """nodes => nodes.map(node => {
            const [label, value] = [...node.querySelectorAll("text")].map(text => text.getBBox());
            return value.x - label.x - label.width;
        })"""
    )
    assert min(gaps) > 0


def test_on_a_phone_seeds_errors_and_the_reference_can_be_read(page, service):
    page.set_viewport_size(PHONE)
    visit(page, service)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    seed = node(page, "IsA(x,Sock)")
    box = seed.bounding_box()
    assert 0 <= box["x"] <= PHONE["width"] - box["width"]
    assert seed.evaluate("node => node.getScreenCTM().a") > 0.95

    place = page.locator('.node[aria-label^="AtLocation"]').last
    page.get_by_label("Find by name").fill(place.locator("text").first.text_content()[3:])
    page.keyboard.press("Enter")
    expect(place).to_be_in_viewport()

    enter_seeds(page, "xqzzy")
    page.locator("#senses").scroll_into_view_if_needed()
    expect(page.locator("#error")).to_be_in_viewport()

    page.goto(f"{service.url}/docs")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    overflows = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1).length"
    assert page.locator("td").evaluate_all(overflows) == 0


def test_a_tap_brings_edges_forward(browser, service):
    with page_of(browser, viewport=PHONE, has_touch=True) as page:
        visit(page, service)
        node(page, "IsA(x,Sock)").tap()
        expect_given(page, "IsA(x,Sock)")
        assert 0 < page.locator(".tracing .traced").count() < page.locator(".edge").count()


def test_the_page_asks_for_a_token_once(page, locked):
    visit(page, locked)
    page.get_by_label("token").fill("not-the-right-token")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("token is wrong")
    page.get_by_label("token").fill(locked.token)
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_have_text("Name a few things to begin.")
    enter_seeds(page, "sock")
    expect(node(page, "IsA(x,Sock)")).to_be_visible()
    page.reload()
    expect(node(page, "IsA(x,Sock)")).to_be_visible()
