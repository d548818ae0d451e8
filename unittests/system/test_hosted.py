"""Programs under Linux: however they end, with threads, signals, children and libraries."""
import signal
import time
from typing import Any

import pytest

from workspace import RUNTIME, Workspace

HEADERS = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in (
    "ct", "dlfcn", "errno", "fcntl", "pthread", "setjmp", "signal", "stdio", "stdlib", "string",
    "sys/time", "sys/wait", "unistd"))


def build(work: Workspace, name: str, text: str, options: str, compiler: str = "gcc",
          output: str = "app") -> None:
    """`compiler` may be followed by flags, which go after the source."""
    work.write("all.h", HEADERS)
    work.write(name, '#include "all.h"\n' + text)
    command, *flags = compiler.split()
    work.run("ct-cc", *options.split(), command, f"-I{RUNTIME}/include", name, *flags, "-o", output)


def line_of(work: Workspace, name: str, marker: str) -> int:
    lines = (work.folder / name).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"/* {marker} */" in line)


def counts(work: Workspace, name: str, markers: str, *captures: str) -> list[int]:
    found = work.line_counts(name, *captures)
    return [found[line_of(work, name, marker)] for marker in markers.split()]


def leaks(report: Any) -> list[tuple[int, int]]:
    return sorted((leak["line"], leak["bytes"]) for leak in report["leaks"])


def calls(work: Workspace, *captures: str) -> dict[str, int]:
    return {row["name"]: row["calls"] for row in work.report("profile", *captures)["functions"]}


def captures(work: Workspace) -> list[str]:
    return sorted(path.name for path in work.folder.glob("*.ctc"))


ENDINGS = """
void *kept;
static int dive(volatile char *outer) { volatile char frame[4096]; return dive(frame) + *outer; }
static void step(void) { kept = malloc(7); /* leak */ }
int main(int argc, char **argv) {
  for (int i = 0; i < 3; i++)
    step(); /* before */
  switch (argv[1][0]) {
  case 'e': _exit(5);
  case 'k': raise(SIGKILL); break;
  case 'a': abort();
  case 't': raise(SIGTERM); break;
  case 'o': dive(argv[0]); break;
  case 'x': execl("/bin/true", "true", NULL);
  }
  return puts("went on"); /* after */
}
"""


def test_results_outlive_every_ending(work: Workspace) -> None:
    build(work, "app.c", ENDINGS, "--probe=count --memory --calls")
    for ending, status in (("exit", 5), ("kill", -signal.SIGKILL), ("abort", -signal.SIGABRT),
                           ("term", -signal.SIGTERM), ("overflow", -signal.SIGSEGV), ("x", 0)):
        work.run("./app", ending, status=status)
        assert counts(work, "app.c", "before after") == [3, 0], ending
        assert calls(work)["step"] == 3
        assert leaks(work.report("memory")) == [(line_of(work, "app.c", "leak"), 21)]


def test_counters_outside_the_file_are_written_on_a_fatal_signal(work: Workspace) -> None:
    build(work, "app.c", ENDINGS, "--probe=count --counter-section=elsewhere")
    work.run("./app", "term", status=-signal.SIGTERM)
    assert counts(work, "app.c", "before after") == [3, 0]
    warnings = work.run("ct-report", "coverage", "run.ctc").stderr.splitlines()
    assert len(warnings) == 1 and "died of signal 15" in warnings[0]
    work.run("./app", "kill", status=-signal.SIGKILL)
    assert "are missing" in work.run("ct-report", "coverage", "run.ctc").stderr


@pytest.mark.parametrize("compiler, runner", [
    ("gcc -O2 -static", ""), ("gcc -O2 -flto", ""), ("tcc", ""),
    ("clang-19 -O2 -fuse-ld=lld -ffunction-sections -Wl,--gc-sections", ""),
    ("arm-linux-gnueabihf-gcc -O2", "qemu-arm -L /usr/arm-linux-gnueabihf"),
    ("powerpc-linux-gnu-gcc -O2", "qemu-ppc -L /usr/powerpc-linux-gnu")])
def test_each_toolchain(work: Workspace, compiler: str, runner: str) -> None:
    build(work, "app.c", ENDINGS, "--probe=count --memory", compiler)
    for ending, status, after in (("kill", -signal.SIGKILL, 0), ("normal", 8, 1)):
        work.run(*runner.split(), "./app", ending, status=status)
        assert counts(work, "app.c", "before after") == [3, after]
        assert leaks(work.report("memory")) == [(line_of(work, "app.c", "leak"), 21)]


