"""Baselines, growth and accepted leaks."""
import csv
import json
import random
from typing import Any, Callable

import pytest

from workspace import RUNTIME, Workspace, line_of

PROGRAM = """#include <ct.h>
#include <stdlib.h>
void *volatile kept;
static void start_up(void) { kept = malloc(100); /* start-up */ }
static void open_log(void) { kept = calloc(1, 30); /* log */ }
static void receive(void) { kept = malloc(8); /* packet */ }
int main(void) {
  start_up();
  ct_mark(1);
  open_log();
  receive();
  receive();
  return 0;
}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("leaks"))
    work.write("ct.yaml", "memory: true\n")
    work.write("app.c", PROGRAM)
    work.run("ct-cc", "gcc", f"-I{RUNTIME}/include", "app.c", "-oapp")
    work.run("./app")
    return work


def memory(work: Workspace, *options: str, status: int = 0) -> Any:
    return work.run("ct-report", "memory", *options, "run.ctc", status=status)


def sizes(leaks: Any) -> list[int]:
    return [leak["bytes"] for leak in leaks]


def test_every_format_agrees(built: Workspace) -> None:
    built.write("ct.yaml", "accepted-leaks:\n- {function: open_*, reason: 'Lives [for] ever'}\n"
                           "- {allocator: realloc, reason: Stale}\n")
    report = built.report("memory", "--baseline=mark:1", "run.ctc")
    assert sizes(report["leaks"]) == [16] and sizes(report["accepted_leaks"]) == [30]
    assert (report["baseline"]["bytes"], report["instrumented"]["live_bytes"]) == (100, 146)
    assert [(gap["file"], gap["line"]) for gap in report["gaps"]] == [("ct.yaml", 3)]

    text = memory(built, "--baseline=mark:1", "--fail-on-leak", status=1).stdout
    assert "16 bytes leaked in 2 blocks; 30 bytes accepted in 1 block" in text
    assert "accepted by ct.yaml:2: Lives [for] ever" in text and "matches no leak" in text
    assert "100 bytes in 1 block from before the baseline" in text

    sarif = json.loads(memory(built, "--baseline=mark:1", "--format=sarif").stdout)
    assert [[entry["justification"] for entry in result["suppressions"]]
            for result in sarif["runs"][0]["results"]] == [[], ["Lives [for] ever"]]
    rows = csv.DictReader(memory(built, "--baseline=mark:1", "--format=csv").stdout.splitlines())
    assert [(row["live_bytes"], row["leaked_bytes"], row["accepted_bytes"]) for row in rows] == \
        [("100", "0", "0"), ("30", "0", "30"), ("16", "16", "0")]


@pytest.mark.parametrize("limit, status", [("max-bytes: 46", 0), ("max-bytes: 45", 1),
                                           ("max-blocks: 3", 0), ("max-blocks: 2", 1)])
def test_a_limit_is_on_all_that_an_entry_takes_in_a_run(built: Workspace, limit: str,
                                                        status: int) -> None:
    first, last = (line_of(built.folder / "app.c", name) for name in ("log", "packet"))
    built.write("ct.yaml",
                f"accepted-leaks: {{path: app.c, lines: {first}-{last}, {limit}, reason: Known}}")
    text = memory(built, "--baseline=mark:1", "--fail-on-leak", "run.ctc", status=status).stdout
    assert text.count("over the limit of ct.yaml:1") == 2 * status


@pytest.mark.parametrize("entry, message", [
    ("{function: f}", "needs a 'reason'"), ("{reason: r}", "say which leaks"),
    ("{lines: 3, reason: r}", "'lines' needs 'path'"), ("{task: , reason: r}", "has no value"),
    ("{task: t, max-bytes: lots, reason: r}", "is not a size"),
    ("{task: t, max_blocks: 1, reason: r}", "did you mean 'max-blocks'")])
def test_a_bad_entry_is_refused(built: Workspace, entry: str, message: str) -> None:
    built.write("ct.yaml", f"accepted-leaks:\n- {entry}\n")
    said = memory(built, status=2).stderr
    assert "ct.yaml:2:" in said and message in said


@pytest.mark.parametrize("baseline, message", [
    ("mark:2", "has no such mark"), ("9999999s", "ends before that"), ("soon", "no mark or time")])
def test_a_baseline_that_never_comes_is_an_error(built: Workspace, baseline: str,
                                                 message: str) -> None:
    built.write("ct.yaml", "")
    done = memory(built, f"--baseline={baseline}", "--fail-on-leak", status=2)
    assert message in done.stderr and not done.stdout
    assert "--baseline" not in memory(built).stdout  # This program ended.


class Listing:
    """Tags of firmware, one millisecond a step."""

    def __init__(self) -> None:
        self.lines = ["time [ms],port,value"]
        self.now, self.address = 0, 0x1000
        self.live: dict[int, list[int]] = {}

    def send(self, tag: int, *data: int) -> None:
        self.lines += [*(f"{self.now},D,{value:#x}" for value in data), f"{self.now},C,{tag:#x}"]

    def hold(self, site: int, blocks: int) -> None:
        live = self.live.setdefault(site, [])
        while len(live) < blocks:
            self.address += 0x10
            live.append(self.address)
            self.send(0x27200000 | site, 0, self.address, 16)
        while len(live) > blocks:
            self.send(0x28600063, 0, live.pop(0))

    def save(self, work: Workspace, name: str = "run.ctc") -> None:
        work.write(name, "\n".join(self.lines) + "\n")


def firmware(*shapes: Callable[[int], int], steps: int = 1000, loses_at: int = -1) -> Listing:
    """Site N holds as many blocks as shape N says. Two tasks take turns."""
    tags = Listing()
    for tags.now in range(steps + 1):
        tags.send(0x2a210000, 1 + tags.now % 2)
        if tags.now == 20:
            tags.send(0x25000001)
        if tags.now == loses_at:
            tags.send(LOST, 3)
        for site, shape in enumerate(shapes, 1):
            tags.hold(site, shape(tags.now))
    return tags


LOST = next(int(line.split()[2].rstrip("UL"), 16)
            for line in (RUNTIME / "include" / "ct_tags.h").read_text().splitlines()
            if line.startswith("#define CT_TAG_LOST "))


@pytest.mark.parametrize("seed", range(4))
def test_only_leaks_are_growing(work: Workspace, seed: int) -> None:
    pick = random.Random(seed).randint
    period, full, slow = pick(10, 950), pick(100, 720), pick(20, 100)
    firmware(lambda t: t // slow + t % 3,  # A slow leak among blocks that are freed.
             lambda t: t,
             lambda t: t % period,
             lambda t: min(t, full) + t % 2,
             lambda t: min(t, 11),
             lambda t: pick(0, 4),
             lambda t: round(300 * (1 - 0.993 ** t))).save(work)
    growing = work.report("memory")["growing"]
    assert [row["live_bytes"] for row in growing] == [16000, 16 * (1000 // slow + 1)]
    assert growing[0]["bytes_per_second"] == pytest.approx(16000, rel=0.04)
    assert all(row["certain"] for row in growing)
    assert "found 2 growing sites" in memory(work, "--fail-on-growth", status=1).stderr


def test_realloc_grows_and_start_up_alone_does_not(work: Workspace) -> None:
    tags = Listing()
    for tags.now in range(100):
        tags.hold(1, tags.now)
    tags.save(work)
    assert work.report("memory")["growing"] == []
    tags = Listing()
    for tags.now in range(100):
        tags.send(0x28400001, 0, 0x1000 if tags.now else 0)
        tags.send(0x27400001, 0, 0x1000, 8 + 8 * tags.now)
    tags.save(work)
    assert [row["live_bytes"] for row in work.report("memory")["growing"]] == [800]


def test_clean_firmware_passes_from_its_baseline(work: Workspace) -> None:
    firmware(lambda t: min(t, 11), steps=100).save(work)
    assert "--baseline mark:1" in memory(work, "--fail-on-leak", status=1).stdout
    for baseline in ("mark:1", "12ms"):
        assert "0 bytes leaked" in memory(work, f"--baseline={baseline}", "--fail-on-leak").stdout
    assert sizes(work.report("memory", "--baseline=10ms", "run.ctc", "run.ctc")["leaks"]) == [64]

    firmware(lambda t: min(t, 11), steps=15).save(work, "short.ctc")
    report = work.report("memory", "--baseline=mark:1", "run.ctc", "short.ctc")
    assert sizes(report["leaks"]) == [176] and report["baseline"]["runs_without"] == 1


def test_a_task_takes_only_its_share_of_a_site(work: Workspace) -> None:
    firmware(lambda t: t, steps=99).save(work)
    work.write("known.yaml", "accepted-leaks: [{task: 1, reason: One}]")
    report = work.report("memory", "--config=known.yaml", "run.ctc")
    assert (sizes(report["leaks"]), sizes(report["accepted_leaks"])) == ([800], [784])
    memory(work, "--config=known.yaml", "--fail-on-growth", status=1)
    work.write("known.yaml", "accepted-leaks: [{task: [1, 2], reason: Both}]")
    text = memory(work, "--config=known.yaml", "--fail-on-growth", "--fail-on-leak").stdout
    assert "growing" in text and "Both" in text


def test_lost_events_leave_nothing_certain(work: Workspace) -> None:
    firmware(lambda t: t, steps=100, loses_at=10).save(work)
    report = work.report("memory", "--baseline=mark:1", "run.ctc")
    assert not report["baseline"]["certain"] and not report["growing"][0]["certain"]
    firmware(lambda t: 1, steps=100, loses_at=10).save(work)
    assert "not whole" in memory(work, "--baseline=mark:1", "--fail-on-growth", status=1).stderr
