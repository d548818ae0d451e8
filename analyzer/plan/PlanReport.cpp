#include "analyzer/plan/PlanReport.h"
#include "analyzer/plan/Cutting.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace ct {
namespace {

std::string bytesText(int64_t Bytes) { return formatv("{0:N} B", Bytes); }

std::string sizeText(Size Bytes) {
  std::vector<std::string> Known;
  if (Bytes.Flash != Size::Unlimited)
    Known.push_back(bytesText(Bytes.Flash) + " of flash");
  if (Bytes.Ram != Size::Unlimited)
    Known.push_back(bytesText(Bytes.Ram) + " of RAM");
  return join(Known, " and ");
}

std::string choiceText(const ProbeChoice &Choice) {
  return ("--probe=" + nameOf(Choice.Probe) + (Choice.AddsLean ? " --lean" : "")).str();
}

std::string shellLine(ArrayRef<std::string> Command) {
  const auto IsPlain = [](char C) { return isAlnum(C) || StringRef("_-+=/.,:@%").contains(C); };
  std::vector<std::string> Quoted;
  for (const StringRef Word : Command)
    Quoted.push_back(all_of(Word, IsPlain) ? Word.str()
                                           : "'" + join(split(Word, '\''), R"('\'')") + "'");
  return join(Quoted, " ");
}

std::string obstacleText(const Obstacle &Why) {
  const std::string Needs =
      sizeText(Why.Needs.Added) + (Why.Needs.Links ? "" : ", and does not link");
  switch (Why.Kind) {
  case Obstacle::OneFunction:
    return Why.At.text() + ": '" + Why.Function + "' alone adds " + Needs +
           "; exclude it in ct.yaml, or give it a lower level of coverage";
  case Obstacle::FixedCost:
    return "a build with no coverage probe adds " + Needs +
           "; leave out --calls or --memory, or make more room";
  case Obstacle::TooManyParts:
    return "it takes more than " + utostr(MostParts) +
           " builds; exclude some files, or choose a lower level of coverage";
  }
  llvm_unreachable("every cause has a text");
}

void writeBuilds(const FitPlan &Plan, raw_ostream &Out) {
  Out << plural(Plan.Builds.size(), "build") << " with " << choiceText(Plan.Chosen)
      << (Plan.Builds.size() == 1 ? " fits " : " fit ") << sizeText(Plan.Room) << ".\n\n";
  Table Sizes(
      {{"build"}, {"functions", Table::Right}, {"flash", Table::Right}, {"RAM", Table::Right}});
  for (const auto &[Index, Build] : enumerate(Plan.Builds))
    Sizes.addRow({utostr(Index + 1), utostr(Build.Functions), "+" + bytesText(Build.Added.Flash),
                  "+" + bytesText(Build.Added.Ram)});
  Sizes.writeText(Out, 2);
  Out << "\nCompile every source anew with " << (Plan.Builds.size() == 1 ? "this" : "each of these")
      << " as the compiler, link, and run your tests:\n\n";
  for (const PlannedBuild &Build : Plan.Builds)
    Out << "  " << printable(shellLine(Build.Command)) << "\n";
  Out << "\nKeep the site database throughout, and give `ct-report coverage` all the captures.\n";
}

void writeOthers(const FitPlan &Plan, raw_ostream &Out) {
  Table Others({{"other choices"},
                {"builds", Table::Right},
                {"flash in all", Table::Right},
                {"RAM in all", Table::Right}});
  for (const ProbeChoice &Choice : Plan.Others)
    Others.addRow(
        {choiceText(Choice),
         !Choice.Builds ? "no fit" : (Choice.IsEstimate ? "about " : "") + utostr(Choice.Builds),
         "+" + bytesText(Choice.Whole.Added.Flash), "+" + bytesText(Choice.Whole.Added.Ram)});
  if (Others.empty())
    return;
  Out << "\n";
  Others.writeText(Out, 2);
  Out << "\nTo plan for one of these, give `ct-report plan` its options.\n";
}

json::Value sizeJson(Size Bytes) {
  const auto Of = [](int64_t N) { return N == Size::Unlimited ? json::Value(nullptr) : N; };
  return json::Object{{"flash", Of(Bytes.Flash)}, {"ram", Of(Bytes.Ram)}};
}

json::Array arrayJson(const auto &Items, auto ToJson) {
  json::Array All;
  for (const auto &Item : Items)
    All.push_back(ToJson(Item));
  return All;
}

json::Value choiceJson(const ProbeChoice &Choice) {
  return json::Object{{"probe", nameOf(Choice.Probe)},
                      {"adds_lean", Choice.AddsLean},
                      {"whole", sizeJson(Choice.Whole.Added)},
                      {"builds", Choice.Builds},
                      {"estimate", Choice.IsEstimate}};
}

json::Value buildJson(const PlannedBuild &Build) {
  return json::Object{{"added", sizeJson(Build.Added)},
                      {"functions", Build.Functions},
                      {"options", arrayJson(Build.Options, validUtf8)},
                      {"command", arrayJson(Build.Command, validUtf8)}};
}

json::Value obstacleJson(const Obstacle &Why) {
  json::Object Fields{{"choice", choiceJson(Why.With)}, {"reason", validUtf8(obstacleText(Why))}};
  if (Why.Kind != Obstacle::TooManyParts)
    Fields["added"] = sizeJson(Why.Needs.Added);
  if (Why.Kind == Obstacle::OneFunction) {
    Fields["function"] = validUtf8(Why.Function);
    Fields["file"] = validUtf8(Why.At.Path);
    Fields["line"] = Why.At.Line;
  }
  return Fields;
}

} // namespace

