// Replays macro expansion, to learn which written tokens each preprocessed token stands for.
// The result is only ever compared with the compiler's own; it is never compiled.
#ifndef CT_INSTRUMENTER_SOURCE_MACROS_H
#define CT_INSTRUMENTER_SOURCE_MACROS_H

#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/StringSaver.h"
#include <optional>

namespace ct {

struct Macro {
  llvm::StringRef Name;
  bool TakesArguments = false;
  std::vector<llvm::StringRef> Parameters; ///< The last takes all the arguments that are left.
  std::vector<TextToken> Body;
};

/// The definitions that -dD leaves in preprocessed text.
class MacroTable {
public:
  MacroTable();
  /// `Text` runs from the name to the end of the body, and is empty for #undef.
  void record(llvm::StringRef Name, unsigned Offset, llvm::StringRef Text);
  /// The definition in force at `Offset` of the preprocessed text, or null.
  const Macro *find(llvm::StringRef Name, unsigned Offset);
  std::vector<const Macro *> everyDefinition(llvm::StringRef Name);

private:
  struct Definition {
    unsigned Offset;
    llvm::StringRef Text;
    std::optional<Macro> Parsed;
  };
  llvm::StringMap<std::vector<Definition>> Definitions;
};

/// Where a preprocessed token came from.
struct Origin {
  /// The written tokens that it stands for: itself, or the whole use of the macro that made it.
  unsigned First = 0, Last = 0;
  /// The left-out macro that it came through, counted from 1, and which use of it that was.
  unsigned LeftOutMacro = 0, LeftOutUse = 0;
  bool SpaceBefore = false;
};

struct ExpandedToken {
  llvm::StringRef Text; ///< Empty if only the compiler knows it, as for __LINE__.
  TokenKind Kind = TokenKind::Punctuation;
  Origin From;
  bool Painted = false;        ///< Met inside its own macro, so never to be expanded.
  const Macro *Ends = nullptr; ///< If set, this is no token but the end of that macro's text.
};

class MacroExpander {
public:
  MacroExpander(MacroTable &Macros, llvm::ArrayRef<TextToken> Written,
                llvm::ArrayRef<std::string> LeftOutMacros)
      : Macros(Macros), Written(Written), LeftOutMacros(LeftOutMacros) {}

  /// Expands the written token `Next` by the definitions in force at `Offset`, and moves `Next`
  /// past it and past the arguments that it takes.
  std::vector<ExpandedToken> expand(unsigned &Next, unsigned Offset);

private:
  using Tokens = std::vector<ExpandedToken>;
  /// What is yet to be read: `Pending` from its back, then the written tokens from `*Next`.
  struct Input {
    Tokens Pending;
    unsigned *Next = nullptr;
  };
  struct Use {
    const Macro &Used;
    Origin From;
    std::vector<Tokens> Arguments;
    std::vector<std::optional<Tokens>> Expanded;
  };

  ExpandedToken writtenToken(unsigned Index);
  void passEnds(Input &In);
  std::optional<ExpandedToken> take(Input &In);
  bool takeArguments(Input &In, Use &Call);
  Tokens rescan(Input In);
  void replace(Input &In, Use &Call);
  const Tokens &expandedArgument(Use &Call, size_t Index);
  Tokens takeOperand(Use &Call, llvm::ArrayRef<TextToken> &Body, bool AfterPaste);
  Tokens substitute(Use &Call, llvm::ArrayRef<TextToken> Body);

  MacroTable &Macros;
  llvm::ArrayRef<TextToken> Written;
  llvm::ArrayRef<std::string> LeftOutMacros;
  unsigned Position = 0, LeftOutUses = 0;
  std::vector<const Macro *> Active;
  llvm::BumpPtrAllocator Arena;
  llvm::StringSaver Strings{Arena};
};

} // namespace ct

#endif
