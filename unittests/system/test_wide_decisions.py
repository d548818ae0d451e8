"""Decisions of very many conditions: what they cost to build, and what they record."""
import os
import re

import pytest

from workspace import Workspace


def pairs(count: int) -> str:
    """Has too many paths to number. It is true if all even or all odd values are."""
    return " && ".join(f"(v[{n}] || v[{n + 1}])" for n in range(0, count, 2))


def chain(count: int) -> str:
    return " && ".join(f"v[{n}]" for n in range(count))


def left_deep(count: int) -> str:
    return "(" * (count - 1) + "v[0]" + "".join(
        f" {'&&' if n % 2 else '||'} v[{n}])" for n in range(1, count))


def with_probes(work: Workspace, source: str) -> str:
    work.write("tree/a.c", source)
    work.run("ct-instrument", "--strict", "--coverage=mcdc", "tree", "-o", "out", "--cc=gcc")
    return (work.folder / "out" / "tree" / "a.c").read_text()


@pytest.mark.parametrize("shape, count", [("pairs", 100), ("left_deep", 100), ("chain", 1100)])
def test_a_condition_adds_no_branch_and_no_bytes_for_the_others(work: Workspace, shape: str,
                                                                count: int) -> None:
    """Each added branch is one that the optimiser threads past all the others."""
    def cost(conditions: int) -> tuple[int, int, int]:
        decision = {"pairs": pairs, "chain": chain, "left_deep": left_deep}[shape](conditions)
        work.run("rm", "-rf", ".ct", "out")
        text = with_probes(work, f"int f(char *v) {{ if ({decision}) return 1; return 0; }}\n")
        stored = sum(os.path.getsize(path) for path in work.folder.glob(".ct/units/*"))
        return len(re.findall(r"&&|\|\||\?|\bif\b", text)) - conditions, len(text), stored

    (branches, text, stored), large = cost(count), cost(4 * count)
    assert large[0] == branches
    assert large[1] < 5 * text and large[2] < 5 * stored


def evaluated(work: Workspace) -> list[tuple[int, int]]:
    [file] = work.report("coverage")["files"]
    [wide] = [d for d in file["decisions"] if len(d["conditions"]) > 12]
    return [(c["true"]["count"], c["false"]["count"]) for c in wide["conditions"]]


@pytest.mark.parametrize("compiler", ["g++", "clang++-19"])
def test_only_evaluations_that_end_at_run_time_count(work: Workspace, compiler: str) -> None:
    work.write("a.cpp", f"""
        struct Value {{ int n; constexpr explicit operator bool() const {{
          return n == 2 ? throw n : n; }} }};
        struct Values {{ int last; constexpr Value operator[](int at) const {{
          return {{at == 38 ? last : at % 2 == 0}}; }} }};
        template <class T> constexpr bool all(T v) {{ return {pairs(40)}; }}
        static_assert(all(Values{{1}}) && !all(Values{{0}}), "");
        int main(int count, char **) {{
          try {{ return all(Values{{count + 1}}) + 1; }} catch (int) {{}}
          return !all(Values{{count}});
        }}""")
    work.run("ct-cc", "--strict", "--coverage=mcdc", "--probe=count", compiler, "-std=c++14",
             "-O2", "a.cpp", "-o", "a")
    work.run("./a")
    assert evaluated(work) == [(1, 0), (0, 0)] * 20


def test_a_decision_that_calls_itself(work: Workspace) -> None:
    work.write("a.c", f"""
        char even[] = {{{"1, 0, " * 20}}}, odd[] = {{{"0, 1, " * 20}}};
        int f(char *v) {{ return {pairs(40)} && (v == odd || f(odd)); }}
        int main(void) {{ return !f(even); }}""")
    work.run("ct-cc", "--coverage=mcdc", "--probe=count", "gcc", "-std=c89", "-O2", "a.c",
             "-o", "a")
    work.run("./a")
    assert evaluated(work) == [(1, 1), (1, 0)] * 21


@pytest.mark.parametrize("start, calls", [
    ("int f(char *v) {", True),
    ('__attribute__((section(".ramfunc"))) int f(char *v) {', False),
    ('int f(char *v) { register int kept asm("r1") = 7;', False)])
def test_no_call_is_added_where_it_could_do_harm(work: Workspace, start: str, calls: bool) -> None:
    work.write("a.c", f"{start} return {pairs(40)}; }}\n")
    work.run("ct-cc", "--strict", "--coverage=mcdc", "arm-none-eabi-gcc", "-mcpu=cortex-m3", "-c",
             "a.c")
    code = work.run("arm-none-eabi-objdump", "-d", "a.o").stdout
    assert "\tstrb" in code and bool(re.search(r"\tblx?\t", code)) == calls
