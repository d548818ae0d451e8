"""Maps and wrappers: written by hand from the porting guide, or generated from YAML."""
from pathlib import Path
from typing import Any

import pytest

from workspace import INPUTS, ROOT, RUNTIME, Argument, Workspace, line_of

DESCRIPTIONS = sorted((ROOT / "wrapmaps").glob("*/allocators.yaml"))
DRIVER_FLAGS = ("-DTAG_DEST=CT_DEVICE_DRV", f"-I{RUNTIME / 'include'}")


def findings(report: Any) -> tuple[list[tuple[int, int]], list[tuple[int, str]]]:
    return (sorted((leak["line"], leak["bytes"]) for leak in report["leaks"]),
            sorted((error["line"], error["kind"]) for error in report["errors"]))


def test_port_in_the_guides_manner_needs_only_our_header(work: Workspace) -> None:
    work.run("cp", "-r", f"{INPUTS / 'pool_app'}/.", ".")
    work.run("ct-instrument", "--coverage=none", "--map", "ctrtosnamewrap.map", "app.c",
             "-o", "out", "--cc", "gcc")
    work.run("gcc", *DRIVER_FLAGS, "out/app.c", "port.c", "-o", "app")
    work.write("run.tags", work.run("./app").stdout)

    app = work.folder / "app.c"
    assert findings(work.report("memory", "run.tags")) == (
        [(line_of(app, "leaks"), 24)], [(line_of(app, "fails"), "out-of-memory")])


@pytest.mark.parametrize("description", DESCRIPTIONS, ids=lambda path: path.parent.name)
def test_shipped_files_are_what_their_description_gives(work: Workspace, description: Path) -> None:
    work.run("ct-instrument", "--generate", description, "-o", "out")
    for name in ("ctrtosnamewrap.map", "ct_wrappers.c", "cterror.map"):
        made, shipped = work.folder / "out" / name, description.parent / name
        assert made.exists() == shipped.exists(), name
        assert not made.exists() or made.read_text() == shipped.read_text(), \
            f"run: ct-instrument --generate {description} -o {description.parent}"

    work.write("empty.c", "int main(void) { return 0; }\n")
    work.run("ct-instrument", "--map", description.parent.name, "empty.c", "-o", "out")


POOL_H = """
struct pool { char bytes[256]; unsigned used; };
enum { OK, FULL = 7, BUSY, LOCKED = -9 };
extern int locked;
int pool_get(struct pool *pool, void **block, unsigned size);
int pool_put(void *block);
void *pool_resize(struct pool *pool, void *block, unsigned size);
void pool_drop(struct pool *pool);
"""

POOL_C = """
#include "pool.h"
int locked;
int pool_get(struct pool *pool, void **block, unsigned size) {
  if (locked) return BUSY;
  if (size > sizeof pool->bytes - pool->used) return FULL;
  *block = pool->bytes + pool->used;
  pool->used += size;
  return OK;
}
int pool_put(void *block) { (void)block; return locked ? LOCKED : OK; }
void *pool_resize(struct pool *pool, void *block, unsigned size) {
  return size && pool_get(pool, &block, size) == OK ? block : 0;
}
void pool_drop(struct pool *pool) { pool->used = 0; }
"""

POOL_YAML = """
include: pool.h
errors: {7: FULL, 8: BUSY, -9: "locked, try again"}
functions:
  - allocate: int pool_get(struct pool *pool, void **block, unsigned size)
    out: block
    size: size
    pool: pool
    fails: result != OK
    error: result
  - free: int pool_put(void *block)
    fails: result != OK
    error: result
  - reallocate: void *pool_resize(struct pool *pool, void *block, unsigned size)
    block: block
    size: size
    pool: pool
  - destroy: void pool_drop(struct pool *pool)
    pool: pool
  - free: void pool_put_later(void *block)
    optional: true
  - free: void pool_put_unbuilt(void *block)
    if: defined(UNBUILT)
"""

APP_C = """
#include "pool.h"
int main(void) {
  static struct pool kept, dropped;
  void *a, *b, *c;
  pool_get(&kept, &a, 8);
  a = pool_resize(&kept, a, 16); /* grows */
  pool_resize(&kept, a, 1000); /* cannot grow */
  pool_get(&kept, &b, 1000); /* full */
  pool_get(&kept, &b, 4);
  pool_resize(&kept, b, 0);
  pool_get(&dropped, &b, 32);
  pool_drop(&dropped);
  pool_get(&kept, &c, 2); /* stays */
  locked = 1;
  pool_get(&kept, &b, 1); /* busy */
  return pool_put(c) != LOCKED; /* refused */
}
"""


def compile_wrappers(work: Workspace, *flags: Argument, status: int = 0) -> str:
    work.write("pool.h", POOL_H)
    work.run("ct-instrument", "--generate", "pool.yaml", "-o", "generated")
    return work.run("gcc", *DRIVER_FLAGS, "-I.", *flags, "-c", "generated/ct_wrappers.c",
                    status=status).stderr


def test_generated_wrappers_report_each_kind_of_call(work: Workspace) -> None:
    work.write("pool.yaml", POOL_YAML)
    work.write("pool.c", POOL_C)
    app = work.write("app.c", APP_C)
    compile_wrappers(work, "-std=c89", "-Wall", "-Wextra", "-Wmissing-prototypes", "-Werror")
    work.run("ct-cc", "--map", "pool.yaml", "gcc", "app.c", "pool.c", "ct_wrappers.o", "-o", "app")
    work.run("./app")

    leaks, errors = findings(work.report("memory"))
    assert leaks == [(line_of(app, "grows"), 16), (line_of(app, "stays"), 2)]
    assert errors == [(line_of(app, comment), "out-of-memory")
                      for comment in ("cannot grow", "full", "busy")] + \
        [(line_of(app, "refused"), "failed-free")]
    text = work.run("ct-report", "memory", "run.ctc").stdout
    assert "FULL" in text and "BUSY" in text and "locked, try again" in text


def test_description_that_differs_from_the_header_does_not_compile(work: Workspace) -> None:
    work.write("pool.yaml", POOL_YAML.replace("unsigned size", "long size"))
    assert "conflicting types" in compile_wrappers(work, status=1)


def test_bad_description_writes_nothing(work: Workspace) -> None:
    work.write("pool.yaml", POOL_YAML.replace("out: block", "out: blok"))
    failed = work.run("ct-instrument", "--generate", "pool.yaml", "-o", "generated", status=2)
    assert "pool.yaml:6:10: error: 'blok' is not a parameter" in failed.stderr
    assert not (work.folder / "generated").exists()
