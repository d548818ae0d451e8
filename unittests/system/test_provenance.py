"""A report says what it was made from, in the same words wherever it was made."""
import hashlib
import json
import random
import re
import shutil
from pathlib import Path
from typing import Any

import pytest

from workspace import Workspace

OURS = "-DCT_INSTRUMENTED_BUILD=1"
MAIN = '#include <stdlib.h>\n#include "limit.h"\nint main(int n, char **v) {\n' \
       "  return n > LIMIT && v && *__FILE__;\n}\n"


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def sums(files: Any) -> dict[str, str]:
    return {file["path"]: file["sha256"] for file in files}


def build(work: Workspace, *options: str) -> None:
    work.write("main.c", MAIN)
    work.write("inc/limit.h", "#define LIMIT 3\n")
    work.run("ct-cc", "gcc", "-Iinc", *options, "main.c", "-o", "app")
    work.run("./app")


def test_it_names_the_compiler_the_settings_and_each_input(work: Workspace) -> None:
    settings = work.write("ct.yaml", "coverage: mcdc\nunique-cause: true\n")
    build(work, "-O1", "-MD", "-D", "X=1")
    found = work.provenance("coverage", "--unique-cause", "--exclude", "x.c", "run.ctc")
    assert found["version"] == work.run("ct-report", "--version").stdout.split()[1]
    assert (found["mcdc"], found["settings"]) == (
        "unique-cause", ["--exclude=x.c", "--unique-cause"])
    assert sums(found["captures"]) == {"run.ctc": sha256(work.folder / "run.ctc")}
    assert sums(found["sources"]) == {
        name: sha256(work.folder / name) for name in ("inc/limit.h", "main.c")}
    [unit] = found["units"]
    assert unit["compiler"] == "gcc" and unit["options"] == [OURS, "-Iinc", "-O1", "-D", "X=1"]
    assert work.run("gcc", "-dumpfullversion").stdout.strip() in unit["compiler_version"]
    assert unit["settings"] == ["--coverage=mcdc", "--probe=flag", "--unique-cause"]
    assert sums(unit["settings_files"]) == {"ct.yaml": sha256(settings)}
    assert (unit["sources"], unit["candidates"], unit["captured"]) == ([0, 1], 1, True)

    work.write("inc/limit.h", "#define LIMIT 4\n")
    for view in "coverage", "memory", "tasks", "profile", "trace", "waits", "stacks":
        other = work.provenance(view)
        assert (other["view"], other["mcdc"]) == (view, "masking")
        assert all(other[key] == found[key] for key in ("units", "sources", "captures"))


