#include "instrumenter/source/Macros.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

Macro parseMacro(StringRef Text) {
  const std::vector<TextToken> Tokens = tokensOf(Text);
  Macro Parsed;
  Parsed.Name = Tokens.front().Text;
  size_t At = 1;
  if (At < Tokens.size() && Tokens[At].Text == "(" && !Tokens[At].SpaceBefore) {
    Parsed.TakesArguments = true;
    for (++At; At < Tokens.size() && Tokens[At - 1].Text != ")"; ++At) {
      if (Tokens[At].Kind == TokenKind::Word)
        Parsed.Parameters.push_back(Tokens[At].Text);
      else if (Tokens[At].Text == "..." && Tokens[At - 1].Kind != TokenKind::Word)
        Parsed.Parameters.emplace_back("__VA_ARGS__");
    }
  }
  for (; At < Tokens.size(); ++At) {
    Parsed.Body.push_back(Tokens[At]);
    // This is how tcc prints the pasting operator.
    if (Text.substr(Tokens[At].Offset).starts_with("<a6>")) {
      Parsed.Body.back().Text = "##";
      At += 2;
    }
  }
  return Parsed;
}

bool isComputedMacro(StringRef Name) {
  return Name.starts_with("__") &&
         is_contained({"__LINE__", "__FILE__", "__FILE_NAME__", "__BASE_FILE__", "__COUNTER__",
                       "__DATE__", "__TIME__", "__TIMESTAMP__", "__INCLUDE_LEVEL__", "__STDC__"},
                      Name);
}

int nesting(StringRef Token) { return Token == "(" ? 1 : Token == ")" ? -1 : 0; }

/// Takes "( ... )" off the front of `Body` and returns what is inside.
ArrayRef<TextToken> takeParenthesised(ArrayRef<TextToken> &Body) {
  size_t Close = 0;
  for (int Depth = 0; Close < Body.size() && (Depth += nesting(Body[Close].Text)) > 0;)
    ++Close;
  if (Close == 0 || Close == Body.size())
    return {};
  const ArrayRef<TextToken> Inside = Body.slice(1, Close - 1);
  Body = Body.drop_front(Close + 1);
  return Inside;
}

} // namespace

// The compiler moves a _Pragma to a line of its own.
MacroTable::MacroTable() { record("_Pragma", 0, "_Pragma(text)"); }

void MacroTable::record(StringRef Name, unsigned Offset, StringRef Text) {
  Definitions[Name].push_back({Offset, Text, std::nullopt});
}

const Macro *MacroTable::find(StringRef Name, unsigned Offset) {
  const auto Found = Definitions.find(Name);
  if (Found == Definitions.end())
    return nullptr;
  const auto After =
      partition_point(Found->second, [&](const Definition &D) { return D.Offset <= Offset; });
  if (After == Found->second.begin() || After[-1].Text.empty())
    return nullptr;
  Definition &InForce = After[-1];
  if (!InForce.Parsed)
    InForce.Parsed = parseMacro(InForce.Text);
  return &*InForce.Parsed;
}

std::vector<const Macro *> MacroTable::everyDefinition(StringRef Name) {
  std::vector<const Macro *> All;
  if (const auto Found = Definitions.find(Name); Found != Definitions.end())
    for (const Definition &Each : Found->second)
      if (const Macro *Parsed = find(Name, Each.Offset))
        All.push_back(Parsed);
  return All;
}

std::vector<ExpandedToken> MacroExpander::expand(unsigned &Next, unsigned Offset) {
  Position = Offset;
  Input In{{writtenToken(Next++)}, &Next};
  return rescan(std::move(In));
}

ExpandedToken MacroExpander::writtenToken(unsigned Index) {
  const TextToken &Token = Written[Index];
  StringRef Text = Token.Text;
  if (Text.contains('\\') && Text.find_first_of("\r\n") != StringRef::npos) {
    std::string Joined = Text.str();
    erase_if(Joined, [](char C) { return C == '\\' || isSpace(C); });
    Text = Strings.save(Joined);
  }
  return {Text, Token.Kind, {.First = Index, .Last = Index, .SpaceBefore = Token.SpaceBefore}};
}

void MacroExpander::passEnds(Input &In) {
  for (; !In.Pending.empty() && In.Pending.back().Ends; In.Pending.pop_back())
    Active.pop_back();
}

std::optional<ExpandedToken> MacroExpander::take(Input &In) {
  passEnds(In);
  if (In.Pending.empty()) {
    if (!In.Next || *In.Next == Written.size())
      return std::nullopt;
    return writtenToken((*In.Next)++);
  }
  ExpandedToken Token = In.Pending.back();
  In.Pending.pop_back();
  if (Token.Kind == TokenKind::Word)
    Token.Painted |= any_of(Active, [&](const Macro *Open) { return Open->Name == Token.Text; });
  return Token;
}

