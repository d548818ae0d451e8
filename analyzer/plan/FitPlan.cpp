#include "analyzer/plan/FitPlan.h"
#include "analyzer/plan/Trial.h"
#include "formats/database/Tallies.h"
#include "formats/support/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <list>

using namespace llvm;

namespace ct {

StringRef nameOf(ProbeKind Kind) {
  static constexpr StringLiteral Names[] = {"flag", "bit", "count", "atomic", "tag"};
  return Names[unsigned(Kind)];
}

namespace {

Expected<KeptLink> chooseLink(const BuildCommands &Kept, const PlanRequest &Request) {
  if (Kept.Compiles.empty())
    return errorIn(
        Request.Database,
        "it lacks the commands that a plan repeats; build again, for a board and through "
        "this release's ct-cc");
  if (Kept.Links.empty())
    return errorIn(Request.Database, "it lacks the link that a plan repeats; link once through "
                                     "ct-cc, even if that fails for lack of room");
  std::vector<std::string> Programs;
  for (const KeptLink &Link : Kept.Links) {
    if (Request.Program.empty() ? Kept.Links.size() == 1 : Link.Program == Request.Program)
      return Link;
    Programs.push_back(relativePath(Link.Program, realPath(".")));
  }
  sort(Programs);
  return createStringError("give --elf one of the programs that ct-cc has linked or tried to: " +
                           join(Programs, ", "));
}

Expected<LinkedImage> buildPlain(Workshop &Shop) {
  const std::string &Program = Shop.program().link().Program;
  Expected<std::vector<std::string>> Objects =
      Shop.compile(to_vector(seq(Shop.program().compiles().size())), {});
  if (!Objects)
    return Objects.takeError();
  Expected<LinkedImage> Plain = Shop.link(*Objects);
  if (Plain && (Objects->empty() || !Plain->Units.empty()))
    return errorIn(Program, "no plan can be made, as its objects are not those that ct-cc made: "
                            "they were stripped, joined with -r, assembled from -S, or built by an "
                            "earlier release; build again, and link them as they are");
  return Plain;
}

class Planner {
public:
  Planner(const PlanRequest &Request, Workshop &Shop, const LinkedImage &Plain)
      : Request(Request), Shop(Shop), Plain(Plain) {}

  Expected<FitPlan> run();

private:
  struct Candidate {
    Trial Built;
    ProbeChoice Choice;
    std::vector<std::string> Options; ///< But for the captures.
    std::vector<Share> Parts;
  };

  Expected<Candidate *> survey(std::optional<ProbeKind> Kind, bool Lean);
  Error fit(Candidate &C);
  Error consider(ProbeKind Kind, bool Lean);
  Error considerAll();
  std::vector<std::string> captureOptions() const;
  std::vector<std::string> commandWith(ArrayRef<std::string> Added) const;
  Error addBuilds();
  void addNotes();

