"""A program has one database, and a report on one that has two says so."""
import pytest

from workspace import Workspace

MODULE = "#include <stdlib.h>\nvoid *take(void) { return malloc(20); }\n"
MAIN = """#include <stdlib.h>
void *take(void), *volatile kept;
int main(void) {
  free(take());
  kept = malloc(10);
  return 0;
}
"""


@pytest.mark.parametrize("recipe", ["$(MAKE) -C ../module", "cd ../module && $(CC) -c take.c"])
def test_make_that_leaves_the_project_keeps_its_database_and_settings(work: Workspace,
                                                                      recipe: str) -> None:
    work.write("module/take.c", MODULE)
    work.write("module/Makefile", "take.o: take.c\n")
    app = Workspace(work.folder / "app")
    app.write("main.c", MAIN)
    app.write("ct.yaml", "memory: true\n")
    app.write("Makefile", f"app: main.o\n\t{recipe}\n"
                          "\t$(CC) main.o ../module/take.o -o app\n")
    app.run("make", "CC=ct-cc gcc")
    app.run("./app")
    assert list(work.folder.glob("**/.ct")) == [app.folder / ".ct"]
    report = app.report("memory")
    assert [(leak["file"], leak["line"]) for leak in report["leaks"]] == [("main.c", 5)]
    assert "../module/take.c" in [site["file"] for site in report["sites"]]


def test_make_that_only_starts_a_project_leaves_it_its_database(work: Workspace) -> None:
    work.write("module/take.c", MODULE)
    work.write("module/Makefile", "take.o: take.c\n")
    work.write("ci/Makefile", "all:\n\t$(MAKE) -C ../module\n")
    work.run("make", "-C", "ci", "CC=ct-cc gcc")
    assert list(work.folder.glob("**/.ct")) == [work.folder / "module" / ".ct"]


def test_two_databases(work: Workspace) -> None:
    module, app = Workspace(work.folder / "module"), Workspace(work.folder / "app")
    module.write("main.c", MODULE)
    app.write("main.c", MAIN)
    module.run("ct-cc", "--memory", "gcc", "-c", "main.c")
    app.run("ct-cc", "--memory", "gcc", "main.c", "../module/main.o", "-o", "app")
    app.run("./app")
    inputs = ["--db", ".ct", "--db", "../module/.ct", "run.ctc"]
    assert "two site databases" in app.run("ct-report", "memory", *inputs, status=2).stderr
    # Counters need no tags.
    assert [(file["path"], file["source"]) for file in app.report("coverage", *inputs)["files"]] \
        == [("../module/main.c", "current"), ("main.c", "current")]
    app.run("ct-report", "merge", "-o", "all.ctc", *inputs)
