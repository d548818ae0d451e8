"""Random decisions and vectors: MC/DC must equal a brute-force reading of its definition."""
import itertools
import random
import re
from typing import Any, Optional

import pytest

from workspace import Workspace

# A condition's number, a constant ("0" or "1"), ("!", operand) or (operator, left, right).
Tree = Any
Vector = tuple[bool, ...]


def random_tree(rng: random.Random, size: int, numbers: "itertools.count[int]") -> Tree:
    if size == 1:
        tree: Tree = rng.choice("01") if rng.random() < 0.06 else next(numbers)
    else:
        left = rng.randint(1, size - 1)
        tree = (rng.choice(["&&", "||"]), random_tree(rng, left, numbers),
                random_tree(rng, size - left, numbers))
    return ("!", tree) if rng.random() < 0.2 else tree


def chain_of_pairs(pairs: int) -> Tree:
    """Has exponentially many paths."""
    tree: Tree = ("&&", 0, 1)
    for first in range(2, 2 * pairs, 2):
        tree = ("||", tree, ("&&", first, ("!", first + 1)))
    return tree


def spell(tree: Tree) -> str:
    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else f"v[{tree}]"
    if tree[0] == "!":
        return f"!{spell(tree[1])}"
    return f"({spell(tree[1])} {tree[0]} {spell(tree[2])})"


def evaluate(tree: Tree, vector: Vector, seen: dict[int, bool]) -> bool:
    if isinstance(tree, str):
        return tree == "1"
    if isinstance(tree, int):
        return seen.setdefault(tree, vector[tree])
    left = evaluate(tree[1], vector, seen)
    if tree[0] == "!":
        return not left
    return left if left == (tree[0] == "||") else evaluate(tree[2], vector, seen)


def flips_outcome(tree: Tree, vector: Vector, condition: int) -> Optional[bool]:
    """Whether each operator above the condition takes its value; None if it is not below."""
    if not isinstance(tree, tuple):
        return True if tree == condition else None
    for operand in tree[1:]:
        below = flips_outcome(operand, vector, condition)
        if below is not None:
            return below and (tree[0] == "!"
                              or evaluate(operand, vector, {}) == evaluate(tree, vector, {}))
    return None


def masking(tree: Tree, vectors: list[Vector], condition: int) -> bool:
    values = set()
    for vector in vectors:
        seen: dict[int, bool] = {}
        evaluate(tree, vector, seen)
        if condition in seen and flips_outcome(tree, vector, condition):
            values.add(seen[condition])
    return len(values) == 2


def unique_cause(tree: Tree, vectors: list[Vector], condition: int) -> bool:
    runs = []
    for vector in vectors:
        seen: dict[int, bool] = {}
        runs.append((evaluate(tree, vector, seen), seen))
    return any(one != other and [c for c in a if c in b and a[c] != b[c]] == [condition]
               for (one, a), (other, b) in itertools.combinations(runs, 2))


def make_decisions(seed: int, wide: bool) -> list[tuple[Tree, int, list[Vector]]]:
    rng = random.Random(seed)
    trees = [(chain_of_pairs(pairs), 2 * pairs) for pairs in ([4, 6, 12] if wide else [4, 6])]
    while len(trees) < 120:
        numbers = itertools.count()
        tree = random_tree(rng, rng.choice([1, 2, 3, 4, 5, 6, 9, 14, 30 if wide else 7]), numbers)
        size, seen = next(numbers), {}
        evaluate(tree, (False,) * size, seen)
        if seen:
            trees.append((tree, size))
    return [(tree, size, [tuple(rng.random() < 0.5 for _ in range(size))
                          for _ in range(rng.randint(0, 3 * size + 2))]) for tree, size in trees]


def program(decisions: list[tuple[Tree, int, list[Vector]]]) -> str:
    """Decision N is on line N + 1."""
    forms = ["if (@) return 1; return 0;", "return @ ? 1 : 0;", "while (@) return 1; return 0;",
             "int r = 0; while (@) { r = 1; break; } return r;"]
    lines = [f"static int d{n}(const char *v) {{ {forms[n % 4].replace('@', spell(tree))} }}"
             for n, (tree, _, _) in enumerate(decisions)]
    lines.append("int main(void) { int wrong = 0;")
    for n, (tree, _, vectors) in enumerate(decisions):
        for vector in vectors:
            text = "".join(f"\\{int(value)}" for value in vector)
            lines.append(f'wrong |= d{n}("{text}") ^ {int(evaluate(tree, vector, {}))};')
    return "\n".join([*lines, "return wrong; }", ""])


