"""ct-server --gdb with bad input, and with go-betweens that behave as other servers do."""
import re
import shutil
import socket
from typing import Optional

import pytest

from gdb_server import FIRMWARE, GoBetween, emulator, listener, make, reasons, serve, symbol
from targets import CORTEX_M3
from workspace import RUNTIME, Workspace, line_of

INSIDE = line_of(FIRMWARE / "main.c", "inside")
UNTIL = ("--until", "tests_done")


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Workspace:
    work = Workspace(tmp_path_factory.mktemp("firmware"))
    make(work, CORTEX_M3, "--probe=count")
    return work


@pytest.fixture
def app(built: Workspace) -> Workspace:
    (built.folder / "run.ctc").unlink(missing_ok=True)
    return built


def through(work: Workspace, between: GoBetween, *options: str, status: int = 0) -> str:
    with emulator(work, CORTEX_M3) as qemu, between.before(qemu) as port:
        return serve(work, port, *options, status=status)


@pytest.mark.parametrize("options, message", [
    ("--until test_done", "no function 'test_done'; did you mean 'tests_done'?"),
    ("--until unused", "no function 'unused'"),
    ("--until limit", "no function 'limit'"),
    ("--for soon", "--for takes a time"),
    ("--for 0", "--for takes a time"),
    ("--reset", "say how long"),
    ("--for 1 --test-start main:5", "only the first 4 arguments"),
    ("--patched nothing", "no section or variable 'nothing'"),
    ("--swo 1", "--swo does not go with --gdb"),
    ("", "start the probe's GDB server")])
def test_bad_options_and_no_server(app: Workspace, options: str, message: str) -> None:
    old = app.write("run.ctc", "an older capture")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert message in serve(app, closed.getsockname()[1], *options.split(), status=2)
    assert old.read_text() == "an older capture"


def test_bad_files_and_a_silent_server(app: Workspace) -> None:
    def refusal(*options: str) -> str:
        return app.run("ct-server", "--gdb", port, "-o", "run.ctc", *options, status=2).stderr

    app.run("arm-none-eabi-strip", "app.elf", "-o", "stripped.elf")
    with listener() as silent:
        port = str(silent.getsockname()[1])
        assert "it is stripped" in refusal("--elf", "stripped.elf")
        assert "not an ELF file" in refusal("--elf", "main.c")
        assert "needs --elf" in refusal()
        assert "does not answer" in refusal("--elf", "app.elf", "--idle", "0.2")
    assert "--until goes with --gdb" in app.run("ct-server", "--pipe", "-", *UNTIL, "-o", "run.ctc",
                                                status=2).stderr
    assert not (app.folder / "run.ctc").exists()


@pytest.mark.parametrize("flags", ["", "-Wl,--build-id"])
def test_another_image(work: Workspace, flags: str) -> None:
    """Only the first value of a variable differs."""
    make(work, CORTEX_M3, extra=flags)
    shutil.copy(work.folder / "app.elf", work.folder / "old.elf")
    make(work, CORTEX_M3, extra=flags,
         main=(FIRMWARE / "main.c").read_text().replace("limit = 10", "limit = 11"))
    with emulator(work, CORTEX_M3, elf="old.elf") as port:
        assert "another image than app.elf: .data" in serve(work, port, *UNTIL, status=2)
        assert not (work.folder / "run.ctc").exists()
        serve(work, port, "--reset", "--patched", "limit", *UNTIL)


def test_ram_that_is_not_cleared(app: Workspace) -> None:
    assert "start-up code" in through(app, GoBetween(), status=2)
    assert "has not cleared" in through(app, GoBetween(), "--until", "clear", status=2)
    assert not (app.folder / "run.ctc").exists()


def fill_all_but_guards(work: Workspace, between: GoBetween, byte: int) -> None:
    start, end = symbol(work, "bss_start"), symbol(work, "bss_end")
    assert between.qemu.ask(f"M{start:x},{end - start:x}:" + f"{byte:02x}" * (end - start)) == "OK"
    for guard in re.findall(r"^(\w+) . ct_guard_", work.run("nm", "app.elf").stdout, re.M):
        assert between.qemu.ask(f"M{guard},2:0000") == "OK"


def test_counters_of_the_run_before(work: Workspace) -> None:
    """A warm reset leaves them in RAM, with guards that are zero."""
    make(work, CORTEX_M3)

    class WarmReset(GoBetween):
        def answer(self, request: str) -> Optional[str]:
            if request == "?":
                fill_all_but_guards(work, self, 1)
            return super().answer(request)

    assert "has not cleared" in through(work, WarmReset(), "--until", "clear", status=2)


