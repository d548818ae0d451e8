"""The HTML report of a real run, read in a real browser."""
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser
from workspace import INPUTS, RUNTIME, Workspace

ODD_TASK = "</script><b>\"é\",=1+1"
ODD_FILE = "my lib/<i>é,'x'.c"

MAIN = r"""#include <ct.h>
#include <ct_hooks.h>
#include <stdlib.h>
void *kept;
int alarm_on(int heat, int load, int manual);

static void worker(void)
{
    kept = malloc(24); /* </script><!-- */
    free(malloc(100));
}

static void never(void)
{
    abort();
}

int main(int argc, char **argv)
{
    ct_task_create(1, "idle");
    ct_task_create(2, "</script><b>\"é\",=1+1");
    for (int round = 0; round < 3; round++) {
        ct_task_enter(1);
        alarm_on(60, round, 0);
        ct_isr_enter(5);
        ct_isr_exit(5);
        ct_task_exit(1);
    }
    ct_task_enter(2);
    worker();
    ct_task_exit(2);
    if (argc > 9)
        never(); /* ct-exempt: needs <ten> arguments */
    return !argv;
}
"""

ALARM = """int alarm_on(int heat, int load, int manual)
{
    if ((heat > 50 && load > 1) || manual)
        return 1;
    return 0;
}
int nests(int n) { int inner(void) { return n; } return inner(); }
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("html"))
    work.write("main.c", MAIN)
    work.write(ODD_FILE, ALARM)
    work.run("ct-cc", "--coverage=mcdc", "--probe=count", "--memory", "--calls", "gcc",
             f"-I{RUNTIME}/include", "-DTAG_DEST=CT_DEVICE_DRV", "main.c", ODD_FILE, "-o", "app")
    work.run("./app")
    return work


def html(work: Workspace, name: str, *arguments: str) -> Path:
    work.run("ct-report", "html", "-o", name, *arguments)
    return work.folder / name


@pytest.fixture(scope="module")
def page(project: Workspace) -> Path:
    return html(project, "report.html", "--title", "</title>A & B", "run.ctc")


def test_summary_gives_the_figures_and_the_gaps(browser: Browser, page: Path) -> None:
    browser.open(page)
    assert browser.driver.title == "Summary · </title>A & B"
    assert browser.texts(".tile")[0] == "Functions 60.0% 3 of 5 · 1 not measured"
    assert "1 function not instrumented, 1 exemption." in browser.texts(".warning")[0]
    browser.click(".warning a")
    rows = browser.texts("tbody tr")
    assert rows[0].startswith(f"{ODD_FILE}:7 ") and "nests" in rows[0]
    assert rows[1] == "main.c:33 exempt needs <ten> arguments"


def test_tree_sorts_and_filters_by_keyboard(browser: Browser, page: Path) -> None:
    browser.open(page)
    browser.press("2")
    assert browser.texts("td > .folder, td > .file") == ["my lib/", "<i>é,'x'.c", "main.c"]
    browser.press("/", "main.c")
    assert browser.texts(".function") == ["worker", "never", "main"]
    browser.press(Keys.TAB, Keys.ENTER)
    assert browser.texts(".function") == ["main", "never", "worker"]
    browser.click("th button", "Lines")
    assert browser.texts(".function")[0] == "never"


def test_source_shows_counts_conditions_and_missing_vectors(browser: Browser, page: Path) -> None:
    browser.open(page, "files")
    browser.click(".file a", "'x'.c")
    assert browser.texts(".hits")[2:5] == ["3◐", "1✓", "2✓"]
    assert browser.texts("#line-4 .token-keyword") == ["return"]
    browser.press("n")
    outcomes, conditions, vectors = browser.texts("#line-3.target .decision tbody")
    assert outcomes == "true ✓1 false ✓2"
    assert conditions == ("C1 heat > 50 ✓3 ✕0 ✕not shown C2 load > 1 ✓1 ✓2 ✓shown "
                          "C3 manual ✕0 ✓2 ✕not shown")
    assert vectors.startswith("C1 F – F false C3 ") and vectors.endswith(" T true")


def test_a_leak_leads_to_its_source_task_and_moment(browser: Browser, page: Path) -> None:
    browser.open(page, "memory")
    assert browser.find(".chart path.area")
    browser.find(".marker text")[0].click()
    browser.settle()
    assert browser.texts(".target h3") == ["◆ Leak of 24 B in 1 block"]
    browser.click(".target a", "main.c:9")
    assert browser.texts(".target code") == ["kept = malloc(24); /* </script><!-- */"]
    browser.click(".target .remark a:last-child")
    status = browser.texts(".status")[0]
    assert status.startswith(ODD_TASK) and status.endswith("Leak of 24 B in 1 block at main.c:9")
    browser.click("tr.marked a", "Profile")
    assert browser.texts(".flame button")[:3] == ["All tasks", ODD_TASK, "worker"]


def test_profile_zooms_and_lists_call_pairs(browser: Browser, page: Path) -> None:
    browser.open(page, "profile")
    browser.click("td a", "alarm_on")
    assert browser.texts("tbody tr")[0].startswith(f"alarm_on {ODD_FILE}:1 3 ")
    browser.click(".flame button", "All tasks")
    assert browser.texts(".status")[0].startswith("All tasks")


def test_timeline_of_a_listing_works_by_keyboard(browser: Browser, work: Workspace) -> None:
    browser.open(html(work, "tags.html", str(INPUTS / "two_tasks_timed.csv")), "timeline")
    assert browser.texts(".labels a") == ["idle", "uart_rx_", "interrupt 5"]
    browser.press(Keys.DOWN, Keys.DOWN, "n")
    assert browser.texts(".status") == [
        "uart_rx_ · 100 ticks · ran for 170 ticks from 100 ticks"]
    whole = browser.picture()
    browser.press("+")
    assert browser.picture() != whole
    browser.press("0")
    assert browser.picture() == whole
    browser.click("#theme")
    assert browser.picture() != whole
    for view in "123w56":
        browser.press(view)
        assert browser.texts("h1, .empty")


def test_a_changed_source_is_not_annotated(browser: Browser, project: Workspace) -> None:
    project.write("main.c", "\n" + MAIN)
    page = html(project, "changed.html", "run.ctc")
    project.write("main.c", MAIN)
    browser.open(page, "memory")
    browser.click(".problem a", "main.c:9")
    assert "has changed since it was instrumented" in browser.texts(".warning")[0]
    assert not browser.find(".line")


def test_a_long_file_is_built_where_it_is_read(browser: Browser, work: Workspace) -> None:
    work.write("long.c", "/*\n" + " * if\n" * 20000 + " */\nint main(void) { return 0; }\n")
    work.run("ct-cc", "gcc", "long.c", "-o", "app")
    work.run("./app")
    page = html(work, "long.html", "run.ctc")
    browser.open(page, "source?file=0&line=20003")
    assert browser.texts(".target.covered code") == ["int main(void) { return 0; }"]
    assert browser.texts("#line-20001 .token-comment") == ["* if"]
    assert len(browser.find(".line")) < 1000


def test_errors_link_to_lines_without_coverage(browser: Browser, work: Workspace) -> None:
    work.write("a.c", "#include <stdlib.h>\nint main(void) {\n  return !!malloc(-1);\n}\n")
    work.run("ct-cc", "--coverage=none", "--memory", "gcc", "-w", "a.c")
    work.run("./a.out")
    browser.open(html(work, "memory.html", "run.ctc"))
    browser.click(".finding a", "a.c:3")
    assert browser.texts("#line-3 .remark a")[0] == "Out of memory"


def test_the_same_run_gives_the_same_bytes(project: Workspace) -> None:
    assert html(project, "a.html", "run.ctc").read_bytes() == \
        project.run("ct-report", "html", "run.ctc").stdout.encode()


def test_what_is_not_certain_is_marked(browser: Browser, work: Workspace) -> None:
    work.write("lib.c", """#include <setjmp.h>
