#include "analyzer/coverage/EntryPlacer.h"
#include "analyzer/text/Table.h"
#include "formats/configuration/ExemptionPlaces.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

std::string projectFileOf(const Exemption &E) {
  return StringRef(E.Origin).rsplit(':').first.str();
}

/// For a database that does not say. A comment leaves its marker and its reason in the file.
bool mayComeFromComment(const Exemption &E, StringRef Source) {
  const auto IsThere = [&](StringRef Word) { return !isASCII(Word) || Source.contains(Word); };
  return (Source.contains_insensitive("exempt") || Source.contains("_EXCL_")) &&
         all_of(split(E.Reason, ' '), IsThere);
}

bool seemsToDefineOneOf(StringRef Path, ArrayRef<std::string> Functions) {
  const std::string Source = expectedToOptional(readFile(Path)).value_or("");
  return any_of(Functions, [&](StringRef Name) {
    const StringRef Last = Name.substr(Name.rfind(':') + 1).ltrim('~').split('<').first;
    const StringRef Plain = Last.take_until([](char C) { return StringRef("*?[").contains(C); });
    return StringRef(Source).contains(Plain) && CodeText(Source).seemsToDefine(Last.str());
  });
}

class EntryPlacer {
public:
  EntryPlacer(MergedSites &Merged, ArrayRef<FileCode> Code, const Project &Sites,
              const ProjectEntries &Entries, ExemptionFindings &Findings)
      : Merged(Merged), Code(Code), Sites(Sites), Entries(Entries), Findings(Findings),
        Root(realPath(Sites.root())) {}

  void place(ArrayRef<PlanTallies> Plans) {
    for (const PlanTallies &Plan : Plans)
      for (const SourceFile &File : Plan.Unit->Files)
        Reach[Entries.fileOf(*Plan.Unit)].insert(File.Path);
    for (const SourceFile &File : Merged.Files)
      Paths.push_back(absolutePath(File.Path, Root));
    std::vector<Exemption> Stored = std::exchange(Merged.Exemptions, {});
    for (const Exemption &E : Stored)
      if (E.From >= Exemption::Entry)
        AsBuilt[{E.Anchor, E.File}].emplace(E.From, E.FirstLine, E.LastLine);
    for (const auto &[Name, Rules] : Entries.ByFile) {
      for (const ExemptionRule &Rule : Rules)
        placeRule(Rule, Reach[Name]);
      noteLineNumbers(Rules);
    }

    std::set<std::string> Absent;
    erase_if(Stored, [&](const Exemption &E) { return isReplaced(E); });
    for (const Exemption &E : Stored)
      if (E.From >= Exemption::Entry && Entries.WereSought)
        Absent.insert(projectFileOf(E));
    for (const std::string &Name : Absent)
      remark(Name + " was not found", "its exemptions apply as they were at the time of the build");
    append_range(Merged.Exemptions, Stored);
  }

private:
  bool isReplaced(const Exemption &E) const {
    if (E.From >= Exemption::Entry)
      return !Entries.Named.empty() || Entries.ByFile.contains(projectFileOf(E));
    if (E.From != Exemption::NotKnown || Entries.ByFile.empty())
      return false;
    const auto IsSame = [&](const Exemption &Other) {
      return std::tie(E.File, E.FirstLine, E.LastLine, E.OnlyDecisions, E.Reason) ==
             std::tie(Other.File, Other.FirstLine, Other.LastLine, Other.OnlyDecisions,
                      Other.Reason);
    };
    if (any_of(Merged.Exemptions, IsSame))
      return true;
    const SourceText Source = Sites.readSource(Merged.Files[E.File]);
    return Source.State == SourceState::Current && !mayComeFromComment(E, Source.Text);
  }

  void placeRule(const ExemptionRule &Rule, const std::set<std::string> &InReach) {
    const size_t Before = Merged.Exemptions.size();
    std::string Unread;
    for (uint32_t File = 0; File < Code.size(); ++File) {
      const std::vector<const Function *> Named = functionsNamedBy(Rule, Code[File].functions());
      if (!Rule.Where.Functions.empty() && Named.empty())
        continue;
      // Only the build knew by which links it came to the file.
      const auto Built = AsBuilt.find({Rule.Says.Anchor, File});
      if (!InReach.contains(Merged.Files[File].Path) ||
          (Built == AsBuilt.end() && !Rule.Where.holdsFile({Paths[File]})))
        continue;
      const CodeText *Text = Rule.needsText() ? Code[File].text() : nullptr;
      if (Text || !Rule.needsText()) {
        for (const Exemption &E : placeEntry(Rule, Code[File].functions(), Text, Root))
          Merged.Exemptions.emplace_back(E).File = File;
      } else if (Built != AsBuilt.end()) {
        for (const auto &Place : Built->second) {
          Exemption &E = Merged.Exemptions.emplace_back(Rule.Says);
          std::tie(E.From, E.FirstLine, E.LastLine) = Place;
          E.File = File;
          E.Origin = originOf(Rule, Root);
          E.Spared = othersOnLines({E.FirstLine, E.LastLine}, Named, Code[File].functions());
        }
      } else {
        Unread = Merged.Files[File].Path;
        Findings.UnreadFiles.insert(Unread);
      }
    }
    const ArrayRef<Exemption> Placed = ArrayRef(Merged.Exemptions).drop_front(Before);
    if (!Placed.empty())
      checkOnePlace(Rule, Placed);
    else if (!Unread.empty())
      remark(originOf(Rule, Root) + " exempts nothing",
             "it needs the text of " + Unread + " as that was built; rebuild and run again");
    else if (mayBeOutsideBuild(Rule))
      remark(originOf(Rule, Root) + " exempts nothing", "its code is not in this build");
    else
      Findings.Flags.push_back({{FlaggedExemption::MatchesNothing, Rule.PathText, 0, Rule.Says.Id,
                                 Rule.Says.Reviewer, Rule.Says.Reason, originOf(Rule, Root)},
                                "there is no " + subjectOf(Rule),
                                /*IsInBuild=*/false});
  }

