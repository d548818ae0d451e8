"""--carry-over keeps the coverage of exactly the unchanged functions, and marks it."""
import os
import random
import shutil
from dataclasses import dataclass, field
from typing import Any

import pytest

from workspace import ROOT, Workspace

MAIN = "int f(int);\nint main(int n, char **v) { return f(n) < 0; }\n"
CHOICE = "int f(int n) {\n  if (n > 1 && n < LIMIT)\n    return 1;\n  return 0;\n}\n"


def build(work: Workspace, files: dict[str, str], *options: str, compiler: str = "gcc") -> None:
    """Leaves only these sources."""
    for old in work.folder.glob("*.[ch]"):
        old.unlink()
    for name, text in files.items():
        work.write(name, text)
    work.run("ct-cc", "--coverage=mcdc", "--probe=count", *options, compiler, "-o", "app",
             *(name for name in files if not name.endswith(".h")))


def capture(work: Workspace, name: str, *arguments: str) -> str:
    work.run("./app", *arguments, CT_CAPTURE=name)
    return name


def carry(work: Workspace, *arguments: str) -> Any:
    return work.report("coverage", "--carry-over", *arguments)


def gaps(report: Any, kind: str) -> dict[str, str]:
    return {f"{gap['file']}:{gap['what']}": gap["reason"]
            for gap in report["gaps"] if gap["kind"] == kind}


def counts(report: Any) -> dict[str, list[int]]:
    """Those of each function's entry, statements, outcomes and conditions."""
    found = {}
    for file in report["files"]:
        for function in file["functions"]:
            lines = range(function["line"], function["end_line"] + 1)
            items = [function] + [s for s in file["statements"] if s["line"] in lines]
            for decision in (d for d in file["decisions"] if d["line"] in lines):
                items += decision["outcomes"]
                items += [c[value] for c in decision["conditions"] for value in ("true", "false")]
            found[function["name"]] = [item["count"] for item in items]
    return found


@dataclass
class Program:
    """Functions that each have a macro of their own, in a header that has no code."""
    homes: dict[str, str]
    limits: dict[str, int]
    steps: dict[str, int]
    padding: dict[str, str] = field(default_factory=dict)

    def files(self) -> dict[str, str]:
        names = sorted(self.homes)
        files = {"limits.h": "".join(f"#define L_{n} {self.limits[n]}\n" for n in names),
                 "main.c": "".join(f"int {n}(int);\n" for n in names) + "int main(void) {\n"
                 + "".join(f"  {n}({i + 2});\n" for i, n in enumerate(names)) + "  return 0;\n}\n"}
        for name, home in self.homes.items():
            pad = self.padding.get(name, " ")
            files[home] = files.get(home, '#include "limits.h"\n') + (
                f"int {name}(int n){pad}{{\n  int sum = 0;\n  for (int i = 0; i < n; i++)\n"
                f"    if (i > L_{name} ||{pad}i == 1)\n      sum += {self.steps[name]};\n"
                "  return sum;\n}\n")
        return files

    def edit(self, rng: random.Random, kind: str) -> set[str]:
        """Returns the functions that it changes."""
        name = rng.choice(sorted(self.homes))
        if kind == "comment":
            self.padding[name] = rng.choice([" /* why */ ", "\n\n", " // why\n\t"])
        elif kind == "move":
            self.homes.pop(name)
            self.homes[name] = rng.choice(sorted(self.homes.values()))
        elif kind == "rename":
            old = self.homes[name]
            self.homes = {n: "new_" + old if h == old else h for n, h in self.homes.items()}
        else:
            (self.limits if kind == "macro" else self.steps)[name] += 1
            return {name}
        return set()


@pytest.mark.parametrize("seed", range(2))
def test_seeded_edits_carry_exactly_the_unchanged_functions(work: Workspace, seed: int) -> None:
    rng = random.Random(seed)
    names = [f"f{i}" for i in range(8)]
    program = Program({n: rng.choice(["a.c", "b.c"]) for n in names},
                      {n: rng.randrange(5) for n in names}, dict.fromkeys(names, 1))
    build(work, program.files())
    before = counts(work.report("coverage", capture(work, "old.ctc")))
    changed: set[str] = set()
    for kind in rng.sample(["comment", "move", "rename", "macro", "body"], 5):
        changed |= program.edit(rng, kind) | program.edit(rng, kind)
        build(work, program.files())
        report = carry(work, "old.ctc")
        assert counts(report) == {n: [0] * len(c) if n in changed else c for n, c in before.items()}
        assert set(gaps(report, "not-carried")) == {f"{program.homes[n]}:{n}" for n in changed}
        assert {name.split(":")[1] for name in gaps(report, "carried")} == set(before) - changed
        assert all(score["carried"] == score["covered"] for score in report["totals"].values())


