// Rows of cells, written for a terminal, a spreadsheet or a pull request.
#ifndef CT_ANALYZER_TEXT_TABLE_H
#define CT_ANALYZER_TEXT_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"
#include <string>
#include <vector>

namespace ct {

/// Cells are given as they are; each writer escapes them for its format.
class Table {
public:
  enum Alignment { Left, Right };
  struct Column {
    std::string Title;
    Alignment Align = Left;
  };

  explicit Table(std::vector<Column> Columns);

  /// Missing cells are empty.
  void addRow(std::vector<std::string> Cells);
  bool empty() const { return Rows.size() == 1; }

  void writeText(llvm::raw_ostream &Out, unsigned Indent = 0) const;
  void writeCsv(llvm::raw_ostream &Out) const;
  void writeMarkdown(llvm::raw_ostream &Out) const;

private:
  std::vector<Column> Columns;
  std::vector<std::vector<std::string>> Rows; ///< The titles first.
};

/// For rows that are too many to hold.
void writeCsvRow(llvm::raw_ostream &Out, llvm::ArrayRef<std::string> Cells);

/// "1 block" or "2 blocks".
std::string plural(uint64_t Count, llvm::StringRef Noun);

} // namespace ct

#endif
