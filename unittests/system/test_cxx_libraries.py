"""Real C++ libraries, instrumented as the user's own code, build and behave as before."""
import re
from pathlib import Path

import pytest

from compilers import NEW_CLANGXX, NEW_GXX, needs_new_gcc
from workspace import Workspace

GOOGLETEST = Path("/usr/src/googletest/googletest")
OPTIONS = ["--strict", "--verify", "--coverage=mcdc", "--memory", "--calls"]

JSON_PROGRAM = r"""#include <nlohmann/json.hpp>
#include <iostream>
int main() {
    auto value = nlohmann::json::parse(R"({"a": [1, 2.5, "\u00e9"], "b": {"c": null}})");
    value["a"].push_back(true);
    try { value.at("missing"); } catch (const nlohmann::json::exception &e) { value["id"] = e.id; }
    std::cout << nlohmann::json::from_cbor(nlohmann::json::to_cbor(value)) << '\n';
}
"""
FMT_PROGRAM = r"""#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vector>
int main() { fmt::print("{:>6.2f}|{:#x}|{}|{:*^7}\n", 3.14159, 255, std::vector{1, 2}, "mid"); }
"""


def assert_measured_and_clean(work: Workspace, least_decisions: int) -> None:
    coverage = work.report("coverage")
    decisions = [d for file in coverage["files"] for d in file["decisions"]]
    assert len(decisions) >= least_decisions
    assert any(condition["shown"] for d in decisions for condition in d["conditions"])
    assert work.report("memory")["errors"] == []


@pytest.mark.parametrize("compiler", [
    "g++ -std=c++14", pytest.param(f"{NEW_GXX} -std=c++23", marks=needs_new_gcc), NEW_CLANGXX,
], ids=["gcc", "new-gcc", "new-clang"])
def test_googletest_and_its_samples(work: Workspace, compiler: str) -> None:
    # Samples 9 and 10 have a main of their own, and 8 has a class that 6 has too.
    names = ["sample1", "sample2", "sample4", *(f"sample{n}_unittest" for n in range(1, 8))]
    work.write("library.cc", '#include "src/gtest-all.cc"\n#include "src/gtest_main.cc"\n')
    work.write("samples.cc", "".join(f'#include "samples/{name}.cc"\n' for name in names))
    work.run("ct-cc", *OPTIONS, *compiler.split(), "-pthread", f"-I{GOOGLETEST}",
             f"-I{GOOGLETEST}/include", "library.cc", "samples.cc", "-o", "samples", timeout=900)
    assert re.search(r"\[  PASSED  \] \d\d tests", work.run("./samples").stdout)
    assert_measured_and_clean(work, 800)


@pytest.mark.parametrize("compiler", [
    "g++ -std=c++17", pytest.param(f"{NEW_GXX} -std=c++23", marks=needs_new_gcc),
    f"{NEW_CLANGXX} -std=c++20",
], ids=["gcc", "new-gcc", "new-clang"])
@pytest.mark.parametrize("library, program, printed", [
    ("nlohmann", JSON_PROGRAM, '{"a":[1,2.5,"\u00e9",true],"b":{"c":null},"id":403}\n'),
    ("fmt", FMT_PROGRAM, "  3.14|0xff|[1, 2]|**mid**\n"),
], ids=["json", "fmt"])
def test_header_library(work: Workspace, library: str, program: str, compiler: str,
                        printed: str) -> None:
    # Copied out of the system's include path, so that it counts as the user's.
    work.run("cp", "-r", f"/usr/include/{library}", ".")
    work.write("main.cpp", program)
    work.run("ct-cc", *OPTIONS, *compiler.split(), "-I.", "main.cpp", "-o", "main")
    assert work.run("./main").stdout == printed
    assert_measured_and_clean(work, 300)
    assert work.report("memory")["leaks"] == []
