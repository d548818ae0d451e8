#include "analyzer/views/SharedOptions.h"
#include "analyzer/coverage/ExemptionGaps.h"
#include "analyzer/coverage/carry/OtherTokens.h"
#include "formats/configuration/ProjectFile.h"
#include "formats/support/Text.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {

FileOptions::FileOptions(cl::SubCommand &Command)
    : Include("include", cl::desc("Report only the files that match; repeatable"),
              cl::value_desc("PATTERN"), cl::sub(Command), cl::cat(reportOptions())),
      Exclude("exclude", cl::desc("Leave out the files that match; repeatable"),
              cl::value_desc("PATTERN"), cl::sub(Command), cl::cat(reportOptions())) {}

static bool matchesAFile(const PathPattern &Pattern, const Project &Sites) {
  const auto Matches = [&](StringRef Path) {
    return Pattern.matches(absolutePath(Path, Sites.root()));
  };
  return any_of(Sites.units(), [&](const UnitRecord *Unit) {
    return any_of(Unit->Files, [&](const SourceFile &File) { return Matches(File.Path); });
  });
}

FileChoice FileOptions::choose(Inputs &In) const {
  FileChoice Chosen{In.project().root().str()};
  for (const std::string &Text : Exclude)
    Chosen.Exclude.emplace_back(Text, absolutePath("."));
  for (const std::string &Text : Include)
    if (!matchesAFile(Chosen.Include.emplace_back(Text, absolutePath(".")), In.project()))
      In.warn("--include " + Text + " matches no file of the site database");
  return Chosen;
}

/// A view has one --config, however many of its options read it.
static cl::opt<std::string> &projectFileOption(cl::SubCommand &Command) {
  static std::map<cl::SubCommand *, cl::opt<std::string>> Options;
  return Options
      .try_emplace(&Command, "config", cl::desc("Read this in place of the project's ct.yaml"),
                   cl::value_desc("FILE"), cl::sub(Command), cl::cat(reportOptions()))
      .first->second;
}

LeakOptions::LeakOptions(cl::SubCommand &Command)
    : Baseline("baseline", cl::desc("Blocks from before this are no leaks: mark:N, or such as 2s"),
               cl::value_desc("WHEN"), cl::sub(Command), cl::cat(reportOptions())),
      ProjectFile(projectFileOption(Command)) {}

Expected<LeakPolicy> LeakOptions::choose(const Inputs &In) const {
  LeakPolicy Policy{.Root = In.project().hasDatabase() ? In.project().root().str() : realPath(".")};
  if (Baseline.getNumOccurrences() && !(Policy.Baseline = parseBaseline(Baseline)))
    return createStringError("--baseline: '" + Baseline +
                             "' is no mark or time; give such as mark:1, 2.5s, or ticks");
  const bool IsNamed = ProjectFile.getNumOccurrences();
  const std::string Path =
      IsNamed ? absolutePath(ProjectFile) : joinPath(Policy.Root, ProjectFileName);
  if (!IsNamed && !sys::fs::exists(Path))
    return Policy;
  if (Error Failure = checkNotOutput(Path))
    return Failure;
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  if (Error Failure = parseAcceptedLeaks(*Text, Path).moveInto(Policy.Accepted))
    return Failure;
  return Policy;
}

ScoringOptions::ScoringOptions(cl::SubCommand &Command)
    : Files(Command),
      UniqueCause("unique-cause", cl::desc("Judge MC/DC by unique cause, not by masking"),
                  cl::sub(Command), cl::cat(reportOptions())),
      LinkedOnly("linked-only", cl::desc("List apart the functions that are not in the program"),
                 cl::sub(Command), cl::cat(reportOptions())),
      ProjectFile(projectFileOption(Command)) {}

static void noteOtherTokens(Inputs &In, CoverageOptions &Options) {
  if (In.options().EarlierBuilds)
    return;
  const std::vector<Gap> Gaps = gapsOfOtherTokens(In.project(), In.captures().stamps());
  append_range(Options.InputGaps, Gaps);
  if (any_of(Gaps, [&](const Gap &G) {
        return G.Kind == Gap::EarlierBuild && Options.Files.takes(G.File);
      }))
    In.warn("a capture is from another build, whose macros or declarations may differ, and its "
            "runs count as "
            "the present build's; run the program again or, if the database still has that build, "
            "keep the two apart with --carry-over");
}

Expected<CoverageOptions> ScoringOptions::choose(Inputs &In, const CollectedTallies &Tallies,
                                                 const ModuleList &Modules) const {
  CoverageOptions Options{
      .UniqueCause = UniqueCause, .Files = Files.choose(In), .InputGaps = In.gaps()};
  noteOtherTokens(In, Options);
  if (Error Failure = readProjectEntries(In.project(), ProjectFile).moveInto(Options.Entries))
    return Failure;
  for (const std::string &Name : make_first_range(Options.Entries.ByFile))
    if (Error Failure = checkNotOutput(absolutePath(Name, In.project().root())))
      return Failure;
  if (Error Failure = checkEntries(In.project(), Tallies.Plans, Options.Entries))
    return Failure;
  if (!LinkedOnly)
    return Options;
  std::set<std::string> Images;
  copy_if(Modules.Paths, std::inserter(Images, Images.end()),
          [](StringRef Path) { return sys::fs::is_regular_file(Path); });
  if (!In.options().Program.empty())
    Images.insert(In.options().Program);
  if (Images.empty())
    return createStringError("--linked-only needs the program that ran; name it with --elf");
  if (!In.project().hasDatabase())
    return createStringError("--linked-only needs a site database; name it with --db");
  if (Error Failure = LinkedCode::read(In.project(), Tallies.Plans, Images, Modules.Stamps)
                          .moveInto(Options.OnlyLinked))
    return Failure;
  return Options;
}

ExemptionGate::ExemptionGate(cl::SubCommand &Command)
    : IsOn("fail-on-flagged-exemption",
           cl::desc("Exit with 1 if an exemption's code has changed, is gone or has run"),
           cl::sub(Command), cl::cat(reportOptions())) {}

GateResult ExemptionGate::check(const Coverage &Result) const {
  return IsOn ? checkNoneFlagged(Result) : GateResult{true};
}

} // namespace ct
