"""What a filed report needs: pages that say what they show, and exports that their readers take."""
from pathlib import Path
from xml.etree import ElementTree

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser, pdf_text
from selfcheck import Check
from test_html_print import A4, rows_of
from targets import CORTEX_M3
from test_selfcheck import cortex_m
from workspace import Workspace

TITLE = 'Pump "7" \\ <b>'
LONG = "a_name_that_is_longer_than_a_narrow_window_has_room_for"
SOURCE = f"""#include <ct.h>
#define NEVER(x) if (x) {{ x++; x++; x++; }}
int {LONG}(int x) {{ return x; }}
int shared(int x) {{
    NEVER(x)
    return x;
}}
int main(void) {{
    for (int test = 0; test < 2; ++test) {{
        ct_reset();
        shared(0);
        ct_dump_named(test ? "Second<int>" : "First", 0, 0);
    }}
    int other(void);
    return other();
}}
""" + "// more\n" * 200


@pytest.fixture(scope="module")
def page(tmp_path_factory: pytest.TempPathFactory) -> Path:
    work = Workspace(tmp_path_factory.mktemp("filing"))
    work.write("other.c", "int other(void) { return 0; } // of_another_part\n")
    work.run("ct-cc", "--calls", "gcc", work.write("pump.c", SOURCE), "other.c", "-o", "app")
    work.run("./app")
    work.run("ct-report", "html", "--title", TITLE, "--include=pump.c", "-o", "report.html",
             "run.ctc")
    return work.folder / "report.html"


def test_each_printed_page_says_what_it_is_from(browser: Browser, page: Path,
                                                tmp_path: Path) -> None:
    browser.open(page)
    text = pdf_text(browser.print_to(tmp_path / "report.pdf", A4))
    pages = [[row for row in rows_of(each) if row] for each in text.split("\f")[:-1]]
    assert all(rows[-1].startswith(TITLE) for rows in pages)
    listings = [rows for rows in pages if any(row.endswith("// more") for row in rows)]
    assert len(listings) > 2 and all(rows[0] == "pump.c" for rows in listings[1:])
    words = " ".join(text.split())
    assert "Tests 1. First 2. Second<int>" in words
    assert "3 × statement at column 11 not run" in words
    assert "other.c" in words and "of_another_part" not in words


def test_the_keyboard_opens_the_tests_of_a_line(browser: Browser, page: Path) -> None:
    browser.open(page, "source?file=0&line=6")
    browser.press(Keys.TAB)
    assert browser.focused() == "2 tests"
    browser.press(Keys.ENTER)
    assert browser.texts(".target .remark") == ["First, Second<int>"]
    browser.press(Keys.ENTER)
    assert not browser.find(".target .remark")[0].is_displayed()


def test_a_narrow_summary_and_listing_keep_a_long_name_whole(browser: Browser, page: Path) -> None:
    size = browser.driver.get_window_size()
    browser.driver.set_window_size(500, 800)
    try:
        for view in "summary", "source?file=0":
            browser.open(page, view)
            heights = browser.driver.execute_script("""
                return [...document.querySelectorAll('main :is(a, span)')]
                  .filter(each => !each.children.length && each.textContent === arguments[0])
                  .map(each => each.getBoundingClientRect().height);""", LONG)
            assert heights and max(heights) < 25
            assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
    finally:
        browser.driver.set_window_size(size["width"], size["height"])


def test_sonarqube_gets_no_line_that_it_would_refuse(work: Workspace) -> None:
    work.write("rules.y", "one\ntwo")
    work.write("main.c", 'int main(int n, char **words) {\n#line 2 "rules.y"\n'
                         "n++;\nif (n)\nreturn 0;\n}\n")
    work.run("ct-cc", "gcc", "main.c")
    work.run("./a.out")
    done = work.run("ct-report", "coverage", "--format=sonarqube", "run.ctc")
    assert {file.get("path"): [line.attrib for line in file]
            for file in ElementTree.fromstring(done.stdout)} == {
        "main.c": [{"lineNumber": "1", "covered": "true"}],
        "rules.y": [{"lineNumber": "2", "covered": "true"}]}
    assert "rules.y:3: it lies past the end of the file" in done.stdout
    assert "that this format cannot show" in done.stderr
    assert "no language for rules.y" in done.stderr and "main.c" not in done.stderr


def test_the_self_check_leaves_exit_to_a_boards_cxx_library(work: Workspace) -> None:
    """The case starts as <cstdlib> does, which the tests do not have for boards."""
    work.write("cases/own.cpp", "// Takes exit into std.\n#include <stdlib.h>\n#undef exit\n"
                                "namespace std { using ::exit; }\n"
                                "int main() { return 0; }  // HITS: 1\n")
    work.write("cases/own.out", "")
    options = cortex_m(work)
    check = Check(work, *options, options[1].replace("--cc", "--cxx") + " -fno-exceptions",
                  "--cases=cases", "--quick",
                  "--run=" + " ".join(CORTEX_M3.command("{program}", "stdio")))
    assert check.named("passed") == {"own"}
