"""The shipped ports, built as docs/rtos.md says, against the stand-in kernels of inputs/kernels."""
import shutil
from typing import Any

import pytest

from gdb_server import emulator, serve
from targets import BOARDS, CORTEX_M3
from workspace import INPUTS, ROOT, Argument, Workspace, line_of

PORTS = ROOT / "wrapmaps"
GCC = (*CORTEX_M3.compiler, "-Os", "-ffunction-sections", "-Wall", "-Wextra", "-Werror")
LINK = (*CORTEX_M3.link_flags(), f"-I{BOARDS}", "--specs=nano.specs")
# The stand-ins' programs know nothing of us, so this sends the results once main has returned.
DUMP = r"""
#include "board.h"
void ct_dump(void (*sink)(void *, const void *, size_t), void *context);
int __real_main(void);
int __wrap_main(void) {
  int status = __real_main();
  ct_dump(board_sink, 0);
  return status;
}
"""


def copy_kernel(work: Workspace, name: str, *headers: str) -> None:
    """Each of `headers` is made to include kernel.h."""
    shutil.copytree(INPUTS / "kernels" / name, work.folder, dirs_exist_ok=True)
    for header in headers:
        work.write(f"include/{header}", f'#include "{work.folder}/kernel.h"\n')


def board_objects(work: Workspace) -> list[str]:
    sources = [work.write("dump.c", DUMP), *CORTEX_M3.board_sources()]
    work.run(*CORTEX_M3.compiler, "-Os", f"-I{BOARDS}", "-c", *sources)
    return [*(f"{source.stem}.o" for source in sources), "-Wl,--wrap=main"]


def build(work: Workspace, port: str, *arguments: Argument) -> str:
    """Compiles and links app.elf through ct-cc, and returns what that said."""
    return work.run("ct-cc", "--map", port, *GCC, *arguments, *board_objects(work), *LINK,
                    "-o", "app.elf").stderr


def tasks(work: Workspace) -> tuple[list[tuple[str, int, bool]], dict[str, int]]:
    """Runs app.elf. Gives each task's name, entries and whether it ended, and the interrupts."""
    CORTEX_M3.run(work)
    report = work.report("tasks", "--elf", "app.elf", "run.ctc")
    assert report["warnings"] == []
    return ([(task["name"], task["entries"], task["delete_seen"]) for task in report["tasks"]],
            {row["name"]: row["entries"] for row in report["interrupts"]})


def leaks(work: Workspace) -> Any:
    return [(leak["line"], leak["bytes"]) for leak in work.report("memory")["leaks"]]


FREERTOS = ("-Ikernel", "-Iconfig", "main.c", "tasks.c")
FREERTOS_TASKS = [("idle", 13, False), ("worker", 12, True)]
TICKS = {"SysTick_Handler": 12}


@pytest.mark.parametrize("options", [("-DVERSION=11",), ("-DVERSION=10",),
                                     ("-DVERSION=10", "-DBY_HAND"),
                                     ("-DVERSION=11", "-iquote", "config", "-flto")], ids=" ".join)
def test_freertos_needs_no_edit(work: Workspace, options: tuple[str, ...]) -> None:
    copy_kernel(work, "freertos")
    assert build(work, "freertos", *options, *FREERTOS) == ""
    assert tasks(work) == (FREERTOS_TASKS, TICKS)
    assert leaks(work) == [(line_of(work.folder / "main.c", "leaks"), 24)]
    files = work.report("coverage")["files"]
    assert sorted(file["path"] for file in files) == ["main.c", "tasks.c"]


@pytest.mark.parametrize("compiler", [GCC, ("clang-19", "--target=thumbv7m-none-eabi", "-Wall",
                                            "-Werror")], ids=["gcc", "clang"])
@pytest.mark.parametrize("language", [("-std=c89",), ("-std=c11",), ("-xc++", "-std=c++11")])
def test_freertos_headers_pass_pedantic_builds_and_keep_dependencies(
        work: Workspace, compiler: tuple[str, ...], language: tuple[str, ...]) -> None:
    copy_kernel(work, "freertos")
    done = work.run("ct-cc", "--map", "freertos", *compiler, *language, "-pedantic", "-Wundef",
                    "-MMD", "-DVERSION=10", "-Ikernel", "-Iconfig", "-c", "main.c", "tasks.c")
    assert done.stderr == ""
    assert "config/FreeRTOSConfig.h" in (work.folder / "tasks.d").read_text()


