"""The forms of Keil's and IAR's compilers, through a script that stands in for one."""
from workspace import Workspace

# It preprocesses as GCC does, and compiles a form only if no probe has been put inside it.
STAND_IN = r"""#!/usr/bin/env python3
import re, subprocess, sys
words = sys.argv[1:]
if "-dM" in words:
    sys.exit(1)
if "-E" in words:
    sys.exit(subprocess.call(["gcc", *words]))
[source] = [word for word in words if word.endswith((".c", ".i"))]
text = open(source).read()
for form, plain in ((r"\) interrupt \d using \d", ")"), (r" @ 0x40", ""), (r"\bdata char", "char"),
                    (r"sbit (\w+) = P1\^0", r"_Bool \1"), (r"__no_init ", ""),
                    (r"__asm\n  MOV A,#1 ; it's one\n  __endasm", "(void)0"),
                    (r"union {(.*)} @ 0x41;", r"\1"),
                    (r"__pick\((\w+), 2\)", r"\1")):
    text = re.sub(form, plain, text)
words.remove(source)
done = subprocess.run(["gcc", "-std=c89", *words, "-x", "c", "-"], input=text.encode())
sys.exit(done.returncode)
"""

KEYWORDS = """target: x86_64-linux-gnu
keywords:
  interrupt <number>:
  using <number>:
  data <name>: <name>
  sbit <name> = <value>: _Bool <name>
  "@ <value>":
  union {...} @ <value>: ...
  __no_init:
  __pick(a, b): (int)(a)
  __asm ... __endasm: __asm__("")
"""

PROGRAM = """__no_init char P1 @ 0x40;
sbit led = P1^0;
__no_init union { struct { char data; } packet; char whole; } @ 0x41;
void tick(void) interrupt 1 using 2 {
  data char copy = packet.data;
  if (__pick(copy, 2))
    led = 1;
  else
  __asm
  MOV A,#1 ; it's one
  __endasm;
}
int main(void) {
  tick();
  return led;
}
"""


def test_vendor_forms_reach_the_compiler_whole(work: Workspace) -> None:
    work.write("vendor-cc", STAND_IN).chmod(0o755)
    work.write("ct.yaml", KEYWORDS)
    work.write("a.c", PROGRAM)
    work.run("ct-cc", "--strict", "./vendor-cc", "-c", "a.c")
    work.run("ct-cc", "--unit-table", "gcc", "a.o")
    work.run("./a.out")
    counts = work.line_counts("a.c")
    assert [counts[line] for line in (5, 6, 7, 9, 15)] == [1, 1, 0, 1, 1]
    [file] = work.report("coverage")["files"]
    assert [decision["text"] for decision in file["decisions"]] == ["__pick(copy, 2)"]
