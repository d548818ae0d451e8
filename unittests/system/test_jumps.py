"""Call pairs are true, or marked, when control leaves a function without returning."""
import pytest

import perfetto
from workspace import Workspace

RECURSION = """#include <setjmp.h>
jmp_buf recover;
void give_up(void) { longjmp(recover, 1); }
void summary(void) {}
void parse(int depth) {
  if (depth == 0)
    if (setjmp(recover))
      return;
  if (depth == 3)
    give_up();
  if (depth < 3)
    parse(depth + 1);
}
int main(void) {
  parse(0);
  summary();
  return 0;
}
"""

VFORK = """#include <sys/wait.h>
#include <unistd.h>
static void child(void) {
  execlp("true", "true", (char *)0);
  _exit(1);
}
static void work(void) {}
int main(void) {
  if (!vfork())
    child();
  wait(0);
  work();
  return 0;
}
"""

COROUTINES = """#include <ucontext.h>
static ucontext_t home, one, two;
static char stacks[2][65536];
static void swap(ucontext_t *from, ucontext_t *to) { swapcontext(from, to); }
static void produce(void) {}
static void consume(void) {}
static void finish(void) {}
static void producer(void) { for (;;) { produce(); swap(&one, &two); } }
static void consumer(void) { for (int i = 0; i < 3; i++) { consume(); swap(&two, &one); } }
static void prepare(ucontext_t *context, char *stack, void (*start)(void)) {
  getcontext(context);
  context->uc_stack.ss_sp = stack;
  context->uc_stack.ss_size = sizeof *stacks;
  context->uc_link = &home;
  makecontext(context, start, 0);
}
int main(void) {
  prepare(&one, stacks[0], producer);
  prepare(&two, stacks[1], consumer);
  swap(&home, &one);
  finish();
  return 0;
}
"""

GETCONTEXT = """#include <ucontext.h>
static ucontext_t again;
static volatile int rounds;
static void retry(void) { setcontext(&again); }
static void work(void) {}
int main(void) {
  getcontext(&again);
  work();
  if (++rounds < 3)
    retry();
  return 0;
}
"""

PROGRAMS = {
    "longjmp": (RECURSION, "main>parse main>summary parse>give_up parse>parse"),
    "vfork": (VFORK, "main>child main>work"),
    "swapcontext": (COROUTINES, "consumer>consume consumer>swap main>finish main>prepare main>swap "
                                "producer>produce producer>swap"),
    "setcontext": (GETCONTEXT, "main>retry main>work")}


def pairs(work: Workspace) -> list[str]:
    """One that is not certain ends in "?"."""
    return sorted(f"{pair['caller']}>{pair['callee']}{'' if pair['certain'] else '?'}"
                  for pair in work.report("profile")["call_pairs"])


