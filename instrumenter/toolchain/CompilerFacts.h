// What the stages know of the user's compiler. They ask what it can do, never which one it is.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_COMPILERFACTS_H
#define CT_INSTRUMENTER_TOOLCHAIN_COMPILERFACTS_H

#include <functional>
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
  /// Assembly outside functions can define data in ELF groups, at addresses that the linker fixes.
  bool DefineInAssembly = false;
  /// An asm statement makes it forget only what the statement says that it changes.
  bool KeepValuesOverAssembly = false;
  /// It may evaluate both arms of a `?:` if they could be constants.
  bool EvaluateBothArms = false;
  /// Its __builtin_constant_p shows whether it is trying to work out a call at compile time.
  bool TellFolding = false;
  bool EvaluateInline = false;      ///< It takes inline functions for constexpr, if they could be.
  bool RefuseMixedOperands = false; ///< Of `&&` and `||`, such as a float and an int.
  bool SpeakClangsDialect = false;  ///< Clang reads its text with no help.
};

/// A function as the user's compiler reads it.
struct FunctionText {
  std::string_view Name, Definition;
  std::string_view Before; ///< All of the unit that comes before it.
  bool GetsCalls = false;  ///< Its probes or events would be calls.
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
  bool DropsFunctions = false;            ///< The link may leave out one function and keep another.
  std::vector<std::string> SystemFolders; ///< That it searches for headers by itself.
  /// Clang driver flags that change how the text is read: -std= (always), -fshort-enums, -mthumb...
  std::vector<std::string> ParseFlags;
  /// The user's and the family's forms that Clang does not know, and what it reads in their place.
  /// Each entry is one that parseKeywordRule takes.
  std::map<std::string, std::string> Keywords, FamilyKeywords;

  /// For chips with several kinds of memory: each name, after `__`, puts a variable there.
  std::vector<std::string> AddressSpaces;
  std::string CounterSpace;  ///< One of those, unless the user chooses; empty for the usual one.
  unsigned PointerBytes = 0; ///< If the triple's is not right.
  /// Where locals are static: follows the parameters of a function that an interrupt may enter.
  std::string Reentrant;
  /// Keeps a unit's locals from sharing their addresses with those of other functions.
  std::string NoOverlayPragma;
  /// Why probes would break a function in a way that Clang cannot see; empty if they would not.
  std::function<std::string(const FunctionText &)> WhyUntouchable;

  /// Whether ct-cc can build the bare-metal runtime with it, and link that.
  bool isBoard() const { return !Hosted && Can.InlineAssembly; }
};

} // namespace ct

#endif
