#include "instrumenter/source/RemovedBranches.h"
#include "instrumenter/source/LineMarkers.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// Says what a word may become, under any of the definitions that the unit gives it.
class WordEffects {
public:
  struct Effect {
    bool MayBeMacro = false;
    bool Prints = true;
    unsigned LeavesOpen = 0; ///< Parentheses.
  };

  explicit WordEffects(MacroTable &Macros)
      : Macros(Macros), KnowsMacros(!Macros.everyDefinition("__STDC_HOSTED__").empty()) {}

  Effect of(StringRef Word, unsigned Depth = 0) {
    constexpr Effect Unknown{true, false};
    if (!KnowsMacros || Depth > DeepestMacro || Word.contains('\\') ||
        is_contained({"_Pragma", "__pragma", "__VA_ARGS__", "__VA_OPT__"}, Word))
      return Unknown;
    if (const auto [Entry, IsNew] = Known.try_emplace(Word, Unknown); !IsNew)
      return Entry->second;
    Effect All;
    for (const Macro *Definition : Macros.everyDefinition(Word)) {
      const Effect One = ofBody(*Definition, Depth);
      All = {true, All.Prints && One.Prints, std::max(All.LeavesOpen, One.LeavesOpen)};
    }
    return Known[Word] = All;
  }

private:
  static constexpr unsigned DeepestMacro = 64;

  Effect ofBody(const Macro &Definition, unsigned Depth) {
    const ArrayRef<TextToken> Body = Definition.Body;
    Effect Found{true, !Body.empty() && Body[0].Text == "("};
    const auto Pastes = [&](size_t At) {
      return At < Body.size() && is_contained({"##", "%:%:"}, Body[At].Text);
    };
    for (const auto [At, Token] : enumerate(Body)) {
      if (Token.Text == "(") {
        ++Found.LeavesOpen;
      } else if (Token.Text == ")") {
        Found.LeavesOpen -= Found.LeavesOpen > 0;
      } else if (!Pastes(At - 1) && !Pastes(At) && !Pastes(At + 1) &&
                 !is_contained(Definition.Parameters, Token.Text)) {
        const Effect Inner = Token.Kind == TokenKind::Word ? of(Token.Text, Depth + 1) : Effect();
        Found.Prints |= Inner.Prints && !Found.LeavesOpen;
        Found.LeavesOpen = std::min(Found.LeavesOpen + Inner.LeavesOpen, DeepestMacro);
      }
    }
    return Found;
  }

  MacroTable &Macros;
  const bool KnowsMacros; ///< The compiler has printed the definitions, its own too.
  StringMap<Effect> Known;
};

/// Whether the next token may be an argument of a macro, which can drop it or print it elsewhere.
struct MacroUse {
  bool AwaitsArguments = false;
  unsigned Open = 0;

  void add(const MacroUse &Other) {
    AwaitsArguments |= Other.AwaitsArguments;
    Open = std::max(Open, Other.Open);
  }
};

struct IfBranch {
  unsigned First = 0, End = 0; ///< The lines of its directive, and of the one that ends it.
  std::string Condition;
  size_t Parent = 0;
  bool MustPrint = false; ///< If it is taken.
  MacroUse AtIf, AfterEarlier;
};

/// The lines from a #line on.
struct NumberedRun {
  unsigned FirstLine = 1, Number = 1;
  std::string Name; ///< Empty if it gives none.
  bool IsCertain = true;
};

std::string spellDirective(ArrayRef<TextToken> Directive) {
  std::string Text = "#";
  for (const auto [At, Token] : enumerate(Directive.drop_front()))
    Text += (At && Token.SpaceBefore ? " " : "") + Token.Text.str();
  return Text;
}

/// Sources in assembly share headers with C, and we do not see what they take from them.
bool mayBeForAssembly(StringRef Condition) {
  return Condition.contains("_ASSEMBL") || Condition.contains("_ASMLANGUAGE");
}

