#include "instrumenter/source/LineMarkers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

std::string unquote(StringRef Literal) {
  std::string Text;
  for (StringRef Rest = Literal.drop_front().drop_back(); !Rest.empty();) {
    const bool Escaped = Rest.size() > 1 && Rest.consume_front("\\");
    unsigned Code = 0;
    if (Escaped && Rest.size() >= 3 && !Rest.take_front(3).getAsInteger(8, Code)) {
      Text += char(Code);
      Rest = Rest.drop_front(3);
      continue;
    }
    const char Next = Rest.front();
    Text += Escaped && Next == 'n' ? '\n' : Escaped && Next == 't' ? '\t' : Next;
    Rest = Rest.drop_front();
  }
  return Text;
}

bool isPseudoFile(StringRef Path) {
  return is_contained({"<built-in>", "<command-line>", "<command line>"}, Path);
}

} // namespace

std::optional<LineMarker> parseLineMarker(ArrayRef<TextToken> Directive) {
  ArrayRef<TextToken> Fields = Directive.drop_front(directiveName(Directive) == "line" ? 2 : 1);
  LineMarker Marker;
  Marker.Offset = Directive.front().Offset;
  if (Fields.empty() || Fields.front().Text.getAsInteger(10, Marker.Line))
    return std::nullopt;
  for (const TextToken &Field : Fields.drop_front()) {
    if (Field.Text.size() > 1 && Field.Text.starts_with("\""))
      Marker.Path = unquote(Field.Text);
    Marker.Enters |= Field.Text == "1";
    Marker.Returns |= Field.Text == "2";
    Marker.System |= Field.Text == "3";
  }
  return Marker;
}

std::vector<Passage> findPassages(ArrayRef<LineMarker> Markers, unsigned Size) {
  std::vector<Passage> Passages(1), Open(1);
  bool InSystemText = false;
  for (const LineMarker &Marker : Markers) {
    // With -g, GCC names its working directory in a marker that ends in "//".
    if (Marker.Path.empty() || StringRef(Marker.Path).ends_with("//"))
      continue;
    if (!Marker.Enters && !Marker.Returns && Marker.Path == Passages.back().Path) {
      Passages.back().HasSystemText |= Marker.System;
      InSystemText = Marker.System;
      continue;
    }
    if (Marker.Returns && Open.size() > 1)
      Open.pop_back();
    if (Marker.Enters)
      Open.push_back({.Depth = unsigned(Open.size()),
                      .IncludedBySystemText = InSystemText && !isPseudoFile(Open.back().Reading)});
    InSystemText = Marker.System;
    Passage &Current = Open.back();
    if (Current.Reading.empty() || isPseudoFile(Current.Reading) || isPseudoFile(Marker.Path)) {
      Current.Reading = Marker.Path;
      Current.EnteredAsSystem = (Marker.Enters && Marker.System) || isPseudoFile(Marker.Path);
    }
    Current.Path = Marker.Path;
    Current.Begin = Passages.back().End = Marker.Offset;
    Current.HasSystemText = Marker.System;
    Passages.push_back(Current);
  }
  Passages.back().End = Size;
  return Passages;
}

} // namespace ct
