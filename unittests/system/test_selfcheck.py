"""ct-selfcheck on boards, with planted faults, and with runners and options that are wrong."""
import hashlib
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

from gdb_server import listener
from selfcheck import CASES, Check
from targets import BOARDS, CORTEX_M3
from workspace import BIN, ROOT, RUNTIME, Workspace

BASIC = {path.stem for path in CASES.glob("basic_*.c")}
NEED_LINUX_OR_CXX = {"stretch", "call-in-a-stretch", "racing-counts", "range-for", "template-sum"}
MANUAL = (ROOT / "docs" / "self-check.md").read_text()


def only(*names: str) -> str:
    return "--case=" + ",".join(names)


def write_from_manual(work: Workspace, name: str) -> None:
    [text] = re.findall(rf"```c\n(/\* {name} \*/.*?)```", MANUAL, re.S)
    work.write(name, text)


def cortex_m(work: Workspace) -> list[str]:
    write_from_manual(work, "console.c")
    return ["--board", f"--cc=arm-none-eabi-gcc -mcpu=cortex-m3 -Os -I{BOARDS}",
            "--link=" + shlex.join(["console.c", *map(str, CORTEX_M3.board_sources()),
                                    *CORTEX_M3.link_flags(), "--specs=nosys.specs"])]


def test_every_definition_has_a_case_and_none_passes_unless_that_ran(work: Workspace) -> None:
    check = Check(work, "--cc=gcc -O1", only("basic_flags"))
    manual = (ROOT / "docs" / "coverage.md").read_text()
    definitions = {each["id"]: each for each in check.json["definitions"]}
    assert list(definitions) == re.findall(r'<a id="(.*?)"', manual)
    assert [name for name, each in definitions.items() if not each["cases"]] == []
    metrics = manual[manual.index("## Metrics"):manual.index("## Coverage by test")]
    assert [part for part in metrics.split("\n#") if "<a id" not in part] == []
    assert definitions["partial-line"]["text"].startswith("A line is partial if it ran")
    assert "it is covered when: it began" in definitions["statement-metric"]["text"]
    assert check.named("passed", "definitions") == {"counts-and-flags"}
    assert len(check.named("no case ran", "definitions")) == len(definitions) - 1


def test_document_says_what_was_checked(work: Workspace) -> None:
    line = "gcc -O1 '-DTEXT=<b>&'"
    check = Check(work, f"--cc={line}", "--run=env {program}", only("basic_flags", "duffs_device"))
    version = work.run("gcc", "--version").stdout.split("\n")[0]
    assert check.json["setup"].items() >= {
        "cc": line, "cc_version": version, "runner": "env {program}",
        "tool_version": work.run("ct-cc", "--version").stdout.split()[1]}.items()
    page = (work.folder / "selfcheck.html").read_text()
    for case in check.cases.values():
        for name, digest in case["sha256"].items():
            assert digest == hashlib.sha256((CASES / name).read_bytes()).hexdigest()
            assert f"{digest}  {name}" in page
    for text in version, "-DTEXT=&lt;b&gt;&amp;", "no certification", "no case ran", "2 passed":
        assert text in page
    Check(work, f"--cc={line}", "--run=env {program}", only("basic_flags", "duffs_device"))
    assert (work.folder / "selfcheck.html").read_text() == page


def test_cortex_m(work: Workspace) -> None:
    runs = {*BASIC, "basic_templates_and_ranges", "setjmp_longjmp_retry", "wide_decision"}
    options = cortex_m(work)
    check = Check(work, *options, options[1].replace("--cc", "--cxx") + " -fno-exceptions",
                  "--run=" + shlex.join(CORTEX_M3.command("PROGRAM", "stdio")).replace(
                      "PROGRAM", "{program}"),
                  only(*runs, "threads_race_on_counts", "double_free_through_alias"))
    assert check.named("passed") == runs
    assert check.named("no case ran", "definitions") == {"stretch", "call-in-a-stretch",
                                                         "racing-counts"}
    assert "without probes, it does not build" in check.cases["threads_race_on_counts"]["reason"]


