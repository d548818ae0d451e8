#include "instrumenter/sites/UnreadCode.h"
#include "instrumenter/source/WrittenFunctions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace ct {

UnreadCode::UnreadCode(const ParsedUnit &Parsed, SiteContext &Unit)
    : Parsed(Parsed), Unit(Unit), Unexplained(Parsed.Errors) {}

void UnreadCode::explain(Span Where) {
  Unexplained.erase(Unexplained.lower_bound(Where.Begin), Unexplained.lower_bound(Where.End));
}

std::string UnreadCode::describe(const std::pair<const unsigned, std::string> &Error) {
  return llvm::formatv("Clang cannot parse line {0}: {1}", Unit.Map.locate(Error.first).Line,
                       Error.second);
}

std::string UnreadCode::whyUnread(const Definition &D) {
  if (isa<FunctionDecl>(D.Declared))
    KnownNames.insert(Unit.Text.begin(D.Declared->getLocation()));
  auto First = Parsed.Errors.lower_bound(D.Where.Begin);
  if (First != Parsed.Errors.end() && First->first < D.Where.End) {
    explain(D.Where);
    return describe(*First);
  }
  return D.Declared->isInvalidDecl() || !Unit.Text.isReadWhole(*D.Code)
             ? "it uses a declaration that Clang cannot parse"
             : "";
}

std::vector<LostCode> UnreadCode::findLost() {
  std::vector<LostCode> Lost;
  if (Parsed.Errors.empty())
    return Lost;

  // After an error Clang skips ahead, often past whole functions and without a word.
  StringRef Text = Parsed.Text.take_front(Unit.Request.Preprocessed.size());
  for (const WrittenFunction &F : findWrittenFunctions(tokensOf(Text))) {
    auto Known = KnownNames.lower_bound(F.Begin);
    if (Unit.Map.inSystemHeader(F.BodyBegin) || (Known != KnownNames.end() && *Known < F.BodyBegin))
      continue;
    std::string Reason = "Clang passed over it";
    if (auto Own = Parsed.Errors.lower_bound(F.Begin);
        Own != Parsed.Errors.end() && Own->first <= F.BodyEnd)
      Reason = describe(*Own);
    else if (Own != Parsed.Errors.begin())
      Reason += " after an error at " + Unit.Map.describe(std::prev(Own)->first) + ": " +
                std::prev(Own)->second;
    Lost.push_back({F.Name, F.NameAt, F.BodyEnd, std::move(Reason), true});
    explain({F.Begin, F.BodyEnd + 1});
  }

  // An initialiser may hold a lambda.
  size_t ListedUntil = 0;
  for (const auto &[Offset, Message] : Unexplained) {
    if (Offset < ListedUntil || Unit.Map.inSystemHeader(Offset))
      continue;
    ListedUntil = Text.find(';', Offset);
    auto IsWithin = [&](const LostCode &Code) {
      return Code.Begin >= Offset && Code.Begin < ListedUntil;
    };
    bool HasBody = Text.slice(Offset, ListedUntil).contains('{') && llvm::none_of(Lost, IsWithin);
    Lost.push_back({"", Offset, Offset, "Clang cannot parse it: " + Message, HasBody});
  }
  return Lost;
}

} // namespace ct
