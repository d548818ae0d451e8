// --carry-over and --fail-on-carried
#ifndef CT_ANALYZER_VIEWS_CARRYOVEROPTIONS_H
#define CT_ANALYZER_VIEWS_CARRYOVEROPTIONS_H

#include "analyzer/coverage/carry/CarryOver.h"
#include "analyzer/views/View.h"

namespace ct {

/// A view opens its inputs here, and scores them with analyseWithCarryOver().
class CarryOverOptions {
public:
  explicit CarryOverOptions(llvm::cl::SubCommand &Command);

  llvm::Expected<Inputs> openInputs(DatabaseUse Use) const;
  GateResult checkGate(const Coverage &Result) const;

private:
  llvm::cl::opt<bool> CarryOver, FailOnCarried;
};

} // namespace ct

#endif
