"""On real third-party code, the lines that ran are those that gcov finds."""
import json
import shutil

from workspace import INPUTS, Workspace

HEADERS = ["stb_ds.h", "stb_image.h", "stb_image_write.h", "stb_sprintf.h"]


def test_stb_workload_differs_from_gcov_only_on_endless_loops(work: Workspace) -> None:
    for name in HEADERS:
        shutil.copy(f"/usr/include/stb/{name}", work.folder)
    shutil.copy(INPUTS / "stb_workload.c", work.folder)
    work.run("gcc", "-O0", "--coverage", "stb_workload.c", "-o", "peer", "-lm")
    work.run("ct-cc", "gcc", "-O0", "stb_workload.c", "-o", "ours", "-lm")
    assert work.run("./ours").stdout == work.run("./peer").stdout

    gcov = json.loads(work.run("gcov", "-j", "-t", *work.folder.glob("*.gcda")).stdout)
    theirs = {(file["file"], line["line_number"]): line["count"] > 0
              for file in gcov["files"] for line in file["lines"]}
    ours = {(file["path"], line["line"]): line["count"] > 0
            for file in work.report("coverage")["files"] for line in file["lines"]}
    shared = ours.keys() & theirs.keys()
    assert len(shared) > 0.95 * len(theirs)
    for name, number in (place for place in shared if ours[place] != theirs[place]):
        # There gcov counts the jump back, which a loop that is left in its first round never makes.
        text = (work.folder / name).read_text().splitlines()[number - 1]
        assert (text.strip(), ours[name, number]) == ("for (;;) {", True)
