"""The provenance of links, and that of the views that compare, choose and plan."""
import json
from typing import Any

from test_plan import Firmware
from test_provenance import sha256, sums
from workspace import Workspace

APP = '#include <ct.h>\nint main(void) { ct_dump_named("one", 0, 0); return 0; }\n'


def links(work: Workspace) -> list[Any]:
    return [(link["program"], link["replaced"], link["linker"], link["options"])
            for link in work.provenance("coverage")["links"]]


def test_links_are_kept_until_they_are_replaced_and_pruned(work: Workspace) -> None:
    work.write("app.c", APP)
    work.write("lib/libnone.a", "!<arch>\n")
    work.run("ct-cc", "gcc", "-c", "app.c")
    work.run("ct-cc", "gcc", "app.o", work.folder / "lib/libnone.a", "-lm", "-o", "app")
    work.run("./app")
    first = ["<root>/lib/libnone.a", "-lm"]
    assert links(work) == [("app", False, "gcc", first)]
    assert work.provenance("coverage")["links"][0]["linker_version"].startswith("GCC")

    work.write("options", "app.o -Wl,--gc-sections -o app")
    work.run("ct-cc", "gcc", "app.o", "-lno-such-library", "-o", "app", status=1)
    work.run("ct-cc", "gcc", "@options")
    work.run("ct-cc", "ld", "-r", "app.o", "-o", "part.o")
    present = [("app", False, "gcc", ["-Wl,--gc-sections"]), ("part.o", False, "ld", ["-r"])]
    work.run("ct-report", "prune", "run.ctc")
    assert links(work) == [present[0], ("app", True, "gcc", first), present[1]]
    work.run("ct-report", "prune", "--keep-builds=0")
    assert links(work) == present

    next(work.folder.glob(".ct/programs/*/link")).write_bytes(b"CTDB")
    assert "damaged" in work.run("ct-report", "coverage", "--format=json", "run.ctc").stderr


def test_a_program_that_is_gone_is_pruned_like_a_replaced_link(work: Workspace) -> None:
    work.write("app.c", APP)
    for program in "bin/app", "bin/tmp.x7Qz":
        work.run("ct-cc", "gcc", "app.c", "-o", work.write(program, ""))
    work.run("bin/tmp.x7Qz")
    (work.folder / "bin/tmp.x7Qz").unlink()
    for keep in "run.ctc", "--keep-days=1":
        work.run("ct-report", "prune", keep)
        assert [link[0] for link in links(work)] == ["app", "tmp.x7Qz"]
    Workspace(work.folder / "bin").run("ct-report", "prune", "--db=../.ct", "--keep-builds=0")
    assert [link[0] for link in links(work)] == ["app"]


def test_only_what_a_linker_did_is_listed_with_its_files_read_in(work: Workspace) -> None:
    work.write("app.c", APP)
    work.write("options", "app.o --gc-sections @more")
    work.write("more", "-Map=a,b.map")
    work.run("ct-cc", "gcc", "-c", "app.c")
    work.run("ct-cc", "gcc", "-Wl,--version", "app.o", "-o", "never")
    work.run("ct-cc", "gcc", "app.c", "-Wl,-O1,-z,muldefs,@options")
    work.run("ct-cc", "gcc", "-Wl,--version", "app.o")
    work.run("ct-cc", "ld", "--version", "app.o")
    work.run("./a.out")
    assert links(work) == [("a.out", False, "gcc", [
        "-Wl,-O1", "-Wl,-z", "-Wl,muldefs", "-Wl,--gc-sections", "-Xlinker", "-Map=a,b.map"])]


def test_sdcc_names_a_program_after_its_first_input(work: Workspace) -> None:
    work.write("blink.c", "int main(void) { return 0; }\n")
    work.run("ct-cc", "sdcc", "-mmcs51", "blink.c")
    work.write("tags.txt", "C 0x25000001\n")
    [link] = work.provenance("coverage", "tags.txt")["links"]
    assert (work.folder / link["program"]).exists() and "-mmcs51" in link["options"]


def test_compare_and_tests_have_one_with_the_same_bytes_anywhere(work: Workspace) -> None:
    texts = []
    for place in Workspace(work.folder / "one"), Workspace(work.folder / "other/place"):
        before = {}
        for name, source in ("old.ctc", APP), ("new.ctc", "\n" + APP):
            before[name] = sha256(place.write("app.c", source))
            place.run("ct-cc", "gcc", "app.c", f"-L{place.folder}", "-o", place.folder / "app")
            place.run("./app", CT_CAPTURE=name)
        old, new = work.folder / "one/old.ctc", work.folder / "one/new.ctc"
        texts.append([place.run("ct-report", *words, "--format=json").stdout for words in (
            ["compare", f"--before-db={place.folder}/.ct", old, new], ["tests", old])])
    assert texts[0] == texts[1]
    compared, chosen = (json.loads(text)["provenance"] for text in texts[0])
    for found, capture in (compared, new), (compared["before"], old), (chosen, old):
        assert sums(found["captures"]) == {capture.name: sha256(capture)}
        assert [u["sha256"] for u in found["units"] if u["captured"]] == [before[capture.name]]
    assert (compared["view"], chosen["view"]) == ("compare", "tests")


def test_a_plan_has_one_and_its_trials_leave_no_trace(work: Workspace) -> None:
    Firmware().build(work, "ct-cc", "--coverage=function")
    found = work.provenance("plan", "--flash=64K", "--probe=flag")
    assert (found["view"], found["settings"]) == ("plan", ["--flash=64K", "--probe=flag"])
    assert [unit["source"] for unit in found["units"]] == ["library.c", "main.c"]
    [link] = found["links"]
    assert link["program"] == "app.elf" and "-Wl,--gc-sections,-Map=app.map" in link["options"]
