// Renders a plan.
#ifndef CT_ANALYZER_PLAN_PLANREPORT_H
#define CT_ANALYZER_PLAN_PLANREPORT_H

#include "analyzer/plan/FitPlan.h"
#include "analyzer/provenance/Provenance.h"

namespace ct {

void writePlanText(const FitPlan &Plan, llvm::raw_ostream &Out);
void writePlanJson(const FitPlan &Plan, const Provenance &From, llvm::raw_ostream &Out);

} // namespace ct

#endif