class ConditionalFile {
public:
  ConditionalFile(StringRef Text, MacroTable &Macros) : Lines(Text), Words(Macros) {
    scanText(Text, {.OnToken = [&](const TextToken &Token) { readToken(Token); },
                    .OnDirective = [&](ArrayRef<TextToken> Tokens) { readDirective(Tokens); }});
    IsUnderstood &= Current == 0;
  }

  bool mayHaveRemoved() const { return IsUnderstood && Branches.size() > 1 && !Code.empty(); }

  std::vector<RemovedBranch> removed(ArrayRef<PrintedLines> Printed) const {
    const BitVector Shown = writtenLines(Printed);
    // Nothing is printed for such a line, so the compiler's numbers are not to be trusted.
    if (Runs.size() == 1 && any_of(drop_begin(Branches), [&](const IfBranch &Branch) {
          return Shown[Branch.First] || Shown[Branch.End];
        }))
      return {};
    const auto IsSilent = [&](const IfBranch &B) {
      return Shown.find_first_in(B.First, B.End) < 0;
    };
    std::vector<RemovedBranch> Found;
    unsigned Done = 0;
    for (const IfBranch &Branch : drop_begin(Branches)) {
      if (Branch.First < Done || !Branch.MustPrint || !IsSilent(Branch))
        continue;
      Done = Branch.End;
      const ArrayRef<CodeToken> Inside = codeBetween(Branch.First, Branch.End);
      if (Inside.empty() || onlyGivesLinkage(Branch, Inside))
        continue;
      RemovedBranch Gone{Branch.First, Branch.Condition};
      // Any of these may be the one that was false.
      for (size_t Outer = Branch.Parent; Outer && IsSilent(Branches[Outer]);
           Outer = Branches[Outer].Parent)
        Gone.Condition += " inside " + Branches[Outer].Condition;
      if (mayBeForAssembly(Gone.Condition))
        continue;
      for (const CodeToken &Token : Inside)
        for (unsigned Line = Token.Line; Line <= Token.LastLine; ++Line)
          if (Gone.Lines.empty() || Gone.Lines.back() < Line)
            Gone.Lines.push_back(Line);
      Found.push_back(std::move(Gone));
    }
    return Found;
  }

private:
  struct CodeToken {
    StringRef Text;
    unsigned Line = 0, LastLine = 0;
  };

  void readToken(const TextToken &Token) {
    const unsigned Line = Lines.lineOf(Token.Offset);
    const bool Breaks = Token.Text.find_first_of("\r\n") != StringRef::npos;
    // Clang prints what follows a macro's last argument on the line of its name.
    if (!Use.Open && !(Use.AwaitsArguments && Token.Text == "(") &&
        (Code.empty() || Code.back().LastLine < Line))
      LineIsOwn = true;
    Code.push_back({Token.Text, Line, Breaks ? Lines.lineOf(Token.end() - 1) : Line});
    const WordEffects::Effect Effect =
        Token.Kind == TokenKind::Word ? Words.of(Token.Text) : WordEffects::Effect();
    if (Token.Text == "(" && (Use.Open || Use.AwaitsArguments)) {
      ++Use.Open;
    } else if (Use.Open) {
      Use.Open -= Token.Text == ")";
      Use.AwaitsArguments = true;
    } else {
      Branches[Current].MustPrint |= Effect.Prints && LineIsOwn;
      Use = {Effect.MayBeMacro, Effect.LeavesOpen};
    }
  }

  void readDirective(ArrayRef<TextToken> Directive) {
    const StringRef Name = directiveName(Directive);
    const unsigned Line = Lines.lineOf(Directive.front().Offset);
    LineIsOwn = false;
    if (is_contained({"if", "ifdef", "ifndef"}, Name)) {
      open({Line, 0, spellDirective(Directive), Current, false, Use}, Directive);
    } else if (is_contained({"elif", "elifdef", "elifndef", "else", "endif"}, Name)) {
      IsUnderstood &= Current != 0;
      Branches[Current].End = Line;
      IfBranch Ended = Branches[Current];
      Ended.AfterEarlier.add(Use);
      // Without an #else, it may be that no branch is taken.
      Use = Ended.Condition.starts_with("#else") ? MacroUse() : Ended.AtIf;
      Current = Ended.Parent;
      if (Name == "endif")
        return Use.add(Ended.AfterEarlier);
      const StringRef Start = StringRef(Ended.Condition).rsplit(" after ").second;
      open({Line, 0,
            (Name == "else" ? "#else" : spellDirective(Directive)) + " after " +
                (Start.empty() ? Ended.Condition : Start.str()),
            Ended.Parent, false, Ended.AtIf, Ended.AfterEarlier},
           Directive);
    } else if (Name == "line" || (!Name.empty() && isDigit(Name[0]))) {
      readRenumbering(Directive);
    } else if (Name.contains('\\')) {
      IsUnderstood = false;
    }
  }

