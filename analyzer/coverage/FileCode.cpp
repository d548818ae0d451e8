#include "analyzer/coverage/FileCode.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <utility>

using namespace llvm;

namespace ct {
namespace {

/// By its number, from 1, or by its text.
bool isChosenBy(StringRef Choice, size_t Index, StringRef Text) {
  size_t Number = 0;
  return Choice.getAsInteger(10, Number) ? isSameCode(Choice, Text) : Number == Index + 1;
}

bool namesOutcome(StringRef Choice, StringRef Label) {
  Choice = Choice.rtrim(':');
  return isSameCode(Label.starts_with("case") ? Choice.str() : Choice.lower(), Label);
}

/// `IsHere` says whether a place is on the lines of `E`.
std::vector<ExemptPart> partsOfDecision(const Exemption &E, const MergedDecision &D, Location At,
                                        function_ref<bool(Location)> IsHere) {
  std::vector<std::optional<size_t>> Conditions;
  if (E.Condition.empty())
    Conditions.emplace_back();
  for (auto [Index, C] : enumerate(D.Conditions))
    if (!E.Condition.empty() && (IsHere(At) || IsHere(C.At)) &&
        isChosenBy(E.Condition, Index, D.Site->Conditions[Index].Text))
      Conditions.emplace_back(Index);
  std::vector<ExemptPart> Parts;
  for (std::optional<size_t> Condition : Conditions) {
    if (E.Outcome.empty())
      Parts.push_back({&E, Condition, std::nullopt});
    for (auto [Index, O] : enumerate(D.Outcomes))
      if (!E.Outcome.empty() && (Condition || IsHere(At) || IsHere(O.At)) &&
          namesOutcome(E.Outcome, D.Site->Outcomes[Index].Label))
        Parts.push_back({&E, Condition, Index});
  }
  return Parts;
}

} // namespace

std::vector<FileCode> FileCode::ofEach(MergedSites &Merged, const Project &Sites) {
  std::vector<FileCode> All;
  for (const SourceFile &File : Merged.Files)
    All.push_back({Sites, File});
  const auto Note = [&](Location At, bool IsDecision) {
    All[At.File].CodeLines.insert(At.Line);
    if (IsDecision)
      All[At.File].DecisionLines.insert(At.Line);
  };
  for (auto &[Key, F] : Merged.Functions) {
    All[Key.At.File].Functions.push_back(&F);
    All[Key.At.File].FunctionSites.push_back(F.Site);
    Note(Key.At, false);
    for (const SiteKey &Site : make_first_range(F.Statements))
      Note(Site.At, false);
    for (const SiteKey &Site : make_first_range(F.Calls))
      Note(Site.At, false);
    for (auto &[Site, D] : F.Decisions) {
      All[Site.At.File].Decisions.emplace_back(Site, &D);
      All[Site.At.File].NamesOfHolders[&D] = F.Site->Name;
      Note(Site.At, true);
      for (const MergedOutcome &O : D.Outcomes)
        Note(O.At, true);
    }
  }
  for (const Skip &S : Merged.Skips)
    Note(S.At, true);
  return All;
}

const CodeText *FileCode::text() const {
  if (!std::exchange(WasRead, true))
    if (const SourceText Source = Sites->readSource(*File); Source.State == SourceState::Current)
      Text.emplace(Source.Text);
  return Text ? &*Text : nullptr;
}

std::vector<PartMatch> FileCode::partsMeantBy(const Exemption &E) const {
  const auto IsHere = [&](Location At) {
    return At.File == E.File && E.FirstLine <= At.Line && At.Line <= E.LastLine;
  };
  const auto HasPartHere = [&](const auto &Part) { return IsHere(Part.At); };
  std::map<std::pair<Location, uint32_t>, std::vector<MergedDecision *>> ByPlace;
  for (const auto &[Key, D] : Decisions)
    if (IsHere(Key.At) || any_of(D->Conditions, HasPartHere) || any_of(D->Outcomes, HasPartHere))
      ByPlace[{Key.At, Key.Ordinal}].push_back(D);

  std::vector<PartMatch> Matches;
  for (const auto &[Number, Place] : enumerate(ByPlace)) {
    const auto [At, Ordinal] = Place.first;
    const size_t First = Matches.size();
    for (MergedDecision *D : Place.second) {
      if (is_contained(E.Spared, NamesOfHolders.at(D)) ||
          (!E.Decision.empty() && !isChosenBy(E.Decision, Number, D->Site->Text)))
        continue;
      for (const auto &[Index, Part] : enumerate(partsOfDecision(E, *D, At, IsHere))) {
        if (First + Index == Matches.size())
          Matches.push_back({{At, 0, Ordinal},
                             {},
                             Part.Condition ? D->Conditions[*Part.Condition].At : At,
                             D->Site->Text,
                             Part.Condition ? D->Site->Conditions[*Part.Condition].Text : "",
                             Part.Outcome ? D->Site->Outcomes[*Part.Outcome].Label : ""});
        Matches[First + Index].Parts.emplace_back(D, Part);
      }
    }
  }
  return Matches;
}

bool FileCode::hasSitesFor(const Exemption &E) const {
  const std::set<uint32_t> &Lines = E.OnlyDecisions ? DecisionLines : CodeLines;
  const auto First = Lines.lower_bound(E.FirstLine);
  return First != Lines.end() && *First <= E.LastLine;
}

bool FileCode::wouldShowSitesFor(const Exemption &E) const {
  if (!text())
    return false;
  const ArrayRef<CodeText::Token> Code = Text->tokensOn({E.FirstLine, E.LastLine});
  if (Code.empty())
    return true;
  const CoverageLevel Least = E.OnlyDecisions ? CoverageLevel::Decision : CoverageLevel::Statement;
  bool IsInFunction = false;
  for (const MergedFunction *F : Functions) {
    if (F->Site->EndLine < E.FirstLine || F->Site->At.Line > E.LastLine)
      continue;
    if (F->Level < Least || Text->isConditional(F->Site->At.Line, E.FirstLine))
      return false;
    IsInFunction = true;
  }
  return IsInFunction && none_of(Code, [](const CodeText::Token &T) { return T.Text == "#"; });
}

std::string describeRivals(ArrayRef<PartMatch> Matches, StringRef Path) {
  const PartMatch &A = Matches[0], &B = Matches[1];
  return formatv("{0}:{1}:{2} and {0}:{3}:{4}; give '{5}' the number of the one that is meant",
                 Path, A.At.Line, A.At.Column, B.At.Line, B.At.Column,
                 A.Key == B.Key ? "condition" : "decision");
}

} // namespace ct
