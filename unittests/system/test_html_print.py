"""The HTML report as evidence: printed by a real browser, ranked, and read by keyboard."""
import hashlib
import re
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser, command_line, pdf_text
from workspace import Workspace

A4, LETTER = (8.27, 11.69), (8.5, 11.0)
LONG_NAME = "a_function_with_" + "a_very_long_name_" * 8 + "that_ends_here"
WIDE = " && ".join(f"v[{at}]" for at in range(40))

MAIN = f"""int alarm_on(int heat, int load, int manual)
{{
    if ((heat > 50 && load > 1) || manual)
        return 1;
    return 0;
}}
int guarded(int a, int b)
{{
    return a && b; /* ct-exempt(id=G-1, reviewer=QA <A>, condition=b): b is <always> set */
}}
int {LONG_NAME}(const int *v)
{{
    return {WIDE}; /* end_of_a_long_line */
}}
#if 0
int removed;
#endif
int main(void)
{{
    static const int v[40];
    alarm_on(60, 0, 0);
    alarm_on(60, 2, 0);
    guarded(1, 1); /* ct-exempt(id=G-2): thought to be dead */
    return {LONG_NAME}(v);
}}
"""

SHAPES = """namespace geometry::shapes {
struct Polygon {
    int scale(int by) { return by; }
    int scale(int by) const { return by; }
    int scale(double by, char) { return by > 1 ? 1 : 2; }
};
template <class T> int area(T) { return 1; }
template <class T> int area(T, T) { return 2; }
}
""" + "".join(f"int unused{at}() {{ return {at}; }}\n" for at in range(30))


def report(work: Workspace, *arguments: str) -> Path:
    work.run("ct-report", "html", "-o", "report.html", *(arguments or ["run.ctc"]))
    return work.folder / "report.html"


def rows_of(text: str) -> list[str]:
    return [" ".join(row.split()) for row in text.splitlines()]


@pytest.fixture(scope="module")
def page(tmp_path_factory: pytest.TempPathFactory) -> Path:
    work = Workspace(tmp_path_factory.mktemp("print"))
    work.write("main.c", MAIN)
    work.write("shapes.cpp", SHAPES)
    work.run("ct-cc", "--coverage=mcdc", "--probe=count", "gcc", "main.c", "shapes.cpp",
             "-Wl,--no-undefined", "-o", "app")
    work.run("./app")
    return report(work)


def test_a_headless_print_has_every_column_line_and_vector(work: Workspace) -> None:
    work.write("main.c", MAIN + "\n" * (5999 - MAIN.count("\n")) + "int the_last_line;\n")
    work.run("ct-cc", "--coverage=mcdc", "gcc", "main.c", "-o", "app")
    work.run("./app")
    work.run(*command_line(), f"--user-data-dir={work.folder}/profile", "--no-pdf-header-footer",
             "--print-to-pdf=report.pdf", str(report(work)))
    rows = rows_of(pdf_text(work.folder / "report.pdf"))
    assert any(re.fullmatch(r"Name Missing Functions .* MC/DC( Calls)?", row) for row in rows)
    assert "6000 int the_last_line;" in rows
    assert {int(row) for row in rows if row.isdigit()} >= set(range(30, 6000))
    assert "C1 F – F false" in " ".join(rows)
    assert str(work.folder).encode() not in (work.folder / "report.pdf").read_bytes()


@pytest.mark.parametrize("inches", [A4, LETTER])
def test_any_view_prints_the_whole_on_white(browser: Browser, page: Path, tmp_path: Path,
                                            inches: tuple[float, float]) -> None:
    browser.open(page, "files?list=functions")
    browser.press("/", "u")
    browser.click("#theme")
    before = browser.texts("main")
    browser.evaluate("addEventListener('beforeprint', () => window.ink = "
                     "getComputedStyle(document.querySelector('#paper td')).color)")
    pdf = browser.print_to(tmp_path / "report.pdf", inches)
    assert browser.texts("main") == before and not browser.find("#paper *")
    assert browser.evaluate("ink") == "rgb(27, 34, 48)"
    text = " ".join(pdf_text(pdf).split())
    for part in ("Legend", "unused29", "end_of_a_long_line", "C40 Outcome", "b is <always> set",
                 "its code ran", "16 # int removed;", "End of the report", "-Wl,--no-undefined",
                 hashlib.sha256(MAIN.encode()).hexdigest()):
        assert part in text
    edges = re.findall(r'xMax="([\d.]+)"', pdf_text(pdf, "-bbox"))
    assert 72 * (inches[0] - 1) < max(map(float, edges)) < 72 * (inches[0] - 0.45)


