"""The .tar.gz, in a root that has a C compiler and nothing else."""
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from workspace import BIN, Workspace

TOOLS = ["ct-cc", "ct-instrument", "ct-report", "ct-selfcheck", "ct-server"]
PROGRAM = """#include <stdlib.h>
int main(int argc, char **argv) {
  if (argc > 1)
    return 1;
  return malloc(9) == 0;
}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The archive, unpacked as ROOT/my tools."""
    if "CT_ARCHIVE:BOOL=OFF" in (BIN.parent / "CMakeCache.txt").read_text():
        pytest.skip("the build has CT_ARCHIVE off")
    work = Workspace(tmp_path_factory.mktemp("archive"))
    work.run("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-G", "TGZ", "-B", ".")
    [archive] = work.folder.glob("ct-instrument-*.tar.gz")
    folder = work.folder / "root" / "my tools"
    folder.mkdir(parents=True)
    work.run("tar", "-xf", archive, "-C", folder, "--strip-components=1")
    return folder


def copy_into(root: Path, path: Path) -> None:
    """Keeps each symbolic link on the way, and takes what it leads to as well."""
    for step in [*reversed(path.parents), path]:
        step = step.parent.resolve() / step.name
        copy = root / step.relative_to("/")
        if os.path.lexists(copy) or not step.exists():
            continue
        if step.is_symlink():
            copy.symlink_to(os.path.relpath(step.resolve(), step.parent))
            copy_into(root, step.resolve())
        elif step.is_dir():
            copy.mkdir()
        else:
            shutil.copy(step, copy)


def install_compiler(work: Workspace, root: Path) -> None:
    version = work.run("gcc", "-dumpversion").stdout.strip()
    programs = ["/usr/bin/gcc", "/usr/bin/as", "/usr/bin/ld", "/usr/bin/ar",
                work.run("gcc", "-print-prog-name=cc1").stdout.strip()]
    listed = work.run("dpkg-query", "-L", f"gcc-{version}", f"libgcc-{version}-dev", "libgcc-s1",
                      "libc6", "libc6-dev", "linux-libc-dev").stdout
    loaded = work.run("ldd", *programs).stdout
    for name in programs + re.findall(r"^/.*", listed, re.M) + re.findall(r"=> (\S+)", loaded):
        if not re.search(r"/share/|/gconv/|san\b|lto1|lto-dump", name):
            copy_into(root, Path(name))
    for folder in "dev", "proc", "tmp", "project":
        (root / folder).mkdir(exist_ok=True)
    (root / "dev" / "null").touch()  # It is only read, so an empty file will do.


def test_all_tools_work_beside_a_compiler_alone(work: Workspace, prefix: Path) -> None:
    root = prefix.parent
    install_compiler(work, root)
    assert not [path for name in ("LLVM", "yaml", "stdc++") for path in root.rglob(f"lib{name}*")]
    for tool in TOOLS:
        (root / "usr" / "bin" / tool).symlink_to(f"/my tools/bin/{tool}")
    (root / "project" / "app.c").write_text(PROGRAM)
    (root / "project" / "ct.yaml").write_text("coverage: decision\n")

    def inside(*command: str) -> str:
        return work.run(shutil.which("unshare") or "unshare", "--map-root-user", "--pid", "--fork",
                        "--mount-proc", f"--root={root}", "--wd=/project", *command,
                        PATH="/usr/bin", TMPDIR="/tmp", CT_CAPTURE="run.ctc").stdout

    inside("ct-cc", "--memory", "gcc", "app.c", "-o", "app")
    inside("./app")
    inside("ct-server", "--pipe", "run.ctc", "-o", "copy.ctc")
    assert {"DA:4,0", "DA:5,1"} <= set(inside("ct-report", "coverage", "--format=lcov",
                                              "copy.ctc").split())
    leaks = json.loads(inside("ct-report", "memory", "--format=json", "copy.ctc"))["leaks"]
    assert [(leak["line"], leak["bytes"]) for leak in leaks] == [(5, 9)]
    inside("ct-report", "html", "-o", "report.html", "copy.ctc")
    assert "app.c" in inside("ct-report", "coverage", "copy.ctc")

    inside("ct-instrument", "--cc=gcc", "app.c", "-o", "out")
    inside("gcc", "-c", "out/app.c", "-o", "probed.o")
    assert b"ct_" in (root / "project" / "probed.o").read_bytes()


def test_the_self_check_finds_its_cases(work: Workspace, prefix: Path) -> None:
    done = work.run(prefix / "bin" / "ct-selfcheck", "--cc=gcc", "--case=basic_macros_and_headers")
    assert "Cases: 1 passed" in done.stdout


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_needs_no_more_than_ubuntu_22_04_and_rhel_9_have(work: Workspace, prefix: Path,
                                                                tool: str) -> None:
    needs = work.run("readelf", "--dynamic", "--version-info", "-W", prefix / "bin" / tool).stdout
    libraries = set(re.findall(r"Shared library: \[(?!ld-linux)(.*)\]", needs))
    assert "libc.so.6" in libraries and libraries <= {"libc.so.6", "libm.so.6", "libgcc_s.so.1"}
    assert max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", needs))) <= 34
    assert max(map(int, re.findall(r"Name: GCC_(\d+)", needs))) <= 7
    assert not re.search("RPATH|RUNPATH|GLIBC_ABI|GLIBC_PRIVATE", needs)


def test_the_licences_of_what_is_linked_in_go_along(prefix: Path) -> None:
    assert {path.suffix[1:] for path in prefix.glob("share/doc/ct-instrument/copyright.*")} == \
        {"llvm", "clang", "yaml-cpp", "zlib", "zstd", "stdc++", "d3", "pako", "prismjs"}
    assert not any(path.is_symlink() for path in prefix.rglob("*"))


def test_cmake_finds_the_package_from_the_path(work: Workspace, prefix: Path) -> None:
    work.write("app.c", PROGRAM)
    work.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(p C)\n"
               "find_package(ct-instrument REQUIRED)\nadd_executable(app app.c)\n"
               "ct_instrument(app)\n")
    work.run("cmake", "-G", "Ninja", ".", PATH=f"{prefix}/bin:/usr/bin:/bin")
    assert f"{prefix}/bin/ct-cc" in work.run("ninja", "-v").stdout
    work.run("./app")
    assert work.line_counts("app.c")[5] == 1
