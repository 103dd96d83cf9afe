"""The report and the pictures, in headless Chromium."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="chromedriver is not installed")

HOSTILE = "</template><script>document.title = 'run'</script><img src=x>\"&amp;"
# The square that the browser draws each piece of a class on.
SQUARES = """return [...document.querySelectorAll(arguments[0])].map((piece) => {
  const board = piece.ownerSVGElement.querySelector("path:nth-of-type(2)");
  const [walls, shape] = [board.getBoundingClientRect(), piece.getBoundingClientRect()];
  const size = walls.width / board.getBBox().width;
  return [shape.x + shape.width / 2 - walls.x, shape.y + shape.height / 2 - walls.y].map((at) => Math.floor(at / size));
}).sort();"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # The sandbox cannot start as root, and the pages need no network.
    for argument in ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND"]:
        options.add_argument(argument)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


def wait_for(browser, selector, squares):
    WebDriverWait(browser, 20, poll_frequency=0.02).until(
        lambda _: browser.execute_script(SQUARES, selector) == squares
    )


@pytest.fixture
def room(sh):
    """Its only optimal plan is RurD."""
    (sh.folder / "a.sok").write_text(f"######\n##  ##\n#@$ ##\n###.##\n######\nTitle: {HOSTILE}\n")
    (sh.folder / "name").write_text(HOSTILE)
    sh('import-instances a.sok | solve-awa --label "$(cat name)" -o room.pbz')
    return sh


def test_a_picture_plays_its_plan_unaided(room, browser):
    room("dump-stream --format svg room.pbz -o plan.svg")
    browser.get((room.folder / "plan.svg").as_uri())
    wait_for(browser, ".box", [[3, 3]])
    assert browser.execute_script(SQUARES, ".goal") == [[3, 3]]
    wait_for(browser, ".player", [[1, 2]])  # and it starts again


def test_the_report_is_whole_and_its_viewer_steps(room, browser):
    room("solve-awa --first levels.pbz -o first.pbz; expand-trees poles.pbz -o episodes.pbz")
    room("evaluate room.pbz solutions.pbz first.pbz episodes.pbz --report-plans 3 --report report.html")
    browser.get((room.folder / "report.html").as_uri())

    def element(name):
        return browser.find_element(By.ID, name)

    assert browser.title == "Coppice report"
    assert (
        browser.execute_script("return performance.getEntriesByType('resource').length + document.images.length") == 0
    )
    assert browser.find_element(By.TAG_NAME, "td").text == HOSTILE
    assert "Paired differences from awa w=5" in browser.find_element(By.TAG_NAME, "body").text
    plots = browser.find_elements(By.CSS_SELECTOR, "figure > svg")
    assert len(plots) == 5
    assert all(plot.size["height"] > 200 for plot in plots)

    choice = Select(element("choice"))
    assert len(choice.options) == 1 + 3 * 3
    assert choice.options[0].text.startswith(HOSTILE)
    for player, box in [([2, 2], [3, 2]), ([2, 1], [3, 2]), ([3, 1], [3, 2]), ([3, 2], [3, 3]), ([3, 2], [3, 3])]:
        element("forward").click()
        wait_for(browser, "#stage .player", [player])
        wait_for(browser, "#stage .box", [box])
    element("back").click()
    element("back").send_keys(Keys.ARROW_LEFT)
    assert (element("position").text, browser.find_element(By.TAG_NAME, "mark").text) == ("Step 2 of 4", "u")

    choice.select_by_index(1)
    element("play").click()
    WebDriverWait(browser, 60).until(lambda _: element("play").text == "Play")
    wait_for(browser, "#stage .box", browser.execute_script(SQUARES, "#stage .goal"))
    choice.select_by_index(9)
    assert browser.find_elements(By.CSS_SELECTOR, "#stage .pole")
    assert browser.get_log("browser") == []


def test_the_viewer_steps_through_a_tour_by_cities(sh, browser):
    tour = sh.rows("gen-instances tsp --size 12 -n 1 | solve-awa | evaluate --each --format jsonl --report r.html")
    browser.get((sh.folder / "r.html").as_uri())
    for city in tour[0]["plan"].split():
        assert browser.find_element(By.TAG_NAME, "mark").text.strip() == city
        browser.find_element(By.ID, "forward").click()
