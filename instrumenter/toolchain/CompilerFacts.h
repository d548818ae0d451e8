// What the stages know of the user's compiler. They ask what it can do, never which one it is.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_COMPILERFACTS_H
#define CT_INSTRUMENTER_TOOLCHAIN_COMPILERFACTS_H

#include <map>
#include <string>
#include <vector>

namespace ct {

/// With none of these, generated code is plain C89.
struct Abilities {
  bool Sections = false;             ///< The attributes section, aligned and used.
  bool WritableSections = false;     ///< A variable stays writable in a section of its own.
  bool Retain = false;               ///< The attribute that keeps data from --gc-sections.
  bool Attributes = false;           ///< unused, noinline and weak, and `__inline__`.
  bool Cleanups = false;             ///< The attributes cleanup and always_inline.
  bool StatementExpressions = false; ///< With `__extension__` and `__auto_type`.
  bool InlineAssembly = false;       ///< GCC's, with operands, in a statement expression.
  bool Atomics = false;              ///< The `__atomic` builtins.
  bool MixDeclarations = false;      ///< From C99 on, a declaration may follow a statement.
  /// An asm statement makes it forget only what the statement says that it changes.
  bool KeepValuesOverAssembly = false;
  /// It may evaluate both arms of a `?:` if they could be constants.
  bool EvaluateBothArms = false;
  /// Its __builtin_constant_p shows whether it is trying to work out a call at compile time.
  bool TellFolding = false;
  bool SpeakClangsDialect = false; ///< Clang reads its text with no help.
};

/// The user's compiler, as set up for one unit.
struct CompilerFacts {
  Abilities Can;
  std::string Triple; ///< That Clang reads the text for; it decides the sizes of types.
  bool IsCxx = false;
  bool Hosted = true;       ///< The program runs under Linux, with the hosted runtime.
  bool BitBand = false;     ///< The counters lie in the first MiB of a Cortex-M's bit-banded SRAM.
  bool CodeInRam = false;   ///< Switchable probes may be patched on a bare-metal target.
  bool Optimises = false;   ///< It may inline calls, and drop or work out code.
  bool ChecksRaces = false; ///< ThreadSanitizer watches the code.
  std::vector<std::string> SystemFolders; ///< That it searches for headers by itself.
  /// Clang driver flags that change how the text is read: -std= (always), -fshort-enums, -mthumb...
  std::vector<std::string> ParseFlags;
  /// Vendor keywords, and what Clang reads in their place; empty for nothing.
  std::map<std::string, std::string> Keywords;
};

} // namespace ct

#endif
