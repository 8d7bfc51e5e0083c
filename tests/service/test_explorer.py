"""The page in a real browser."""

import shutil

import pytest

from situated.bln import build

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKED_SEED = """<b>"mug"</b> & 'cup'"""


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (program := next(found, None)) is None:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    yield page
    page.close()
    assert not faults


def node(page, atom):
    return page.locator(f'.node[aria-label^="{atom}:"]')


def expect_node(page, atom, value):
    shown = value if isinstance(value, str) else f"{value:.0%}"
    expect(node(page, atom)).to_have_attribute("aria-label", f"{atom}: {shown}")


def enter_seeds(page, words):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    page.get_by_label("Seed words").fill(words)
    page.get_by_label("Environment").fill("")
    page.get_by_role("button", name="Build").click()


def test_from_seeds_to_a_substitute(page, service):
    before = service.path.read_bytes()
    page.goto(service.url)
    expect(page.get_by_label("Seed words")).to_have_value("frying pan, knife, saucepan, sock")

    enter_seeds(page, "frying pan, saucepan, iron")
    sense = page.locator("#senses label", has_text="iron").last.locator("select")
    sense.select_option("iron.n.02")
    expect(page.get_by_label("Seed words")).to_have_value("frying pan, saucepan, iron.n.02")
    expect(node(page, "IsA(x,Iron)").locator("title")).to_contain_text("iron.n.02")

    trial = build(["frying pan", "saucepan", "iron.n.02"])
    for value, evidence in [("true", " | IsA(x,Iron)"), ("false", " | !IsA(x,Iron)"), (None, "")]:
        node(page, "IsA(x,Iron)").click()
        expect_node(page, "IsA(x,Iron)", value or trial.query("P(IsA(x,Iron))").probability)
        expected = trial.query(f"P(IsA(x,Saucepan){evidence})").probability
        expect_node(page, "IsA(x,Saucepan)", expected)

    node(page, "IsA(x,Iron)").click()
    node(page, "IsA(x,Saucepan)").click()
    expect(page.locator("#moves")).to_contain_text("withdrawn")
    expect(page.locator(".chip")).to_have_text(["IsA(x,Saucepan) ×"])  # noqa: RUF001

    page.get_by_label("Missing").fill("frying pan")
    page.get_by_role("button", name="Find").click()
    best = trial.substitutes("frying pan")[0]
    expect(page.locator("#substitutes h3").first).to_contain_text(best.name)
    expect(page.locator("#substitutes li").first).to_have_text(best.reasons[0])

    page.get_by_role("button", name="Back to the served network").click()
    expect(node(page, "IsA(x,Sock)")).to_be_visible()
    assert service.path.read_bytes() == before


def test_the_picture_works_by_keyboard(page, service):
    page.goto(service.url)
    expect(page.locator(".node").first).to_be_visible()
    page.get_by_role("button", name="Build").focus()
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
    expect(page.locator(".chip")).to_have_count(0)
    page.keyboard.press("Tab")
    expect(page.get_by_label("Missing")).to_be_focused()


def test_markup_stays_text_and_errors_are_shown(page, service):
    page.goto(service.url)
    enter_seeds(page, f"{MARKED_SEED}, sock")
    expect(page.locator("#senses b").first).to_have_text(MARKED_SEED)
    expect(page.locator("#graph")).to_contain_text(MARKED_SEED)
    page.get_by_label("Missing").fill("cup")
    page.get_by_label("At hand").fill(MARKED_SEED)
    page.get_by_role("button", name="Find").click()
    expect(page.locator("#substitutes h3")).to_contain_text(MARKED_SEED)
    enter_seeds(page, "<></>")
    expect(page.locator("#seeds-error")).to_contain_text("'<></>' holds no word")
    assert page.locator("#graph b, #senses b b, #substitutes b").count() == 0
    expect(node(page, "IsA(x,Sock)")).to_be_visible()


@pytest.mark.parametrize("width", [768, 1024, 1366])
def test_the_page_fits_and_every_label_fits_its_box(page, service, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(service.url)
    expect(page.locator(".node").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    gaps = page.locator(".node").evaluate_all(
        """nodes => nodes.map(node => {
            const [label, value] = [...node.querySelectorAll("text")].map(text => text.getBBox());
            return value.x - label.x - label.width;
        })"""
    )
    assert min(gaps) > 0


def test_the_page_asks_for_a_token(page, locked):
    page.goto(locked.url)
    page.get_by_label("token").fill(locked.token)
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_have_text("Name a few things to begin.")
    enter_seeds(page, "sock")
    expect(node(page, "IsA(x,Sock)")).to_be_visible()
