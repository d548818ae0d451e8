#include "formats/capture/ListingRows.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <tuple>

using namespace llvm;

namespace ct {

static bool isOneOf(StringRef Cell, std::initializer_list<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) { return Cell.equals_insensitive(Word); });
}

static ListingRow::Class portOf(StringRef Cell) {
  Cell.consume_back(":");
  const std::string Word = Cell.lower();
  return is_contained({"d", "data"}, StringRef(Word))              ? ListingRow::Data
         : is_contained({"c", "ctrl", "control"}, StringRef(Word)) ? ListingRow::Control
                                                                   : ListingRow::Other;
}

static std::optional<uint64_t> hexValue(StringRef Cell) {
  if (!Cell.consume_front_insensitive("0x"))
    Cell.consume_back_insensitive("h");
  uint64_t Value = 0;
  return Cell.getAsInteger(16, Value) ? std::nullopt : std::optional(Value);
}

/// Without spaces, quotes, no-break spaces and byte order marks around it.
static StringRef bare(StringRef Cell) {
  for (size_t Before = 0; Before != Cell.size();) {
    if (Cell.empty() || (isAlnum(Cell.front()) && isAlnum(Cell.back())))
      break;
    Before = Cell.size();
    Cell = Cell.trim(" \t\"'\x1a");
    for (StringRef Blank : {"\xc2\xa0", "\xef\xbb\xbf"}) {
      Cell.consume_front(Blank);
      Cell.consume_back(Blank);
    }
  }
  return Cell;
}

static bool startsAsNumber(StringRef Cell) {
  Cell = Cell.ltrim("[+-.,");
  return !Cell.empty() && isDigit(Cell.front());
}

/// A first cell that is "#" in a header, or a spreadsheet's "#N/A", "#REF!" or "###", is no
/// comment.
static StringRef withoutComment(StringRef Text) {
  StringRef Code = Text.split('#').first;
  if (!bare(Code).empty())
    return Code;
  StringRef Rest = Text.substr(Code.size());
  StringRef Cell = Rest.take_until([](char C) { return C == ',' || C == ';'; });
  bool IsCell =
      Cell.size() < Rest.size() && !Cell.contains(' ') &&
      (Cell.ltrim('#').empty() || Cell == "#N/A" || Cell.ends_with("!") || Cell.ends_with("?"));
  return IsCell ? Text : Code;
}

StringRef ListingRows::nextLine() {
  ++Line;
  return takeLine(Rest);
}

/// Returns whether any cell holds something.
bool ListingRows::split(StringRef Text, StringRef Separators, bool KeepEmpty) {
  Cells.clear();
  bool Quoted = false, Filled = false;
  for (size_t Start = 0, I = 0; I <= Text.size(); ++I) {
    Quoted ^= KeepEmpty && I < Text.size() && Text[I] == '"';
    if (I < Text.size() && (Quoted || isAlnum(Text[I]) || !Separators.contains(Text[I])))
      continue;
    StringRef Cell = bare(Text.slice(Start, I));
    if (KeepEmpty || !Cell.empty())
      Cells.push_back(Cell);
    Filled |= !Cell.empty();
    Start = I + 1;
  }
  return Filled;
}

bool ListingRows::readTag(ListingRow &Row, bool UseHeader) const {
  auto CellAt = [&](size_t Column) { return Column < Cells.size() ? Cells[Column] : ""; };
  auto Named = [&](std::optional<size_t> Column, size_t Usual) {
    return UseHeader ? Column.value_or(Usual) : Usual;
  };
  auto IsPort = [](StringRef Cell) { return portOf(Cell) != ListingRow::Other; };
  size_t Port = Named(PortColumn, find_if(Cells, IsPort) - Cells.begin());
  StringRef Value = CellAt(Named(ValueColumn, Port + 1));
  size_t Time = Named(TimeColumn, Port - 1);
  Row.Time = UseHeader && Time == IndexColumn ? "" : CellAt(Time);
  if (!UseHeader && Port > 1 && Port < Cells.size() && !startsAsNumber(Row.Time))
    Row.Time = StringRef(Cells[Port - 2].data(), Row.Time.end() - Cells[Port - 2].begin());
  Row.Value = hexValue(Value);
  // A title such as "Board rev C 2" has words where the time would be.
  bool IsTitle = !SawTag && !Row.Time.empty() && !startsAsNumber(Row.Time) &&
                 !Value.starts_with_insensitive("0x");
  if (!IsPort(CellAt(Port)) || IsTitle ||
      (!Row.Value && !startsAsNumber(Value) && CellAt(Port).size() > 1))
    return false;
  Row.Kind = portOf(CellAt(Port));
  return true;
}

bool ListingRows::readHeader(StringRef Text, bool HasColumns) {
  std::optional<size_t> Time, Port, Value, Index;
  for (size_t I = Cells.size(); I--;) {
    StringRef Word = Cells[I].take_while(isAlpha);
    if (Word.starts_with_insensitive("time") || isOneOf(Word, {"t", "ticks", "cycles"}))
      Time = I;
    else if (isOneOf(Word, {"port", "channel"}))
      Port = I;
    else if (isOneOf(Word, {"value", "hex"}) || (!Value && isOneOf(Word, {"data", "tag"})))
      Value = I;
    else if (isOneOf(Word, {"", "index", "no", "row", "line"}))
      Index = I;
  }
  if (Time.has_value() + Port.has_value() + Value.has_value() < (SawTag ? 2 : 1) ||
      Cells.size() < 2)
    return false;
  if (SawTag)
    return true;
  TimeTitle = !Time ? "" : HasColumns ? Cells[*Time] : Text;
  if (HasColumns)
    std::tie(TimeColumn, PortColumn, ValueColumn, IndexColumn) = std::tie(Time, Port, Value, Index);
  return true;
}

std::optional<ListingRow> ListingRows::next() {
  while (!Rest.empty()) {
    ListingRow Row;
    Row.Text = nextLine();
    Row.Line = Line;
    StringRef Text = withoutComment(Row.Text);
    if (bare(Text).starts_with("//"))
      continue;
    // The comma comes last, since it may also be a decimal mark.
    StringRef Separator;
    for (StringRef Candidate : {",", "|", "\t", ";"})
      if (Text.contains(Candidate.front()))
        Separator = Candidate;
    bool HasColumns = !Separator.empty();
    if (!split(Text, HasColumns ? Separator : " ", HasColumns))
      continue;
    bool IsTag = readTag(Row, HasColumns) && Row.Value;
    if (!IsTag && Row.Kind == ListingRow::Other && readHeader(Text, HasColumns))
      continue;
    for (StringRef Separators : {" \t", " \t,;|"})
      if (ListingRow Loose = Row; !IsTag && HasColumns && split(Text, Separators, false) &&
                                  readTag(Loose, false) && Loose.Value) {
        Row = Loose;
        IsTag = true;
      }
    SawTag |= IsTag;
    if (SawTag || Row.Kind != ListingRow::Other)
      return Row;
  }
  return std::nullopt;
}

} // namespace ct
