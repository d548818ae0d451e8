"""Runs the annotated programs in unittests/cases; the README there explains the annotations."""
import pytest

from compilers import NEW_CLANG, NEW_CLANGXX, NEW_GCC, NEW_GXX, needs_new_gcc
from selfcheck import CASES, Check
from workspace import Workspace

NAMES = sorted(path.stem for path in CASES.glob("*.c*"))
SHARES = 2  # So that both of pytest's workers have some.


@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize("c, cxx, level, options, plain", [
    ("gcc", "g++", "-O2", "--probe=atomic", True),
    (NEW_CLANG, NEW_CLANGXX, "-O0", "--probe=atomic", False),
    ("gcc", "g++", "-O0", "--probe=bit --calls", False),
    ("clang-19", "clang++-19", "-O2", "--probe=flag --calls --call-coverage", False),
    pytest.param(NEW_GCC, NEW_GXX, "-O2", "--probe=atomic --calls", False, marks=needs_new_gcc),
], ids=["gcc", "new-clang", "gcc-bit", "clang", "new-gcc"])
def test_cases(work: Workspace, c: str, cxx: str, level: str, options: str, plain: bool,
               share: int) -> None:
    # The newest compilers get only the harder programs.
    names = [name for name in NAMES[share::SHARES]
             if c not in (NEW_CLANG, NEW_GCC) or not name.startswith("basic_")]
    check = Check(work, f"--cc={c} -std=gnu11 -Wall -Werror {level}",
                  f"--cxx={cxx} -std=c++17 -Wall -Werror {level}",
                  f"--options=--verify --memory {options}", f"--case={','.join(names)}",
                  *([] if plain else ["--quick"]))
    assert {name: check.cases[name]["reason"] for name in names} == dict.fromkeys(names, "")
    assert check.named("passed") == set(names)