  static std::string subjectOf(const ExemptionRule &Rule) {
    if (Rule.Where.Functions.empty())
      return "file " + Rule.PathText;
    return "function " + join(Rule.Where.Functions, ", ") +
           (Rule.PathText.empty() ? "" : " in " + Rule.PathText);
  }

  /// Two versions of one file are one place.
  void checkOnePlace(const ExemptionRule &Rule, ArrayRef<Exemption> Placed) {
    std::map<StringRef, uint32_t> LineByPath;
    std::vector<std::string> Places;
    for (const Exemption &E : Placed) {
      const std::string &Path = Merged.Files[E.File].Path;
      if (E.From == Exemption::AmbiguousEntry)
        Places = {Place{Path, E.FirstLine}.text(), Place{Path, E.LastLine}.text()};
      else if (E.From == Exemption::Entry && Rule.needsText())
        LineByPath.emplace(Path, E.FirstLine);
    }
    const bool IsInOneFile = !Places.empty();
    for (const auto &[Path, Line] : LineByPath)
      Places.push_back(Place{Path.str(), Line}.text());
    if (Places.size() > 1)
      Findings.Ambiguities.push_back(
          {Rule.Written, Diagnostic::Error,
           "this exemption could mean " + Places[0] + " and " + Places[1] + "; " +
               (IsInOneFile ? std::string(Rule.After.empty() ? "add 'after' with the"
                                                             : "give 'after' more of the") +
                                  " code that comes before it"
                            : "give the 'path' of one file") +
               ", as `ct-report exempt FILE:LINE` does"});
  }

  /// As where only some sources were built, or #if has removed a function.
  bool mayBeOutsideBuild(const ExemptionRule &Rule) {
    if (none_of(Paths, [](StringRef Path) { return sys::fs::exists(Path); }))
      return true;
    if (!OnDisk) {
      OnDisk = filesUnder(Root);
      erase_if(*OnDisk, [](StringRef Path) { return !isSourceName(Path) && !isHeaderName(Path); });
      append_range(*OnDisk, Paths);
    }
    const auto Fits = [&](StringRef Path) {
      return Rule.Where.holdsFile({Path}) && sys::fs::is_regular_file(Path) &&
             (Rule.Where.Functions.empty() || seemsToDefineOneOf(Path, Rule.Where.Functions));
    };
    return Fits(absolutePath(Rule.PathText, sys::path::parent_path(Rule.Written.Path))) ||
           any_of(*OnDisk, Fits);
  }

  void noteLineNumbers(ArrayRef<ExemptionRule> Rules) {
    std::vector<std::string> Origins;
    for (const ExemptionRule &Rule : Rules)
      if (!Rule.Lines.empty())
        Origins.push_back(originOf(Rule, Root));
    if (Origins.empty())
      return;
    remark(plural(Origins.size(), "exemption") + " by line number",
           "numbers do not follow the code; `ct-report exempt` prints entries that do");
    Findings.Remarks.back().Names = std::move(Origins);
  }

  void remark(std::string What, std::string Reason) {
    Findings.Remarks.push_back(
        {Gap::Remark, figure::Coverage, "", 0, std::move(What), std::move(Reason)});
  }

  MergedSites &Merged;
  ArrayRef<FileCode> Code;
  const Project &Sites;
  const ProjectEntries &Entries;
  ExemptionFindings &Findings;
  std::string Root;
  std::vector<std::string> Paths;                     ///< Of Merged.Files, absolute.
  std::map<std::string, std::set<std::string>> Reach; ///< The files of each project file's units.
  /// What the builds made of each entry, by its anchor and the file.
  std::map<std::pair<uint64_t, uint32_t>,
           std::set<std::tuple<Exemption::Source, uint32_t, uint32_t>>>
      AsBuilt;
  std::optional<std::vector<std::string>> OnDisk;
};

} // namespace

void placeEntries(MergedSites &Merged, ArrayRef<FileCode> Code, const Project &Sites,
                  ArrayRef<PlanTallies> Plans, const ProjectEntries &Entries,
                  ExemptionFindings &Findings) {
  EntryPlacer(Merged, Code, Sites, Entries, Findings).place(Plans);
}

} // namespace ct
