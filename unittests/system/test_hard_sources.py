"""Sources at the edge: what cannot be probed is left as it was and listed; nothing overflows."""
import pytest

from workspace import ROOT, Workspace

NESTED_FUNCTION = """#include <stdio.h>
static int outer(int v)
{
    int inner(int w) { return v + w; }
    return inner(2);
}
int main(void)
{
    return printf("%d\\n", outer(1)) < 0;
}
"""


def coverage_text(work: Workspace) -> str:
    return work.run("ct-report", "coverage", "run.ctc").stdout


def test_unparsed_function_runs_unchanged_and_is_listed(work: Workspace) -> None:
    work.write("a.c", NESTED_FUNCTION)
    assert "'outer' is not instrumented" in work.run("ct-cc", "gcc", "a.c", "-o", "a").stderr
    assert work.run("./a").stdout == "3\n"
    counts = work.line_counts("a.c")
    assert counts[9] == 1 and not counts.get(5)
    assert "outer" in coverage_text(work) and "cannot parse line 4" in coverage_text(work)
    assert "a.c:2" in work.run("ct-cc", "--strict", "gcc", "-c", "a.c", status=2).stderr


def test_strict_accepts_a_naked_function(work: Workspace) -> None:
    work.write("a.c", '__attribute__((naked)) void bare(void) { __asm__("nop"); }\n')
    assert work.run("ct-cc", "--strict", "gcc", "-c", "a.c").stderr == ""


def test_no_probe_overwrites_a_register_variable(work: Workspace) -> None:
    work.write("a.c", """int main(void) {
            register long first __asm__("rdi") = 42;
            long seen;
            __asm__ volatile("lea (%1), %0" : "=r"(seen) : "r"(first));
            return seen != 42;
        }""")
    work.run("ct-cc", "--probe=tag", "gcc", "-O1", "a.c", "-o", "a")
    work.run("./a")
    assert work.line_counts("a.c")[4] == 1
    assert "register variables" in coverage_text(work)


def test_jump_past_a_cleanup_which_only_gcc_allows(work: Workspace) -> None:
    work.write("a.c", """static void done(int *v) { (void)v; }
        int main(int argc, char **argv) {
            if (argc) goto out;
            int guard __attribute__((cleanup(done))) = 1;
        out:
            return 0;
        }""")
    work.run("ct-cc", "--strict", "gcc", "a.c", "-o", "a")
    work.run("./a")
    assert work.line_counts("a.c") == {1: 1, 2: 1, 3: 1, 4: 0, 6: 1}


@pytest.mark.parametrize("source, flags, reason", [
    ('__attribute__((naked)) void bare(void) { __asm__("nop"); }', [], "naked"),
    ("void bare(int *v) {\n#pragma omp parallel for\nfor (int i = 0; i < 4; i++) v[i] = i; }",
     ["-fopenmp"], "OpenMP"),
    ("int bare(int v) { return __builtin_constant_p(v) && v ? 1 : 2; }", [], "optimiser")])
def test_unsafe_construct_is_listed(work: Workspace, source: str, flags: list[str],
                                    reason: str) -> None:
    work.write("a.c", source + "\nint main(void) { return 0; }\n")
    work.run("ct-cc", "gcc", *flags, "a.c", "-o", "a")
    work.run("./a")
    assert reason in coverage_text(work)


@pytest.mark.parametrize("body, decisions, conditions", [
    ("r = " + "(" * 3000 + "argc" + " + 0)" * 3000 + " > 1 || r;", 1, 2),
    ("r = " + " && ".join(["argc"] * 1100) + " && r;", 1, 1101),
    ("r = " + "".join(f"argc == {n} ? 1 : " for n in range(2, 2002)) + "0;", 2000, 2000),
    ("".join(f"if (atoi(argv[0]) == {n}) r = 1; else\n" for n in range(1, 1001)) + ";", 1000, 1000),
    ("r += argc; r -= argc;\n" * 50_000, 0, 0),
], ids=["parentheses", "conditions", "choices", "else-ifs", "statements"])
def test_huge_function(work: Workspace, body: str, decisions: int, conditions: int) -> None:
    work.write("a.c", "int atoi(const char *);\n"
               f"int main(int argc, char **argv) {{ int r = 0;\n{body}\nreturn r; }}\n")
    work.run("ct-cc", "--strict", "--coverage=mcdc", "gcc", "a.c", "-o", "a")
    work.run("./a")
    [file] = work.report("coverage")["files"]
    assert len(file["decisions"]) == decisions
    assert sum(len(decision["conditions"]) for decision in file["decisions"]) == conditions
    assert work.line_counts("a.c")[body.count("\n") + 4] == 1


