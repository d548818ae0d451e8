"""--calls=switchable: probes that do nothing until they are enabled."""
import re

import pytest

from debugger import debug
from targets import CORTEX_M0, CORTEX_M3, RISCV32, Target
from workspace import RUNTIME, Workspace

SWITCHABLE = ["--coverage=none", "--calls=switchable"]
INCLUDE = f"-I{RUNTIME}/include"
GDB_COMMAND = f"source {RUNTIME}/gdb/ct_calls.py"

KINDS = """#include <ct_switch.h>
volatile int sink;
static __attribute__((noinline)) void uart_static(void) { sink = 1; }
__attribute__((weak)) void uart_weak(void) { sink = 2; }
__attribute__((noinline, section(".text.own"))) void uart_placed(void) { sink = 3; }
static inline __attribute__((always_inline)) void uart_inlined(void) { sink = 4; }
void uart_poll(void) { sink = 5; }
void uart_dead(void) { sink = 6; }
void timer(void) { sink = 7; }
void all(void) {
  uart_static(), uart_weak(), uart_placed(), uart_inlined(), uart_inlined(), uart_poll(), timer();
}
int exercise(void) {
  int wrong = ct_calls_enable("nothing*") != 0;
  all();
  wrong |= ct_calls_enable("uart_*, -uart_p?ll") < 10;
  all();
  wrong |= ct_calls_disable("*") < 10;
  all();
  return wrong;
}
"""
CHOSEN = {"uart_static": 1, "uart_weak": 1, "uart_placed": 1, "uart_inlined": 2}


def calls(work: Workspace) -> dict[str, int]:
    rows = work.report("profile")["functions"]
    return {row["name"]: row["calls"] for row in rows if row["calls"]}


@pytest.mark.parametrize("compiler, runner", [
    ("gcc -O2", ""), ("gcc -O2 -flto -static", ""), ("clang-19 -O0 -fuse-ld=lld", ""),
    ("powerpc-linux-gnu-gcc -O2", "qemu-ppc -L /usr/powerpc-linux-gnu")])
def test_every_kind_of_function_on_linux(work: Workspace, compiler: str, runner: str) -> None:
    work.write("app.c", KINDS + "int main(void) { return exercise(); }\n")
    work.run("ct-cc", *SWITCHABLE, *compiler.split(), INCLUDE, "-ffunction-sections",
             "-Wl,--gc-sections", "app.c", "-o", "app")
    assert "uart_dead" not in work.run("nm", "app").stdout
    work.run(*runner.split(), "./app")
    assert calls(work) == CHOSEN
    work.run(*runner.split(), "./app", CT_CALLS="timer")
    assert calls(work) == {**CHOSEN, "timer": 2}


@pytest.mark.parametrize("compiler", ["g++", "clang++-19"])
def test_templates_in_two_modules_and_the_debugger(work: Workspace, compiler: str) -> None:
    work.write("net.h", """namespace net {
template <class T> __attribute__((noinline)) T twice(T value) { return value + value; }
struct Port {};
constexpr int operator%(Port, Port) { return 1; }
}
int in_library(int);
""")
    work.write("one.cpp", '#include "net.h"\nint in_library(int n) { return net::twice(n); }\n')
    work.write("two.cpp", '#include "net.h"\nint other(int n) { return net::twice(n); }\n')
    work.write("app.cpp", """#include "net.h"
static_assert(net::Port() % net::Port() == 1, "still a constant");
int main(int n, char **) { return in_library(n) + net::twice(1L) + net::Port() % net::Port() - 5; }
""")
    build = ["ct-cc", *SWITCHABLE, compiler, "-O1", "-g"]
    work.run(*build, "-shared", "-fPIC", "one.cpp", "two.cpp", "-o", "libnet.so")
    work.run(*build, "app.cpp", "-L.", "-lnet", "-Wl,-rpath,.", "-o", "app")
    work.run("./app", CT_CALLS="net::*")
    assert calls(work) == {"net::twice": 2, "net::operator%": 1}
    debug(work, "app",
          f"{GDB_COMMAND}\nbreak main\ncontinue\nct-calls on *,-net::*,-main\ncontinue")
    assert calls(work) == {"in_library": 1}