void writePlanText(const FitPlan &Plan, raw_ostream &Out) {
  if (Plan.Builds.empty()) {
    Out << "Nothing fits " << sizeText(Plan.Room) << ".\n";
  } else {
    writeBuilds(Plan, Out);
    writeOthers(Plan, Out);
  }
  if (!Plan.Obstacles.empty())
    Out << "\n";
  for (const Obstacle &Why : Plan.Obstacles)
    Out << "With " << choiceText(Why.With) << ": " << printable(obstacleText(Why)) << "\n";
  Out << "\nThe sizes are from compiling and linking " << printable(Plan.Program) << " again ("
      << plural(Plan.Units, "source") << "), and hold until a source or an option changes.\n"
      << "They are on top of the plain program's " << sizeText(Plan.Plain)
      << ". Growth of the stack is not counted.\n";
  for (const std::string &Note : Plan.Notes)
    Out << Note << "\n";
}

void writePlanJson(const FitPlan &Plan, const Provenance &From, raw_ostream &Out) {
  const bool Fits = !Plan.Builds.empty();
  json::OStream Json(Out, 2);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("fits", Fits);
    Json.attribute("room", sizeJson(Plan.Room));
    Json.attribute("program", validUtf8(Plan.Program));
    Json.attribute("sources", Plan.Units);
    Json.attribute("plain", sizeJson(Plan.Plain));
    Json.attribute("choice", Fits ? choiceJson(Plan.Chosen) : nullptr);
    Json.attribute("builds", arrayJson(Plan.Builds, buildJson));
    Json.attribute("part_plan",
                   Plan.PartPlanFile.empty() ? json::Value(nullptr) : validUtf8(Plan.PartPlanFile));
    Json.attribute("gives_up_counts", Plan.GivesUpCounts);
    Json.attribute("skips_covered", Plan.SkipsCovered);
    Json.attribute("other_choices", arrayJson(Plan.Others, choiceJson));
    Json.attribute("obstacles", arrayJson(Plan.Obstacles, obstacleJson));
    Json.attribute("notes", arrayJson(Plan.Notes, validUtf8));
    writeProvenanceJson(Json, From);
  });
  Out << '\n';
}

} // namespace ct