def test_carried_and_fresh_add_up_and_stay_apart(work: Workspace) -> None:
    files = {"main.c": MAIN, "f.c": CHOICE.replace("LIMIT", "3")}
    build(work, files, "--probe=flag", "--lean")
    capture(work, "old.ctc", "x")
    build(work, {**files, "f.c": "// why\n" + files["f.c"]})
    for view in "coverage", "memory", "merge":
        assert "--carry-over" in work.run("ct-report", view, "old.ctc", status=2).stderr
    assert set(gaps(carry(work, "old.ctc"), "carried")) == {"f.c:f", "main.c:main"}

    both = ["old.ctc", capture(work, "new.ctc")]
    report = carry(work, *both)
    assert set(gaps(report, "carried")) == {"f.c:f"}
    lines = {line["line"]: line for line in report["files"][0]["lines"]}
    assert [number for number, line in lines.items() if line.get("carried")] == [4]
    assert (lines[3]["count"], lines[3]["at_least"]) == (2, True)
    first = report["files"][0]["decisions"][0]["conditions"][0]
    assert first["shown"] and first["carried"] and "carried" not in first["false"]

    work.run("ct-report", "merge", "--carry-over", "-o", "all.ctc", *both)
    assert carry(work, "all.ctc")["files"] == report["files"]
    gate = ["--carry-over", "--fail-on-carried", "-o", "report"]
    for view in "coverage", "html":
        assert "f.c:2" in work.run("ct-report", view, *gate, *both, status=1).stderr
    work.run("ct-report", "coverage", *gate, "new.ctc")
    assert "only its coverage is used" in \
        work.run("ct-report", "html", "--carry-over", "-o", "report", "old.ctc").stderr


def test_a_define_that_changes_only_a_number(work: Workspace) -> None:
    work.write("app.c", MAIN + CHOICE)
    for limit in 3, 4:
        work.run("ct-cc", "--probe=count", "gcc", f"-DLIMIT={limit}", "app.c", "-o", "app")
        capture(work, f"{limit}.ctc")
    assert counts(work.report("coverage", "3.ctc", "4.ctc"))["f"][0] == 2
    report = carry(work, "3.ctc", "4.ctc")
    assert (counts(report)["f"][0], counts(report)["main"][0]) == (1, 2)
    assert set(gaps(report, "not-carried")) == {"app.c:f"}


def test_each_reason_not_to_carry(work: Workspace) -> None:
    helper = "static int helper(int n) { return n; }\n"
    copied = "static int copied(void) { return 1; }\n"
    shared = '#include "shared.h"\n'
    main = """#include <assert.h>
int checked(int n) { assert(n); return n; }
int folded(int n) { return n && ON ? 1 : 2; }
int a(void), b(void);
int main(void) { return !(checked(1) + folded(1) + a() + b()); }
"""
    files = {"shared.h": "static inline int twice(int n) { return 2 * n; }\n",
             "main.c": "enum { ON = 1 };\n" + main,
             "a.c": shared + helper + copied + "int a(void) { return twice(helper(copied())); }\n",
             "b.c": shared + helper + "int b(void) { return twice(1); }\n"}
    build(work, files)
    capture(work, "old.ctc")
    build(work, {"shared.h": "\n" + files["shared.h"], "main.c": "\nenum { ON = 0 };\n" + main,
                 "a.c": shared + "int a(void) { return twice(1); }\n", "b.c": files["b.c"],
                 "c.c": copied, "d.c": copied})
    report = carry(work, "old.ctc")
    reasons = gaps(report, "not-carried")
    expected = {"main.c:checked": "__LINE__", "main.c:folded": "a constant", "a.c:a": "has changed",
                "a.c:helper": "lacks it", "c.c:copied": "copies", "d.c:copied": "copies"}
    assert set(reasons) == set(expected)
    assert all(words in reasons[name] for name, words in expected.items()), reasons
    assert (counts(report)["helper"][0], counts(report)["twice"][0]) == (0, 2)


def test_overloads_templates_and_lambdas(work: Workspace) -> None:
    source = """int f(int n) { return n; }
int f(long n) { return 1; }
template <class T> T least(T a, T b) { return a < b ? a : b; }
int twins() {
  auto used = [] { return 1; };
  auto idle = [] { return 1; };
  return used();
}
int main() { return !(f(1) + f(1L) + least(1, 2) + least(2., 1.) + twins()); }
"""
    build(work, {"app.cpp": source}, compiler="g++")
    capture(work, "old.ctc")
    build(work, {"app.cpp": "\n" + source.replace("return 1;", "return 2;", 1)}, compiler="g++")
    functions = carry(work, "old.ctc")["files"][0]["functions"]
    assert {f["line"]: f["count"] for f in functions} == {2: 1, 3: 0, 4: 2, 5: 1, 6: 1, 7: 0, 10: 1}