def test_captures_of_any_size_and_from_a_pipe_have_the_sum_of_their_bytes(work: Workspace) -> None:
    draw = random.Random(1)
    logs = {f"{size}.txt": (b"C 0x25000001\n" * (size // 13)).ljust(size, b"\n")
            for size in [55, 56, 63, 64, 65, 119, 120, 65536, 65537, 200000,
                         *draw.sample(range(200, 9000), 5)]}
    paths = [work.write(name, text) for name, text in logs.items()]
    assert sums(work.provenance("tasks", *logs)["captures"]) == {
        path.name: sha256(path) for path in paths}
    piped = work.run("sh", "-c", "cat 200000.txt | ct-report tasks --format json -").stdout
    assert sums(json.loads(piped)["provenance"]["captures"]) == {
        "<stdin>": sha256(work.folder / "200000.txt")}


def test_another_folder_gives_the_same_bytes_unless_places_are_asked_for(work: Workspace) -> None:
    texts = []
    for name, objects in ("one", "out"), ("deeper/and, odd", "objects"):
        place = Workspace(work.folder / name)
        root, out = place.folder, place.folder / objects
        place.write("ct.yaml", "probe: count\n")
        place.write("main.c", MAIN.replace(" && *__FILE__", ""))
        place.write("inc/limit.h", "#define LIMIT 3\n")
        out.mkdir()
        place.run("env", "-C", out, "ct-cc", f"--exclude={root}/x/**", "gcc", f"-I{root}/inc",
                  "-isystem", out / "made", f"-ffile-prefix-map={root}=.", "-I/opt/sdk/include",
                  f'-DDATA="{root}/data"', "-DHALF=4/2", "-MD", "-MF", out / "d", root / "main.c")
        place.run(out / "a.out")
        shutil.copy(work.folder / "one/run.ctc", root / "same.ctc")
        texts.append(json.dumps(place.provenance("coverage", f"--include={root}/*.c",
                                                 root / "same.ctc")))
    assert texts[0] == texts[1] and str(work.folder) not in texts[0]
    assert json.loads(texts[0])["units"][0]["options"] == [OURS] + [
        "-I<root>/inc", "-isystem", "<build>/made", "-ffile-prefix-map=<root>=.",
        "-I<elsewhere>/include", '-DDATA="<root>/data"', "-DHALF=4/2"]

    asked = place.provenance("coverage", "--provenance-time-and-paths", "run.ctc")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", asked["time"])
    assert asked["units"][0]["options"][1] == f"-I{root}/inc"
    assert list(sums(asked["captures"])) == [f"{root}/run.ctc"]


def test_every_build_that_could_have_made_a_capture_is_listed(work: Workspace) -> None:
    for options in ["-g"], ["-g3"], ["-g"], ["-g1"]:
        build(work, *options)
    assert [(unit["options"][2], unit["replaced"], unit["candidates"])
            for unit in work.provenance("coverage")["units"]] == [
        ("-g1", False, 3), ("-g", True, 3), ("-g3", True, 3)]
    work.run("ct-report", "prune", "--keep-builds=0", "run.ctc")
    assert len(work.provenance("coverage")["units"]) == 3
    work.run("ct-report", "prune", "--keep-builds=0")
    assert [unit["options"][2] for unit in work.provenance("coverage")["units"]] == ["-g1"]


def test_carried_coverage_names_the_earlier_build_until_that_is_pruned(work: Workspace) -> None:
    build(work, "-O1")
    before = sha256(work.folder / "main.c")
    after = sha256(work.write("main.c", "/* moved */\n" + MAIN))
    work.run("ct-cc", "gcc", "-Iinc", "-O2", "main.c", "-o", "app")
    assert {(unit["sha256"], unit["options"][2], unit["captured"], unit["replaced"])
            for unit in work.provenance("coverage", "--carry-over", "run.ctc")["units"]} == {
        (before, "-O1", True, True), (after, "-O2", False, False)}
    work.run("ct-report", "prune", "--keep-builds=0")
    assert len(list(work.folder.glob(".ct/builds/*"))) == 1


def test_a_capture_from_before_a_macro_changed_names_its_own_header(work: Workspace) -> None:
    build(work)
    before = sha256(work.folder / "inc/limit.h")
    after = sha256(work.write("inc/limit.h", "#define LIMIT 4\n"))
    work.run("ct-cc", "gcc", "-Iinc", "main.c", "-o", "app")
    found = work.provenance("coverage")
    assert {(found["sources"][unit["sources"][0]]["sha256"], unit["captured"], unit["replaced"])
            for unit in found["units"]} == {(before, True, True), (after, False, False)}


@pytest.mark.parametrize("compiler, version", [
    ("arm-none-eabi-gcc", r"GCC \d+\.\d+"), ("sdcc", r"SDCC \d\.\d\.\d #\d+"),
    ("tcc", r"TinyCC 0\.9\.\d+")])
def test_ct_instrument_keeps_it_for_each_family(work: Workspace, compiler: str,
                                                version: str) -> None:
    source = work.write("src/a.c", "int f(int x) { return x; }\n")
    work.run("ct-instrument", "src", "-o", "out", "--cc", compiler, "--", "-DA")
    work.write("tags.txt", "C 0x25000001\n")
    [unit] = work.provenance("coverage", "tags.txt")["units"]
    assert (unit["compiler"], unit["options"], unit["sha256"]) == (
        compiler, [OURS, "-DA"], sha256(source))
    assert re.match(version, unit["compiler_version"])


def test_facts_that_are_damaged_or_were_never_kept_are_not_known(work: Workspace) -> None:
    build(work)
    [kept] = work.folder.glob(".ct/builds/*/*")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert "damaged" in work.run("ct-report", "coverage", "run.ctc").stdout
    damaged = work.provenance("coverage")
    shutil.rmtree(work.folder / ".ct/builds")
    assert work.provenance("coverage") == damaged
    [unit] = damaged["units"]
    assert (unit["source"], unit["known"], unit["compiler"], unit["options"], unit["sha256"]) == (
        "main.c", False, None, None, None)
