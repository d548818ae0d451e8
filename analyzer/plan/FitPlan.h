// How to measure a program's coverage in the room that its chip has left.
//
// Nothing is modelled: each build of a plan has been compiled and linked, with the commands that
// ct-cc keeps in the database.
//
//   Relink     finds the compiles of a link       Trial      one choice of probes
//   Workshop   runs them in a temporary folder    Cutting    finds the parts
#ifndef CT_ANALYZER_PLAN_FITPLAN_H
#define CT_ANALYZER_PLAN_FITPLAN_H

#include "analyzer/plan/Size.h"
#include "formats/database/UnitRecord.h"
#include "formats/support/Diagnostic.h"

namespace ct {

struct PlanRequest {
  Size Room;
  std::string Database, Root;        ///< Absolute, as are all paths here.
  std::string Program;               ///< May be empty if the database knows of one link only.
  std::vector<std::string> Captures; ///< For --skip-covered.
  // With either of these, no other choice of probes is tried.
  std::optional<ProbeKind> Probe;
  bool Lean = false;
};

struct ProbeChoice {
  ProbeKind Probe = ProbeKind::Flag;
  bool AddsLean = false;
  Excess Whole;        ///< In one build.
  unsigned Builds = 0; ///< 0 if it does not fit.
  bool IsEstimate = false;
};

struct PlannedBuild {
  Size Added;
  size_t Functions = 0;
  std::vector<std::string> Options; ///< That the plan adds to those of ct-cc.
  std::vector<std::string> Command; ///< ct-cc, its options and the compiler.
};

/// Why a choice of probes does not fit.
struct Obstacle {
  enum Cause : uint8_t { OneFunction, FixedCost, TooManyParts };
  Cause Kind = TooManyParts;
  ProbeChoice With;
  std::string Function;
  Place At;
  Excess Needs;
};

struct FitPlan {
  Size Room;
  std::string Program;
  size_t Units = 0;
  Size Plain; ///< The program without probes.
  ProbeChoice Chosen;
  std::vector<PlannedBuild> Builds; ///< Empty if nothing fits.
  std::string PartPlanFile;         ///< Empty for one build.
  std::vector<ProbeChoice> Others;
  std::vector<Obstacle> Obstacles;
  bool GivesUpCounts = false, SkipsCovered = false;
  std::vector<std::string> Notes;
};

/// Writes nothing in the project but FitPlan::PartPlanFile.
llvm::Expected<FitPlan> planToFit(const PlanRequest &Request);

/// As --probe spells it.
llvm::StringRef nameOf(ProbeKind Kind);

} // namespace ct

#endif