@pytest.mark.parametrize("probe", ["flag", "count", "atomic", "bit", "tag"])
def test_what_is_added_to_c89_is_c89(work: Workspace, probe: str) -> None:
    case = ROOT / "unittests" / "cases" / "c89_declarations_first.c"
    work.write("a.c", case.read_bytes().replace(b"#include <stdio.h>", b"int printf();").replace(
        b"#include <stdlib.h>", b"void *malloc(unsigned long); void free(void *);"))
    options = ["--coverage=mcdc", "--calls", "--memory", f"--probe={probe}"]
    work.run("ct-instrument", *options, "--cc", "tcc", "a.c", "-o", "out", "--", "-std=c89")
    lines = (work.folder / "out" / "a.c").read_text().splitlines()
    work.write("strict.c", "".join(f"{line}\n" for line in lines if not line.startswith("#")))
    work.run("gcc", "-std=c89", "-pedantic-errors", "-fno-builtin", "-fsyntax-only", "strict.c")

    work.run("ct-cc", *options, "tcc", "a.c", "-o", "a")
    assert work.run("./a").stdout == case.with_suffix(".out").read_text()
    assert work.line_counts("a.c")[8] == (1 if probe in ("flag", "bit") else 4)
    calls = {f["name"]: f["calls"] for f in work.report("profile")["functions"]}
    assert calls == {"main": 1, "score": 3, "twice": 4}


def test_calls_stay_balanced(work: Workspace) -> None:
    work.write("a.cpp", """#include <csetjmp>
        static std::jmp_buf back;
        static int leaf() { return 1; }
        static int computed_first() { return leaf(); }
        static void thrower() { throw 1; }
        static void jumper() { std::longjmp(back, 1); }
        static void between(void (*next)()) { next(); }
        int main() {
            try { between(thrower); } catch (int) { computed_first(); }
            if (!setjmp(back)) between(jumper);
            return leaf() - 1;
        }""")
    work.run("ct-cc", "--calls", "g++", "-O2", "a.cpp", "-o", "a")
    work.run("./a")
    pairs = {(p["caller"], p["callee"]): p["calls"] for p in work.report("profile")["call_pairs"]}
    assert pairs == {("main", "between"): 2, ("between", "thrower"): 1, ("between", "jumper"): 1,
                     ("main", "computed_first"): 1, ("computed_first", "leaf"): 1,
                     ("main", "leaf"): 1}


def test_call_is_not_made_if_an_operand_never_returns(work: Workspace) -> None:
    work.write("a.c", """#include <stdlib.h>
        static int made(int v) { return v; }
        static int quits(int v) { if (v) exit(made(0)); return 0; }
        static int unmade(int v) { return v; }
        int main(int argc, char **argv) {
            return argc > 5 ? unmade(1) : unmade(quits(argc));
        }""")
    work.run("ct-cc", "--call-coverage", "gcc", "a.c", "-o", "a")
    work.run("./a")
    [file] = work.report("coverage")["files"]
    calls = sorted((call["callee"], call["count"]) for call in file["calls"])
    assert calls == [("exit", 1), ("made", 1), ("quits", 1), ("unmade", 0), ("unmade", 0)]


def test_unique_cause_says_where_its_limit_is_hit(work: Workspace) -> None:
    wide = " || ".join(f"(v[{n}] && v[{n + 1}])" for n in range(0, 24, 2))
    work.write("a.c", f"char v[24];\nint main(void) {{ return {wide}; }}\n")
    work.run("ct-cc", "--coverage=mcdc", "--unique-cause", "gcc", "a.c", "-o", "a")
    work.run("./a")
    assert "1024" in work.run("ct-report", "coverage", "--unique-cause",
                              "run.ctc").stdout.replace(",", "")


def test_second_byte_of_a_character_is_no_backslash(work: Workspace) -> None:
    work.write("a.c", "int fault;\nint main(void) {\n  if (fault) {\n    // ct-exempt: 再現不能\n"
                      "    fault = 1;\n    return 2;\n  }\n  return 0;\n}\n".encode("cp932"))
    work.run("ct-cc", "gcc", "-finput-charset=cp932", "a.c", "-o", "app")
    work.run("./app")
    [exemption] = work.report("coverage")["files"][0]["exemptions"]
    assert (exemption["first_line"], exemption["last_line"], exemption["reason"]) == (5, 5, "再現不能")