@pytest.mark.parametrize("compiler", ["gcc -O2 -D_FORTIFY_SOURCE=2", "clang++-19 -O1 -xc++"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_pairs_are_true(work: Workspace, name: str, compiler: str) -> None:
    source, expected = PROGRAMS[name]
    work.run("ct-cc", "--strict", "--calls", *compiler.split(), "-Wall", "-Werror",
             work.write("app.c", source), "-o", "app")
    work.run("./app")
    assert pairs(work) == expected.split()


@pytest.mark.parametrize("options", ["--calls tcc", "--calls=switchable gcc"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_pairs_are_true_or_marked_without_events_at_setjmp(work: Workspace, name: str,
                                                           options: str) -> None:
    source, expected = PROGRAMS[name]
    work.run("ct-cc", *options.split(), work.write("app.c", source), "-o", "app")
    work.run("./app", CT_CALLS="*")
    found = pairs(work)
    assert found and {pair for pair in found if not pair.endswith("?")} <= set(expected.split())


def test_a_jump_in_a_library_is_marked_in_every_format(work: Workspace) -> None:
    work.write("lib.c", """#include <setjmp.h>
static jmp_buf next;
void fail(void) { longjmp(next, 1); }
void run(void (*test)(void)) { if (!setjmp(next)) test(); }
""")
    work.write("app.c", """void fail(void), run(void (*)(void));
static void first(void) { fail(); }
static void second(void) {}
int main(void) { run(first); run(second); }
""")
    work.run("gcc", "-c", "lib.c")
    work.run("ct-cc", "--calls", "gcc", "app.c", "lib.o", "-o", "app")
    work.run("./app")
    assert pairs(work) == ["first>second?", "main>first?"]
    for form in ("text", "markdown", "folded"):
        assert "not certain" in work.run("ct-report", "profile", "--format", form, "run.ctc").stdout


def test_the_trace_shows_one_coroutine_at_a_time(work: Workspace) -> None:
    work.run("ct-cc", "--calls", "gcc", work.write("app.c", COROUTINES), "-o", "app")
    work.run("./app")
    work.run("ct-report", "trace", "--format", "perfetto", "-o", "out", "run.ctc")
    turns = sorted((begin, name) for _, name, begin, _ in perfetto.read_json(work.folder / "out")
                   .slices if name in ("main", "producer", "consumer"))
    assert [name for _, name in turns] == ["main", *["producer", "consumer"] * 4, "main"]
    inside = work.report("trace", "--function", "consumer", "run.ctc")["events"]
    assert {event["function"] for event in inside} == {"consumer", "consume", "swap"}


def test_a_jump_out_of_the_handler_of_a_function_try_block(work: Workspace) -> None:
    work.write("app.cpp", """#include <csetjmp>
std::jmp_buf back;
void fail() try { throw 1; } catch (int) { std::longjmp(back, 1); }
void after() {}
int main() { if (!setjmp(back)) fail(); after(); }
""")
    work.run("ct-cc", "--strict", "--calls", "g++", "app.cpp", "-o", "app")
    work.run("./app")
    assert pairs(work) == ["main>after", "main>fail"]


def test_calls_in_the_arguments_of_a_jump_keep_their_caller(work: Workspace) -> None:
    work.write("app.c", """#include <setjmp.h>
#include <ucontext.h>
static jmp_buf back;
static ucontext_t here;
static int code(void) { return 1; }
static ucontext_t *next(void) { return &here; }
static void fail(void) { longjmp(back, code()); }
int main(void) { if (!setjmp(back)) fail(); return swapcontext(&here, next()); }""")
    work.run("ct-cc", "--strict", "--calls", "gcc", "app.c", "-o", "app")
    work.run("./app")
    assert pairs(work) == ["fail>code", "main>fail", "main>next"]


def test_coroutines_that_take_turns_on_one_stack_are_marked(work: Workspace) -> None:
    work.write("app.c", """#include <string.h>
#include <ucontext.h>
static char stack[1 << 16], saved[2][1 << 16];
static ucontext_t scheduler, tasks[2];
static void yield(int n) { swapcontext(&tasks[n], &scheduler); }
static void receive(void) {}
static void send(void) {}
static void rx(void) { for (;;) { yield(0); receive(); } }
static void tx(void) { for (;;) { yield(1); send(); } }
int main(void) {
  for (int turn = 0; turn < 6; turn++) {
    int n = turn % 2;
    memcpy(stack, saved[n], sizeof stack);
    if (turn < 2) {
      getcontext(&tasks[n]);
      tasks[n].uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
      makecontext(&tasks[n], n ? tx : rx, 0);
    }
    swapcontext(&scheduler, &tasks[n]);
    memcpy(saved[n], stack, sizeof stack);
  }
}""")
    work.run("ct-cc", "--strict", "--calls", "gcc", "app.c", "-o", "app")
    work.run("./app")
    wrong = [pair["certain"] for pair in work.report("profile")["call_pairs"]
             if (pair["caller"], pair["callee"]) in (("tx", "receive"), ("rx", "send"))]
    assert wrong and not any(wrong)
