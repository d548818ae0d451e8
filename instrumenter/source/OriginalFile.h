// A file as the user wrote it.
#ifndef CT_INSTRUMENTER_SOURCE_ORIGINALFILE_H
#define CT_INSTRUMENTER_SOURCE_ORIGINALFILE_H

#include "instrumenter/source/Tokens.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>

namespace ct {

struct OriginalFile {
  /// The tokens between two directives. The compiler saw all of them or none.
  struct Section {
    unsigned FirstToken = 0;
    unsigned FirstLine = 1;
  };
  /// The lines from one #line to the next.
  struct Renumbering {
    unsigned FirstLine = 1;
    unsigned Number = 1; ///< That the first line is given.
    std::string Path;    ///< Empty as long as the file goes by its own name.
  };
  struct Comment {
    llvm::StringRef Text;
    unsigned Offset = 0;
  };

  /// A file that cannot be read is empty, and its hash is 0.
  explicit OriginalFile(llvm::StringRef Path, llvm::StringRef Charset = "");

  unsigned lineOfToken(unsigned Index) const { return Lines.lineOf(Tokens[Index].Offset); }
  /// The first token on `Line` or after it; Tokens.size() if there is none.
  unsigned firstTokenFrom(unsigned Line) const;
  const Section &sectionAt(unsigned Line) const;
  /// Undoes #line: the first line from `NotBefore` on that the compiler calls `Number` of `Path`.
  /// `OwnPath` is what it calls this file.
  unsigned trueLine(llvm::StringRef Path, llvm::StringRef OwnPath, unsigned Number,
                    unsigned NotBefore) const;

  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  uint64_t Hash = 0;
  LineIndex Lines{""};
  std::vector<TextToken> Tokens; ///< Outside directives.
  std::vector<Section> Sections{1};
  std::vector<Renumbering> Renumberings{1};
  std::vector<Comment> Comments;
  bool DeclaresSystemHeader = false;
};

} // namespace ct

#endif
