"""FreeRTOS's hooks of waits, stacks and cores, against the stand-ins of inputs/kernels."""
import re
from typing import Any

import pytest

from targets import CORTEX_M3
from test_ports import GCC, PORTS, build, copy_kernel
from workspace import RUNTIME, Workspace

PORT = PORTS / "freertos"
INCLUDES = ("-Ikernel", "-Iconfig")


def in_words(event: Any) -> str:
    """As the comments of main.c put it. An object without a name goes by its variable's."""
    kind = event["kind"].split("-", 1)[1]
    detail = event.get("object") or event.get("by") or event.get("priority", "")
    if kind == "level":
        detail = " ".join(event["text"].split()[-3::2])
    return f"{event['task']} {kind} {detail}".strip()


@pytest.mark.parametrize("kernel_paints, low_size", [(1, 128), (0, 124)])
def test_each_macro_sends_its_events(work: Workspace, kernel_paints: int, low_size: int) -> None:
    copy_kernel(work, "freertos-waits")
    work.write("ct.yaml", "waits: true\n")
    assert build(work, "freertos", f"-DtskSET_NEW_STACKS_TO_KNOWN_VALUE={kernel_paints}",
                 *INCLUDES, "main.c", "kernel.c") == ""
    CORTEX_M3.run(work)
    events = work.report("trace", "--elf", "app.elf", "run.ctc")["events"]
    start = next(at for at, event in enumerate(events) if event["kind"] == "task-enter")
    assert [in_words(event) for event in events[start:]
            if not re.search("enter|exit|rename|stack|blocking|running", event["kind"])] == \
        "; ".join(re.findall("// = (.*)", (work.folder / "main.c").read_text())).split("; ")
    assert [(stack["task"], stack["size"], stack["used"])
            for stack in work.report("stacks", "run.ctc")["stacks"]] == \
        [("low", low_size, low_size - 20), ("high", 84, 12)]


@pytest.mark.parametrize("options, status, said", [
    (("-DCT_WAITS=1", "-DtraceQUEUE_SEND(queue)="), 0, "has trace macros of its own"),
    (("-DCT_WAITS=1", "-DtraceTASK_DELETE(task)="), 0, "waits and stacks are not recorded"),
    (("-DCT_WAITS=1", "-DESP_PLATFORM"), 0, "ESP-IDF's queues have other hooks"),
    (("-DconfigNUMBER_OF_CORES=2",), 0, "set `cores` to configNUMBER_OF_CORES"),
    (("-DconfigNUM_CORES=4", "-DCT_CORES=2", "-DCT_WAITS=1"), 1, "more cores than the runtime"),
    (("-DconfigNUMBER_OF_CORES=2", "-DCT_CORES=2", "-DCT_WAITS=1"), 0, "")])
def test_the_port_says_what_it_leaves_out(work: Workspace, options: tuple[str, ...], status: int,
                                          said: str) -> None:
    copy_kernel(work, "freertos-waits")
    messages = work.run(*GCC, f"-I{PORT / 'include'}", f"-I{RUNTIME / 'include'}", *INCLUDES,
                        *options, "-fsyntax-only", PORT / "ct_freertos.c", status=status).stderr
    assert said in messages and bool(said) == bool(messages)


def test_every_macro_is_looked_for_before_it_is_set() -> None:
    """Or a project's own would be replaced."""
    text = (PORT / "ct_freertos_waits.h").read_text()
    assert set(re.findall(r"#define (trace\w+)", text)) == \
        set(re.findall(r"(?:defined\(|#undef )(trace\w+)", text))
