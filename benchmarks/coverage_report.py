"""How the time and memory of a coverage report grow with units and with sites."""
from typing import Iterator

from harness import Bench, print_table

FUNCTION = """\
int f{unit}_{number}(int a, int b) {{
  if ((a > {number} && b) || clamp(a) == 3)
    return 1;
  for (; a < b; ++a)
    b -= a & 1 ? 2 : 1;
  return b;
}}
"""


def build(bench: Bench, name: str, units: int, functions: int) -> None:
    (bench.folder / name).mkdir()
    sources = {"shared.h": "static inline int clamp(int x) { return x < 0 ? 0 : x; }\n",
               "main.c": "int f0_0(int, int);\nint main(void) { return f0_0(0, 0); }\n"}
    for unit in range(units):
        sources[f"unit{unit}.c"] = '#include "shared.h"\n' + "".join(
            FUNCTION.format(unit=unit, number=number) for number in range(functions))
    for file, text in sources.items():
        (bench.folder / name / file).write_text(text)
    bench.run("ct-cc", "--db", f"{name}/db", "--coverage=mcdc", "gcc", "-o", f"{name}/app",
              *(f"{name}/{file}" for file in sources if file.endswith(".c")))
    bench.run(f"./{name}/app", CT_CAPTURE=f"{name}/run.ctc")


def rows(bench: Bench) -> Iterator[list[object]]:
    base = (2, 3) if bench.quick else (20, 50)
    for units, functions in base, (base[0] * 10, base[1]), (base[0], base[1] * 10):
        name = f"{units}x{functions}"
        build(bench, name, units, functions)
        row: list[object] = [units, units * functions]
        for form in "text", "json":
            used = bench.usage("ct-report", "coverage", "--db", f"{name}/db", "--format", form,
                               f"{name}/run.ctc")
            row += [f"{used.cpu_seconds:.2f} s", f"{used.peak_bytes >> 20} MiB"]
        yield row


def measure(bench: Bench) -> None:
    print_table("Growth of a coverage report",
                ["units", "functions", "text: time", "memory", "json: time", "memory"], rows(bench))
