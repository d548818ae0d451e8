// The fields of a line in a map file.
#ifndef CT_FORMATS_CONFIGURATION_MAPLINE_H
#define CT_FORMATS_CONFIGURATION_MAPLINE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace ct {

class MapLine {
public:
  MapLine(llvm::StringRef Path, unsigned Number, llvm::StringRef Text);

  /// The next field, unquoted; empty if there is none. A field ends at a comma, semicolon or tab,
  /// and at a space too unless `MayHoldSpaces`.
  std::string field(bool MayHoldSpaces = false);
  /// All that is left, as one field.
  std::string rest();
  bool atEnd() const { return Rest.ltrim(" \t,;").empty(); }
  bool hasOpenQuote() const { return OpenQuote; }
  unsigned number() const { return Number; }

  /// An error at the field that was read last.
  llvm::Error error(const llvm::Twine &Cause) const;

private:
  void startField();
  std::string quoted();

  llvm::StringRef Path, Rest;
  const char *Start;
  unsigned Number, Column = 1;
  bool OpenQuote = false;
};

/// Visits each line that holds more than separators and a comment, up to the first error.
llvm::Error forEachMapLine(llvm::StringRef Text, llvm::StringRef Path,
                           llvm::function_ref<llvm::Error(MapLine &)> Visit);

} // namespace ct

#endif
