"""The hosted runtime stays out of the program's way: its mocks, plug-ins, sanitizers and malloc."""
import pytest

from test_hosted import build, calls, captures, counts, leaks, line_of
from workspace import RUNTIME, Workspace

EVERYTHING = "--probe=count --memory --calls"
ARM = ("arm-linux-gnueabihf-gcc", "qemu-arm -L /usr/arm-linux-gnueabihf")
POWERPC = ("powerpc-linux-gnu-gcc", "qemu-ppc -L /usr/powerpc-linux-gnu")


@pytest.mark.parametrize("compiler", ["gcc -O0", "gcc -O3", "clang-19 -O0", "clang-19 -O2", "tcc",
                                      f"{ARM[0]} -O2", f"{POWERPC[0]} -O2"])
def test_the_runtime_names_only_what_is_reserved(work: Workspace, compiler: str) -> None:
    work.run(*compiler.split(), "-fPIC", "-c", RUNTIME / "ports/hosted/ct_hosted.c", "-o", "rt.o")
    needed = set(work.run("nm", "--undefined-only", "--just-symbols", "rt.o").stdout.split())
    assert "__register_atfork" in needed
    assert needed <= {
        "_GLOBAL_OFFSET_TABLE_", "__aeabi_uidivmod", "__backtrace", "__cxa_atexit", "__getauxval",
        "__environ", "__pthread_key_create",
        "__pthread_setcancelstate", "__pthread_setspecific", "__register_atfork", "__sigaction",
        "__stack_chk_fail", "__start_ct_counters", "__start_ct_units", "__stop_ct_units",
        "__tsan_acquire", "__tsan_release", "_r_debug", "ct_heap_is_whole"}


MOCKED = """open open64 close read write pread pwrite pwrite64 mmap mmap64 munmap mprotect madvise
    fstat fstat64 stat stat64 fcntl fcntl64 flock unlink ftruncate ftruncate64 getcwd realpath
    getpid gettid syscall prctl sysconf getauxval clock_gettime usleep sigaction signal raise
    sigaltstack sigfillset pthread_sigmask pthread_self pthread_key_create
    pthread_getspecific pthread_setspecific pthread_setcancelstate pthread_atfork snprintf dlsym
    dladdr backtrace""".split()
# The static C library needs these for itself, and so they can only be mocked in front of it.
MOCKED_IF_DYNAMIC = """getenv strlen strcmp strstr strtoul strerror memcpy memmove memset memcmp
    pthread_mutex_lock dl_iterate_phdr __errno_location __cxa_atexit __register_atfork
    __sigaction""".split()

WORKER = """
void *kept;
static void *step(void *unused) { return kept = malloc(7); /* leak */ }
int main(void) {
  pthread_t thread;
  step(NULL);
  pthread_create(&thread, NULL, step, NULL);
  return pthread_join(thread, NULL);
}"""


def check_worker(work: Workspace) -> None:
    assert counts(work, "app.c", "leak") == [2]
    assert calls(work) == {"main": 1, "step": 2}
    assert leaks(work.report("memory")) == [(line_of(work, "app.c", "leak"), 14)]


@pytest.mark.parametrize("compiler, runner, linking", [
    ("gcc", "", ""), ("gcc", "", "-static"), ("gcc", "", "-static-pie"), ("gcc", "", "--wrap"),
    ("clang-19 -fuse-ld=lld", "", ""), ("tcc", "", ""), (*ARM, ""), (*ARM, "-static"),
    (*POWERPC, ""), (*POWERPC, "-static")])
def test_no_mock_is_called(work: Workspace, compiler: str, runner: str, linking: str) -> None:
    names = MOCKED + ([] if "static" in linking else MOCKED_IF_DYNAMIC)
    if linking == "--wrap":
        linking = "-Wl" + "".join(f",--wrap={name}" for name in names)
        names = [f"__wrap_{name}" for name in names]
    work.write("mocks.c", "void _exit(int);\n" + "".join(
        f"void {name}(void) {{ _exit({number}); }}\n" for number, name in enumerate(names, 1)))
    work.run(compiler.split()[0], "-w", "-fno-builtin", "-c", "mocks.c")
    build(work, "app.c", WORKER, EVERYTHING, f"{compiler} mocks.o {linking}")
    status = work.run(*runner.split(), "./app", status=None).returncode
    assert status == 0, names[status - 1] if status > 0 else status
    check_worker(work)
    failed = work.run(*runner.split(), "./app", CT_CAPTURE="missing/run.ctc")
    assert "No such file or directory" in failed.stderr


def test_a_processor_without_a_stub_uses_the_c_library(work: Workspace) -> None:
    work.run("gcc", "-O2", "-fPIC", "-DCT_LIBC_SYSTEM_CALLS", "-c",
             RUNTIME / "ports/hosted/ct_hosted.c", RUNTIME / "src/ct_malloc.c")
    build(work, "app.c", WORKER, EVERYTHING + " --link-runtime=false",
          "gcc ct_malloc.o ct_hosted.o")
    work.run("./app")
    check_worker(work)


