"""The time to compile one decision of very many conditions, beside the peers."""
from typing import Callable, Iterator, Sequence

from harness import Bench, print_table


def condition(number: int) -> str:
    return f"v[{number % 64}] == {number}"


def chain(count: int) -> str:
    return "\n&& ".join(map(condition, range(count)))


def pairs(count: int) -> str:
    return "\n&& ".join(f"({condition(n)} || {condition(n + 1)})" for n in range(0, count, 2))


def balanced(count: int, first: int = 0, operator: str = "&&") -> str:
    if count == 1:
        return condition(first)
    half, other = count // 2, "||" if operator == "&&" else "&&"
    return (f"({balanced(half, first, other)}\n{operator} "
            f"{balanced(count - half, first + half, other)})")


SHAPES: dict[str, Callable[[int], str]] = {
    "`a && b && c`": chain, "`(a \\|\\| b) && (c \\|\\| d)`": pairs, "balanced tree": balanced}
OURS = ("ct-cc", "--strict", "--coverage=mcdc")
CLANG_MCDC = ("-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc")


def rows(bench: Bench) -> Iterator[Sequence[object]]:
    def seconds(*command: str) -> float:
        return min(bench.usage(*command, "-O2", "-c", "wide.c").cpu_seconds
                   for _ in range(1 if bench.quick else 3))

    def beside(plain: float, *command: str) -> str:
        taken = seconds(*command)
        return f"{taken:.2f} s, {taken / plain:.1f}x"

    for name, shape in SHAPES.items():
        for count in (40,) if bench.quick else (400, 1600):
            (bench.folder / "wide.c").write_text(
                "extern volatile int v[64];\n"
                f"int f(void) {{ if ({shape(count)}) return 1; return 0; }}\n")
            gcc, clang = seconds("gcc"), seconds("clang-19")
            said = bench.run("sh", "-c", 'clang-19 "$@" -c wide.c 2>&1', "-", *CLANG_MCDC)
            yield (name, count, f"{gcc:.2f} s", beside(gcc, *OURS, "gcc"),
                   beside(gcc, "gcc", "--coverage"), f"{clang:.2f} s",
                   beside(clang, *OURS, "clang-19"),
                   "refuses it" if "unsupported MC/DC" in said
                   else beside(clang, "clang-19", *CLANG_MCDC))


def measure(bench: Bench) -> None:
    print_table("One wide decision at `-O2`, in CPU seconds and as a multiple of the plain compile",
                ["", "conditions", "GCC", "**ours**, `mcdc`", "gcov", "Clang", "**ours**, `mcdc`",
                 "Clang MC/DC"], rows(bench))
