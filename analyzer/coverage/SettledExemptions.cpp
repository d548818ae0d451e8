#include "analyzer/coverage/SettledExemptions.h"
#include "analyzer/coverage/EntryPlacer.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

class ExemptionJudge {
public:
  ExemptionJudge(MergedSites &Merged, ArrayRef<FileCode> Code, const Project &Sites,
                 const ProjectEntries &Entries, ExemptionFindings &Findings)
      : Merged(Merged), Code(Code), Sites(Sites), Entries(Entries), Findings(Findings) {}

  void judge() {
    std::vector<Exemption> &All = Merged.Exemptions;
    stable_sort(All, [](const Exemption &A, const Exemption &B) {
      return std::tie(A.File, A.FirstLine, A.LastLine) < std::tie(B.File, B.FirstLine, B.LastLine);
    });
    checkIds();
    for (const Exemption &E : All)
      if (E.From == Exemption::Entry && fitsCode(E))
        InUse.emplace(E.Origin, E.Anchor);
    erase_if(All, [&](const Exemption &E) { return !holds(E); });
    for (Exemption &E : All)
      if (isForOnePart(E))
        markPart(E);
      else if (E.From == Exemption::Entry)
        nameNeighbours(E);
  }

private:
  const std::string &pathOf(const Exemption &E) const { return Merged.Files[E.File].Path; }

  bool fitsCode(const Exemption &E) const {
    return isForOnePart(E) ? !Code[E.File].partsMeantBy(E).empty() : Code[E.File].hasSitesFor(E);
  }

  /// An entry for many files or functions need not find something in each.
  bool isUsedElsewhere(const Exemption &E) const {
    const auto IsAllOf = [&](const Function *F) {
      return F->At.Line == E.FirstLine && F->EndLine == E.LastLine;
    };
    return InUse.contains({E.Origin, E.Anchor}) &&
           (E.From == Exemption::ChangedEntry || E.LastLine == UINT32_MAX ||
            any_of(Code[E.File].functions(), IsAllOf));
  }

  bool holds(const Exemption &E) {
    if (E.From == Exemption::ChangedEntry) {
      if (!isUsedElsewhere(E))
        flag(FlaggedExemption::CodeChanged, E, "its code has changed, so it exempts nothing");
      return false;
    }
    if (E.From == Exemption::AmbiguousEntry) {
      flag(FlaggedExemption::MatchesNothing, E,
           formatv("it exempts nothing, as it could mean lines {0} and {1}", E.FirstLine,
                   E.LastLine));
      return false;
    }
    if (isForOnePart(E))
      return holdsForOnePart(E);
    // The markers of lcov also stand where only gcov finds code, as at a closing brace.
    const bool IsOurs = E.From == Exemption::Comment || E.From == Exemption::Entry;
    if (IsOurs && !fitsCode(E) && !isUsedElsewhere(E) && Code[E.File].wouldShowSitesFor(E))
      flag(FlaggedExemption::MatchesNothing, E,
           E.OnlyDecisions ? "no decision starts on its lines" : "no code starts on its lines");
    return true;
  }

  bool holdsForOnePart(const Exemption &E) {
    const FileCode &File = Code[E.File];
    const std::vector<PartMatch> Matches = File.partsMeantBy(E);
    if (Matches.size() > 1)
      noteRivals(E, describeRivals(Matches, pathOf(E)));
    else if (Matches.empty() && !isUsedElsewhere(E) &&
             (File.hasSitesFor(E) || File.wouldShowSitesFor(E)))
      flag(FlaggedExemption::MatchesNothing, E,
           !E.Condition.empty() ? "its lines have no condition '" + E.Condition + "'" +
                                      (E.Outcome.empty() ? "" : " that can be " + E.Outcome)
           : !E.Outcome.empty()
               ? "its lines have no outcome '" + E.Outcome + "'" + outcomesBeside(E)
               : "its lines have no decision '" + E.Decision + "'");
    return Matches.size() == 1;
  }

  /// ", only 'case 1', 'default'", or nothing if its lines have no decision.
  std::string outcomesBeside(Exemption E) const {
    E.Outcome.clear();
    SetVector<StringRef> Labels;
    for (const PartMatch &Match : Code[E.File].partsMeantBy(E))
      for (const MergedDecision *D : make_first_range(Match.Parts))
        for (const auto &O : D->Site->Outcomes)
          Labels.insert(O.Label);
    return Labels.empty() ? "" : ", only '" + join(Labels, "', '") + "'";
  }

  bool hasRule(const Exemption &E) const {
    const auto IsIts = [&](const ExemptionRule &Rule) { return Rule.Says.Anchor == E.Anchor; };
    return any_of(Entries.ByFile, [&](const auto &File) { return any_of(File.second, IsIts); });
  }

