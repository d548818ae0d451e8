"""Programs that an edit could change without a word: each must do as the plain build does."""
import itertools

import pytest

from compilers import NEW_CLANG, NEW_CLANGXX, NEW_GCC, NEW_GXX, needs_new_gcc
from workspace import Workspace

C_COMPILERS = ["gcc", NEW_CLANG, pytest.param(NEW_GCC, marks=needs_new_gcc, id="new-gcc")]
CXX_COMPILERS = ["g++", NEW_CLANGXX, pytest.param(NEW_GXX, marks=needs_new_gcc, id="new-g++")]


def same_output(work: Workspace, options: str, *command: str) -> str:
    work.run(*command, "-o", "plain")
    work.run("ct-cc", *options.split(), *command, "-o", "probed")
    printed = work.run("./probed").stdout
    assert printed == work.run("./plain").stdout
    return printed


CONSTANTS = r"""extern "C" int printf(const char *, ...);
constexpr int twice(int n) { return n > 0 && n < 99 ? 2 * n : 0; }
constexpr float half(float x) { return x / 2; }
struct Pin { int n; constexpr Pin(int n = 7) : n(twice(n)) {} };
struct Port { Pin pins[2]; int mask = twice(3); };
struct Driver { virtual int id() const { return n; } int n; constexpr Driver(int n) : n(n) {} };
template <int N> struct Bank { static Pin first; };
template <int N> Pin Bank<N>::first(N);
extern Pin one, list[2], unnamed[3];
extern const Pin in_flash[2];
extern const float part;
extern Port port;
extern Driver driver;
int seen = one.n + list[1].n + unnamed[2].n + in_flash[0].n + port.pins[1].n + port.mask +
           driver.n + int(part) + Bank<4>::first.n;
const float whole = 30;
Pin one(1), list[2] = {2, 3}, unnamed[3];
const Pin in_flash[2] = {4, 5};
const float part = half(whole);
Port port;
Driver driver(100);
thread_local Pin own(6);
int local() { static Pin kept[2] = {8, 9}; return kept[1].n++; }
int main(int argc, char **) { printf("%d %d %d %d\n", seen, own.n, local(), Pin(argc).n); }
"""


@pytest.mark.parametrize("compiler", CXX_COMPILERS)
@pytest.mark.parametrize("flags", ["-std=c++11 -O0", "-std=c++17 -O2", "-std=c++20 -O0"])
def test_constant_initialisers_stay_constant(work: Workspace, compiler: str, flags: str) -> None:
    work.write("a.cpp", CONSTANTS)
    printed = same_output(work, "--strict --verify --coverage=mcdc --calls --probe=count",
                          compiler, *flags.split(), "a.cpp")
    assert printed == "173 12 18 2\n"
    assert " R in_flash" in work.run("nm", "probed").stdout
    assert work.line_counts("a.cpp")[2] == 1


MERELY_CONST = r"""extern "C" int printf(const char *, ...);
struct Regs { int mode, data; };
struct Pin { int *at, n; constexpr Pin(int *at, int n) : at(at), n(n > 0 ? n : 0) {} };
enum Speed { Slow, Fast };
constexpr const char *pick(const char *a, bool first) { return first ? a : "no"; }
constexpr int size(short) { return 2; }
constexpr int size(int) { return 4; }
constexpr int size(Speed) { return 1; }
extern const char *name;
extern int sizes[2];
extern const Pin led, next;
int seen = name[0] + sizes[0] + sizes[1] + led.n + next.n;
const char *const yes = "yes";
const struct { short s; Speed speed; } settings = {3, Fast};
const char *name = pick(yes, true);
int sizes[2] = {size(settings.s), size(settings.speed)};
const Pin led(&((Regs *)0x40020000)->data, 5), next(nullptr, settings.s);
int main() { printf("%d\n", seen); }
"""


def test_initialisers_that_clang_works_out_unasked(work: Workspace) -> None:
    work.write("a.cpp", MERELY_CONST)
    assert same_output(work, "--strict --verify --calls", NEW_CLANGXX, "a.cpp") == "132\n"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_objects_that_clang_makes_of_merely_const_ones(work: Workspace, level: str) -> None:
    work.write("a.cpp", """struct Range { int low, high;
          constexpr Range wider(int by) const { return {low - by, by > 0 ? high + by : high}; } };
        extern const Range copy;
        const int seen = copy.high;
        const Range base = {1, 2}, copy = base.wider(1);
        int main(int count, char **) { return base.wider(count).high != seen; }""")
    same_output(work, "--strict --verify --calls --probe=count", NEW_CLANGXX, level, "a.cpp")
    assert work.line_counts("a.cpp")[2] == 1


