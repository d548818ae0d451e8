"""Random programs, stopped at random points: the pruned probes against one on every statement.

The generator writes each program twice, line for line. The reference counts for itself as each
statement begins, and prints its counts when the run ends or is cut off."""
import random
from typing import Optional

import pytest

from workspace import Workspace

# STEP makes no call and so ends no run, but faults once the fuel is spent.
HARNESS = """
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
unsigned state, fuel, calls, ran[4000];
volatile int sink, *volatile places[2] = {&sink, 0};
static void finish(int status) {
    for (int i = 0; i < 4000; i++) if (ran[i]) printf("%d %u\\n", i, ran[i]);
    fflush(stdout);
    _exit(status);
}
int call(void) { if (!--calls) finish(0); return state >> 9 & 1; }
void top(void);
int main(int argc, char **argv) {
    signal(SIGSEGV, finish);
    state = atoi(argv[1]), fuel = atoi(argv[2]), calls = atoi(argv[3]);
    for (int i = 0; i < 6; i++) top();
    finish(0);
}
"""
HEADER = """extern unsigned state, fuel, ran[]; extern volatile int *volatile places[2];
int call(void);
#define RANDOM(n) ((state = state * 1664525 + 1013904223) >> 16) % (n)
#define STEP *places[!--fuel] = 1
"""


class Generator:
    """Lines that start with '@' begin a statement."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.lines: list[str] = []
        self.labels = 0
        self.function = 0

    def test(self) -> str:
        return self.rng.choice(["RANDOM(2)", "RANDOM(3) == 0", "RANDOM(2) && RANDOM(3)",
                                "call() && RANDOM(2)", "(RANDOM(2) || RANDOM(2)) && RANDOM(2)"])

    def block(self, depth: int, jumps: list[str]) -> None:
        self.lines.append("{")
        for _ in range(self.rng.randint(0, 3)):
            self.statement(depth, jumps)
        self.lines.append("}")

    def arm(self, depth: int, jumps: list[str]) -> None:
        if self.rng.random() < 0.4:
            self.simple(jumps)
        else:
            self.block(depth, jumps)

    def simple(self, jumps: list[str]) -> None:
        callee = f"f{self.rng.randrange(self.function)}();" if self.function else ";"
        plain = ["STEP;", "STEP;", "STEP;", "call();", "state += RANDOM(2) ? 1 : 2;"]
        choices = plain + jumps + ([callee] if self.function and self.rng.random() < 0.3 else [])
        self.lines.append("@" + self.rng.choice(choices))

    def statement(self, depth: int, jumps: list[str]) -> None:
        kind = self.rng.randrange(12) if depth else 11
        in_loop = ["return;", "break;", "continue;"]
        if kind < 3:
            self.lines.append(f"@if ({self.test() if self.rng.random() < 0.9 else kind % 2})")
            self.arm(depth - 1, jumps)
            if self.rng.random() < 0.5:
                self.lines.append("else")
                self.arm(depth - 1, jumps)
        elif kind == 3:
            self.lines.append(self.rng.choice(["@while (%s)", "@for (; %s; STEP)"]) % self.test())
            self.arm(depth - 1, in_loop)
        elif kind == 4:
            self.lines.append("@do")
            self.block(depth - 1, in_loop)
            self.lines.append(f"while ({self.rng.choice([self.test(), '0'])});")
        elif kind == 5:
            self.lines += ["@for (;;)", "{", "@if (RANDOM(2))", "@break;"]
            self.block(depth - 1, in_loop)
            self.lines.append("}")
        elif kind == 6:
            self.lines += ["@switch (RANDOM(5))", "{"]
            for label in self.rng.sample(["case 0:", "case 1:", "case 2: case 3:", "default:"], 3):
                self.lines.append(label)
                self.arm(depth - 1, [*jumps, "break;", "break;"])
            self.lines.append("}")
        elif kind == 7:
            # A jump into the middle of a loop, or of an arm.
            self.labels += 1
            label = f"l{self.labels}"
            self.lines += ["@if (RANDOM(3) == 0)", f"@goto {label};",
                           f"@{self.rng.choice(['while', 'if'])} (RANDOM(2))", "{", "@STEP;",
                           f"{label}:"]
            self.block(depth - 1, ["return;"])
            self.lines.append("}")
        else:
            self.simple([])

    def program(self) -> list[str]:
        for self.function in range(12):
            self.lines += [f"static void f{self.function}(void)", "{"]
            for _ in range(4):
                self.statement(3, ["return;"])
            self.lines.append("}")
        self.lines += ["void top(void)", "{", *(f"@f{n}();" for n in range(12)), "}"]
        return HEADER.splitlines() + self.lines


def reference_counts(work: Workspace, arguments: list[str]) -> dict[int, int]:
    printed = work.run("./reference", *arguments, status=None).stdout
    return {int(line): int(count) for line, count in map(str.split, printed.splitlines())}


@pytest.mark.parametrize("lean", [False, True])
@pytest.mark.parametrize("seed, probe, level, compiler", [
    (1, "count", "decision", "gcc -O2"), (2, "flag", "decision", "gcc -O2"),
    (3, "flag", "mcdc", "clang-19 -O2"), (4, "count", "mcdc", "gcc -O0"),
    (5, "count", "statement", "clang-19 -O0"), (6, "bit", "statement", "gcc -Os"),
    (7, "flag", "statement", "gcc -O1"), (8, "flag", "decision", "tcc")])
def test_never_more_and_equal_at_a_normal_end(work: Workspace, seed: int, probe: str, level: str,
                                              compiler: str, lean: bool) -> None:
    lines = Generator(seed).program()
    statements = [n for n, line in enumerate(lines, 1) if line.startswith("@")]
    work.write("random.c", "\n".join(line.lstrip("@") for line in lines) + "\n")
    work.write("reference.c", "\n".join(line.replace("@", f"if (ran[{n}]++, 0) {{}} else ")
                                        for n, line in enumerate(lines, 1)) + "\n")
    work.write("harness.c", HARNESS)
    work.run("gcc", "-c", "harness.c")
    work.run("gcc", "-w", "reference.c", "harness.o", "-o", "reference")
    work.run("ct-cc", f"--coverage={level}", f"--probe={probe}", f"--lean={lean}",
             *compiler.split(), "-w", "random.c", "harness.o", "-o", "pruned")

    rng = random.Random(seed)
    most: Optional[int] = None if probe == "count" else 1
    for run in range(18):
        # In turn: a normal end, an exit inside a call, and a fault between calls.
        fuel, calls = [(0, 0), (0, rng.randint(1, 60)), (rng.randint(1, 120), 0)][run % 3]
        arguments = [str(rng.randrange(1 << 30)), str(fuel), str(calls)]
        truth = reference_counts(work, arguments)
        expected = {n: min(truth.get(n, 0), most or 1 << 64) for n in statements}
        work.run("./pruned", *arguments, status=None)
        report = work.report("coverage")
        [file] = report["files"]
        reported = {found["line"]: found["count"] for found in reversed(file["statements"])}
        assert sum(expected.values()) > 0
        if fuel or (calls and lean):
            assert [n for n in statements if reported[n] > expected[n]] == []
        else:
            assert {n: reported[n] for n in statements} == expected
            assert "in-doubt" not in [gap["kind"] for gap in report["gaps"]]
