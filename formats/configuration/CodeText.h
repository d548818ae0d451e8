// A source as it was written, apart from its comments and layout.
#ifndef CT_FORMATS_CONFIGURATION_CODETEXT_H
#define CT_FORMATS_CONFIGURATION_CODETEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace ct {

/// The first and the last.
using LineSpan = std::pair<uint32_t, uint32_t>;

class CodeText {
public:
  /// A name, a number, a literal or one other character.
  struct Token {
    std::string Text;
    uint32_t Line = 0;
    bool AfterSpace = false;
  };

  explicit CodeText(llvm::StringRef Source);

  llvm::ArrayRef<Token> tokens() const { return Tokens; }
  llvm::ArrayRef<Token> tokensOn(LineSpan Lines) const;

  /// The code of those lines, as one line.
  std::string textOn(LineSpan Lines) const;
  /// Eight hex digits.
  std::string fingerprintOf(LineSpan Lines) const;

  /// The places in `Within` where `Code` fills whole lines, but for braces around it, and where
  /// `After` comes right before it.
  std::vector<LineSpan> find(const CodeText &Code, const CodeText &After, LineSpan Within) const;

  /// Whether a name that fits `Pattern` stands before parameters and a body.
  bool seemsToDefine(const std::string &Pattern) const;
  /// Whether an #if that opens from line `From` on holds `Line`.
  bool isConditional(uint32_t From, uint32_t Line) const;

private:
  std::vector<Token> Tokens;
};

/// Whether they differ only in comments and layout.
bool isSameCode(llvm::StringRef A, llvm::StringRef B);

} // namespace ct

#endif
