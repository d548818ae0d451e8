#include "instrumenter/toolchain/TargetFacts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

using Flags = std::vector<std::string>;
using Macros = PredefinedMacros;

std::string x86(const Macros &M, Flags &Out) {
  // The sizes of vector operands in inline assembly are checked against these.
  for (StringRef Feature : {"SSE2", "AVX", "AVX2", "AVX512F"})
    if (M.has(("__" + Feature + "__").str()))
      Out.push_back("-m" + Feature.lower());
  if (M.has("_SOFT_FLOAT") && !M.has("__SSE__"))
    Out.push_back("-mno-sse");
  return M.has("__x86_64__") ? "x86_64" : "i686";
}

std::string armVersion(const Macros &M) {
  if (M.has("__ARM_ARCH_8M_BASE__"))
    return "v8m.base";
  if (M.has("__ARM_ARCH_8_1M_MAIN__") || M.has("__ARM_FEATURE_MVE"))
    return "v8.1m.main";
  if (M.has("__ARM_ARCH_8M_MAIN__"))
    return "v8m.main";
  if (M.has("__ARM_ARCH_7EM__"))
    return "v7em";
  unsigned Version = std::max(M.number("__ARM_ARCH"), 4u);
  if (Version < 6)
    return Version == 5 ? "v5te" : "v4t";
  // GCC gives the profile as a number, Clang as a character.
  StringRef Letter = M.text("__ARM_ARCH_PROFILE").trim('\'');
  unsigned Code = M.number("__ARM_ARCH_PROFILE");
  return "v" + utostr(Version) + (Code ? std::string(1, toLower(Code)) : Letter.lower());
}

std::string arm(const Macros &M, Flags &Out) {
  bool HasFpu = M.number("__ARM_FP") != 0;
  Out.push_back(M.has("__ARM_PCS_VFP") ? "-mfloat-abi=hard"
                : HasFpu               ? "-mfloat-abi=softfp"
                                       : "-mfloat-abi=soft");
  if (HasFpu)
    Out.push_back(M.has("__ARM_NEON") ? "-mfpu=neon" : "-mfpu=vfpv4-d16");
  Out.push_back(M.has("__thumb__") ? "-mthumb" : "-marm");
  return (M.has("__thumb__") ? "thumb" : "arm") + std::string(M.isBigEndian() ? "eb" : "") +
         armVersion(M);
}

std::string riscv(const Macros &M, Flags &Out) {
  std::string Width = M.is64Bit() ? "64" : "32";
  std::string Isa = "-march=rv" + Width + (M.has("__riscv_32e") ? "e" : "i");
  Isa += M.has("__riscv_mul") ? "m" : "";
  Isa += M.has("__riscv_atomic") ? "a" : "";
  Isa += M.number("__riscv_flen") >= 64 ? "fd" : M.has("__riscv_flen") ? "f" : "";
  Isa += M.has("__riscv_compressed") ? "c" : "";
  Out.push_back(Isa);
  return "riscv" + Width;
}

std::string avr(const Macros &M, Flags &Out) {
  unsigned Core = M.number("__AVR_ARCH__");
  Out.push_back(Core == 100  ? "-mmcu=avrtiny"
                : Core > 100 ? "-mmcu=avrxmega" + utostr(Core - 100)
                             : "-mmcu=avr" + utostr(Core ? Core : 2));
  if (M.number("__SIZEOF_DOUBLE__") == 8)
    Out.push_back("-mdouble=64");
  return "avr";
}

std::string processor(const Macros &M, Flags &Out) {
  std::string Width = M.is64Bit() ? "64" : "";
  if (M.has("__x86_64__") || M.has("__i386__"))
    return x86(M, Out);
  if (M.has("__aarch64__"))
    return M.isBigEndian() ? "aarch64_be" : "aarch64";
  if (M.has("__arm__"))
    return arm(M, Out);
  if (M.has("__riscv"))
    return riscv(M, Out);
  if (M.has("__AVR__"))
    return avr(M, Out);
  if (M.has("__powerpc__") || M.has("__PPC__")) {
    if (M.has("__ALTIVEC__"))
      Out.push_back("-maltivec");
    if (M.number("__SIZEOF_LONG_DOUBLE__") == 8)
      Out.push_back("-mlong-double-64");
    return "powerpc" + Width + (M.isBigEndian() ? "" : "le");
  }
  if (M.has("__mips__"))
    return "mips" + Width + (M.isBigEndian() ? "" : "el");
  if (M.has("__sparc__"))
    return "sparc" + Width;
  if (M.has("__loongarch__"))
    return M.is64Bit() ? "loongarch64" : "loongarch32";
  for (auto [Macro, Name] : {std::pair{"__MSP430__", "msp430"},
                             {"__m68k__", "m68k"},
                             {"__s390x__", "s390x"},
                             {"__wasm32__", "wasm32"}})
    if (M.has(Macro))
      return Name;
  return "";
}