def test_pruning_and_a_database_that_was_put_aside(work: Workspace) -> None:
    for version in range(4):
        build(work, {"app.c": "\n" * version + "int main(void) { return 0; }\n"})
        capture(work, f"{version}.ctc")
        if version == 0:
            shutil.copytree(work.folder / ".ct", work.folder / "first.ct")
            first, = (path.name for path in work.folder.glob(".ct/units/*"))

    def prune(*arguments: str) -> list[int]:
        work.run("ct-report", "prune", *arguments)
        return [version for version in range(4) if not work.run(
            "ct-report", "coverage", "--carry-over", f"{version}.ctc", status=None).returncode]

    assert "say what to keep" in work.run("ct-report", "prune", status=2).stderr
    assert prune("--keep-builds=0", "--dry-run") == [0, 1, 2, 3]
    os.utime(work.folder / ".ct/history" / first, (0, 0))
    assert prune("--keep-days=1") == [1, 2, 3]
    assert prune("--keep-builds=1", "1.ctc") == [1, 2, 3]
    assert prune("--keep-builds=1") == [2, 3]
    assert "no longer in the database" in \
        work.run("ct-report", "coverage", "--carry-over", "0.ctc", status=2).stderr
    assert set(gaps(carry(work, "--db=.ct", "--db=first.ct", "0.ctc"), "carried")) == {"app.c:main"}


def test_nothing_is_carried_from_an_earlier_release(work: Workspace) -> None:
    shutil.copytree(ROOT / "unittests/samples/release-0.1", work.folder, dirs_exist_ok=True)
    work.write("queue.c", "\n" + (work.folder / "queue.c").read_text())
    work.run("ct-cc", "--db=db", "gcc", "-c", "queue.c")
    report = carry(work, "--db=db", "hosted.ctc")
    assert counts(report)["push"][0] == 0
    assert "earlier release" in gaps(report, "not-carried")["queue.c:push"]


@pytest.mark.parametrize("earlier, carried", [
    (["--coverage=statement"], {"function", "statement", "line"}),
    (["--probe=tag", "--unique-cause"],
     {"function", "statement", "line", "decision", "condition", "mcdc"})])
def test_what_both_builds_measure_is_carried(work: Workspace, earlier: list[str],
                                             carried: set[str]) -> None:
    source = MAIN + CHOICE.replace("LIMIT", "3")
    build(work, {"app.c": source}, *earlier)
    old = [capture(work, "1.ctc"), capture(work, "2.ctc", "x")]
    build(work, {"app.c": "\n" + source}, "--unique-cause")
    report = carry(work, "--unique-cause", *old)
    assert {name for name, score in report["totals"].items() if score["carried"]} == carried
    assert ("no probes" in gaps(report, "carried")["app.c:f"]) == ("mcdc" not in carried)


def test_the_names_of_tests_are_carried(work: Workspace) -> None:
    source = CHOICE.replace("LIMIT", "3") + """#include "ct.h"
int main(void) {
  f(2);
  ct_dump_named("inside", 0, 0);
  f(0);
  ct_dump_named("below", 0, 0);
  return 0;
}
"""
    build(work, {"app.c": source})
    capture(work, "old.ctc")
    build(work, {"app.c": "\n" + source})
    tests = {line["line"]: line["tests"] for line in carry(work, "old.ctc")["files"][0]["lines"]}
    assert [tests[3], tests[4], tests[5]] == [["below", "inside"], ["inside"], ["below"]]
    only = work.line_counts("app.c", "--carry-over", "--test=below", "old.ctc")
    assert (only[4], only[5]) == (0, 1)


def test_the_gate_alone_knows_an_earlier_build(work: Workspace) -> None:
    files = {"main.c": MAIN, "f.c": '#include "limit.h"\n' + CHOICE}
    build(work, {**files, "limit.h": "#define LIMIT 5\n"})
    capture(work, "old.ctc")
    build(work, {**files, "limit.h": "#define LIMIT 9\n"})
    work.run("ct-report", "coverage", "--fail-on-carried", "old.ctc", status=1)
    work.run("ct-report", "coverage", "--fail-on-carried", capture(work, "new.ctc"))


def test_what_an_earlier_build_ran_was_compiled(work: Workspace) -> None:
    work.write("main.c", MAIN + "#ifdef A\nint f(int n) { return 1; }\n#else\n"
               "int f(int n) { return 2; }\n#endif\n")
    for name in "AB":
        work.run("ct-cc", "gcc", f"-D{name}", "main.c", "-o", "app")
        capture(work, f"{name}.ctc")
    assert gaps(carry(work, "B.ctc"), "never-compiled")
    assert not gaps(carry(work, "A.ctc", "B.ctc"), "never-compiled")