def test_units_from_a_table_and_times_from_zero(work: Workspace) -> None:
    build(work, "app.c", ENDINGS, "--probe=count --calls --unit-table")
    started = time.monotonic()
    work.run("./app", "kill", status=-signal.SIGKILL)
    elapsed = time.monotonic() - started
    assert counts(work, "app.c", "before after") == [3, 0]
    trace = work.report("trace")
    assert 0 < trace["events"][-1]["time"] / trace["clock"]["ticks_per_second"] < elapsed


def test_the_program_sees_no_difference(work: Workspace) -> None:
    build(work, "app.c", """
int main(void) {
  int at_start = errno, handled = 0;
  struct sigaction action;
  for (int number = 1; number < 32; number++)
    handled += !sigaction(number, NULL, &action) && action.sa_handler != SIG_DFL &&
               action.sa_handler != SIG_IGN;
  printf("%d %d %d", at_start, handled, open("/dev/null", O_RDONLY));
  closefrom(3);
  dup2(open("mine", O_WRONLY | O_CREAT, 0600), 900);
  if (chdir("/"))
    return 1;
  errno = EDOM;
  for (int i = 0; i < 20000; i++)
    free(malloc(1)); /* loop */
  printf(" %d\\n", errno == EDOM);
}""", "--probe=count --memory")
    assert work.run("./app", CT_CAPTURE="run.ctc").stdout == "0 0 3 1\n"
    assert (work.folder / "mine").read_bytes() == b""
    assert counts(work, "app.c", "loop") == [20000]

    failed = work.run("./app", CT_CAPTURE="missing/run.ctc")
    assert failed.stdout == "0 0 3 1\n"
    assert "missing/run.ctc: No such file or directory" in failed.stderr


def test_threads_are_tasks_and_share_one_heap(work: Workspace) -> None:
    build(work, "app.c", """
static void *slot;
static void trade(void) { free(__atomic_exchange_n(&slot, malloc(24), __ATOMIC_ACQ_REL)); /* m */ }
static void *worker(void *name) {
  for (int i = 0; i < 10000; i++)
    trade();
  pthread_setname_np(pthread_self(), name);
  return NULL;
}
int main(void) {
  char *names[] = {"north", "south", "east", "west"};
  pthread_t threads[2];
  for (int pair = 0; pair < 2; pair++) {
    for (int i = 0; i < 2; i++)
      pthread_create(&threads[i], NULL, worker, names[2 * pair + i]);
    for (int i = 0; i < 2; i++)
      pthread_join(threads[i], NULL);
  }
}""", "--memory --calls")
    work.run("./app")
    memory = work.report("memory")
    assert (leaks(memory), memory["errors"]) == ([(line_of(work, "app.c", "m"), 24)], [])
    assert calls(work) == {"main": 1, "worker": 4, "trade": 40000}
    assert {task["name"] for task in work.report("tasks")["tasks"]} == {
        "app", "north", "south", "east", "west"}


SIGNALS = """
static volatile int ticks, spins;
static sigjmp_buf again;
static void tick(void) { ticks++; }
static void spin(void) { spins++; }
static void on_alarm(int number) {
  tick();
  if (JUMP)
    siglongjmp(again, 1);
}
int main(void) {
  struct itimerval often = {{0, 150}, {0, 150}}, never = {{0, 0}, {0, 0}};
  signal(SIGALRM, on_alarm);
  if (!sigsetjmp(again, 1))
    setitimer(ITIMER_REAL, &often, NULL);
  while (ticks < 100)
    spin();
  setitimer(ITIMER_REAL, &never, NULL);
  printf("%d %d\\n", ticks, spins);
}"""


@pytest.mark.parametrize("jumps", [0, 1])
def test_signal_handlers_send_events(work: Workspace, jumps: int) -> None:
    build(work, "app.c", SIGNALS, "--coverage=none --calls", f"gcc -DJUMP={jumps}")
    ticks, spins = map(int, work.run("./app").stdout.split())
    seen = calls(work)
    assert seen["tick"] == ticks
    assert spins <= seen["spin"] <= spins + jumps * ticks


