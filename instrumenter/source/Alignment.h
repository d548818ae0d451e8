// Pairs preprocessed tokens with the written tokens that they came from.
#ifndef CT_INSTRUMENTER_SOURCE_ALIGNMENT_H
#define CT_INSTRUMENTER_SOURCE_ALIGNMENT_H

#include "instrumenter/source/Macros.h"
#include "instrumenter/source/OriginalFile.h"

namespace ct {

struct AlignedToken {
  TextToken Token;   ///< In the preprocessed text.
  unsigned Line = 0; ///< As the line markers have it.
  bool StartsLine = false;
  std::optional<Origin> From; ///< Empty if the file has nothing for it on that line.
};

/// Fills in `From` for the tokens of one passage of `File`, in linear time.
///
/// Compilers lay out a macro use of several lines in different ways, so the file is expanded again
/// and read in step with `Tokens`; line numbers only tell which branch of an #if was taken. Where
/// the two differ, as they do without -dD, that one line is matched from both ends.
void alignTokens(llvm::MutableArrayRef<AlignedToken> Tokens, const OriginalFile &File,
                 MacroTable &Macros, llvm::ArrayRef<std::string> LeftOutMacros);

} // namespace ct

#endif