  /// Earlier releases stored only the lines of an entry. Without the project file, it is not known
  /// which of the functions there it names.
  void nameNeighbours(Exemption &E) {
    if (!E.Spared.empty() || hasRule(E))
      return;
    SetVector<StringRef> Names;
    for (const Function *F : Code[E.File].functions())
      if ((F->At.Line == E.FirstLine || F->At.Line == E.LastLine || F->EndLine == E.FirstLine) &&
          !F->IsInitialiser && !StringRef(F->Name).contains("lambda@"))
        Names.insert(F->Name);
    if (Names.size() < 2)
      return;
    const std::string Words = "also exempts what shares its lines: " + join(Names, ", ");
    E.Reason += " (" + Words + ")";
    const std::string Warning = placeOfText(E) + ": this exemption " + Words;
    if (!is_contained(Findings.Warnings, Warning))
      Findings.Warnings.push_back(Warning);
  }

  /// To mend a comment takes a new build, so that one must not stand in the way of the report.
  void noteRivals(const Exemption &E, const std::string &Rivals) {
    flag(FlaggedExemption::MatchesNothing, E, "it exempts nothing, as it could mean " + Rivals);
    const auto [Name, Number] = StringRef(E.Origin).rsplit(':');
    Place Written{absolutePath(Name, Sites.root())};
    if (Entries.ByFile.contains(Name.str()) && to_integer(Number, Written.Line))
      Findings.Ambiguities.push_back(
          {Written, Diagnostic::Error, "this exemption could mean " + Rivals});
    else
      Findings.Warnings.push_back(placeOfText(E) +
                                  ": this exemption exempts nothing, as it could mean " + Rivals);
  }

  void markPart(Exemption &E) const {
    const PartMatch Match = Code[E.File].partsMeantBy(E).front();
    for (const auto &[Decision, Part] : Match.Parts)
      Decision->ExemptParts.push_back(Part);
    E.Decision = E.Decision.empty() ? "" : Match.Decision;
    E.Condition = Match.Condition;
    E.Outcome = Match.Outcome;
  }

  std::string placeOfText(const Exemption &E) const {
    return E.Origin.empty() ? Place{pathOf(E), E.FirstLine}.text() : E.Origin;
  }

  void checkIds() {
    std::map<std::string, std::map<std::string, std::string>> PlaceByIdAndReason;
    for (const Exemption &E : Merged.Exemptions)
      PlaceByIdAndReason[E.Id].emplace(E.Reason, placeOfText(E));
    for (const auto &[Name, Rules] : Entries.ByFile)
      for (const ExemptionRule &Rule : Rules)
        PlaceByIdAndReason[Rule.Says.Id].emplace(Rule.Says.Reason,
                                                 Place{Name, Rule.Written.Line}.text());
    for (const auto &[Id, Places] : PlaceByIdAndReason) {
      if (Id.empty() || Places.size() < 2)
        continue;
      std::vector<std::string> Sorted;
      append_range(Sorted, make_second_range(Places));
      sort(Sorted);
      const std::string Text =
          "the ID " + Id + " is used for different reasons, at " + join(Sorted, " and ");
      Findings.Warnings.push_back(Text);
      Findings.Remarks.push_back({Gap::Remark, figure::Coverage, "", 0, "", Text});
    }
  }

  void flag(FlaggedExemption::Cause Why, const Exemption &E, std::string Words) {
    Findings.Flags.push_back(
        {{Why, pathOf(E), E.FirstLine, E.Id, E.Reviewer, E.Reason, E.Origin}, std::move(Words)});
  }

  MergedSites &Merged;
  ArrayRef<FileCode> Code;
  const Project &Sites;
  const ProjectEntries &Entries;
  ExemptionFindings &Findings;
  std::set<std::pair<std::string, uint64_t>> InUse; ///< Entries, by their origin and anchor.
};

bool hasRules(const ProjectEntries &Entries) {
  return any_of(Entries.ByFile, [](const auto &File) { return !File.second.empty(); });
}

} // namespace

ExemptionFindings settleExemptions(MergedSites &Merged, const Project &Sites,
                                   ArrayRef<PlanTallies> Plans, const ProjectEntries &Entries) {
  ExemptionFindings Findings;
  if (Merged.Exemptions.empty() && !hasRules(Entries))
    return Findings;
  const std::vector<FileCode> Code = FileCode::ofEach(Merged, Sites);
  placeEntries(Merged, Code, Sites, Plans, Entries, Findings);
  ExemptionJudge(Merged, Code, Sites, Entries, Findings).judge();
  return Findings;
}

Error checkEntries(const Project &Sites, ArrayRef<PlanTallies> Plans,
                   const ProjectEntries &Entries) {
  if (!hasRules(Entries))
    return Error::success();
  MergedSites Merged = mergeSites(Plans);
  Error All = Error::success();
  for (const Diagnostic &Found : settleExemptions(Merged, Sites, Plans, Entries).Ambiguities)
    All = joinErrors(std::move(All), errorAt(Found.At, Found.Text));
  return All;
}

} // namespace ct