  void open(IfBranch Branch, ArrayRef<TextToken> Directive) {
    Branch.MustPrint = Directive.size() == 3 && Directive[2].Text == "0" &&
                       directiveName(Directive).ends_with("if");
    Current = Branches.size();
    Branches.push_back(std::move(Branch));
  }

  void readRenumbering(ArrayRef<TextToken> Directive) {
    const std::optional<LineMarker> Marker = parseLineMarker(Directive);
    if (!Marker || Marker->Enters || Marker->Returns)
      IsUnderstood = false;
    else
      Runs.push_back(
          {Lines.lineOf(Directive.back().end()) + 1, Marker->Line, Marker->Path, Current == 0});
  }

  /// After a #line, a number may stand for several lines. All of them count as printed.
  BitVector writtenLines(ArrayRef<PrintedLines> Printed) const {
    BitVector Shown(Lines.lineCount() + 1);
    uint64_t End = Shown.size();
    for (const NumberedRun &Run : reverse(Runs)) {
      for (const PrintedLines &Part : Printed) {
        const bool IsFirst = &Run == &Runs.front();
        if (!Part.Name.empty() && Part.Name != Run.Name && (IsFirst || !Run.Name.empty()))
          continue;
        for (unsigned Number : Part.Numbers)
          if (const uint64_t Line = uint64_t(Run.FirstLine) + Number - Run.Number;
              Number >= Run.Number && Line < End)
            Shown.set(Line);
      }
      if (Run.IsCertain)
        End = std::min<uint64_t>(End, Run.FirstLine);
    }
    // A name that no #line gives: there is no telling which lines those are.
    for (const PrintedLines &Part : Printed)
      if (!Part.Name.empty() && !Part.Numbers.empty() &&
          none_of(Runs, [&](const NumberedRun &Run) { return Run.Name == Part.Name; }))
        Shown.set();
    return Shown;
  }

  ArrayRef<CodeToken> codeBetween(unsigned First, unsigned End) const {
    const auto From = [&](unsigned Line) {
      return partition_point(ArrayRef(Code), [&](const CodeToken &T) { return T.Line < Line; });
    };
    return {From(First), From(End)};
  }

  /// Nearly every C header has `extern "C" {` and `}` for C++ alone. They are a guard, not code.
  static bool onlyGivesLinkage(const IfBranch &Branch, ArrayRef<CodeToken> Inside) {
    return StringRef(Branch.Condition).contains("__cplusplus") &&
           all_of(Inside, [](const CodeToken &Token) {
             return is_contained({"extern", "\"C\"", "{", "}", ";"}, Token.Text);
           });
  }

  LineIndex Lines;
  WordEffects Words;
  std::vector<CodeToken> Code;
  std::vector<IfBranch> Branches{1}; ///< The whole file, then each in the order of their starts.
  std::vector<NumberedRun> Runs{1};
  size_t Current = 0;
  MacroUse Use;
  bool LineIsOwn = true, IsUnderstood = true;
};

} // namespace

std::vector<RemovedBranch> findRemovedBranches(StringRef Text, MacroTable &Macros,
                                               function_ref<std::vector<PrintedLines>()> Printed) {
  if (!Text.contains("endif"))
    return {};
  const ConditionalFile File(Text, Macros);
  return File.mayHaveRemoved() ? File.removed(Printed()) : std::vector<RemovedBranch>();
}

} // namespace ct
