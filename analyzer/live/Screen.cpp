#include "analyzer/live/Screen.h"
#include "analyzer/text/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace ct {

static std::string forTerminal(StringRef Text) { return join(split(printable(Text), '\t'), " "); }

/// At least one character. One whose width is not known is taken to be wide.
static StringRef startThatFits(StringRef Text, size_t Columns) {
  size_t End = 0;
  for (size_t Used = 0; End < Text.size();) {
    const StringRef Character = Text.substr(End, getNumBytesForUTF8(Text[End]));
    const int Width = sys::unicode::columnWidthUTF8(Character);
    Used += Width < 0 ? 2 : Width;
    if (Used > Columns && End)
      break;
    End += Character.size();
  }
  return Text.take_front(End);
}

std::string clipToWidth(StringRef Text, size_t Columns) {
  std::string Whole = forTerminal(Text);
  if (startThatFits(Whole, Columns).size() == Whole.size())
    return Whole;
  return Columns < 3 ? ">" : startThatFits(Whole, Columns - 1).str() + ">";
}

static std::vector<std::string> wrapLines(ArrayRef<std::string> Lines, size_t Columns) {
  std::vector<std::string> Wrapped;
  for (const std::string &Line : Lines) {
    const std::string Whole = forTerminal(Line);
    for (StringRef Rest = Whole; !Rest.empty();) {
      StringRef Part = startThatFits(Rest, Columns);
      if (Part.size() < Rest.size() && !Part.rsplit(' ').first.empty())
        Part = Part.rsplit(' ').first;
      Wrapped.push_back(Part.str());
      Rest = Rest.drop_front(Part.size()).ltrim(' ');
    }
  }
  return Wrapped;
}

std::vector<std::string> fitToScreen(std::vector<Panel> Panels, size_t Rows, size_t Columns) {
  erase_if(Panels, [](const Panel &P) { return P.Lines.empty(); });
  for (Panel &P : Panels)
    if (P.IsProse)
      P.Lines = wrapLines(P.Lines, Columns);
  const auto HeightWith = [&](size_t Most) {
    size_t Height = 0;
    for (const Panel &P : Panels)
      Height += std::min(P.Lines.size(), Most) + 1;
    return Height;
  };
  size_t Most = Rows;
  while (Most > 2 && HeightWith(Most) > Rows + 1)
    --Most;

  std::vector<std::string> Shown;
  for (Panel &P : Panels) {
    if (const size_t Count = P.Lines.size(); Count > Most && Most) {
      P.Lines.resize(Most);
      P.Lines.back() = "(" + utostr(Count - Most + 1) + " more lines)";
    }
    if (!Shown.empty())
      Shown.emplace_back();
    append_range(Shown, P.Lines);
  }
  if (Shown.size() > Rows && Rows) {
    Shown.resize(Rows);
    Shown.back() = "(the window is too small)";
  }
  for (std::string &Line : Shown)
    Line = clipToWidth(Line, Columns);
  return Shown;
}

std::string plainText(const std::vector<Panel> &Panels) {
  std::string Text;
  for (const Panel &P : Panels) {
    for (const std::string &Line : P.Lines)
      Text += printable(Line) + "\n";
    Text += P.Lines.empty() ? "" : "\n";
  }
  return Text;
}

} // namespace ct