@pytest.mark.parametrize("seed, probe, compiler, unique", [
    (1, "flag", "gcc", False), (2, "count", "clang-19", False), (3, "bit", "gcc", False),
    (4, "atomic", "gcc", False), (5, "tag", "gcc", False), (6, "flag", "tcc", False),
    (7, "flag", "gcc", True)])
def test_shown_conditions(work: Workspace, seed: int, probe: str, compiler: str,
                          unique: bool) -> None:
    decisions = make_decisions(seed, wide=not unique)
    work.write("random.c", program(decisions))
    kind = ["--unique-cause"] if unique else []
    work.run("ct-cc", "--coverage=mcdc", f"--probe={probe}", *kind, compiler, "random.c", "-o", "p")
    work.run("./p")
    [file] = work.report("coverage", *kind, "run.ctc")["files"]
    found = {d["line"]: [c["shown"] for c in d["conditions"]] for d in file["decisions"]}
    definition = unique_cause if unique else masking
    assert found == {n + 1: [definition(tree, vectors, c) for c in range(size)]
                     for n, (tree, size, vectors) in enumerate(decisions)}


def steer(rng: random.Random, tree: Tree, wanted: bool, values: list[bool]) -> None:
    """Mostly goes on to the right operand, as random values would decide after a few."""
    if isinstance(tree, int):
        values[tree] = wanted
    elif isinstance(tree, tuple) and tree[0] == "!":
        steer(rng, tree[1], not wanted, values)
    elif isinstance(tree, tuple):
        steer(rng, tree[1], wanted if rng.random() < 0.3 else tree[0] == "&&", values)
        steer(rng, tree[2], wanted, values)


def make_wide_decisions(seed: int) -> list[tuple[Tree, int, list[Vector]]]:
    """Each has too many paths to number. The last needs more than a byte to name a condition."""
    rng = random.Random(seed)
    decisions = []
    for size in [24, 24, 28, 28, 32, 36, 40, 250]:
        numbers = itertools.count(12)
        tree = (rng.choice(["&&", "||"]), chain_of_pairs(6), random_tree(rng, size, numbers))
        size, vectors = next(numbers), []
        for _ in range(20 if size < 100 else 4):
            values = [False] * size
            steer(rng, tree, rng.random() < 0.5, values)
            vectors.append(tuple(values))
        decisions.append((tree, size, vectors))
    return decisions


@pytest.mark.parametrize("seed, probe, compiler", [
    (1, "flag", "gcc -O2"), (2, "count", "clang-19"), (3, "bit", "gcc -xc++"),
    (4, "atomic", "gcc"), (5, "tag", "gcc"), (6, "count", "tcc")])
def test_each_half_of_a_wide_decision(work: Workspace, seed: int, probe: str,
                                      compiler: str) -> None:
    decisions = make_wide_decisions(seed)
    work.write("random.c", program(decisions))
    work.run("ct-cc", "--strict", "--coverage=mcdc", f"--probe={probe}", *compiler.split(),
             "random.c", "-o", "p")
    work.run("./p")
    evaluated, unmasked = set(), set()
    for line, (tree, _, vectors) in enumerate(decisions, 1):
        for vector in vectors:
            seen: dict[int, bool] = {}
            evaluate(tree, vector, seen)
            evaluated |= {(line, c, value) for c, value in seen.items()}
            unmasked |= {(line, c, value) for c, value in seen.items()
                         if flips_outcome(tree, vector, c)}
    lcov = work.run("ct-report", "coverage", "--format=lcov-mcdc", "run.ctc").stdout
    assert {(int(line), int(c), value == "t") for line, value, c
            in re.findall(r"^MCDC:(\d+),\d+,([tf]),1,(\d+),", lcov, re.M)} == unmasked
    [file] = work.report("coverage")["files"]
    assert {(d["line"], c, value) for d in file["decisions"]
            for c, found in enumerate(d["conditions"]) for value in (False, True)
            if found[str(value).lower()]["status"] == "covered"} == evaluated