bool MacroExpander::takeArguments(Input &In, Use &Call) {
  passEnds(In);
  const bool Opens = In.Pending.empty()
                         ? In.Next && *In.Next < Written.size() && Written[*In.Next].Text == "("
                         : In.Pending.back().Text == "(";
  if (!Opens)
    return false;
  take(In);
  const size_t Count = Call.Used.Parameters.size();
  Call.Arguments.emplace_back();
  int Depth = 0;
  while (const std::optional<ExpandedToken> Token = take(In)) {
    if ((Depth += nesting(Token->Text)) < 0) {
      Call.From.First = std::min(Call.From.First, Token->From.First);
      Call.From.Last = std::max(Call.From.Last, Token->From.Last);
      break;
    }
    if (Depth == 0 && Token->Text == "," && Call.Arguments.size() < Count)
      Call.Arguments.emplace_back();
    else
      Call.Arguments.back().push_back(*Token);
  }
  Call.Arguments.resize(Count);
  Call.Expanded.resize(Count);
  return true;
}

MacroExpander::Tokens MacroExpander::rescan(Input In) {
  Tokens Out;
  for (passEnds(In); !In.Pending.empty(); passEnds(In)) {
    ExpandedToken Token = *take(In);
    const bool MayExpand = Token.Kind == TokenKind::Word && !Token.Painted;
    if (const Macro *Used = MayExpand ? Macros.find(Token.Text, Position) : nullptr) {
      Use Call{*Used, Token.From, {}, {}};
      if (!Used->TakesArguments || takeArguments(In, Call)) {
        replace(In, Call);
        continue;
      }
    } else if (isComputedMacro(Token.Text)) {
      Token.Text = "";
    }
    Out.push_back(Token);
  }
  return Out;
}

void MacroExpander::replace(Input &In, Use &Call) {
  const auto *LeftOut = find(LeftOutMacros, Call.Used.Name);
  if (!Call.From.LeftOutMacro && LeftOut != LeftOutMacros.end()) {
    Call.From.LeftOutMacro = LeftOut - LeftOutMacros.begin() + 1;
    Call.From.LeftOutUse = ++LeftOutUses;
  }
  Tokens Result = substitute(Call, Call.Used.Body);
  if (!Result.empty())
    Result.front().From.SpaceBefore = Call.From.SpaceBefore;
  if (Call.From.LeftOutMacro)
    for (ExpandedToken &Token : Result) {
      Token.From.LeftOutMacro = Call.From.LeftOutMacro;
      Token.From.LeftOutUse = Call.From.LeftOutUse;
    }
  Active.push_back(&Call.Used);
  In.Pending.emplace_back().Ends = &Call.Used;
  In.Pending.insert(In.Pending.end(), Result.rbegin(), Result.rend());
}

const MacroExpander::Tokens &MacroExpander::expandedArgument(Use &Call, size_t Index) {
  const Tokens &Argument = Call.Arguments[Index];
  if (!Call.Expanded[Index])
    Call.Expanded[Index] = rescan({Tokens(Argument.rbegin(), Argument.rend())});
  return *Call.Expanded[Index];
}

/// Takes one token, parameter, `#parameter` or `__VA_OPT__(...)` off the front of `Body`.
MacroExpander::Tokens MacroExpander::takeOperand(Use &Call, ArrayRef<TextToken> &Body,
                                                 bool AfterPaste) {
  const TextToken &Token = Body.front();
  Body = Body.drop_front();
  const std::vector<StringRef> &Parameters = Call.Used.Parameters;
  if (Call.Used.TakesArguments && Token.Text == "#" && !Body.empty()) {
    takeOperand(Call, Body, /*AfterPaste=*/true);
    return {{"", TokenKind::Literal, Call.From}};
  }
  if (!Parameters.empty() && Token.Text == "__VA_OPT__") {
    const ArrayRef<TextToken> Inside = takeParenthesised(Body);
    return expandedArgument(Call, Parameters.size() - 1).empty() ? Tokens()
                                                                 : substitute(Call, Inside);
  }
  const size_t Index = find(Parameters, Token.Text) - Parameters.begin();
  if (Index == Parameters.size())
    return {{Token.Text, Token.Kind, Call.From}};
  const bool Pasted = AfterPaste || (!Body.empty() && Body.front().Text == "##");
  return Pasted ? Call.Arguments[Index] : expandedArgument(Call, Index);
}

MacroExpander::Tokens MacroExpander::substitute(Use &Call, ArrayRef<TextToken> Body) {
  Tokens Out;
  bool LeftIsEmpty = true;
  while (!Body.empty()) {
    const bool Pastes = Body.front().Text == "##" && Body.size() > 1;
    if (Pastes)
      Body = Body.drop_front();
    const TextToken &Start = Body.front();
    Tokens Operand = takeOperand(Call, Body, Pastes);
    if (!Operand.empty())
      Operand.front().From.SpaceBefore = Start.SpaceBefore;
    const bool Joins = Pastes && !LeftIsEmpty;
    LeftIsEmpty = Operand.empty() && !Joins;

    if (Joins && Out.back().Text == ",") {
      // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if nothing follows.
      if (Operand.empty()) {
        Out.pop_back();
        LeftIsEmpty = true;
      }
    } else if (Joins && !Operand.empty()) {
      ExpandedToken &Left = Out.back();
      const StringRef Right = Operand.front().Text;
      Origin From = Call.From;
      From.SpaceBefore = Left.From.SpaceBefore;
      const bool Unknown = Left.Text.empty() || Right.empty();
      Left = {Unknown ? "" : Strings.save(Left.Text + Right), Left.Kind, From};
      Operand.erase(Operand.begin());
    }
    append_range(Out, Operand);
  }
  return Out;
}

} // namespace ct
