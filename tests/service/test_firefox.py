"""What most depends on the browser, in Firefox. Playwright cannot drive an ordinary Firefox."""

import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver")
wait = pytest.importorskip("selenium.webdriver.support.wait")

PHONE = {"width": 390, "height": 700}
CSS = "css selector"


@pytest.fixture(scope="module")
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None or (driver := shutil.which("geckodriver")) is None:
        pytest.skip("Firefox and geckodriver are not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=PHONE)
        yield browser


def expect(firefox, words, given):
    read = """return [
        document.body.ariaBusy,
        document.getElementById("words").value,
        [...document.querySelectorAll(".chip")].map(chip => chip.textContent.split(" ")[0]),
    ]"""
    wait.WebDriverWait(firefox, 30, 0.05).until(
        lambda _: firefox.execute_script(read) == ["false", words, given], f"{words} | {given}"
    )


def test_overlapping_changes_reload_and_back_on_a_phone(firefox, service):
    firefox.get(f"{service.url}/#seed=iron&seed=fork&seed=sock")
    expect(firefox, "iron, fork, sock", [])
    sock = firefox.find_element(CSS, '.node[aria-label^="IsA(x,Sock)"]')
    assert 0 <= sock.rect["x"] <= PHONE["width"] - sock.rect["width"]
    assert firefox.execute_script("return document.documentElement.scrollWidth") <= PHONE["width"]
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", sock)
    webdriver.ActionChains(firefox).click(sock).perform()
    expect(firefox, "iron, fork, sock", ["IsA(x,Sock)"])

    firefox.execute_script(
        """["iron.n.02", "fork.n.03"].forEach((pin, at) => {
            const select = document.getElementById(`sense-${at}`);
            select.value = pin;
            select.dispatchEvent(new Event("change"));
        })"""
    )
    expect(firefox, "iron.n.02, fork.n.03, sock", ["IsA(x,Sock)"])
    firefox.refresh()
    expect(firefox, "iron.n.02, fork.n.03, sock", ["IsA(x,Sock)"])
    firefox.back()
    expect(firefox, "iron.n.02, fork, sock", ["IsA(x,Sock)"])
