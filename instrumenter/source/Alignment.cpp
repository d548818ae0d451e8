#include "instrumenter/source/Alignment.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

bool agrees(const ExpandedToken &Expected, const TextToken &Actual) {
  if (Expected.Text == Actual.Text || Expected.Text.empty())
    return true;
  // Compilers respell literals, and GCC writes the letters of "größe" as \U escapes.
  return Expected.Kind == Actual.Kind &&
         (Actual.Kind == TokenKind::Literal || Actual.Text.contains('\\') ||
          Expected.Text.contains('\\'));
}

class Aligner {
public:
  Aligner(MutableArrayRef<AlignedToken> Tokens, const OriginalFile &File, MacroTable &Macros,
          ArrayRef<std::string> LeftOutMacros)
      : Rest(Tokens), File(File), Expander(Macros, File.Tokens, LeftOutMacros) {}

  void run() {
    while (!Rest.empty()) {
      const unsigned Line = Rest.front().Line;
      if (Rest.front().StartsLine)
        Next = std::max(Next, File.sectionAt(Line).FirstToken);
      if (alignOneUse())
        continue;
      const unsigned LineStart = File.firstTokenFrom(Line);
      if (Rest.front().StartsLine && (Next < LineStart || File.firstTokenFrom(Line + 1) <= Next)) {
        Next = LineStart;
        if (alignOneUse())
          continue;
      }
      alignLineFromBothEnds();
    }
  }

private:
  /// Takes the next written token or macro use that yields anything, if it is what comes next.
  bool alignOneUse() {
    const AlignedToken &Front = Rest.front();
    std::vector<ExpandedToken> Expected;
    unsigned After = Next;
    while (Expected.empty() && After < File.Tokens.size()) {
      Next = After;
      Expected = Expander.expand(After, Front.Token.Offset);
    }
    if (Expected.empty() || Expected.size() > Rest.size())
      return false;
    // After #line, the tokens in turn may look right and yet be those of another line.
    // With -dD, tcc can count one line too many.
    if (Front.StartsLine && Front.Line != LastLine &&
        (Front.Line < File.lineOfToken(Next) || Front.Line > File.lineOfToken(After - 1) + 1))
      return false;
    for (size_t I = 0; I < Expected.size(); ++I)
      if (!agrees(Expected[I], Rest[I].Token))
        return false;
    for (size_t I = 0; I < Expected.size(); ++I)
      Rest[I].From = Expected[I].From;
    advance(Expected.size(), After);
    return true;
  }

  /// What is left in the middle is taken for the expansion of what is left of the written line.
  void alignLineFromBothEnds() {
    const unsigned Line = Rest.front().Line;
    MutableArrayRef<AlignedToken> Open =
        Rest.take_while([&](const AlignedToken &Token) { return Token.Line == Line; });
    const unsigned LineEnd = File.firstTokenFrom(Line + 1);
    const unsigned LineStart = File.firstTokenFrom(Line);
    unsigned Begin = Next >= LineStart && Next < LineEnd ? Next : LineStart, End = LineEnd;
    advance(Open.size(), LineEnd);
    if (Begin == End)
      return;

    const auto Same = [&](const AlignedToken &Token, unsigned Written) {
      return Token.Token.Text == File.Tokens[Written].Text;
    };
    const auto Assign = [](AlignedToken &Token, unsigned First, unsigned Last) {
      Token.From = Origin{.First = First, .Last = Last, .SpaceBefore = Token.Token.SpaceBefore};
    };
    for (; !Open.empty() && End - Begin > 1 && Same(Open.front(), Begin); ++Begin) {
      Assign(Open.front(), Begin, Begin);
      Open = Open.drop_front();
    }
    for (; !Open.empty() && End - Begin > 1 && Same(Open.back(), End - 1); --End) {
      Assign(Open.back(), End - 1, End - 1);
      Open = Open.drop_back();
    }
    for (AlignedToken &Token : Open)
      Assign(Token, Begin, End - 1);
  }

  void advance(size_t Count, unsigned NextWritten) {
    LastLine = Rest[Count - 1].Line;
    Rest = Rest.drop_front(Count);
    Next = NextWritten;
  }

  MutableArrayRef<AlignedToken> Rest;
  const OriginalFile &File;
  MacroExpander Expander;
  unsigned Next = 0; ///< The written token that is due.
  unsigned LastLine = 0;
};

} // namespace

void alignTokens(MutableArrayRef<AlignedToken> Tokens, const OriginalFile &File, MacroTable &Macros,
                 ArrayRef<std::string> LeftOutMacros) {
  Aligner(Tokens, File, Macros, LeftOutMacros).run();
}

} // namespace ct
