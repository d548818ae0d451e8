// What the stages know of the user's compiler. They ask what it can do, never which one it is.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_COMPILERFACTS_H
#define CT_INSTRUMENTER_TOOLCHAIN_COMPILERFACTS_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ct {

enum class CompilerFamily : uint8_t { Gcc, Clang, TinyC, Unknown };

struct Abilities {
  bool SpeakClangsDialect = false; ///< Clang reads its text with no help.
};

/// The user's compiler, as set up for one unit.
struct CompilerFacts {
  bool isGnu() const { return Family == CompilerFamily::Gcc || Family == CompilerFamily::Clang; }
  CompilerFamily Family = CompilerFamily::Gcc;
  Abilities Can;
  std::string Triple; ///< That Clang reads the text for; it decides the sizes of types.
  bool IsCxx = false;
  bool Hosted = true;     ///< The program runs under Linux, with the hosted runtime.
  bool BitBand = false;   ///< The counters lie in the first MiB of a Cortex-M's bit-banded SRAM.
  bool CodeInRam = false; ///< Switchable probes may be patched on a bare-metal target.
  /// Clang driver flags that change how the text is read: -std= (always), -fshort-enums, -mthumb...
  std::vector<std::string> ParseFlags;
  /// Vendor keywords, and what Clang reads in their place; empty for nothing.
  std::map<std::string, std::string> Keywords;
};

} // namespace ct

#endif