def test_events_before_the_c_library_has_started_are_reported_lost(work: Workspace) -> None:
    work.write("app.c", """#include <stddef.h>
void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}
int main(void) { return 0; }""")
    work.run("ct-cc", "--calls", "gcc", "-static", "-fno-builtin", "app.c", "-o", "app")
    work.run("./app")
    assert calls(work)["main"] == 1
    assert "lost" in work.run("ct-report", "profile", "run.ctc").stderr


@pytest.mark.parametrize("compiler, runner", [("gcc", ""), ("gcc -static", ""), ARM])
def test_threads_on_one_stack_are_told_apart(work: Workspace, compiler: str, runner: str) -> None:
    """Each also sends events in the last round of destructors, after the runtime's own."""
    build(work, "app.c", """
static pthread_key_t key;
static void linger(void *value) { pthread_setspecific(key, value); }
static void *worker(void *value) { return pthread_setspecific(key, value), NULL; }
int main(void) {
  pthread_t thread;
  pthread_key_create(&key, linger);
  for (int i = 0; i < 5; i++)
    pthread_create(&thread, NULL, worker, &key), pthread_join(thread, NULL);
}""", "--calls", compiler)
    work.run(*runner.split(), "./app")
    assert calls(work) == {"main": 1, "worker": 5, "linger": 20}
    assert len(work.report("tasks")["tasks"]) == 6


PLUGIN_HOST = """
enum { PLUGINS = 60 };
static void *plugins[PLUGINS];
static pthread_barrier_t closed;
static int enter(int i) { return ((int (*)(int))dlsym(plugins[i], "entry"))(i); }
static void *worker(void *unused) {
  enter(0);
  pthread_barrier_wait(&closed);
  pthread_barrier_wait(&closed);
  enter(1);
  pthread_setname_np(pthread_self(), "late");
  return NULL;
}
int main(void) {
  char name[32];
  pthread_t thread;
  pthread_key_t key;
  for (int i = 0; i < PLUGINS; i++) {
    sprintf(name, "./plugin%d.so", i);
    if (!(plugins[i] = dlopen(name, RTLD_NOW)))
      return fputs(dlerror(), stderr), 1;
    if (enter(i) != i)
      return 2;
  }
  pthread_barrier_init(&closed, NULL, 2);
  pthread_create(&thread, NULL, worker, NULL);
  pthread_barrier_wait(&closed);
  dlclose(plugins[0]);
  pthread_barrier_wait(&closed);
  pthread_join(thread, NULL);
  for (int i = 1; i < PLUGINS; i++)
    dlclose(plugins[i]);
  if (fork() == 0)
    _exit(0);
  int status;
  wait(&status);
  return status || pthread_key_create(&key, NULL) || key > 1;
}"""


@pytest.mark.parametrize("host_is_instrumented", [False, True])
def test_many_plugins_with_large_thread_local_data(work: Workspace,
                                                   host_is_instrumented: bool) -> None:
    build(work, "plugin.c", """
static __thread char scratch[1 << 16];
int entry(int i) { free(malloc(1)); return scratch[i] = i; /* entry */ }
""", EVERYTHING, "gcc -shared -fPIC", "plugin.so")
    for number in range(60):
        work.write(f"plugin{number}.so", (work.folder / "plugin.so").read_bytes())
    build(work, "app.c", PLUGIN_HOST, EVERYTHING)
    if not host_is_instrumented:
        work.run("gcc", f"-I{RUNTIME}/include", "app.c", "-o", "app")
    work.run("./app")
    assert len(captures(work)) == 1 + host_is_instrumented  # the child's
    assert counts(work, "plugin.c", "entry") == [62]
    assert calls(work)["entry"] == 62
    assert {task["name"] for task in work.report("tasks")["tasks"]} == {"app", "late"}


def test_a_plugin_is_recorded_after_the_environment_is_cleared(work: Workspace) -> None:
    build(work, "plugin.c", "int entry(void) { return 0; /* entry */ }\n", "--probe=count",
          "gcc -shared -fPIC", "plugin.so")
    work.write("app.c", """#include "all.h"
int main(void) {
  clearenv();
  errno = EDOM;
  void *plugin = dlopen("./plugin.so", RTLD_NOW);
  return ((int (*)(void))dlsym(plugin, "entry"))() || errno != EDOM;
}""")
    work.run("gcc", f"-I{RUNTIME}/include", "app.c", "-o", "app")
    work.run("./app")
    assert counts(work, "plugin.c", "entry", *captures(work)) == [1]


def test_floating_point_flags_stay_clear(work: Workspace) -> None:
    work.write("app.c", "#include <fenv.h>\n#include <stdlib.h>\n"
                        "int main(void) { free(malloc(1)); return fetestexcept(FE_ALL_EXCEPT); }\n")
    work.run("ct-cc", "--calls", "--memory", "gcc", "app.c", "-lm", "-o", "app")
    work.run("./app")