def test_a_capture_through_the_probe_names_interrupts_by_itself(work: Workspace) -> None:
    copy_kernel(work, "freertos")
    build(work, "freertos", "-DVERSION=11", *FREERTOS)
    with emulator(work, CORTEX_M3) as port:
        serve(work, port, "--until", "ct_dump")
    assert [(row["name"], row["entries"]) for row in work.report("tasks")["interrupts"]] == \
        list(TICKS.items())
    (work.folder / "app.elf").unlink()
    report = work.report("tasks")
    assert report["interrupts"][0]["name"] == "interrupt 15"
    assert [warning["kind"] for warning in report["warnings"]] == ["no-symbols"]


def test_a_scan_for_dependencies_finds_the_ports_headers(work: Workspace) -> None:
    work.write("os.c", "#include <os_trace_events.h>\n")
    assert "ucos3" in work.run("ct-cc", "--map", "ucos3", *GCC, "-M", "os.c").stdout
    assert not (work.folder / ".ct").exists()
    work.write("start.s", "nop\n")
    work.run("ct-cc", "--map", "freertos", "clang-19", "--target=thumbv7m-none-eabi", "-Werror",
             "-c", "start.s")


def test_freertos_with_macros_of_its_own_is_told(work: Workspace) -> None:
    copy_kernel(work, "freertos")
    for _ in range(2):
        assert build(work, "freertos", "-DVERSION=11", "-DOWN_MACROS", *FREERTOS) == \
            "ct-cc: note: our task hooks are off: the project has traceTASK_ macros of its own\n"
    assert tasks(work) == ([], TICKS)


@pytest.mark.parametrize("source, options, expected", [
    ("ct_wrappers.c", (), ([], {})), ("ct_freertos.c", ("-DBY_HAND",), (FREERTOS_TASKS, TICKS))])
def test_freertos_links_without_ct_cc(work: Workspace, source: str, options: tuple[str, ...],
                                      expected: Any) -> None:
    copy_kernel(work, "freertos")
    flags = ("-DVERSION=11", "-Ikernel", "-Iconfig", f"-I{PORTS / 'freertos'}", *options)
    CORTEX_M3.build(work, ["main.c", "tasks.c"], flags, instrument=("--map", "freertos"),
                    plain=[PORTS / "freertos" / source, work.write("dump.c", DUMP),
                           "-Wl,--wrap=main"])
    assert tasks(work) == expected
    assert len(leaks(work)) == 1


def test_a_handler_that_never_reports_its_end_draws_a_warning(work: Workspace) -> None:
    copy_kernel(work, "freertos")
    build(work, "freertos", "-DVERSION=10", "-DNO_YIELD", *FREERTOS)
    CORTEX_M3.run(work, status=1)
    assert [warning["kind"] for warning in work.report("tasks")["warnings"]] == ["isr-never-exits"]


def test_esp_idfs_interrupt_numbers_are_used(work: Workspace) -> None:
    copy_kernel(work, "freertos")
    work.write("main.c", """
        #include "FreeRTOS.h"
        int main(void) {
          traceISR_ENTER(6); traceISR_ENTER(2 + 7); traceISR_EXIT(); traceISR_EXIT_TO_SCHEDULER();
          traceISR_EXIT(); traceISR_ENTER(6); traceISR_EXIT();
          return 0;
        }""")
    build(work, "freertos", "-DVERSION=11", *FREERTOS)
    assert tasks(work) == ([], {"interrupt 6": 2, "interrupt 9": 1})


NUTTX_HEADERS = [f"nuttx/{name}.h" for name in ("config", "kmalloc", "mm/mm", "sched",
                                                "sched_note")]
NUTTX_HOOKS = ("-DCONFIG_SCHED_INSTRUMENTATION_SWITCH", "-DCONFIG_SCHED_INSTRUMENTATION_IRQHANDLER")


def test_nuttx_follows_names_and_ticks_before_the_idle_task(work: Workspace) -> None:
    copy_kernel(work, "nuttx", *NUTTX_HEADERS)
    assert build(work, "nuttx", *NUTTX_HOOKS, "-Iinclude", "main.c") == ""
    rows, interrupts = tasks(work)
    assert rows == [("Idle_Task", 2, False), ("by_itself", 1, True), ("by_other", 1, True),
                    ("by_other", 0, False), ("by_itself", 0, False)]
    assert list(interrupts.values()) == [5]
    kinds = [event["kind"] for event in work.report("trace")["events"]]
    assert kinds.count("task-rename") == 3


