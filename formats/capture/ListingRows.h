// The rows of a tag listing, whatever separates and surrounds their cells.
#ifndef CT_FORMATS_CAPTURE_LISTINGROWS_H
#define CT_FORMATS_CAPTURE_LISTINGROWS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace ct {

struct ListingRow {
  enum Class : uint8_t { Control, Data, Other };
  Class Kind = Other;
  uint64_t Line = 0;
  llvm::StringRef Text;
  llvm::StringRef Time;          ///< May be empty.
  std::optional<uint64_t> Value; ///< Empty if it is no hex number.
};

class ListingRows {
public:
  explicit ListingRows(llvm::StringRef Text) : Rest(Text) {}

  /// Leaves out comments, empty rows, headers, and all that stands above the first tag.
  std::optional<ListingRow> next();

  /// The header of the time column, such as "Time [s]", once next() has passed it.
  llvm::StringRef timeTitle() const { return TimeTitle; }
  /// Whether next() has passed a header that names a port column.
  bool hasPortColumn() const { return PortColumn.has_value(); }

private:
  llvm::StringRef nextLine();
  bool split(llvm::StringRef Text, llvm::StringRef Separators, bool KeepEmpty);
  bool readTag(ListingRow &Row, bool UseHeader) const;
  bool readHeader(llvm::StringRef Text, bool HasColumns);

  llvm::StringRef Rest;
  uint64_t Line = 0;
  bool SawTag = false;
  llvm::SmallVector<llvm::StringRef, 8> Cells;
  llvm::StringRef TimeTitle;
  std::optional<size_t> TimeColumn, PortColumn, ValueColumn, IndexColumn;
};

} // namespace ct

#endif