static jmp_buf next;
void fail(void) { longjmp(next, 1); }
void run(void (*test)(void)) { if (!setjmp(next)) test(); }
""")
    work.write("app.cpp", """extern "C" void fail(), run(void (*)());
struct Arena { char bytes[8]; } arena;
void *operator new(decltype(sizeof 0), Arena &from) { return from.bytes; }
static void first() { fail(); }
static void second() { new (arena) int; }
int main() { run(first); run(second); }
""")
    work.run("gcc", "-c", "lib.c")
    work.run("ct-cc", "--calls", "--memory", "g++", "app.cpp", "lib.o", "-o", "app")
    work.run("./app")
    page = html(work, "report.html", "run.ctc")
    browser.open(page)
    assert "Leak of 4 B in 1 block (not certain)" in browser.texts(".finding")[0]
    assert not any("Processor time" in title for title in browser.texts("h2"))
    browser.open(page, "memory")
    assert "this form of new may need no delete" in browser.texts(".problem .warning")[0]
    assert browser.texts(".chain li")[1] == "first, defined at app.cpp:4 (not certain)"
    browser.open(page, "profile")
    assert "? second" in browser.texts(".flame button")
    assert any(row.startswith("first second 1 (not certain for 1)")
               for row in browser.texts("tbody tr"))
    assert "Times include waiting" in browser.texts("p.faint")[0]


def test_back_restores_the_tree_and_the_source(browser: Browser, page: Path) -> None:
    browser.open(page, "files")
    browser.press("/", ".c")
    browser.click("th button", "Lines")
    browser.click("button.twisty")
    rows = browser.texts("tbody tr")
    browser.find("td a")[-1].click()
    browser.settle()
    browser.click("button.badge")
    decisions = browser.texts(".decision:not([hidden])")
    browser.press("3")
    browser.back()
    assert decisions and browser.texts(".decision:not([hidden])") == decisions
    browser.back()
    assert browser.texts("tbody tr") == rows
    assert browser.find("input")[0].get_attribute("value") == ".c"
    assert browser.texts("th[aria-sort=ascending]") == ["Lines"]
    assert browser.driver.switch_to.active_element == browser.find("td a")[-1]


def test_the_longest_call_leads_to_its_moment_and_back(browser: Browser, page: Path) -> None:
    browser.open(page, "profile")
    browser.click(".flame button", "worker")
    frames = browser.texts(".flame button")
    browser.click("th button", "Function")
    assert browser.texts("tbody tr")[0].startswith("alarm_on ")
    browser.click("tbody tr td:last-child a")
    assert f"was in alarm_on ({ODD_FILE}:1) for " in browser.texts(".status")[0]
    assert "alarm_on" in browser.drawn_texts()
    browser.back()
    assert browser.texts(".flame button") == frames
    assert browser.texts("tbody tr")[0].startswith("alarm_on ")


def test_baseline_growth_and_accepted_leaks(browser: Browser, work: Workspace) -> None:
    work.write("a.c", """#include <ct.h>
