"""-o destroys nothing. Links, pipes and full disks are stand-ins in the test's own folder."""
import os
from xml.dom import minidom

import pytest

from workspace import Workspace

# A write past this size fails, as on a full disk.
ON_A_FULL_DISK = "ulimit -f 1; "


@pytest.fixture
def ran(work: Workspace) -> Workspace:
    work.write("app.c", b"static void step(void) {}\n"
               b"int main(void) { for (int i = 0; i < 2000; i++) step(); return 0; }\n"
               b"int spare(void) { return 1; } /* ct-exempt: a\xef\xbf\xbf b\xc2\x9b31m --- */\n")
    work.run("ct-cc", "--calls", "gcc", "app.c", "-o", "app")
    work.run("./app")
    return work


def test_links_are_followed_and_modes_kept(ran: Workspace) -> None:
    old = ran.write("reports/old.txt", "old")
    old.chmod(0o600)
    for name, target in ("first", "second"), ("second", "reports/old.txt"), ("ahead", "new.txt"):
        (ran.folder / name).symlink_to(target)
    for name, written in ("first", old), ("ahead", ran.folder / "new.txt"):
        ran.run("ct-report", "coverage", "-o", name, "run.ctc")
        assert (ran.folder / name).is_symlink() and "app.c" in written.read_text()
    assert old.stat().st_mode & 0o777 == 0o600


def test_pipes_and_open_descriptors_are_written_to(ran: Workspace) -> None:
    os.mkfifo(ran.folder / "pipe")
    (ran.folder / "out").symlink_to("/proc/self/fd/1")
    log = ran.write("log", "earlier\n")
    ran.run("bash", "-c", "cat pipe > piped & ct-report coverage -o pipe run.ctc && wait && "
                          "ct-report coverage -o out run.ctc >> log")
    assert (ran.folder / "pipe").is_fifo() and (ran.folder / "out").is_symlink()
    assert log.read_text() == "earlier\n" + (ran.folder / "piped").read_text() != "earlier\n"


def test_report_does_not_overwrite_a_capture(ran: Workspace) -> None:
    before = (ran.folder / "run.ctc").read_bytes()
    ran.write("other.ctc", before)
    for name in "1.tags", "2.tags":
        ran.write(name, "D 0x1\nC 0x2a210000\n")
    for victim, capture in ("run.ctc", "other.ctc"), ("1.tags", "2.tags"):
        assert "overwrite this capture" in ran.run("ct-report", "html", "-o", victim, capture,
                                                   status=2).stderr
    assert (ran.folder / "run.ctc").read_bytes() == before
    ran.run("ct-report", "merge", "-o", "run.ctc", "other.ctc", status=2)
    for _ in range(2):
        ran.run("ct-report", "merge", "-o", "all.ctc", "run.ctc")


@pytest.mark.parametrize("name, command", [
    ("app.c", "ln -s app.c link && ct-report coverage -o link run.ctc"),
    ("macros.h", "ct-report coverage -o macros.h run.ctc"),
    ("ct.yaml", "ct-report coverage -o ct.yaml run.ctc"),
    ("change", "ct-report coverage --diff change -o change run.ctc"),
    ("names", "ct-report tasks --rtos-map names -o names run.ctc"),
    ("app.c", "ct-server --pipe - -o app.c < run.ctc")])
def test_no_input_is_overwritten(ran: Workspace, name: str, command: str) -> None:
    victim = ran.write(name, "\n")
    assert "overwrite this input" in ran.run("bash", "-c", command, status=2).stderr
    assert victim.read_text() == "\n"


def test_noise_does_not_replace_a_capture(ran: Workspace) -> None:
    before = (ran.folder / "run.ctc").read_bytes()
    done = ran.run("bash", "-c", "echo noise | ct-server --pipe - -o run.ctc")
    assert "the old file is kept" in done.stderr and (ran.folder / "run.ctc").read_bytes() == before


@pytest.mark.parametrize("command", [
    "ct-report html -o out run.ctc", "ct-report trace -o out run.ctc",
    "ct-report merge -o out run.ctc", "ct-server --pipe - -o out < run.ctc"])
def test_full_disk_keeps_the_old_file(ran: Workspace, command: str) -> None:
    old = ran.write("out", "old")
    assert "cannot write" in ran.run("bash", "-c", ON_A_FULL_DISK + command, status=2).stderr
    assert old.read_text() == "old" and not list(ran.folder.glob("*.tmp"))


def test_full_disk_behind_standard_output_is_an_error(ran: Workspace) -> None:
    assert "standard output" in ran.run(
        "bash", "-c", ON_A_FULL_DISK + "ct-report trace run.ctc > out", status=2).stderr


def test_reports_hold_no_control_characters(ran: Workspace) -> None:
    minidom.parseString(ran.run("ct-report", "coverage", "--format", "cobertura", "run.ctc").stdout)
    assert r"a\xef\xbf\xbf b\xc2\x9b31m" in ran.run("ct-report", "coverage", "run.ctc").stdout