@pytest.mark.parametrize("compiler", [CXX_COMPILERS[0], CXX_COMPILERS[2]])
@pytest.mark.parametrize("standard", ["-std=c++17", "-std=c++20"])
def test_inline_functions_that_gcc_takes_for_constexpr(work: Workspace, compiler: str,
                                                       standard: str) -> None:
    work.write("a.cpp", CONSTANTS.replace("constexpr ", "inline "))
    same_output(work, "--strict --verify --coverage=mcdc --calls", compiler, standard,
                "-fimplicit-constexpr", "a.cpp")


LAMBDAS = r"""extern "C" int printf(const char *, ...);
constexpr bool yes = true;
volatile int two = 2;
constexpr int given(int n = yes && sizeof(int) > 1 ? 1 : 0) { return n; }
struct Pair { int a, b = a > 1 ? a : 1; };
constexpr auto pick = [](int a, int b) {
  int both = a && b;
  Pair pair{a};
  return both + pair.b + given();
};
static_assert(pick(2, 1) == 4);
const Pair fixed[] = {{[](int a) { int n = a > 0 ? a : 0; return n; }(3)}};
int main() { printf("%d %d %d\n", pick(two, 0), pick(two, two), fixed[two - 2].b); }
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", CXX_COMPILERS)
def test_lambdas_stay_constexpr(work: Workspace, compiler: str, level: str) -> None:
    work.write("a.cpp", LAMBDAS)
    assert same_output(work, "--strict --verify --coverage=mcdc --calls --probe=count",
                       compiler, "-std=c++17", level, "a.cpp") == "3 4 3\n"
    both = next(d for d in work.report("coverage")["files"][0]["decisions"] if d["line"] == 7)
    assert [outcome["count"] for outcome in both["outcomes"]] == [1, 1]


HOOKED = r"""#include <stdio.h>
#include <stdlib.h>
static int entries;
extern "C" __attribute__((no_instrument_function))
void __cyg_profile_func_enter(void *, void *) { ++entries; }
struct Base { virtual ~Base() {} };
int main() {
  void *(*allocate)(size_t) = malloc;
  free(allocate(1));
  delete new Base;
  delete new int;
  printf("%d\n", entries);
}
"""


@pytest.mark.parametrize("probe", ["count", "bit"])
def test_compilers_own_hooks_see_none_of_our_functions(work: Workspace, probe: str) -> None:
    work.write("a.cpp", HOOKED)
    same_output(work, f"--strict --calls --memory --probe={probe}", "g++", "-finstrument-functions",
                "a.cpp")


COROUTINES = r"""#include <coroutine>
#include <cstdio>
struct Job { struct promise_type {
  Job get_return_object() { return {}; }
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() {}
}; };
struct Ask {
  bool value;
  bool await_ready() { return std::printf("?") > 0; }
  void await_suspend(std::coroutine_handle<>) {}
  bool await_resume() { return value; }
};
void show(bool value) { std::printf("%d", value); }
"""
AWAITS = ["a || co_await Ask{b}", "!(a && !co_await Ask{b})", "co_await Ask{a} && co_await Ask{b}",
          "(a && co_await Ask{b}) || c", "(a || b) && co_await Ask{c}", "a ? co_await Ask{b} : c",
          "c && (a ? b : co_await Ask{b})"]
PLACES = ["bool r = {}; show(r);", "if ({}) show(1); else show(0);", "show({});",
          "while ({}) {{ show(1); break; }}", "int n = 0; do show(n); while (({}) && !n++);"]


@pytest.mark.parametrize("compiler", CXX_COMPILERS)
@pytest.mark.parametrize("options", ["--coverage=decision", "--coverage=mcdc --call-coverage"])
def test_awaits_are_skipped_as_before(work: Workspace, compiler: str, options: str) -> None:
    bodies = [place.format(test) for test, place in itertools.product(AWAITS, PLACES)]
    work.write("a.cpp", COROUTINES + "".join(
        f"Job f{n}(bool a, bool b, bool c) {{ {body} }}\n" for n, body in enumerate(bodies)) +
        "int main() { for (int v = 0; v < 8; ++v) {" + "".join(
        f'f{n}(v & 1, v & 2, v & 4); std::puts(" {n}");' for n in range(len(bodies))) + "} }\n")
    same_output(work, f"--strict {options}", compiler, "-std=c++20", "a.cpp")
    first = COROUTINES.count("\n") + 1
    [file] = work.report("coverage")["files"]
    [decision] = [d for d in file["decisions"] if d["line"] == first]
    assert [outcome["count"] > 0 for outcome in decision["outcomes"]] == [True, True]


@pytest.mark.parametrize("compiler", C_COMPILERS)
@pytest.mark.parametrize("inline", ["inline", "extern inline __attribute__((gnu_inline))"])
def test_inline_function_needs_no_external_definition(work: Workspace, compiler: str,
                                                      inline: str) -> None:
    work.write("a.c", f"""int printf(const char *, ...);
        {inline} int clamp(int n);
        {inline} int clamp(int n) {{ return n > 9 || n < 0 ? 9 : n; }}
        {inline} int both(int n) {{ return clamp(n) + clamp(n + 9); }}
        int main(int argc, char **argv) {{ printf("%d %d\\n", both(argc), both(2 * argc)); }}""")
    assert same_output(work, "--strict --verify --calls --probe=count --coverage=mcdc", compiler,
                       "-O2", "a.c") == "10 11\n"
    calls = {f["name"]: f["calls"] for f in work.report("profile")["functions"]}
    assert calls == {"main": 1, "both": 2, "clamp": 4}


@pytest.mark.parametrize("compiler", [*C_COMPILERS, "clang-19"])
@pytest.mark.parametrize("option", ["-ffile-prefix-map", "-fmacro-prefix-map"])
def test_file_names_follow_the_prefix_map(work: Workspace, compiler: str, option: str) -> None:
    work.write("private/a.c", "int printf(const char *, ...);\nint main(void) {\n"
               '  printf("%s %s %s %d", __FILE__, __builtin_FILE(), __BASE_FILE__,\n'
               "         __builtin_LINE());\n}\n")
    assert same_output(work, "--strict", compiler, f"{option}=private=public", "private/a.c") == (
        "public/a.c " * 3 + "4")


@pytest.mark.parametrize("compiler", ["gcc", NEW_CLANG, f"{NEW_CLANG} -fno-integrated-as"])
@pytest.mark.parametrize("option", ["-Iassets", "--include-directory assets"])
def test_assembler_finds_files_by_the_include_path(work: Workspace, compiler: str,
                                                   option: str) -> None:
    work.write("assets/banner.txt", "ready")
    work.write("a.c", r"""int puts(const char *);
        __asm__(".pushsection .rodata\nbanner: .incbin \"banner.txt\"\n.byte 0\n.popsection");
        extern const char banner[];
        int main(void) { return puts(banner) < 0; }""")
    assert same_output(work, "--strict --verify", *compiler.split(), *option.split(),
                       "a.c") == "ready\n"


def test_instantiation_that_clang_cannot_see_keeps_its_operator(work: Workspace) -> None:
    work.write("a.cpp", r"""extern "C" int printf(const char *, ...);
        struct Tri { int v; operator bool() const { return v != 0; } };
        Tri operator&&(Tri a, Tri b) { return {a.v < b.v ? a.v : b.v}; }
        template <class T> T both(T a, T b) { return T{a && b}; }
        bool flags(bool a, bool b) { return both(a, b); }
        int main(int argc, char **) {
          int sized[argc][argc] = {{5}};
          printf("%d", both(Tri{sized[0][0]}, Tri{3}).v);
        }""")
    assert same_output(work, "--coverage=mcdc", "g++", "a.cpp") == "3"
    report = work.run("ct-report", "coverage", "run.ctc").stdout
    assert "could not read the whole unit" in report and work.line_counts("a.cpp")[3] == 1


@pytest.mark.parametrize("probe", ["flag", "bit", "count"])
def test_probes_are_no_race_and_hide_none(work: Workspace, probe: str) -> None:
    work.write("a.c", """#include <pthread.h>
        int shared;
        static void *work(void *racy) { if (racy) ++shared; return 0; }
        int main(int argc, char **argv) {
          pthread_t threads[2];
          for (int i = 0; i < 2; i++) pthread_create(threads + i, 0, work, argv[1]);
          for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
        }""")
    work.run("ct-cc", f"--probe={probe}", NEW_CLANG, "-fsanitize=thread", "a.c")
    assert work.run("./a.out").stderr == ""
    assert work.line_counts("a.c")[3] == (2 if probe == "count" else 1)
    assert "global 'shared'" in work.run("./a.out", "race", status=66).stderr