def test_the_end_of_a_nuttx_task_does_not_end_a_capture(work: Workspace) -> None:
    copy_kernel(work, "nuttx", *NUTTX_HEADERS)
    work.write("main.c", """
        volatile int g_nx_initstate;
        __attribute__((noipa)) void _exit(int status) { g_nx_initstate = status; }
        int main(void) { _exit(1); return 0; }""")
    build(work, "nuttx", *NUTTX_HOOKS, "-ffreestanding", "-std=c99", "-Iinclude", "main.c")
    with emulator(work, CORTEX_M3) as port:
        assert "reached ct_dump" in serve(work, port, "--until", "ct_dump")


def test_riot_tells_threads_of_one_process_id_apart(work: Workspace) -> None:
    copy_kernel(work, "riot", "sched.h", "thread.h")
    assert build(work, "riot", "-DMODULE_SCHED_CB", "-Iinclude", "main.c") == ""
    assert tasks(work) == ([("main", 4, False), ("exits", 1, True), ("zombie", 1, True)], {})


@pytest.mark.parametrize("port, headers, advice", [
    ("riot", ["sched.h", "thread.h"], "add sched_cb to USEMODULE"),
    ("nuttx", NUTTX_HEADERS, "set CONFIG_SCHED_INSTRUMENTATION_SWITCH")])
def test_a_kernel_without_hooks_links_and_is_told(work: Workspace, port: str, headers: list[str],
                                                  advice: str) -> None:
    copy_kernel(work, port, *headers)
    work.write("main.c", "int main(void) { return 0; }\n")
    assert advice in build(work, port, "-Iinclude", "main.c")


def build_zephyr(work: Workspace, *options: str, parameter: str = "void") -> Workspace:
    """Returns the build folder. Each of `options` is one of Kconfig, and is set."""
    copy_kernel(work, "zephyr")
    options = ("CT_INSTRUMENT", "CT_INSTRUMENT_CLOCK", "TRACING_USER", "CPU_CORTEX_M", *options)
    flags = [*GCC[1:], *(f"-DCONFIG_{option}" for option in options),
             f"-DISR_PARAMETER={parameter}", f"-DISR_ARGUMENT={'0' if parameter == 'int' else ''}"]
    *objects, wrap = board_objects(work)
    work.run("cmake", "-GNinja", "-Bapp/build", f"-DEXTRA_ZEPHYR_MODULES={PORTS / 'zephyr'}",
             "-DCMAKE_SYSTEM_NAME=Generic", f"-DCMAKE_C_COMPILER={CORTEX_M3.compiler[0]}",
             "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", f"-DCMAKE_C_FLAGS={' '.join(flags)}",
             f"-DCMAKE_EXE_LINKER_FLAGS={' '.join(LINK)} {wrap} -Wl,--orphan-handling=warn",
             f"-DBOARD_SOURCES={';'.join(objects)}", *(f"-DCONFIG_{name}=y" for name in options),
             "-DCONFIG_CT_INSTRUMENT_BUFFER_BYTES=2048", "-DCONFIG_SYS_CLOCK_HW_CYCLES_PER_SEC=100")
    assert "orphan section `.ct_" not in work.run("ninja", "-j2", "-Capp/build").stdout
    return Workspace(work.folder / "app" / "build")


@pytest.mark.parametrize("parameter", ["void", "int"])
def test_zephyr_module(work: Workspace, parameter: str) -> None:
    built = build_zephyr(work, parameter=parameter)
    assert tasks(built) == ([("main", 2, False), ("late", 1, True), ("again", 0, False)],
                            {"interrupt 0": 3})
    assert built.report("tasks")["clock"]["ticks_per_second"] == 100
    assert leaks(built) == [(line_of(work.folder / "app" / "main.c", "leaks"), 24)]
    assert [file["path"].split("/")[-1] for file in built.report("coverage")["files"]] == ["main.c"]


def test_the_wrappers_of_new_need_no_more_than_zephyrs_header(work: Workspace) -> None:
    copy_kernel(work, "zephyr")
    work.run(*GCC, "-std=c++17", "-Iinclude", "-c", ROOT / "runtime" / "src" / "ct_mem.cxx")
    assert "operator new(unsigned int, std::nothrow_t const&, ct_site)" in \
        work.run("nm", "-C", "ct_mem.o").stdout
