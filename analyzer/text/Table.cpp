#include "analyzer/text/Table.h"
#include "analyzer/text/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"
#include <algorithm>

using namespace llvm;

namespace ct {

/// A longer cell pushes its own row out, and does not widen all the others.
constexpr size_t WidestColumn = 100;

static size_t widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

Table::Table(std::vector<Column> Headings) : Columns(std::move(Headings)), Rows(1) {
  for (const Column &C : Columns)
    Rows.front().push_back(C.Title);
}

void Table::addRow(std::vector<std::string> Cells) {
  Cells.resize(Columns.size());
  Rows.push_back(std::move(Cells));
}

void Table::writeText(raw_ostream &Out, unsigned Indent) const {
  std::vector<size_t> Widths(Columns.size());
  for (const auto &Row : Rows)
    for (size_t I = 0; I < Row.size(); ++I)
      Widths[I] = std::clamp(widthOf(printable(Row[I])), Widths[I], WidestColumn);
  for (const auto &Row : Rows) {
    std::string Line(Indent, ' ');
    for (size_t I = 0; I < Row.size(); ++I) {
      std::string Cell = printable(Row[I]);
      std::string Padding(Widths[I] - std::min(Widths[I], widthOf(Cell)), ' ');
      Line += (Columns[I].Align == Right ? Padding + Cell : Cell + Padding) + "  ";
    }
    Out << StringRef(Line).rtrim(' ') << '\n';
  }
}

void Table::writeCsv(raw_ostream &Out) const {
  for (const auto &Row : Rows)
    writeCsvRow(Out, Row);
}

void Table::writeMarkdown(raw_ostream &Out) const {
  for (const auto &Row : Rows) {
    for (const std::string &Cell : Row)
      Out << "| " << escapeMarkdown(Cell) << ' ';
    Out << "|\n";
    if (&Row != &Rows.front())
      continue;
    for (const Column &C : Columns)
      Out << (C.Align == Right ? "| ---: " : "| --- ");
    Out << "|\n";
  }
}

void writeCsvRow(raw_ostream &Out, ArrayRef<std::string> Cells) {
  ListSeparator Comma(",");
  for (const std::string &Cell : Cells)
    Out << Comma << csvCell(Cell);
  Out << '\n';
}

std::string plural(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace ct
