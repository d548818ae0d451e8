// Splits source text or preprocessed text into tokens and directives.
#ifndef CT_INSTRUMENTER_SOURCE_TOKENS_H
#define CT_INSTRUMENTER_SOURCE_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace ct {

enum class TokenKind : uint8_t { Word, Literal, Punctuation };

struct TextToken {
  llvm::StringRef Text; ///< Points into the text that was scanned.
  unsigned Offset = 0;
  TokenKind Kind = TokenKind::Punctuation;
  bool SpaceBefore = false;

  unsigned end() const { return Offset + Text.size(); }
};

struct TextVisitor {
  llvm::function_ref<void(const TextToken &)> OnToken = nullptr;
  /// Gets the tokens of a directive, from its '#' on. OnToken does not get them.
  llvm::function_ref<void(llvm::ArrayRef<TextToken>)> OnDirective = nullptr;
  llvm::function_ref<void(llvm::StringRef Comment, unsigned Offset)> OnComment = nullptr;
  /// OnToken may miss any token but a string, or one with a line break in it. That is quicker.
  bool SkipsPlainLines = false;
};

void scanText(llvm::StringRef Text, const TextVisitor &Visitor);

/// The tokens of `Text` that are outside directives.
std::vector<TextToken> tokensOf(llvm::StringRef Text);

/// "define" for `# define X`; empty for a lone '#'.
llvm::StringRef directiveName(llvm::ArrayRef<TextToken> Directive);

/// Empties the lines that -dD added, so that no compiler expands a macro a second time.
std::string withoutMacroDefinitions(llvm::StringRef Preprocessed);

/// Finds lines by offset. LF, CRLF and a lone CR each end a line.
class LineIndex {
public:
  explicit LineIndex(llvm::StringRef Text);
  unsigned lineOf(unsigned Offset) const;
  unsigned columnOf(unsigned Offset) const;
  unsigned lineCount() const { return Starts.size(); }

private:
  std::vector<unsigned> Starts;
};

} // namespace ct

#endif