def test_the_button_prints(browser: Browser, page: Path) -> None:
    browser.open(page)
    browser.evaluate("window.print = () => window.asked = true")
    browser.click("#print")
    assert browser.evaluate("window.asked")


def test_rankings_tell_overloads_apart(browser: Browser, page: Path) -> None:
    browser.open(page, "files")
    browser.click(".choices a", "Ranked functions")
    missing = [int(text) for text in browser.texts("td:nth-child(2)")]
    assert missing == sorted(missing, reverse=True) and missing[0] > missing[-1]
    assert browser.texts(".function")[0] == LONG_NAME
    browser.press("/", "geometry")
    assert sorted(name.split("::")[-1] for name in browser.texts(".function")) == [
        "area (line 7)", "area (line 8)", "scale(double, char)", "scale(int)", "scale(int) const"]
    browser.click(".choices a", "Ranked files")
    assert browser.texts(".file") == ["main.c", "shapes.cpp"]


def test_exemptions_are_justified_and_ask_for_no_test(browser: Browser, page: Path) -> None:
    browser.open(page)
    browser.click(".warning a", "exemption to look at again")
    rows = browser.texts("tbody tr")
    assert rows[0] == "main.c:23 its code ran G-2 thought to be dead the source"
    assert rows[1] == "main.c:9 condition b G-1 b is <always> set QA <A> the source"
    browser.click("td a", "main.c:9")
    assert browser.texts(".target .remark") == [
        "Exempt, only condition b: b is <always> set (G-1, reviewed by QA <A>)"]
    assert browser.texts(".target button")[0].endswith("MC/DC 0/1")
    assert browser.texts(".target table:last-child tbody") == ["C1 F – false"]


def test_a_few_keys_reach_the_outline_and_cross_a_table(browser: Browser, page: Path) -> None:
    browser.open(page, "source?file=1")
    browser.press(Keys.TAB)
    assert browser.focused() == "Skip to the outline"
    browser.press(Keys.ENTER, Keys.END, Keys.UP, Keys.ENTER)
    assert "unused28" in browser.texts(".target code")[0]
    browser.open(page, "files?list=functions")
    browser.press(Keys.TAB, Keys.ENTER, Keys.DOWN)
    assert browser.focused() == LONG_NAME
    browser.press(Keys.TAB)
    assert not browser.evaluate("document.activeElement.closest('table')")


def test_a_narrow_window_breaks_no_word(browser: Browser, page: Path) -> None:
    size = browser.driver.get_window_size()
    browser.driver.set_window_size(500, 800)
    try:
        for view in "gaps", "files?list=exemptions", "files?list=functions", "provenance":
            browser.open(page, view)
            assert browser.driver.execute_script(r"""
                const texts = document.createTreeWalker(byId('view'), NodeFilter.SHOW_TEXT);
                const broken = [], range = new Range();
                for (let text; text = texts.nextNode();)
                  for (const word of text.data.matchAll(/\w+/g)) {
                    range.setStart(text, word.index);
                    range.setEnd(text, word.index + word[0].length);
                    if (range.getClientRects().length > 1) broken.push(word[0]);
                  }
                return broken;""") == []
            assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
    finally:
        browser.driver.set_window_size(size["width"], size["height"])


def test_carried_coverage_is_marked(browser: Browser, work: Workspace) -> None:
    source = """int both(int a, int b)
{
    if (a && b)
        return 1;
    return 0;
}
int main(void) { return %s; }
"""
    for capture, calls in ("old.ctc", "both(1, 0) + both(0, 1) + !both(1, 1)"), \
                          ("new.ctc", "both(0, 0)"):
        work.write("a.c", source % calls)
        work.run("ct-cc", "--coverage=mcdc", "gcc", "a.c", "-o", "app")
        work.run("./app")
        (work.folder / "run.ctc").rename(work.folder / capture)
    browser.open(report(work, "--carry-over", "old.ctc", "new.ctc"))
    assert "Lines 100.0% 5 of 5 · ↻ 1 carried" in browser.texts(".tile")
    browser.open(work.folder / "report.html", "source?file=0")
    assert browser.texts(".hits")[3:5] == ["↻", "✓"]
    browser.click("button.badge", "carried")
    assert browser.texts(".decision tbody")[1].count("↻shown, carried over") == 2
    rows = rows_of(pdf_text(browser.print_to(work.folder / "report.pdf", A4)))
    assert "4 ↻ return 1;" in rows
