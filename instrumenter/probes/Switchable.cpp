#include "instrumenter/probes/Switchable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"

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

/// The no-op that can be patched into a jump to the asm's label, or nothing if code is fixed.
StringRef patchableNop(const CompilerFacts &Compiler) {
  // A nine-byte NOP that ends in the bytes of a jump. Changing its second byte to 0xa9 makes it
  // `test $0x841f, %ax; jmp`, and no thread can see half of a one-byte store.
  if (Compiler.Hosted && Triple(Compiler.Triple).getArch() == Triple::x86_64)
    return R"(.byte 0x66, 0x0f, 0x1f, 0x84, 0xe9\n.long %l0 - . - 4\n)";
  if (Compiler.CodeInRam && hasWideNop(Compiler))
    return R"(nop.w\n)";
  return {};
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

std::string patchedProbe(const CompilerFacts &Compiler, StringRef Call, StringRef Name) {
  StringRef Cold = Compiler.Family == CompilerFamily::Gcc ? "__attribute__((__cold__))" : "";
  return formatv(R"({{ __label__ ct_enabled; __asm__ __inline__ goto(".Lct_probe%=: {0}{1}" )"
                 R"(: : : "cc" : ct_enabled); if (0) {{ ct_enabled: {2}; {3} } })",
                 patchableNop(Compiler), record(".Lct_probe%=", "%l0 - .", Name), Cold, Call);
}

/// The assembler defines the byte, so that every inlined copy of either probe shares it. C++ names
/// it through a template, since GCC ignores the asm label of a declaration inside one.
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
  if (Compiler.Family != CompilerFamily::Gcc && Compiler.Family != CompilerFamily::Clang)
    return createStringError("--calls=switchable needs GCC or Clang; use --calls");
  if (Triple(Compiler.Triple).isArch16Bit())
    return createStringError("--calls=switchable needs a 32-bit or 64-bit target; use --calls");
  if (Compiler.CodeInRam && !Compiler.Hosted && !hasWideNop(Compiler))
    return createStringError("--code-in-ram patches probes only on Armv7-M and Armv8-M Mainline; "
                             "leave it out, and each probe tests a byte");
  return Error::success();
}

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
  std::string Call = formatv("ct_function_{0}({1}UL);", IsEntry ? "enter" : "exit", Site);
  return patchableNop(Compiler).empty() ? testedProbe(Compiler.IsCxx, Site, Call, FunctionName)
                                        : patchedProbe(Compiler, Call, FunctionName);
}

} // namespace ct