  const PlanRequest &Request;
  Workshop &Shop;
  const LinkedImage &Plain;
  std::list<Candidate> Candidates; ///< The first is the program as it was built.
  Candidate *Best = nullptr;
  FitPlan Result;
};

std::vector<std::string> Planner::captureOptions() const {
  std::vector<std::string> Options;
  for (const std::string &Capture : Request.Captures)
    Options.push_back("--skip-covered=" + Capture);
  return Options;
}

Expected<Planner::Candidate *> Planner::survey(std::optional<ProbeKind> Kind, bool Lean) {
  std::vector<std::string> Options;
  if (Kind && *Kind != Candidates.front().Choice.Probe)
    Options.push_back(("--probe=" + nameOf(*Kind)).str());
  if (Lean)
    Options.emplace_back("--lean");
  if (Kind && Options.empty())
    return &Candidates.front();
  std::vector<std::string> All = captureOptions();
  append_range(All, Options);
  Expected<Trial> Built = Trial::survey(Shop, Plain, All);
  if (!Built)
    return Built.takeError();
  const ProbeChoice Choice{Kind.value_or(Built->Kind), Lean, Built->Whole,
                           partsNeeded(Built->Weights, Request.Room), /*IsEstimate=*/true};
  return &Candidates.emplace_back(Candidate{std::move(*Built), Choice, Options});
}

Error Planner::fit(Candidate &C) {
  Expected<Cut> Found = cutIntoParts(C.Built.Weights, Request.Room, [&](size_t Begin, size_t End) {
    return C.Built.measure(Begin, End);
  });
  if (!Found)
    return Found.takeError();
  C.Parts = Found->Parts;
  C.Choice.Builds = C.Parts.size();
  C.Choice.IsEstimate = false;
  if (!C.Parts.empty()) {
    if (!Best || C.Parts.size() < Best->Parts.size())
      Best = &C;
    return Error::success();
  }
  Obstacle &Why = Result.Obstacles.emplace_back(Obstacle{.With = C.Choice});
  if (const std::optional<Share> &Part = Found->TooLarge) {
    Why.Needs = Part->Measured;
    Why.Kind = Part->Begin == Part->End ? Obstacle::FixedCost : Obstacle::OneFunction;
    if (Why.Kind == Obstacle::OneFunction) {
      Why.Function = C.Built.Row[Part->Begin].Name;
      Why.At = C.Built.Row[Part->Begin].At;
    }
  }
  return Error::success();
}

/// Of `Kind`, or of the two kinds that give no counts. Once an earlier call has found a plan, these
/// are only estimated: they would give up something that it keeps.
Error Planner::consider(ProbeKind Kind, bool Lean) {
  const bool IsSettled = Best != nullptr;
  if (IsSettled && Best->Parts.size() == 1)
    return Error::success();
  const auto Try = [&](ProbeKind Tried) -> Expected<Candidate *> {
    Expected<Candidate *> C = survey(Tried, Lean);
    if (C && !IsSettled && (!Best || (*C)->Choice.Builds < Best->Parts.size()))
      if (Error Failure = fit(**C))
        return Failure;
    return C;
  };
  Expected<Candidate *> Fast = Try(givesCounts(Kind) ? Kind : ProbeKind::Flag);
  if (!Fast || givesCounts(Kind))
    return Fast.takeError();
  // Bits are slower than flags and take more flash, unless the captures are theirs.
  const Size Added = (*Fast)->Choice.Whole.Added;
  const bool LacksRam = Added.Ram > Request.Room.Ram || !(*Fast)->Choice.Whole.Links;
  const bool IsTighter = Weight{0, double(Added.Ram)}.load(Request.Room) >
                         Weight{double(Added.Flash), 0}.load(Request.Room);
  if (Kind == ProbeKind::Bit || (LacksRam && IsTighter))
    return Try(ProbeKind::Bit).takeError();
  return Error::success();
}

Error Planner::considerAll() {
  if (Error Failure = survey(std::nullopt, false).takeError())
    return Failure;
  const ProbeKind Own = Candidates.front().Choice.Probe;
  if (Request.Probe || Request.Lean) {
    Expected<Candidate *> Asked = survey(Request.Probe.value_or(Own), Request.Lean);
    return Asked ? fit(**Asked) : Asked.takeError();
  }
  std::vector<std::pair<ProbeKind, bool>> Order = {{Own, false}, {Own, true}};
  if (givesCounts(Own))
    append_values(Order, std::pair(ProbeKind::Flag, false), std::pair(ProbeKind::Flag, true));
  for (const auto &[Kind, Lean] : Order)
    if (Error Failure = consider(Kind, Lean))
      return Failure;
  return Error::success();
}

/// With the options that all the compiles had.
std::vector<std::string> Planner::commandWith(ArrayRef<std::string> Added) const {
  const ArrayRef<KeptCompile> Compiles = Shop.program().compiles();
  std::vector<std::string> Command = {"ct-cc"};
  for (const StringRef Option : Compiles.front().Command.Options) {
    const auto Overrides = [&](StringRef New) {
      return New.split('=').first == Option.split('=').first;
    };
    const auto HasIt = [&](const KeptCompile &C) {
      return is_contained(C.Command.Options, Option);
    };
    if (!isSetByPlans(Option) && none_of(Added, Overrides) && all_of(Compiles, HasIt))
      Command.push_back(Option.str());
  }
  append_range(Command, Added);
  Command.push_back(Compiles.front().Command.Line.front());
  return Command;
}

Error Planner::addBuilds() {
  const size_t Count = Best->Parts.size();
  if (Count > 1)
    if (Error Failure = storePartPlan(Best->Built.planOf(Best->Parts), Request.Database)
                            .moveInto(Result.PartPlanFile))
      return Failure;
  Result.Chosen = Best->Choice;
  Result.SkipsCovered = Best->Built.SkipsCovered && !Request.Captures.empty();
  Result.GivesUpCounts =
      givesCounts(Candidates.front().Choice.Probe) && !givesCounts(Best->Choice.Probe);
  for (const auto &[Index, Part] : enumerate(Best->Parts)) {
    std::vector<std::string> Options = Best->Options;
    if (Result.SkipsCovered)
      append_range(Options, captureOptions());
    if (Count > 1)
      append_values(Options, "--part=" + utostr(Index + 1) + "/" + utostr(Count),
                    "--part-plan=" + Result.PartPlanFile);
    Result.Builds.push_back(
        {Part.Measured.Added, Part.End - Part.Begin, Options, commandWith(Options)});
  }
  return Error::success();
}

void Planner::addNotes() {
  const auto Note = [&](bool Applies, const Twine &Text) {
    if (Applies)
      Result.Notes.push_back(Text.str());
  };
  Note(Plain.Overflows, "The program does not link even without probes.");
  Note(Plain.HasRuntime, "The program calls the runtime even without probes, so that much of it is "
                         "in the plain size, and not in what a build adds. With --calls=totals or "
                         "a clock, so is their state.");
  Note(!Plain.HasRuntime, "The program does not call ct_dump, so no room is set aside for it.");
  Note(Candidates.front().Built.SendsEvents,
       "--part does not share out --calls and --memory: each build has all of them.");
  if (!Best)
    return;
  Note(Result.GivesUpCounts, "This plan gives up hit counts.");
  Note(Best->Choice.AddsLean, "With --lean, a report may miss code that ran before a call that "
                              "never returned.");
  Note(Result.SkipsCovered, "Report on the earlier captures together with the new ones.");
  Note(!Request.Captures.empty() && !Result.SkipsCovered,
       "The captures spare no probe of this plan: they hit none, or are of other probes or "
       "sources.");
  Note(!Best->Options.empty(), "Other probes replace the sites in the database, so report on any "
                               "earlier captures first.");
  Note(!Best->Choice.Whole.Links && Best->Choice.Whole.Added.fitsIn(Request.Room),
       "The linker script has less room than was given, and the plan keeps to that.");
}

Expected<FitPlan> Planner::run() {
  Result.Room = Request.Room;
  Result.Program = relativePath(Shop.program().link().Program, realPath("."));
  Result.Units = Shop.program().compiles().size();
  Result.Plain = Plain.Sections;
  if (Error Failure = considerAll())
    return Failure;
  if (Best)
    if (Error Failure = addBuilds())
      return Failure;
  for (const Candidate &C : Candidates)
    if (&C != Best)
      Result.Others.push_back(C.Choice);
  addNotes();
  return std::move(Result);
}

} // namespace

Expected<FitPlan> planToFit(const PlanRequest &Request) {
  for (const std::string &Capture : Request.Captures)
    if (const std::error_code Code = sys::fs::access(Capture, sys::fs::AccessMode::Exist))
      return errorIn(Capture, "cannot read it: " + Code.message());
  Expected<BuildCommands> Kept = readBuildCommands(Request.Database, Request.Root);
  if (!Kept)
    return Kept.takeError();
  Expected<KeptLink> Link = chooseLink(*Kept, Request);
  if (!Link)
    return Link.takeError();
  Expected<Relink> Program = Relink::prepare(*Link, Kept->Compiles);
  if (!Program)
    return Program.takeError();
  Workshop Shop(std::move(*Program));
  if (Error Failure = Shop.open(Request.Database, Request.Root))
    return Failure;
  Expected<LinkedImage> Plain = buildPlain(Shop);
  if (!Plain)
    return Plain.takeError();
  return Planner(Request, Shop, *Plain).run();
}

} // namespace ct