RACE = """#include <ct_hooks.h>
int shared, guarded, turn;
static void busy(void) { free(malloc(1)); }
static void *worker(void *second) {
  while (second && !__atomic_load_n(&turn, __ATOMIC_RELAXED))
    usleep(100);
  for (int i = 0; i < 3000; i++) /* enough to fill a buffer, and so to take the runtime's lock */
    busy();
  if (getenv("RACE")) {
    shared++;
  } else {
    unsigned long state = ct_lock();
    guarded++;
    ct_unlock(state);
  }
  for (int i = 0; i < 3000; i++)
    busy();
  __atomic_store_n(&turn, 1, __ATOMIC_RELAXED);
  return NULL;
}
int main(void) {
  pthread_t first, second;
  pthread_create(&second, NULL, worker, &second);
  pthread_create(&first, NULL, worker, NULL);
  return pthread_join(first, NULL) || pthread_join(second, NULL);
}"""


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_thread_sanitizer_sees_the_programs_races_and_no_more(work: Workspace,
                                                              compiler: str) -> None:
    build(work, "app.c", RACE, "--probe=atomic --memory --calls", f"{compiler} -fsanitize=thread")
    assert work.run("./app").stderr == ""
    memory = work.report("memory")
    assert (calls(work)["busy"], memory["leaks"], memory["errors"]) == (12000, [], [])
    report = work.run("./app", status=66, RACE="1").stderr
    assert report.count("WARNING: ThreadSanitizer") == 1 and "global 'shared'" in report


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_address_sanitizer_reports_nothing(work: Workspace, compiler: str) -> None:
    build(work, "app.c", RACE, EVERYTHING, f"{compiler} -fsanitize=address")
    assert work.run("./app").stderr == ""
    assert calls(work)["busy"] == 12000


ALLOCATOR = """#include <stddef.h>
static char pool[1 << 20] __attribute__((aligned(64))), *next = pool;
void *take(size_t size) { return (next += (size + 63) & ~63) - ((size + 63) & ~63); }
void *malloc(size_t size) { return take(size); }
void free(void *block) {}
void *calloc(size_t count, size_t size) { return take(count * size); }
void *realloc(void *old, size_t size) {
  char *block = take(size);
  while (old && size--)
    block[size] = ((char *)old)[size];
  return block;
}
void note_own(int *own, char *block) { *own += block >= pool && block < next; }
"""
ALIGNED = """#include <stddef.h>
void *take(size_t);
void *aligned_alloc(size_t alignment, size_t size) { return take(size); }
"""


@pytest.mark.parametrize("compiler", [
    "gcc -static own.o aligned.o", "gcc -static libown.a", "gcc -static-pie -L. -lown",
    "clang-19 -fuse-ld=lld -static own.o aligned.o", "clang-19 -fuse-ld=lld -static libown.a",
    "gcc -L. -lown", "gcc -Wl,--as-needed,-rpath,. -L. -lshared"])
def test_a_programs_own_allocator_is_linked(work: Workspace, compiler: str) -> None:
    """It has only a part of the family, and nothing but the wrapped calls asks for it."""
    work.write("own.c", ALLOCATOR)
    work.write("aligned.c", ALIGNED)
    work.run("gcc", "-fPIC", "-fno-builtin", "-c", "own.c", "aligned.c")
    work.run("ar", "rcs", "libown.a", "own.o", "aligned.o")
    work.run("gcc", "-shared", "own.o", "aligned.o", "-o", "libshared.so")
    build(work, "app.c", """void note_own(int *, void *) __attribute__((weak));
int main(void) {
  int own = 0;
  free(malloc(1));
  note_own(&own, malloc(3)); /* a */
  note_own(&own, strdup("four")); /* b */
  note_own(&own, aligned_alloc(64, 64)); /* c */
  return own;
}""", "--memory", compiler)
    work.run("./app", status=3)
    memory = work.report("memory")
    assert (leaks(memory), memory["errors"]) == (
        [(line_of(work, "app.c", marker), size) for marker, size in zip("abc", (3, 5, 64))], [])


def test_an_allocator_that_is_not_asked_for_stays_out(work: Workspace) -> None:
    work.write("mock.c", "void *calloc() { __builtin_trap(); }\n")
    work.run("gcc", "-w", "-c", "mock.c")
    work.run("ar", "rcs", "libmock.a", "mock.o")
    build(work, "app.c", WORKER, EVERYTHING, "gcc -static libmock.a")
    work.run("./app")
    check_worker(work)


@pytest.mark.parametrize("declaration, use", [
    ("long environ = 7;", "environ != 7"), ("extern char **environ;", "!*environ"),
    ("extern char **__environ;", "!*__environ")])
def test_environ_is_the_programs_own_with_tcc(work: Workspace, declaration: str, use: str) -> None:
    work.write("app.c", f"{declaration}\nint main(void) {{ return {use}; }}\n")
    work.run("ct-cc", "tcc", "app.c", "-o", "app")
    work.run("./app")
    assert work.line_counts("app.c") == {2: 1}