std::string operatingSystem(const Macros &M) {
  std::string Eabi = M.has("__ARM_PCS_VFP") ? "eabihf" : "eabi";
  if (M.has("_WIN32"))
    return "w64-windows-gnu";
  if (!M.has("__linux__"))
    return M.has("__arm__") ? "unknown-none-" + Eabi : "unknown-none-elf";
  if (M.has("__x86_64__") && !M.is64Bit())
    return "unknown-linux-gnux32";
  return "unknown-linux-gnu" + (M.has("__arm__") ? Eabi : "");
}

std::string standard(const Macros &M, bool IsCxx) {
  // The last value of the version macro that each edition has; a draft has a lower one.
  using Editions = std::vector<std::pair<unsigned, const char *>>;
  Editions C = {{0, "89"},      {199409, "89"}, {199901, "99"}, {201112, "11"},
                {201710, "17"}, {202311, "2x"}, {~0u, "2y"}};
  Editions Cxx = {{199711, "98"}, {201103, "11"}, {201402, "14"}, {201703, "17"},
                  {202002, "20"}, {202302, "23"}, {~0u, "2c"}};
  unsigned Version = M.number(IsCxx ? "__cplusplus" : "__STDC_VERSION__");
  if (Version == 0 && !M.has("__STDC__")) // The compiler would not say.
    return IsCxx ? "-std=gnu++17" : "-std=gnu99";
  auto Edition = find_if(IsCxx ? Cxx : C, [&](const auto &E) { return Version <= E.first; });
  return std::string(M.has("__STRICT_ANSI__") ? "-std=c" : "-std=gnu") + (IsCxx ? "++" : "") +
         Edition->second;
}

void addLanguageFlags(const Macros &M, bool IsCxx, Flags &Out) {
  Out.push_back(standard(M, IsCxx));
  Out.push_back(M.has("__CHAR_UNSIGNED__") ? "-funsigned-char" : "-fsigned-char");
  if (M.number("__ARM_SIZEOF_MINIMAL_ENUM") == 1)
    Out.push_back("-fshort-enums");
  if (M.number("__SIZEOF_WCHAR_T__") == 2 && M.number("__SIZEOF_INT__") != 2)
    Out.push_back("-fshort-wchar");
  if (M.text("__STDC_HOSTED__") == "0")
    Out.push_back("-ffreestanding");
  if (!IsCxx && M.has("__FRACT_FBIT__"))
    Out.push_back("-ffixed-point");
  if (!IsCxx || !M.has("__cplusplus"))
    return;
  for (auto [Macro, Feature] : {std::pair{"__EXCEPTIONS", "exceptions"},
                                {"__GXX_RTTI", "rtti"},
                                {"__cpp_sized_deallocation", "sized-deallocation"},
                                {"__cpp_aligned_new", "aligned-allocation"},
                                {"__cpp_char8_t", "char8_t"}})
    Out.push_back(std::string(M.has(Macro) ? "-f" : "-fno-") + Feature);
}

/// Whether Clang has this option too, and it changes the reading without changing a macro.
bool isPassedOn(StringRef Flag) {
  return is_contained(
      {"-fshort-enums",    "-fno-short-enums",    "-fpack-struct",     "-fms-extensions",
       "-fgnu89-inline",   "-fno-gnu89-inline",   "-fno-asm",          "-fasm",
       "-fblocks",         "-fgnu-keywords",      "-fno-gnu-keywords", "-fno-operator-names",
       "-fwrapv",          "-fno-access-control", "-fno-builtin",      "-ffixed-point",
       "-fcoroutines",     "-fdeclspec",          "-malign-double",    "-mms-bitfields",
       "-ftemplate-depth", "-fconstexpr-depth",   "-fconstexpr-steps", "-fbracket-depth"},
      Flag.split('=').first);
}

} // namespace

CompilerFacts deduceFacts(const PredefinedMacros &M, ArrayRef<std::string> UserFlags, bool IsCxx) {
  CompilerFacts Facts;
  Facts.IsCxx = IsCxx;
  Facts.Hosted = M.has("__linux__") && M.text("__STDC_HOSTED__") != "0";
  if (std::string Processor = processor(M, Facts.ParseFlags); !Processor.empty())
    Facts.Triple = Processor + "-" + operatingSystem(M);
  addLanguageFlags(M, IsCxx, Facts.ParseFlags);
  copy_if(UserFlags, std::back_inserter(Facts.ParseFlags), isPassedOn);
  return Facts;
}

} // namespace ct