def test_cortex_m_through_a_gdb_server(work: Workspace) -> None:
    with listener() as free:
        port = free.getsockname()[1]
    qemu = shlex.join(CORTEX_M3.command("PROGRAM", "stdio", None)).replace("PROGRAM", "{program}")
    check = Check(work, *cortex_m(work), only("basic_calls_and_stops", "basic_named_dumps"),
                  f"--run={qemu} -S -gdb tcp:127.0.0.1:{port} & "
                  f"until ct-server --gdb {port} --elf {{program}} --until selfcheck_done "
                  "-o {capture}; do sleep 0.1; done")
    assert check.named("passed") == {"basic_calls_and_stops"}
    assert "named dumps" in check.cases["basic_named_dumps"]["reason"]


def test_sdcc(work: Workspace) -> None:
    sdcc = "sdcc --model-large"
    write_from_manual(work, "simulator.c")
    parts = [f"ct_{part}" for part in ("dump", "frame", "text", "counters")]
    for part in parts:
        work.run(*sdcc.split(), f"-I{RUNTIME}/ports/mcs51", "-c", RUNTIME / "src" / f"{part}.c")
    work.run("sdar", "-rc", "ct.lib", *(f"{part}.rel" for part in parts))
    check = Check(work, "--board", f"--cc={sdcc}", "--link=simulator.c ct.lib",
                  "--run=echo run | s51 -t 8052 -I 'if=xram[0xffff],out=/dev/stderr' {program}",
                  only(*BASIC, "setjmp_longjmp_retry", "computed_goto_interpreter",
                       "lambdas_everywhere"))
    assert check.named("passed") == {*BASIC, "setjmp_longjmp_retry"}
    assert check.named("no case ran", "definitions") == NEED_LINUX_OR_CXX
    assert check.json["setup"]["cc_version"].startswith("SDCC")
    assert "does not build" in check.cases["computed_goto_interpreter"]["reason"]
    assert "--cxx" in check.cases["lambdas_everywhere"]["reason"]


PROBE = r"__extension__\(\{[^;]*;\}\)"
FAULTY_GCC = """#!/bin/sh
for word; do
  case $word in *.i) sed -i -E -f fault.sed "$word";; esac
done
exec gcc "$@"
"""


@pytest.mark.parametrize("fault, case, cause, definition", [
    (rf"/return total/s/{PROBE}/0/", "basic_statements", "STATEMENTS is 0, not 1", "line-metric"),
    (rf"s/(if \(limit > 9\) \{{if\()({PROBE})/\2;\1 0/", "basic_statements",
     "STATEMENTS is 1 1, not 1 0", "statement-metric"),
    (rf"/else total\+\+/s/{PROBE}/(&,total++)/", "basic_flags", "status 1", "counts-and-flags"),
], ids=["dropped", "moved-before-its-test", "stores-into-the-program"])
def test_planted_fault(work: Workspace, fault: str, case: str, cause: str, definition: str) -> None:
    work.write("gcc", FAULTY_GCC).chmod(0o755)
    work.write("fault.sed", fault)
    check = Check(work, "--cc=./gcc", only(case, "basic_unmeasured"), status=1)
    assert (check.named("failed"), check.named("passed")) == ({case}, {"basic_unmeasured"})
    assert cause in check.said and not check.json["passed"]
    assert definition in check.named("failed", "definitions")
    assert "The self-check FAILED" in (work.folder / "selfcheck.html").read_text()


def own_case(work: Workspace, body: str, output: str = "") -> str:
    work.write("own/mine.c", f"/* Mine. */\n#include <stdlib.h>\nint main(void) {{\n{body}\n}}\n")
    work.write("own/mine.out", output)
    return "--cases=own"


@pytest.mark.parametrize("body, output, options, reason", [
    ("return 0; /* HITS: 2 */", "", "--probe=count", "mine.c:4: HITS is 1, not 2"),
    ("return 0; /* MCDC: 1/1 */", "", "", "MCDC is none, not 1/1"),
    ("return !malloc(3);", "", "--memory", "LEAK is 3 in 1, not none"),
    ("return 0; /* HITS: 1 */", "more\n", "", "without probes, its output differs"),
    ("return 3; /* HITS: 1 */", "", "", "without probes, it ends with status 3"),
    ("return x; /* HITS: 1 */", "", "", "without probes, it does not build"),
])
def test_a_wrong_answer_fails_and_so_does_a_check_of_nothing(
        work: Workspace, body: str, output: str, options: str, reason: str) -> None:
    check = Check(work, "--cc=gcc", own_case(work, body, output), f"--options={options}", "--quick",
                  status=1)
    assert reason in check.cases["mine"]["reason"]
    assert check.cases["mine"]["result"] == ("not run" if "without" in reason else "failed")


