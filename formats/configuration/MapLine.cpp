#include "formats/configuration/MapLine.h"
#include "formats/support/Files.h"

using namespace llvm;

namespace ct {

MapLine::MapLine(StringRef Path, unsigned Number, StringRef Text)
    : Path(Path), Start(Text.data()), Number(Number) {
  size_t End = 0;
  for (; End < Text.size() && (OpenQuote || Text[End] != '#'); ++End)
    OpenQuote ^= Text[End] == '"';
  Rest = Text.take_front(End).rtrim();
}

void MapLine::startField() {
  Rest = Rest.ltrim();
  Column = Rest.data() - Start + 1;
}

std::string MapLine::quoted() {
  std::string Value;
  while (Rest.consume_front("\"")) {
    StringRef Part = Rest.take_until([](char C) { return C == '"'; });
    Value += Part;
    Rest = Rest.substr(Part.size() + 1);
    if (Rest.starts_with("\""))
      Value += '"'; // Spreadsheets double a quote inside quotes.
  }
  return Value;
}

std::string MapLine::field(bool MayHoldSpaces) {
  startField();
  std::string Value;
  if (Rest.starts_with("\"")) {
    Value = quoted();
  } else {
    Value = Rest.take_front(Rest.find_first_of(MayHoldSpaces ? ",;\t" : ",;\t ")).str();
    Rest = Rest.drop_front(Value.size());
  }
  Rest = Rest.ltrim();
  if (!Rest.consume_front(","))
    Rest.consume_front(";");
  return StringRef(Value).trim().str();
}

std::string MapLine::rest() {
  startField();
  std::string Value = Rest.starts_with("\"") ? quoted() : Rest.rtrim(" \t,").str();
  Rest = Rest.substr(Rest.size());
  return Value;
}

Error MapLine::error(const Twine &Cause) const { return errorAt(Path, Number, Column, Cause); }

Error forEachMapLine(StringRef Text, StringRef Path, function_ref<Error(MapLine &)> Visit) {
  for (unsigned Number = 1; !Text.empty(); ++Number) {
    auto [First, Others] = Text.split('\n');
    Text = Others;
    MapLine Line(Path, Number, First);
    if (Line.hasOpenQuote())
      return errorAt(Path, Number, First.rfind('"') + 1, "this quote is never closed");
    if (Line.atEnd())
      continue;
    if (Error Failure = Visit(Line))
      return Failure;
  }
  return Error::success();
}

} // namespace ct
