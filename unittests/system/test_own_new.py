"""Programs whose operator new is their own, or a library's; and children that inherit a heap."""
import json
from typing import Any

import pytest

from test_hosted import build, captures, leaks, line_of
from workspace import Workspace

# As a leak detector does: a header and a trailer, through helpers that call the C library.
OPERATORS = """#include <cstdlib>
#include <new>
void *take(std::size_t size), give(void *block);
void *operator new(std::size_t size) { return take(size); }
void *operator new(std::size_t size, const char *, int) { return take(size); }
void *operator new[](std::size_t size, const char *, int) { return take(size); }
void operator delete(void *block) noexcept { give(block); }
void operator delete(void *block, std::size_t) noexcept { give(block); }
"""
HELPERS = """#include <cstdlib>
void *take(std::size_t size) { return (char *)std::malloc(HEADER + size + 80) + HEADER; }
void give(void *block) { if (block) std::free((char *)block - HEADER); }
"""
USER = """#include <memory>
#include <string>
void *operator new(size_t, const char *, int);
void *operator new[](size_t, const char *, int);
struct Base { virtual ~Base() {} };
int main() {
  for (int round = 0; round < 3; round++) {
    delete new int;
    delete std::make_unique<int>().release();
    delete new (__FILE__, __LINE__) Base;
    delete[] new (__FILE__, __LINE__) std::string[2];
    std::unique_ptr<int>(new (__FILE__, __LINE__) int);
    std::string(100, 'x');
  }
  return *new (__FILE__, __LINE__) short(0); /* leak */
}
"""


def errors(report: Any) -> list[tuple[str, int]]:
    return [(error["kind"], error["line"]) for error in report["errors"]]


@pytest.mark.parametrize("header", [0, 16])
@pytest.mark.parametrize("plain", ["", "operators", "helpers", "operators helpers"])
def test_findings_are_true_whichever_part_has_probes(work: Workspace, plain: str,
                                                     header: int) -> None:
    for name, text in (("operators", OPERATORS), ("helpers", HELPERS)):
        launcher = [] if name in plain else ["ct-cc", "--memory"]
        work.run(*launcher, "g++", f"-DHEADER={header}", "-c", work.write(f"{name}.cpp", text))
    build(work, "app.cpp", USER, "--memory", "g++ operators.o helpers.o")
    work.run("./app")
    memory = work.report("memory")
    assert (leaks(memory), errors(memory)) == ([(line_of(work, "app.cpp", "leak"), 2)], [])
    assert memory["leaks"][0]["certain"]
    work.run("ct-report", "memory", "--fail-on-leak", "run.ctc", status=1)


def test_a_form_that_cannot_take_a_tag_is_left_alone_and_listed(work: Workspace) -> None:
    build(work, "app.cpp", """
struct Loud { Loud() {} Loud(const Loud &) { puts("copied"); } };
void *operator new(size_t size, Loud) { return malloc(size); }
void *operator new(size_t size, char, int line = __builtin_LINE()) { return malloc(size + line); }
template <class T> void *operator new(size_t size, T *, T *) { return malloc(size); }
int main(int argc, char **argv) {
  free(new (Loud{}) int);
  free(new ('a') int);
  free(new (argv, argv) int);
}""", "--memory", "g++ -std=c++17 -w")
    assert work.run("./app").stdout == ""
    memory = work.report("memory")
    assert memory["errors"] == memory["leaks"] == []
    listed = work.run("ct-report", "coverage", "--format", "json", "run.ctc").stdout
    assert all(cause in listed for cause in ("copied once more", "default argument", "a template"))


def test_an_object_in_a_static_arena_may_need_no_delete(work: Workspace) -> None:
    work.write("app.cpp", """#include <cstddef>
struct Arena { char bytes[64]; } arena;
void *operator new(std::size_t, Arena &from) throw() { return from.bytes; }
int main() { return *new (arena) int(0); }
""")
    work.run("ct-cc", "--strict", "--memory", "g++", "-std=c++98", "-pedantic", "-Wall", "-Wextra",
             "-Werror", "app.cpp", "-o", "app")
    work.run("./app")
    [leak] = work.report("memory")["leaks"]
    assert (leak["allocator"], leak["certain"]) == ("operator new(Arena &)", False)
    assert work.run("ct-report", "memory", "--format", "csv", "run.ctc").stdout.endswith(",1\n")
    for form in ("text", "json", "markdown", "sarif"):
        assert "may need no delete" in work.run("ct-report", "memory", "--format", form,
                                                "run.ctc").stdout