@pytest.mark.parametrize("fork", ["fork", "_Fork"])
def test_a_child_has_a_capture_of_its_own(work: Workspace, fork: str) -> None:
    build(work, "app.c", f"""
int main(int argc, char **argv) {{
  void *block = malloc(5); /* before */
  if (argc > 1)
    return free(block), 0; /* spawned */
  if ({fork}() == 0) {{
    free(block);
    exit(!malloc(9)); /* child */
  }}
  wait(NULL); /* parent */
  free(block);
  return system("./app again");
}}""", "--probe=count --memory")
    work.run("./app")
    assert len(captures(work)) == 3
    assert counts(work, "app.c", "before child parent spawned") == [1, 0, 1, 0]
    assert counts(work, "app.c", "before child parent spawned", *captures(work)) == [2, 1, 1, 1]
    memory = work.report("memory", *captures(work))
    assert (leaks(memory), memory["errors"]) == ([(line_of(work, "app.c", "child"), 9)], [])


@pytest.mark.parametrize("program_is_instrumented", [True, False])
def test_libraries_come_and_go(work: Workspace, program_is_instrumented: bool) -> None:
    options = "--probe=count --memory --calls"
    build(work, "linked.c", """
static void *held;
void hold(void *block) { held = block; }
__attribute__((destructor)) static void drop(void) { free(held); /* dropped */ }
""", options, "gcc -shared -fPIC", "liblinked.so")
    build(work, "plugin.c", "void *make(void) { return malloc(11); /* made */ }\n", options,
          "gcc -shared -fPIC", "plugin.so")
    build(work, "app.c", """
void hold(void *);
int main(int argc, char **argv) {
  for (int round = 0; round < 3; round++) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW | RTLD_LOCAL);
    hold(((void *(*)(void))dlsym(plugin, "make"))());
    if (argc > 1 && round == 1)
      raise(SIGKILL);
    dlclose(plugin);
  }
}""", options, "gcc -L. -llinked -Wl,-rpath,.")
    if not program_is_instrumented:
        work.run("gcc", f"-I{RUNTIME}/include", "app.c", "-L.", "-llinked", "-Wl,-rpath,.", "-oapp")
    work.run("./app")
    assert captures(work) == ["run.ctc"]
    assert counts(work, "plugin.c", "made") + counts(work, "linked.c", "dropped") == [3, 1]
    assert leaks(work.report("memory")) == [(line_of(work, "plugin.c", "made"), 22)]
    work.run("./app", "die", status=-signal.SIGKILL)
    assert counts(work, "plugin.c", "made") + counts(work, "linked.c", "dropped") == [2, 0]


def test_named_dumps_and_reset(work: Workspace) -> None:
    build(work, "app.c", """
static void setup(void) { puts("s"); /* setup */ }
static void test(void) { puts("t"); /* test */ }
int main(int argc, char **argv) {
  setup();
  ct_reset();
  test();
  ct_dump_named("first test", NULL, NULL);
  test();
  if (argc > 1)
    _exit(0);
}""", "--probe=count")
    for arguments in ([], ["quit"]):
        work.run("./app", *arguments)
        assert counts(work, "app.c", "setup test") == [0, 2]
        assert "first test" in work.run("ct-report", "coverage", "--format=json", "run.ctc").stdout


CROSSING = """
void *kept[8];
int main(void) {
  char *line = malloc(2);
  size_t size = 2;
  FILE *text = fmemopen("longer than two bytes, and than the smallest block\\n", 51, "r");
  getline(&line, &size, text);
  fclose(text);
  free(line);
  kept[0] = strdup("abc"); /* a */
  kept[1] = strndup("abcdef", 2); /* b */
  kept[2] = aligned_alloc(64, 128); /* c */
  posix_memalign(&kept[3], 32, 40); /* d */
  kept[4] = reallocarray(calloc(2, 2), 5, 10); /* e */
  errno = 0;
  kept[5] = reallocarray(kept[4], size << 40, size << 40); /* f */
  return errno != ENOMEM || posix_memalign(&kept[6], 3, 8) != EINVAL;
}"""


@pytest.mark.parametrize("compiler", ["gcc", "gcc -static"])
def test_blocks_cross_into_the_c_library(work: Workspace, compiler: str) -> None:
    build(work, "app.c", CROSSING, "--memory", compiler)
    work.run("./app")
    memory = work.report("memory")
    assert leaks(memory) == [(line_of(work, "app.c", marker), size)
                             for marker, size in zip("abcde", (4, 3, 128, 40, 50))]
    assert [(error["kind"], error["line"]) for error in memory["errors"]] == [
        ("out-of-memory", line_of(work, "app.c", "f"))]


