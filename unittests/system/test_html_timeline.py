"""The timeline and the waits of the HTML report, from schedules whose answers are known."""
import re
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser
from test_example_kernel import THERMOMETER, demo  # noqa: F401
from test_html import html
from workspace import RUNTIME, Workspace, line_of

TAGS = {name: int(value, 16) for name, value in re.findall(
    r"#define CT_TAG_(\w+) (0x\w+)UL", (RUNTIME / "include" / "ct_tags.h").read_text())}
LOW, MIDDLE, HIGH, IDLE, LOCK = 1, 2, 3, 4, 0x40
ODD_LOCK = "<b>(.*"
AXIS = "[...document.querySelectorAll('.tick')].map(tick => tick.textContent)"


class Schedule:
    """Writes a tag listing."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.running: dict[int, int] = {}
        self.core = 0

    def send(self, time: int, tag: str, *data: int, low_bits: int = 0) -> None:
        self.lines += [f"{time},D,{word:#x}" for word in data]
        self.lines.append(f"{time},C,{TAGS[tag] | low_bits:#x}")

    def create(self, tag: str, number: int, name: str, low_bits: int = 0) -> None:
        padded = name.encode().ljust(8, b"\0")
        self.send(0, tag, int.from_bytes(padded[4:], "big"), int.from_bytes(padded[:4], "big"),
                  number, low_bits=low_bits | TAGS["BY_NAME"] | 1)

    def tasks(self) -> "Schedule":
        for task, name in {LOW: "low", MIDDLE: "middle", HIGH: "high", IDLE: "idle"}.items():
            self.create("TASK_CREATE", task, name)
        return self

    def switch(self, time: int, task: int, core: int = 0) -> None:
        if core != self.core:
            self.core = core
            self.send(time, "CORE", low_bits=core)
        if core in self.running:
            self.send(time, "TASK_EXIT", self.running[core], low_bits=TAGS["BY_ID"])
        self.running[core] = task
        self.send(time, "TASK_ENTER", task, low_bits=TAGS["BY_ID"])

    def page(self, work: Workspace, *options: str) -> Path:
        work.write("tags.csv", "\n".join(["time,port,value", *self.lines, ""]))
        return html(work, "report.html", *options, "tags.csv")


@pytest.fixture(scope="module")
def inversion(tmp_path_factory: pytest.TempPathFactory) -> Path:
    run = Schedule().tasks()
    run.create("OBJECT_CREATE", LOCK, ODD_LOCK, 1 << 20)
    for task in LOW, MIDDLE, HIGH:
        run.send(0, "TASK_PRIORITY", task, task)
    run.send(0, "TASK_STACK", HIGH, 0x1000, 200)
    for task in HIGH, MIDDLE:
        run.switch(0, task)
        run.send(0, "TASK_WAIT", 0)
    run.switch(0, LOW)
    run.send(100, "OBJECT_TAKE", LOCK)
    run.send(200, "TASK_READY", HIGH)
    run.switch(210, HIGH)
    run.send(300, "TASK_WAIT", LOCK)
    run.switch(300, LOW)
    run.send(400, "TASK_READY", MIDDLE)
    run.switch(400, MIDDLE)
    run.send(900, "TASK_WAIT", 0)
    run.switch(900, LOW)
    run.send(1000, "OBJECT_GIVE", LOCK)
    run.send(1000, "TASK_READY", HIGH)
    run.switch(1000, HIGH)
    run.send(1000, "OBJECT_TAKE", LOCK)
    run.send(1050, "OBJECT_GIVE", LOCK)
    run.send(1200, "TASK_WAIT", 0)
    run.switch(1200, LOW)
    run.send(1500, "TASK_WAIT", 0)
    run.switch(1500, IDLE)
    run.send(3000, "STACK_USED", HIGH, 180)
    return run.page(Workspace(tmp_path_factory.mktemp("inversion")))


def status(browser: Browser) -> str:
    return browser.texts(".status")[0]


def test_a_finding_leads_to_its_wait_and_to_who_ended_it(browser: Browser, inversion: Path) -> None:
    browser.open(inversion)
    browser.click(".problem a", "timeline")
    assert status(browser).startswith(
        f"high · 300 ticks · waited for mutex {ODD_LOCK} for 700 ticks from 300 ticks, "
        "woken by low")
    assert {f"waits for {ODD_LOCK}", f"takes {ODD_LOCK}"} <= set(browser.drawn_texts())
    assert browser.texts(".labels a") == ["high", "middle", "low", "idle"]
    browser.press("b")
    assert status(browser).startswith("low · 1,000 ticks")
    browser.click(".problem a", ODD_LOCK)
    assert browser.texts("h1") == [f"Waits / mutex {ODD_LOCK}"]
    assert browser.texts("tbody tr") == [
        f"high mutex {ODD_LOCK} not known 1 700 ticks 700 ticks 0 low 1×"]


def test_the_worst_response_is_explained(browser: Browser, inversion: Path) -> None:
    browser.open(inversion)
    browser.click(".ranking a", "1,000 ticks")
    assert browser.texts(".card h3") == ["The worst response of high took 1,000 ticks"]
    parts = browser.texts(".ranking > span:not(.bar)")
    assert parts[:4] == [f"waiting for mutex {ODD_LOCK}, held by low", "700 ticks",
                         "its own work", "290 ticks"]
    browser.click("section:nth-of-type(2) tr.marked a", "10 ticks")
    assert status(browser).startswith("high · 200 ticks · was ready for 10 ticks")


def test_stacks_are_shown_without_a_heap(browser: Browser, inversion: Path) -> None:
    browser.open(inversion)
    browser.click(".ranking a[href*=stacks]")
    assert browser.texts("tbody tr") == ["high 180 B of 200 B 90.0%"]


def test_the_address_holds_the_selection_and_the_zoom(browser: Browser, inversion: Path) -> None:
    browser.open(inversion, "timeline")
    browser.press(Keys.DOWN, Keys.DOWN, "l", "-", Keys.RIGHT)
    seen = status(browser), browser.evaluate(AXIS)
    assert seen[0].startswith("middle · 400 ticks · ran for 500 ticks")
    browser.open(inversion, browser.address())
    assert (status(browser), browser.evaluate(AXIS)) == seen
    browser.press("0")
    assert browser.evaluate(AXIS) != seen[1]


@pytest.mark.parametrize("address", [
    "timeline?task=99&time=-1&until=x&from=5&to=1&finding=7&response=1e9&depth=3&core=8",
    "timeline?load=1&time=1e30&near=-4", "waits?object=99&finding=-1"])
def test_a_wrong_address_still_shows_the_view(browser: Browser, inversion: Path,
                                              address: str) -> None:
    browser.open(inversion, address)
    assert browser.texts("h1") == [address.split("?")[0].title()]


def test_back_restores_order_and_scrolling(browser: Browser, inversion: Path) -> None:
    browser.open(inversion, "timeline")
    browser.click("th button", "Run time")
    browser.driver.execute_script("scrollTo(0, 60)")
    seen = browser.texts("tbody tr"), 60
    browser.click("tbody td:nth-child(9) a")
    assert browser.texts("tbody tr") != seen[0] and browser.evaluate("scrollY") == 0
    browser.back()
    assert (browser.texts("tbody tr"), browser.evaluate("scrollY")) == seen
    browser.driver.refresh()
    browser.settle()
    assert (browser.texts("tbody tr"), browser.evaluate("scrollY")) == seen


def test_a_deadlock_an_order_of_locks_and_starvation(browser: Browser, work: Workspace) -> None:
    run = Schedule().tasks()
    for lock, name in enumerate("abcd", 1):
        run.create("OBJECT_CREATE", lock, name, 1 << 20)
    for task, priority in (LOW, 2), (MIDDLE, 1), (HIGH, 3):
        run.send(0, "TASK_PRIORITY", task, priority)
    run.send(0, "TASK_READY", MIDDLE)
    for time, task, first, second in (0, LOW, 3, 4), (100, HIGH, 4, 3):
        run.switch(time, task)
        for step, (tag, lock) in enumerate([("TAKE", first), ("TAKE", second), ("GIVE", second),
                                            ("GIVE", first), ("TAKE", 1 + (task == HIGH))], 1):
            run.send(time + 10 * step, f"OBJECT_{tag}", lock)
    run.send(200, "TASK_WAIT", 1)
    run.switch(200, LOW)
    run.send(900, "TASK_WAIT", 2)
    run.switch(900, MIDDLE)
    run.send(1000, "MARK")
    browser.open(run.page(work, "--starved-after=800"), "waits")
    for at, (kind, selected) in enumerate([("Deadlock", "900 ticks"),
                                           ("Starvation", "middle · 0 ticks · was ready for 900"),
                                           ("Lock order", "high · 110 ticks · until 120 ticks")]):
        assert browser.texts(".problem h3")[at].startswith(f"▲ {kind}: ")
        browser.click(f"#finding-{at} a", "Show the moment")
        assert selected in status(browser)
        browser.back()


def test_cores_and_their_load(browser: Browser, work: Workspace) -> None:
    run = Schedule().tasks()
    run.switch(0, LOW)
    run.switch(0, HIGH, core=1)
    run.switch(400, IDLE)
    run.switch(500, LOW, core=1)
    run.send(1000, "MARK")
    run.switch(1000, MIDDLE)
    browser.open(run.page(work), "timeline?load=1")
    assert browser.texts(".labels > span")[:4] == ["Events", "Load", "Core 0", "Core 1"]
    assert status(browser) == "Load · 70% busy for 1,000 ticks from 0 ticks: low 45%, high 25%"
    browser.press(Keys.DOWN, Keys.DOWN, "n", "n")
    assert status(browser).startswith("Core 1 · 500 ticks · low · ran on core 1 for 500 ticks")


def test_a_long_run_is_exact_around_its_longest_stay(browser: Browser, work: Workspace) -> None:
    run = Schedule().tasks()
    for turn in range(110_000):
        run.switch(10 * turn + (3 if turn > 70_000 else 0), [LOW, MIDDLE][turn % 2])
    page = run.page(work)
    assert page.stat().st_size < 600_000
    browser.open(page, "timeline")
    assert "stays and waits within " in browser.texts(".thinned")[0]
    browser.click("tbody a", "13 ticks")
    assert status(browser) == "low · 700,000 ticks · ran for 13 ticks from 700,000 ticks"
    browser.press("n")
    assert status(browser) == "low · 700,023 ticks · ran for 10 ticks from 700,023 ticks"
    browser.open(page, "timeline?task=2&time=400000")
    assert "stays that are drawn as one" in status(browser)


def test_the_demo_leads_from_its_summary_to_the_moment_the_lock_and_both_lines(
        browser: Browser, demo: Workspace) -> None:  # noqa: F811
    waits, holds = (f"thermometer.c:{line_of(THERMOMETER, mark)}"
                    for mark in ("waits too long", "holds the bus"))
    browser.open(demo.folder / "report.html")
    assert browser.texts(".problem h3")[0].startswith("▲ Priority inversion: task sensor waited")
    browser.click(".problem a", "Show the moment")
    assert re.match(rf"sensor · .* waited for mutex spi_bus at \S*{waits} .* woken by memory_test",
                    status(browser))
    assert {f"waits for spi_bus, {waits}", "takes spi_bus", "draw_bar", "read_sensor"} <= \
        set(browser.drawn_texts())
    for place, deed in (waits, "sensor waits for"), (holds, "memory_test took"):
        browser.click(".problem a", place)
        assert "mutex_lock(" in browser.texts(".target code")[0]
        assert browser.texts(".target .remark")[0].endswith(f"{deed} mutex spi_bus here")
        browser.back()
    browser.click(".problem a", "mutex spi_bus")
    assert browser.texts("h1") == ["Waits / mutex spi_bus"]
    assert waits in browser.texts("tbody tr")[0]