def test_flags_that_no_probe_wrote(work: Workspace) -> None:
    make(work, CORTEX_M3)

    class Scribbler(GoBetween):
        def reply(self, payload: str) -> None:
            if self.requests[-1] == "c":
                fill_all_but_guards(work, self, 2)
            super().reply(payload)

    assert "what no probe writes" in through(work, Scribbler(), *UNTIL)
    assert "what no probe writes" in reasons(work) and not any(work.line_counts("main.c").values())


class Mishap(GoBetween):
    """Strikes at the second read of the RAM in the second halt."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind, self.reads = kind, 0

    def answer(self, request: str) -> Optional[str]:
        is_ram = request.startswith("m2000") and self.requests.count("c") == 2
        self.reads += is_ram
        if is_ram and (self.reads == 2 or (self.reads > 2 and self.kind == "error")):
            if self.kind == "drop":
                raise ConnectionError
            if self.kind == "error":
                return "E01"
            self.monitor("system_reset")
        return super().answer(request)


@pytest.mark.parametrize("kind, message", [("drop", "closed the connection"),
                                           ("error", "cannot read the target's RAM"),
                                           ("reset", "was reset, or ran, while it was being read")])
def test_mishap_in_mid_read(app: Workspace, kind: str, message: str) -> None:
    between = Mishap(kind)
    said = through(app, between, *UNTIL, "--test-start", "main", status=2)
    assert message in said and "what was read before is in run.ctc" in said
    assert message in reasons(app)
    assert any(app.line_counts("start.c").values()) and not any(app.line_counts("main.c").values())
    assert kind == "drop" or (not between.breakpoints and between.requests[-1] == "D")


class OtherServer(GoBetween):
    """Has the habits that docs/probe.md lists, and every liberty that the protocol allows."""

    def __init__(self, features: str, reset: str, comparators: int = 4) -> None:
        super().__init__()
        self.features, self.reset, self.comparators = features, reset, comparators
        self.replies = 0

    def answer(self, request: str) -> Optional[str]:
        if request.startswith("qSupported"):
            self.client.send("T02thread:1;")
            return self.features
        if request.startswith("qRcmd,"):
            self.client.send("O" + b"a message\n".hex())
            if bytes.fromhex(request[6:]).decode() == self.reset:
                self.monitor("system_reset")
            return "OK"
        if request.startswith(("qqemu", "qXfer", "p", "Z0")):
            return ""
        if request.startswith("Z1") and len(self.breakpoints) == self.comparators:
            return "E0E"
        if request[0] == "m":
            assert int(request.split(",")[1], 16) <= 0x7c
        if request == "D":
            return "OK"
        return super().answer(request)

    def reply(self, payload: str) -> None:
        self.replies += 1
        self.client.send(re.sub(r"0{4}", "0* ", payload), damage=self.replies % 9 == 0)


@pytest.mark.parametrize("features, reset, farewell", [
    ("PacketSize=100;QStartNoAckMode+", "reset halt", ["c", "D"]),
    ("qXfer:features:read+;QStartNoAckMode+;QNonStop+;PacketSize=100", "reset halt", ["D"]),
    ("PacketSize=100;hwbreak+", "machine Reset", ["c", "D"]),
    ("PacketSize=100", "reset", ["c", "D"])], ids=["openocd", "pyocd", "renode", "j-link"])
def test_other_servers(app: Workspace, features: str, reset: str, farewell: list[str]) -> None:
    between = OtherServer(features, reset)
    with emulator(app, CORTEX_M3, halted=False) as qemu:
        serve(app, qemu, "--reset", "--until", "main")
        with between.before(qemu) as port:
            assert "warning" not in serve(app, port, "--reset", *UNTIL)
    assert app.line_counts("main.c")[INSIDE] == 11 and not between.breakpoints
    requests = [request for request in between.requests if request != "-"]
    assert requests[-len(farewell):] == farewell and requests[-len(farewell) - 1][0] == "z"


def test_an_unknown_reset_command(app: Workspace) -> None:
    with emulator(app, CORTEX_M3) as qemu:
        serve(app, qemu, *UNTIL)
        with OtherServer("PacketSize=100", "restart").before(qemu) as port:
            assert "--reset-command" in serve(app, port, "--reset", *UNTIL, status=2)
        with OtherServer("PacketSize=100", "restart").before(qemu) as port:
            serve(app, port, "--reset-command", "restart", *UNTIL)


def test_too_few_breakpoints(app: Workspace) -> None:
    said = through(app, OtherServer("PacketSize=100", "", comparators=1), *UNTIL)
    assert "a reset may go unnoticed" in said and "are not watched" in said
    between = OtherServer("PacketSize=100", "", comparators=1)
    said = through(app, between, *UNTIL, "--test-start", "main", status=2)
    assert "no breakpoint for main" in said and not between.breakpoints


def test_a_reset_that_no_breakpoint_sees(work: Workspace) -> None:
    make(work, CORTEX_M3, main="""void tests_done(void);
        __attribute__((section(".noinit"))) volatile int boots;
        __attribute__((noipa)) void test(void) {}
        int main(void) {
          if (boots++)
            tests_done();
          test();
          *(volatile unsigned *)0xe000ed0c = 0x05fa0004;
          for (;;)
            ;
        }""")
    between = OtherServer("PacketSize=100", "", comparators=2)
    with emulator(work, CORTEX_M3, seed=None) as qemu, between.before(qemu) as port:
        assert "the target was reset" in serve(work, port, *UNTIL, "--test-start", "test")
    assert "was reset" in reasons(work) and work.line_counts("main.c")[6] == 1


def test_a_step_that_enters_an_interrupt(work: Workspace) -> None:
    """QEMU takes none in a step, so this moves the pc and the stack pointer as one would."""
    make(work, CORTEX_M3, main="""
        void tests_done(void);
        __attribute__((noipa)) void test(void) {}
        int main(void) {
          __asm__ volatile("b 1f; nop; nop; interrupt: add sp, #32; b test; 1:");
          test();
          test();
          tests_done();
        }""")

    def word(value: int) -> str:
        return (value & ~1).to_bytes(4, "little").hex()

    class Interrupter(GoBetween):
        steps = 0

        def answer(self, request: str) -> Optional[str]:
            if request == "s" and self.qemu.ask("pf") == word(symbol(work, "test")):
                self.steps += 1
                if self.steps % 2:
                    stack = int.from_bytes(bytes.fromhex(self.qemu.ask("pd")), "little")
                    self.qemu.ask(f"Pd={word(stack - 32)}")
                    self.qemu.ask(f"Pf={word(symbol(work, 'interrupt'))}")
                    return "T05"
            return super().answer(request)

    between = Interrupter()
    through(work, between, *UNTIL, "--test-start", "test")
    assert between.steps == 4 and work.report("coverage")["tests"] == ["test 1", "test 2"]


def test_time_spent_halted_is_taken_out(work: Workspace) -> None:
    """The program's clock is a variable, to which each halt adds a lot."""
    work.write("clock.h", "extern volatile unsigned now;\nextern unsigned SystemCoreClock;\n"
               "#define CT_CLOCK_READ() now\n#define CT_CLOCK_HZ SystemCoreClock\n")
    flags = f"-DCT_BUFFER_BYTES=1024 -include clock.h -I{RUNTIME / 'include'}"
    make(work, CORTEX_M3, "", flags, """
        #include "ct.h"
        void tests_done(void);
        volatile unsigned now;
        unsigned SystemCoreClock = 1;
        __attribute__((noipa)) void test(void) {}
        int main(void) {
          for (unsigned long n = 0; n < 2000; n++) {
            now += 10;
            ct_mark_value(1, n);
            SystemCoreClock = 2000000000;
            if (n == 1000)
              test();
          }
          tests_done();
        }""")
    now = symbol(work, "now")

    class RunningClock(GoBetween):
        def answer(self, request: str) -> Optional[str]:
            if request == "s":
                self.write(now, (self.read(now) + 1_500_000_000) % 2**32)
            return super().answer(request)

    def lags() -> list[int]:
        trace = work.report("trace")
        assert trace["clock"]["ticks_per_second"] == 2e9 and len(trace["events"]) == 2000
        return [10 * event["value"] - (event["time"] - trace["events"][0]["time"])
                for event in trace["events"]]

    through(work, RunningClock(), *UNTIL)
    assert set(lags()) == {0} and reasons(work, "trace") == ""
    through(work, RunningClock(), *UNTIL, "--test-start", "test")
    assert lags() == [0] * 1001 + [10] * 999
    assert "the clock was not read at 1 of the debugger's halts" in reasons(work, "trace")


@pytest.mark.parametrize("first, flags, is_exact", [
    ("kernel_start", "", False), ("z_cstart", "", True),
    ("kernel_start", "-DCT_CLOCK_STOPS_IN_HALT=1", True)])
def test_the_halt_after_start_up_need_not_cost_time(work: Workspace, first: str, flags: str,
                                                    is_exact: bool) -> None:
    """A kernel sends events before it calls main."""
    make(work, CORTEX_M3, "--clock=user --clock-hz=1000",
         f"{flags} -I{RUNTIME / 'include'} -Wl,--wrap=main -Wl,--defsym=__wrap_main={first}", f"""
        #include "ct.h"
        #include <stdint.h>
        void tests_done(void);
        uint32_t ct_clock(void) {{ static uint32_t now; return now += 10; }}
        __attribute__((noipa)) int main(void) {{ ct_mark(2); tests_done(); }}
        void {first}(void) {{ ct_mark(1); main(); }}""")
    through(work, GoBetween(), *UNTIL)
    assert [event["mark"] for event in work.report("trace")["events"]] == [1, 2]
    assert (reasons(work, "trace") == "") == is_exact
