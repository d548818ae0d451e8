"""What the shipped ports send with --waits, against the stand-in kernels of inputs/kernels."""
import re

import pytest

from targets import CORTEX_M3
from test_ports import GCC, LINK, NUTTX_HEADERS, PORTS, board_objects, build_zephyr, copy_kernel
from workspace import Argument, Workspace, line_of

THREADX = ("-include", "ct_threadx.h", "-Iinclude", "main.c")
NUTTX = ("-Iinclude", "main.c", "sched.c", "sem.c")
NUTTX_WRAPS = PORTS / "nuttx" / "waits.opt"
SHOWN = re.compile("object-(take|give|miss)|task-(wait.*|ready|timeout|suspend|inherit)")


def build(work: Workspace, port: str, *arguments: Argument, status: int = 0) -> str:
    return work.run("ct-cc", "--map", port, "--waits", *GCC, *arguments, *board_objects(work),
                    *LINK, "-o", "app.elf", status=status).stderr


def story(work: Workspace, *options: str) -> list[str]:
    """Runs app.elf, and gives its events of waits from the first switch on."""
    CORTEX_M3.run(work)
    assert work.report("waits")["warnings"] == []
    events = work.report("trace", *options, "run.ctc")["events"]
    first = [event["kind"] for event in events].index("task-enter")
    return [re.sub(r" 0x\w+| \(.*\)", "", f"{event['task']} {event['text']}")
            for event in events[first:] if SHOWN.fullmatch(event["kind"])]


def stack_of(work: Workspace, task: str) -> tuple[int, int]:
    return next((row["size"], row["used"]) for row in work.report("stacks")["stacks"]
                if row["task"] == task)


def copy_threadx(work: Workspace) -> None:
    copy_kernel(work, "threadx", "tx_api.h", "tx_thread.h", "tx_timer.h")
    work.write("include/tx_trace.h", "#define TX_TRACE_IN_LINE_INSERT(i, a, b, c, d, f)\n")


def copy_nuttx(work: Workspace) -> None:
    copy_kernel(work, "nuttx_waits", *NUTTX_HEADERS, "nuttx/fs/fs.h", "nuttx/mqueue.h",
                "nuttx/semaphore.h")


def test_threadx_hands_objects_over_to_waiters(work: Workspace) -> None:
    copy_threadx(work)
    assert build(work, "threadx", *THREADX) == ""
    assert story(work) == [
        "low takes mutex bus", "high gives up on mutex bus", "high waits for mutex bus",
        "low runs at priority 26", "low gives mutex bus", "high takes mutex bus",
        "high made ready by task low",
        "high waits for semaphore bell", "high timed out", "high made ready by task low",
        "low gives to queue jobs", "low waits for room in queue jobs",
        "high takes from queue jobs", "low gives to queue jobs", "low suspended",
        "interrupt 15 gives semaphore bell"]
    assert [row["line"] for row in work.report("waits")["waits"] if row["object"] == "bus"] == \
        [line_of(work.folder / "main.c", "waits")]
    assert stack_of(work, "low") == (64, 12)


def test_threadx_says_when_its_trace_macros_are_out_of_reach(work: Workspace) -> None:
    copy_threadx(work)
    assert "turn TX_ENABLE_EVENT_TRACE off" in \
        build(work, "threadx", "-DTX_ENABLE_EVENT_TRACE", *THREADX)
    (work.folder / "include" / "tx_trace.h").rename(work.folder / "tx_trace.h")
    assert "end tx_trace.h with ct_threadx_trace.h" in \
        work.run("ct-cc", "--map", "threadx", "--waits", *GCC, *THREADX, "-c").stderr


def test_nuttx_is_followed_through_the_linker(work: Workspace) -> None:
    copy_nuttx(work)
    assert build(work, "nuttx", *NUTTX, f"-Wl,@{NUTTX_WRAPS}") == ""
    assert story(work) == [
        "low takes mutex", "high gives up on mutex", "low runs at priority 20",
        "high waits for mutex", "low gives mutex", "high takes mutex",
        "high made ready by task low",
        "high waits for semaphore", "high timed out", "high made ready by task low",
        "high takes from queue jobs", "high gives to queue jobs", "high gives to queue jobs",
        "high waits for room in queue jobs"]
    assert stack_of(work, "low") == (16, 4)
    assert "add_wrapmaps_nuttx_waits_opt" in build(work, "nuttx", *NUTTX, status=1)


def test_nuttxs_linker_options_name_its_wrappers() -> None:
    sources = "".join(path.read_text() for path in (PORTS / "nuttx").glob("ct_nuttx_*.c"))
    assert sorted(re.findall(r"^CT_WRAP(?:\(\w+, |_TIMED\()(\w+)", sources, re.MULTILINE)) == \
        re.findall(r"--wrap=(\w+)", NUTTX_WRAPS.read_text())


def test_ucos3_sends_a_wait_before_the_next_interrupt(work: Workspace) -> None:
    copy_kernel(work, "ucos3", "os.h")
    assert build(work, "ucos3", "-Iinclude", "main.c") == ""
    assert story(work) == [
        "high waits for queue jobs", "low takes mutex bus", "low takes mutex bus",
        "low gives to queue jobs", "high takes from queue jobs", "high made ready by task low",
        "high gives up on mutex bus"]
    assert stack_of(work, "low") == (16, 4)


def test_rtx_tells_a_waiters_take_from_the_callers(work: Workspace) -> None:
    copy_kernel(work, "rtx", "cmsis_os2.h", "rtx_os.h")
    assert build(work, "cmsis-rtos2", "-Iinclude", "main.c") == ""
    assert story(work) == [
        "low takes mutex bus", "low runs at priority 40", "high waits for mutex bus",
        "low gives mutex bus", "high made ready by task low", "low runs at priority 8",
        "high takes mutex bus", "low sleeps", "low timed out", "low made ready by task high"]
    assert stack_of(work, "low") == (12, 4)


def test_zephyr_finds_the_object_by_its_wait_queue(work: Workspace) -> None:
    built = build_zephyr(work, "CT_INSTRUMENT_WAITS")
    assert story(built, "--elf", "app.elf") == [
        "low takes mutex bus", "high waits for mutex bus",
        "low gives mutex bus", "high made ready by task low", "high takes mutex bus",
        "high gives to queue samples", "high waits for room in queue samples",
        "low takes from queue samples", "high gives to queue samples",
        "high made ready by task low", "low waits for queue jobs",
        "high gives to queue jobs", "low takes from queue jobs", "low made ready by task high",
        "high waits for condition changed", "high made ready by SysTick_Handler",
        "low waits for notification low", "low made ready by SysTick_Handler", "high sleeps",
        "high made ready by SysTick_Handler", "low suspended"]
    rows = {row["object"]: row
            for row in built.report("waits", "--elf", "app.elf", "run.ctc")["waits"]}
    assert rows["bus"]["line"] == line_of(work.folder / "app" / "waits.c", "waits")
    assert [name for name, row in rows.items() if row["timeouts"]] == ["changed"]
    assert stack_of(built, "low") == (16, 4)


@pytest.mark.parametrize("port, kernel, headers", [("riot", "riot", ["sched.h", "thread.h"]),
                                                   ("cmsis-rtos2", "rtx", ["cmsis_os2.h"])])
def test_a_port_without_waits_says_so(work: Workspace, port: str, kernel: str,
                                      headers: list[str]) -> None:
    copy_kernel(work, kernel, *headers)
    work.write("main.c", "int main(void) { return 0; }\n")
    assert "ct-cc: note: waits are not recorded: " in build(work, port, "-Iinclude", "main.c")