def test_a_disabled_probe_is_one_no_op(work: Workspace) -> None:
    work.write("app.c", """volatile int sink;
__attribute__((noipa)) void leaf(void) { sink = 1; }
int main(void) { for (int i = 0; i < 1000; i++) leaf(); }
""")

    def instructions(*launcher: str) -> int:
        work.run(*launcher, "gcc", "-O2", "app.c", "-o", "app")
        counted = work.run("valgrind", "--tool=callgrind", "--toggle-collect=leaf", "./app").stderr
        return int(re.findall(r"Collected : (\d+)", counted)[0])

    plain = instructions()
    assert instructions("ct-cc", *SWITCHABLE) == plain + 2 * 1000
    assert work.run("objdump", "--disassemble=leaf", "app").stdout.count("nopw") == 2


@pytest.mark.parametrize("compiler", ["gcc", "gcc -masm=intel", "clang-19"])
def test_an_enabled_probe_keeps_every_register(work: Workspace, compiler: str) -> None:
    """Enough calls to fill buffers, so that the C library runs inside a probe too."""
    work.write("app.c", """#include <stdio.h>
typedef double wide __attribute__((vector_size(32)));
__attribute__((noinline)) wide mix(wide a, wide b, long c, long d, long e, long f, long g, long h) {
  volatile long in_red_zone = c;
  return a * 0.5 + b + (double)(in_red_zone + (d ^ e) + f * g - h);
}
int main(int n, char **v) {
  wide sum = {1, 2, 3, n};
  for (long i = 0; i < 20000; i++)
    sum = mix(sum, (wide){i, -i, n, 1}, i, i + n, i * 3, n, i >> 2, 7 * n);
  printf("%a %a %a %a", sum[0], sum[1], sum[2], sum[3]);
}""")
    work.run("ct-cc", *SWITCHABLE, *compiler.split(), "-O2", "-march=native", "app.c", "-o", "app")
    assert work.run("./app").stdout == work.run("./app", CT_CALLS="*").stdout
    assert calls(work) == {"main": 1, "mix": 20000}


def test_toggling_under_busy_threads_loses_only_calls_in_flight(work: Workspace) -> None:
    work.write("app.c", """#include <ct_switch.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
/* Odd while a switch is under way; 2 modulo 4 while the probes are on. */
static _Atomic unsigned phase, finished, surely_on, in_flight;
__attribute__((noipa)) static unsigned work(unsigned value) { return value * 3; }
static void *busy(void *unused) {
  for (unsigned round = 0; !finished; round++) {
    unsigned before = phase;
    if (work(round) != round * 3)
      _exit(1);
    if (before % 2 || phase != before)
      in_flight++;
    else if (before % 4 == 2)
      surely_on++;
    if (round % 256 == 0)
      usleep(1);
  }
  return unused;
}
int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, busy, NULL);
  for (int i = 0; i < 400; i++) {
    phase++;
    (i % 2 ? ct_calls_disable : ct_calls_enable)("work");
    phase++;
    usleep(200);
  }
  finished = 1;
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
  printf("%u %u\\n", surely_on, in_flight);
}""")
    work.run("ct-cc", *SWITCHABLE, "gcc", "-O2", INCLUDE, "app.c", "-o", "app")
    surely_on, in_flight = map(int, work.run("./app").stdout.split())
    assert 0 < surely_on <= calls(work)["work"] <= surely_on + in_flight


FIRMWARE = KINDS + """#include <board.h>
#include <ct.h>
int main(void) { int wrong = exercise(); ct_dump(board_sink, 0); return wrong; }
"""


@pytest.mark.parametrize("target, in_ram", [(CORTEX_M3, True), (CORTEX_M3, False),
                                            (CORTEX_M0, False), (RISCV32, False)],
                         ids=["m3-patched", "m3", "m0", "riscv"])
def test_firmware_by_api_and_debugger(work: Workspace, target: Target, in_ram: bool) -> None:
    """What mps2-an385 has at the place of flash is RAM."""
    work.write("app.c", FIRMWARE)
    target.build(work, ["app.c"], instrument=SWITCHABLE + ["--code-in-ram"] * in_ram)
    symbols = work.run("nm", "app.elf").stdout
    assert "uart_dead" not in symbols
    assert bool(re.search(r"ct_switch_\d", symbols)) != in_ram
    target.run(work)
    assert calls(work) == CHOSEN
    target.debug(work, GDB_COMMAND, "break main", "break board_exit", "continue",
                 "ct-calls on timer", "continue")
    assert calls(work) == {**CHOSEN, "timer": 2}


def test_a_compiler_without_inline_assembly_is_refused(work: Workspace) -> None:
    work.write("app.c", "int main(void) { return 0; }\n")
    refused = work.run("ct-cc", *SWITCHABLE, "tcc", "-c", "app.c", status=2)
    assert "needs GCC or Clang" in refused.stderr
