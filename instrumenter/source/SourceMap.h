// Leads from an offset in preprocessed text back to what the user wrote.
#ifndef CT_INSTRUMENTER_SOURCE_SOURCEMAP_H
#define CT_INSTRUMENTER_SOURCE_SOURCEMAP_H

#include "formats/configuration/ExemptionMarker.h"
#include "formats/database/UnitRecord.h"
#include "formats/support/Diagnostic.h"
#include "instrumenter/source/ProjectFiles.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <memory>

namespace ct {

class MacroTable;
struct PrintedLines;

class SourceMap {
public:
  /// `Text` must outlive the map. It should come from `-E -dD`: without the definitions, places on
  /// a line with macros are rough and no macro is left out. Paths that are handed out are
  /// relative to the root.
  SourceMap(llvm::StringRef Text, ProjectFiles Project, llvm::ArrayRef<std::string> LeftOutMacros);
  ~SourceMap();

  /// Whether the file that holds `Offset` is a system header. A system macro's expansion in the
  /// user's file is the user's, whatever GCC's line markers say.
  bool inSystemHeader(unsigned Offset) const;

  /// The file that holds `Offset`. Unlike locate, this neither reads it nor adds it to files().
  llvm::StringRef pathAt(unsigned Offset) const;
  FileNames namesAt(unsigned Offset) const;
  /// The text around `Offset` that comes from one file, with no #include in between.
  std::pair<unsigned, unsigned> passageAround(unsigned Offset) const;
  /// The files that the text comes from, but for system headers. They may repeat.
  std::vector<FileNames> ownFiles() const;
  /// Whether __FILE__ or __BASE_FILE__ could give `Path` there. A prefix map may give it any
  /// folder.
  bool mayBeFileMacro(unsigned Offset, llvm::StringRef Path) const;

  struct FileRead {
    FileNames Names;
    bool IsOwn = false;            ///< No system header, at least once.
    bool IsNamedByAnother = false; ///< Whose #line says that its text is from this file.
    std::vector<size_t> Passages;
  };
  /// Each once, but for the compiler's own headers.
  std::vector<FileRead> filesRead() const;
  std::vector<PrintedLines> printedLines(const FileRead &File) const;
  MacroTable &macros();

  /// Where the token at `Offset` was written. One from a macro's body belongs to the macro's use.
  Location locate(unsigned Offset);

  /// The same, for a message.
  Place placeOf(unsigned Offset);
  /// "file:line". It adds nothing to files().
  std::string describe(unsigned Offset) const;

  /// Where the expression in [Begin, End) starts. Unlike its first token, `x > 0` from the body of
  /// `POSITIVE(x)` belongs to the macro's use.
  Location locate(unsigned Begin, unsigned End);

  /// The tokens in [Begin, End) on one line: as they were written if they were written together,
  /// else as they were expanded.
  std::string spelling(unsigned Begin, unsigned End);

  /// The outermost macro whose text holds [Begin, End) and more, or nothing.
  llvm::StringRef macroAround(unsigned Begin, unsigned End);

  /// The left-out macro whose expansion holds all of [Begin, End) but a last ';', or nothing.
  llvm::StringRef leftOutMacro(unsigned Begin, unsigned End);

  /// The files that Location::File counts, in the order in which they were first located.
  std::vector<SourceFile> files() const;
  /// For each of those, the absolute path by which the compiler first came to it.
  std::vector<std::string> reachedNames() const;

  /// The exemptions that comments in those files declare. Mistakes in them go to `Warnings`.
  std::vector<Exemption> exemptions(std::vector<Diagnostic> &Warnings,
                                    llvm::ArrayRef<ExemptionMarker> Markers = {}) const;

private:
  struct State;
  std::unique_ptr<State> Self;
};

} // namespace ct

#endif
