#include "instrumenter/probes/Switchable.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"
#include <optional>

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral Hidden = R"(__attribute__((__visibility__("hidden"))))";

/// Armv7-M and later have a 32-bit no-op and a branch of the same length; Armv6-M has neither.
bool hasWideNop(const CompilerFacts &Compiler) {
  StringRef Name = Compiler.Triple;
  ARM::ArchKind Arch = ARM::parseArch(Name.split('-').first);
  for (StringRef Flag : Compiler.ParseFlags) {
    if (Flag.consume_front("-mcpu="))
      Arch = ARM::parseCPUArch(Flag.split('+').first);
    else if (Flag.consume_front("-march="))
      Arch = ARM::parseArch(Flag.split('+').first);
  }
  return is_contained({ARM::ArchKind::ARMV7M, ARM::ArchKind::ARMV7EM, ARM::ArchKind::ARMV8MMainline,
                       ARM::ArchKind::ARMV8_1MMainline},
                      Arch);
}

/// A patched probe jumps to a stub behind its function, which hands the tag to ct_patched_probe.
/// That keeps all registers, so the compiler sets nothing up for a call that may never be made.
struct Patch {
  StringRef Nop;
  std::string Stub;
};

std::optional<Patch> patchFor(const CompilerFacts &Compiler, uint32_t Tag) {
  // A nine-byte NOP that ends in the bytes of a jump. Changing its second byte to 0xa9 makes it
  // `test $0x841f, %ax; jmp`, and no thread can see half of a one-byte store.
  if (Compiler.Hosted && Triple(Compiler.Triple).getArch() == Triple::x86_64)
    return Patch{R"(.byte 0x66, 0x0f, 0x1f, 0x84, 0xe9\n.long .Lct_stub%= - . - 4)",
                 formatv(R"({{lea -128(%%rsp), %%rsp\npush ${0}\n)"
                         R"(call *ct_patched_probe@GOTPCREL(%%rip)|lea rsp, [rsp - 128]\n)"
                         R"(push {0}\ncall QWORD PTR [rip + ct_patched_probe@GOTPCREL]}\njmp)",
                         Tag)};
  if (Compiler.CodeInRam && hasWideNop(Compiler))
    return Patch{"nop.w", formatv(R"(push {{r0, ip, lr}\nmovw r0, #{0}\n)"
                                  R"(movt r0, #{1}\nbl ct_patched_probe\n)"
                                  R"(pop {{r0, ip, lr}\nb.w)",
                                  Tag & 0xffff, Tag >> 16)};
  return std::nullopt;
}

/// As the inside of an assembler string, within an asm template, within a C string.
std::string escapeName(StringRef Name) {
  std::string Text;
  for (unsigned char C : Name) {
    if (isAlnum(C) || C == '_')
      Text += char(C);
    else
      Text += formatv(R"(\\{0}{1}{2})", C >> 6, (C >> 3) & 7, C & 7);
  }
  return Text;
}

/// "o" ties the record to the section of the probe's code, so that --gc-sections keeps both or
/// neither, and "?" puts it in the same COMDAT group.
std::string record(StringRef Switch, StringRef Jump, StringRef Name) {
  return formatv(R"(.pushsection ct_switches,\"ao?\",%%progbits,.Lct_probe%=\n.balign 4\n)"
                 R"(.long {0} - .\n.long {1}\n.long .Lct_name%= - .\n.popsection\n)"
                 R"(.pushsection .rodata.ct_names,\"aMS\",%%progbits,1\n)"
                 R"(.Lct_name%=: .asciz \"{2}\"\n.popsection)",
                 Switch, Jump, escapeName(Name));
}

///     { __asm__(".Lct_probe: NOP\n.Lct_back: .subsection 1\n.Lct_stub: STUB .Lct_back\nRECORD"); }
std::string patchedProbe(const Patch &Code, StringRef Name) {
  return formatv(R"({{ __asm__ __inline__ __volatile__(".Lct_probe%=: {0}\n.Lct_back%=:\n)"
                 R"(.subsection 1\n.Lct_stub%=: {1} .Lct_back%=\n.previous\n{2}" : : : "cc"); })",
                 Code.Nop, Code.Stub, record(".Lct_probe%=", ".Lct_stub%= - .", Name));
}

/// The assembler defines the byte, so that every inlined copy of either probe shares it. C++ names
/// it through a template, since GCC ignores the asm label of a declaration inside one.
///     { __asm__("ct_switch_7: .zero 1\nRECORD"); if (ct_switch_7) ct_function_enter(7); }
std::string testedProbe(bool IsCxx, uint32_t Site, StringRef Call, StringRef Name) {
  std::string Symbol = formatv(IsCxx ? "_ZN9ct_switchILm{0}EE2onE" : "ct_switch_{0}", Site);
  std::string Byte = IsCxx ? formatv("::ct_switch<{0}UL>::on", Site) : Symbol;
  std::string Declaration = formatv("extern volatile unsigned char {0} {1};", Symbol, Hidden);
  return formatv(
      R"({{ {0} __asm__ __inline__ __volatile__(".ifndef {1}\n)"
      R"(.pushsection .bss.{1},\"awG\",%%nobits,{1},comdat\n.weak {1}\n.hidden {1}\n{1}: .zero 1\n)"
      R"(.popsection\n.endif\n.Lct_probe%=:\n{2}" : :); if (__builtin_expect({3}, 0)) {4} })",
      IsCxx ? "" : Declaration, Symbol, record(Symbol, "0", Name), Byte, Call);
}

} // namespace

Error checkSwitchable(const CompilerFacts &Compiler) {
  if (!Compiler.Can.InlineAssembly || !Compiler.Can.Cleanups)
    return createStringError("--calls=switchable needs GCC or Clang, and for GCC no quote in a "
                             "file's name; use --calls");
  if (Triple(Compiler.Triple).isArch16Bit())
    return createStringError("--calls=switchable needs a 32-bit or 64-bit target; use --calls");
  if (Compiler.CodeInRam && !Compiler.Hosted && !hasWideNop(Compiler))
    return createStringError("--code-in-ram patches probes only on Armv7-M and Armv8-M Mainline; "
                             "leave it out, and each probe tests a byte");
  return Error::success();
}

///     void ct_function_enter(unsigned long); void ct_function_exit(unsigned long);
std::string switchableDeclarations(const CompilerFacts &Compiler) {
  std::string Hooks =
      "void ct_function_enter(unsigned long); void ct_function_exit(unsigned long);";
  if (!Compiler.IsCxx)
    return Hooks;
  return formatv(R"(extern "C" {{ {0} } template <unsigned long> struct {1} ct_switch )"
                 R"({{ static volatile unsigned char on; };)",
                 Hooks, Hidden);
}

std::string switchableProbe(const CompilerFacts &Compiler, bool IsEntry, uint32_t Site,
                            StringRef FunctionName) {
  uint32_t Tag = (IsEntry ? CT_TAG_FUNCTION_ENTER : CT_TAG_FUNCTION_EXIT) | Site;
  if (std::optional<Patch> Code = patchFor(Compiler, Tag))
    return patchedProbe(*Code, FunctionName);
  std::string Call = formatv("ct_function_{0}({1}UL);", IsEntry ? "enter" : "exit", Site);
  return testedProbe(Compiler.IsCxx, Site, Call, FunctionName);
}

} // namespace ct
