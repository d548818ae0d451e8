// What the finders of sites share while they go over one unit.
#ifndef CT_INSTRUMENTER_SITES_SITECONTEXT_H
#define CT_INSTRUMENTER_SITES_SITECONTEXT_H

#include "instrumenter/plan/UnitPlan.h"
#include "instrumenter/sites/DeadCode.h"
#include "instrumenter/sites/Evaluation.h"
#include "instrumenter/sites/Instances.h"
#include "instrumenter/sites/OnlyCalls.h"
#include "instrumenter/sites/StretchEnds.h"
#include "instrumenter/sites/UnitText.h"

namespace ct {

struct SiteContext {
  SiteContext(const ParsedUnit &Unit, const UnitRequest &Request, SourceMap &Map, UnitPlan &Plan)
      : Ast(Unit.Context), Request(Request), Can(Request.Compiler.Can), Map(Map), Plan(Plan),
        IsUnderstood(Unit.IsUnderstood), Text(Unit), Templates(Unit), Leaves(Unit.Context),
        Ends(Unit.Context, Unit.IsUnderstood) {}

  void skip(unsigned Offset, std::string What, std::string Reason) {
    Plan.Record.Skips.push_back({Map.locate(Offset), std::move(What), std::move(Reason)});
  }
  void skipUnknown(unsigned Offset, std::string What) {
    skip(Offset, std::move(What),
         "Clang could not read the whole unit, so its types are not certain");
  }
  bool isConstexpr(const clang::FunctionDecl &F) const {
    return F.isConstexpr() || (Can.EvaluateInline && F.isInlined());
  }
  /// A type as it can be written at file scope, unless it has no name there.
  std::optional<Signature::Type> spell(clang::QualType Type) const;

  clang::ASTContext &Ast;
  const UnitRequest &Request;
  const Abilities &Can;
  SourceMap &Map;
  UnitPlan &Plan;
  /// If not, there may be uses, overloads and instantiations that the tree does not show.
  const bool IsUnderstood;
  UnitText Text;
  Instances Templates;
  Departures Leaves;
  StretchEnds Ends;
  OnlyCalls Callers;
  DeadCode Dead{*this};
};

/// A function's body, or an initialiser, whose sites are being found.
struct Scope {
  PlannedFunction &record() const { return Unit.Plan.Functions[In.Function]; }
  bool measures(CoverageLevel Level) const { return record().Level >= Level; }
  /// A trace of tag probes shows each line that makes a call.
  bool isTraced() const { return record().Probe == ProbeKind::Tag; }
  bool endsStretch(const clang::Stmt *S, bool Lean) const {
    return !Lean && isTraced() ? Unit.Leaves.in(S) != 0 : Unit.Ends.in(S, Lean);
  }
  CountId newCount() const { return Unit.Plan.Counts.add(In.Function); }
  void edit(Span Where, Change What) const {
    Unit.Plan.Edits.push_back({Where, std::move(What), In});
  }
  void placeProbe(CountId Count, Span Where, Change What) const {
    Unit.Plan.Counts.placeProbe(Count, {Where, std::move(What), In});
  }
  /// Whether a site lies in a macro that is left out by name. The first such site is listed.
  bool isLeftOut(Span Where);

  SiteContext &Unit;
  Surroundings In;
  /// Where a decision can keep its state: in the body's locals, else perhaps in a lambda.
  std::vector<change::StateVariable> *Locals = nullptr;
  enum { NoLambda, PlainLambda, CapturingLambda } Lambda = NoLambda;
  bool IsCoroutine = false, IsLean = false;
  unsigned LeftOutUntil = 0;
};

} // namespace ct

#endif