#include <stdlib.h>
void *volatile kept;
int main(void) {
  kept = malloc(100);
  ct_mark(1);
  kept = malloc(7);
  for (int round = 0; round < 3000; round++)
    kept = malloc(8), free(malloc(1));
}
""")
    work.write("known.yaml",
               "accepted-leaks:\n  - path: a.c\n    lines: 7\n    reason: <for> ever\n")
    work.run("ct-cc", "--coverage=none", "--memory", "gcc", f"-I{RUNTIME}/include", "a.c")
    work.run("./a.out")
    browser.open(html(work, "r.html", "--baseline=mark:1", "--config=known.yaml", "run.ctc"))
    assert browser.texts("h2")[0] == "Memory: 1 leak, 0 errors, 1 growing site, 1 accepted leak"
    browser.click(".finding a", "Keeps growing")
    assert browser.texts(".target p")[0].startswith("a.c:9: malloc grows by ")
    assert "100 bytes in 1 block from before the baseline" in browser.texts("#baseline-0")[0]
    assert browser.texts("tbody tr")[0] == "a.c:7 7 B 1 <for> ever"
    failed = work.run("ct-report", "html", "--baseline=mark:2", "-o", "r.html", "run.ctc", status=2)
    assert "--baseline mark:2: " in failed.stderr