def test_a_child_frees_inherited_blocks_once(work: Workspace) -> None:
    build(work, "app.cpp", """
struct Base { virtual ~Base() {} };
struct Pooled : Base {
  static void *operator new(size_t size) { static void *one = ::operator new(size); return one; }
  static void operator delete(void *) {}
};
int main() {
  int *once = new int, *twice = new int;
  if (fork() == 0) {
    for (int round = 0; round < 2; round++)
      delete static_cast<Base *>(new Pooled);
    delete once;
    delete twice;
    delete twice; /* again */
  }
  wait(NULL);
  delete once;
  delete twice;
}""", "--memory", "g++")
    work.run("./app")
    work.run("ct-report", "merge", "-o", "merged", *captures(work))
    for inputs in (captures(work), ["merged"]):
        memory = work.report("memory", *inputs)
        assert errors(memory) == [("double-free", line_of(work, "app.cpp", "again"))]
        assert memory["unchecked_frees"] == 2


ARENA = """#include <cstdlib>
struct Arena { char *next; };
void *operator new(std::size_t size, Arena &from) { return (from.next += size) - size; }
int main() {
  char *one = new char[sizeof(int)];
  for (int round = 0; round < 2; ++round) { Arena again = {one}; new (again) int; }
  delete[] one;
  static char fixed[8];
  Arena still = {fixed};
  new (still) int; /* static */
  Arena lost = {(char *)std::malloc(200)}; /* leak */
  new (lost) int; /* inside */
}
"""


def test_an_arena_that_was_just_allocated_is_not_the_operators_storage(work: Workspace) -> None:
    work.write("app.cpp", ARENA)
    work.run("ct-cc", "--strict", "--memory", "g++", "app.cpp", "-o", "app")
    work.run("./app")
    memory = work.report("memory")
    assert memory["errors"] == []
    found = {leak["line"]: (leak["bytes"], leak["certain"]) for leak in memory["leaks"]}
    assert found[line_of(work, "app.cpp", "leak")] == (200, True)
    assert found[line_of(work, "app.cpp", "static")] == (4, False)


def test_a_tag_does_not_choose_another_form_or_need_a_private_name(work: Workspace) -> None:
    work.write("rival.cpp", """#include <cstdlib>
void *operator new(std::size_t size, std::size_t, int) { return std::malloc(size); }
template <class Tag> void *operator new(std::size_t, int, int, Tag) { std::abort(); }
int main() { std::free(new (16, 0) int); }""")
    work.write("private.cpp", """#include <cstdlib>
class Owner { struct Key {}; friend void *operator new(std::size_t, Key); int *make(); };
void *operator new(std::size_t size, Owner::Key) { return std::malloc(size); }
int *Owner::make() { return new (Key{}) int; }""")
    work.run("ct-cc", "--strict", "--memory", "g++", "rival.cpp", "private.cpp", "-o", "app")
    work.run("./app")
    assert [gap["file"] for gap in work.report("memory")["gaps"]] == ["private.cpp", "rival.cpp"]


def test_sarif_fingerprints_do_not_depend_on_sizes(work: Workspace) -> None:
    prints = []
    for size in 10, 1000:
        work.write("a.c", f"#include <stdlib.h>\nint main(void) {{\n  malloc({size});\n"
                          "  malloc(100);\n}\n")
        work.run("ct-cc", "--memory", "gcc", "-w", "a.c")
        work.run("./a.out")
        log = json.loads(work.run("ct-report", "memory", "--format", "sarif", "run.ctc").stdout)
        prints.append({
            result["locations"][0]["physicalLocation"]["region"]["startLine"]:
            result["partialFingerprints"]["ctSite/v1"] for result in log["runs"][0]["results"]})
    assert prints[0] == prints[1] and prints[0][3] != prints[0][4]