def test_a_sanitizer_keeps_its_allocator(work: Workspace) -> None:
    build(work, "app.c", "int main(int n, char **v) { char *p = malloc(4); return p[n + 3]; }",
          "--memory", "gcc -fsanitize=address")
    assert "heap-buffer-overflow" in work.run("./app", status=1).stderr


def test_own_allocators_and_wrappers_stay_in_use(work: Workspace) -> None:
    work.write("own.c", """#include <stdio.h>
#include <string.h>
static char arena[1 << 20] __attribute__((aligned(16))), *next = arena;
void *malloc(size_t size) { return (next += (size + 15) & ~15) - ((size + 15) & ~15); }
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void free(void *block) {}
int is_own(char *block) { return block >= arena && block < next; }
void *ct_calloc(size_t count, size_t size, unsigned long tag) { puts("own wrapper"); return 0; }
""")
    work.run("gcc", "-c", "own.c")
    build(work, "app.c", """int is_own(void *);
int main(void) {
  char *text;
  asprintf(&text, "made by the library");
  free(text);
  return !is_own(text) || calloc(1, 1) || !is_own(malloc(6)); /* leak */
}""", "--memory", "gcc own.o")
    assert work.run("./app").stdout == "own wrapper\n"
    memory = work.report("memory")
    assert (leaks(memory), memory["errors"]) == ([(line_of(work, "app.c", "leak"), 6)], [])


def test_operator_new_reports_failure_and_uses_replacements(work: Workspace) -> None:
    build(work, "app.cpp", """#include <memory>
#include <new>
alignas(16) static char arena[256];
static size_t used;
void *operator new(size_t size) {
  if (size > 64)
    throw std::bad_alloc();
  return arena + (used += 64) - 64;
}
void operator delete(void *block) noexcept { *(char *)block = 0; }
int main() {
  std::unique_ptr<int> owned(new int);
  delete std::make_unique<int>().release();
  try {
    return !new char[100]; /* throws */
  } catch (std::bad_alloc &) {
  }
  if (new (std::nothrow) char[200]) /* null */
    return 1;
  return (char *)new short != arena + 128; /* leak */
}""", "--memory", "g++")
    work.run("./app")
    memory = work.report("memory")
    assert leaks(memory) == [(line_of(work, "app.cpp", "leak"), 2)]
    assert [(error["kind"], error["line"]) for error in memory["errors"]] == [
        ("out-of-memory", line_of(work, "app.cpp", marker)) for marker in ("throws", "null")]


def test_the_bare_metal_operator_delete_sees_library_code(work: Workspace) -> None:
    """Linked without --memory, so that nothing stands in front of free."""
    build(work, "app.cpp", """#include <memory>
int *volatile kept;
int main() {
  std::unique_ptr<int[]> owner(kept = new int[2]);
  kept = new int[3]; /* leak */
}""", "--memory", "g++ -c -std=c++11 -fno-exceptions", "app.o")
    work.run("g++", "-U__linux__", "-std=c++11", "-fno-exceptions", "-Wall", "-Werror", "-c",
             RUNTIME / "src" / "ct_mem.cxx")
    work.run("ct-cc", "g++", "app.o", "ct_mem.o", "-o", "app")
    work.run("./app")
    assert leaks(work.report("memory")) == [(line_of(work, "app.cpp", "leak"), 12)]


def test_exit_from_a_handler_while_threads_run_and_the_disk_limit(work: Workspace) -> None:
    build(work, "app.c", """
static void *churn(void *unused) { for (;;) free(malloc(8)); }
static void *brief(void *unused) { return unused; }
static void leave(int number) { exit(4); }
int main(void) {
  pthread_t thread;
  for (int i = 0; i < 50; i++)
    pthread_create(&thread, NULL, brief, NULL), pthread_join(thread, NULL);
  pthread_create(&thread, NULL, churn, NULL);
  signal(SIGALRM, leave);
  ualarm(2000, 0);
  churn(NULL);
}""", "--memory --calls")
    work.run("./app", status=4)
    seen = calls(work)
    assert (seen["brief"], seen["leave"], work.report("memory")["errors"]) == (50, 1, [])
    assert "File too large" in work.run("sh", "-c", "ulimit -f 20; ./app", status=4).stderr