# Its children ignore a polite signal, and leave its process group and its session.
HANGS = ("trap '' TERM; sleep 100 & echo $! > ids; setsid sleep 100 & echo $! >> ids; "
         "timeout 100 sleep 100 & echo $! >> ids; echo $$ >> ids; echo waiting; wait; : {program}")


def is_running(process: str) -> bool:
    try:
        return ") Z " not in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False


def still_running(work: Workspace) -> list[str]:
    ids = (work.folder / "ids").read_text().split()
    assert len(ids) == 4
    for _ in range(100):
        if not (alive := list(filter(is_running, ids))):
            break
        time.sleep(0.05)
    return alive


def test_a_runner_that_hangs_is_killed_with_its_children(work: Workspace) -> None:
    done = work.run("ct-selfcheck", "--cc=gcc", "--timeout=2", f"--run={HANGS}", status=2)
    assert "the runner did not finish in 2 s" in done.stderr and "waiting" in done.stderr
    assert still_running(work) == []
    assert not (work.folder / "selfcheck.html").exists()


def test_a_hang_with_probes_fails_the_case(work: Workspace) -> None:
    check = Check(work, "--cc=gcc", "--timeout=2", only("basic_flags"),
                  "--run=case {program} in */probed/*) sleep 100;; esac; {program}", status=1)
    assert check.cases["basic_flags"]["reason"].startswith("with probes, the runner did not finish")


def test_a_runner_that_stops_working_is_an_error(work: Workspace) -> None:
    done = work.run("ct-selfcheck", "--cc=gcc", "--run=echo >> runs; [ $(wc -l < runs) -le 3 ] &&",
                    status=2)
    assert "passed " in done.stdout and "the runner stopped working at " in done.stderr
    assert not (work.folder / "selfcheck.html").exists()


def test_a_case_saved_on_windows(work: Workspace) -> None:
    work.write("own/mine.c", "\ufeffint puts(const char *);\r\n// CHECKS: line-count\r\n"
                             'int main(void) { return puts("a") < 0; } // HITS: 1\r\n')
    work.write("own/mine.out", "\ufeffa\r\n")
    assert Check(work, "--cc=gcc", "--cases=own").named("passed", "definitions") == {"line-count"}


def test_an_interruption_ends_the_runner(work: Workspace) -> None:
    with subprocess.Popen([BIN / "ct-selfcheck", "--cc=gcc", f"--run={HANGS}"], cwd=work.folder,
                          stderr=subprocess.PIPE, text=True) as tool:
        ids = work.folder / "ids"
        while tool.poll() is None and not (ids.exists() and len(ids.read_text().split()) == 4):
            time.sleep(0.02)
        tool.send_signal(signal.SIGINT)
        assert "interrupted" in tool.communicate()[1] and tool.returncode == 2
    assert still_running(work) == []


@pytest.mark.parametrize("options, cause", [
    ([], "give the C compiler"),
    (["--cc=no-such-compiler"], "cannot start no-such-compiler"),
    (["--cc=gcc", "--run=true"], "should print 'ok'"),
    (["--cc=gcc", "--run=yes"], "printed without end"),
    (["--cc=gcc", "--board"], "--board needs --run"),
    (["--cc=gcc start.c"], "give start.c to --link"),
    (["--cc=gcc", "--link=absent.c"], "cannot compile absent.c"),
    (["--cc=gcc", "--case=absent"], "no case 'absent'"),
    (["--cc=gcc", "--timeout=0"], "1 or more"),
    (["--cc=gcc", "--options=--probe=wrong"], "wrong"),
    (["--cc=gcc", "--options=--coverage=function"], "leave --coverage out"),
    (["--cc=gcc", "--cases=absent"], "no case in this folder"),
])
def test_bad_usage(work: Workspace, options: list[str], cause: str) -> None:
    assert cause in work.run("ct-selfcheck", *options, status=2).stderr
    assert not (work.folder / "selfcheck.html").exists()


@pytest.mark.parametrize("comment, cause", [("HITS: many", "cannot read the answer after HITS"),
                                            ("CHECKS: absent", "no definition 'absent'")])
def test_bad_annotation(work: Workspace, comment: str, cause: str) -> None:
    done = work.run("ct-selfcheck", "--cc=gcc", own_case(work, f"/* {comment} */"), status=2)
    assert "mine.c:4: error: " in done.stderr and cause in done.stderr
