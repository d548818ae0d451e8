"""Fills the fuzzer's corpora, in the folder given, with what real programs and users write."""
import base64
import re
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "system"))
from targets import CORTEX_M3  # noqa: E402
from workspace import INPUTS, ROOT, RUNTIME, Workspace  # noqa: E402

PROGRAM = """
#include "ct.h"
#include "ct_hooks.h"
#include "ct_unit.h"
static char flags[10];
__attribute__((section("ct_units"), used, aligned(sizeof(void *))))
static const struct ct_unit unit = {flags, sizeof flags, 1, 2, 3};
int main(void) {
  ct_task_create(1, "idle");
  for (int i = 0; i < 30; i++) {
    flags[i % 10] = 1;
    ct_task_enter(1);
    ct_function_enter(i);
    ct_allocated(CT_TAG_ALLOCATE, 0, flags + i % 10, i);
    ct_task_exit(1);
  }
  return 0;
}
"""
RAM = "0x20000000 0x20000600"


def main() -> None:
    work = Workspace(Path(sys.argv[1]).resolve())
    work.write("main.c", PROGRAM)
    CORTEX_M3.build(work, [], ["-DCT_FLIGHT_RECORDER=1", "-DCT_BUFFER_BYTES=512"], plain=["main.c"])
    CORTEX_M3.debug(work, "break board_exit", "continue", "ct-dump dump/srec",
                    f"dump binary memory dump/raw {RAM}", f"dump ihex memory dump/hex {RAM}",
                    "set $sp = 0x20000600", "set backtrace limit 1", "gcore dump/core")

    work.run("gcc", f"-I{RUNTIME / 'include'}", "main.c",
             RUNTIME / "ports" / "hosted" / "ct_hosted.c", "-o", "hosted")
    work.run("./hosted", CT_CAPTURE=str(work.folder / "frames" / "hosted"))
    log = (ROOT / "unittests" / "samples" / "capture-1.log").read_bytes()
    binary = b"".join(map(base64.b64decode, re.findall(rb"#ct:(.*);", log)))
    for name, content in (("capture/log", log), ("capture/binary", binary),
                          ("frames/binary", binary * 2)):
        work.write(name, content)

    for listing in [*INPUTS.glob("*.tags"), *INPUTS.glob("*.csv")]:
        shutil.copy(listing, work.folder / "listing")
    for path in ROOT.glob("wrapmaps/*/*.map"):
        shutil.copy(path, work.folder / "map" / f"{path.parent.name}-{path.name}")


if __name__ == "__main__":
    main()
