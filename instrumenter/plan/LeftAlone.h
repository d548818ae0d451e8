// The failure that need not stop a build: the source is compiled as it is, and reports say so.
#ifndef CT_INSTRUMENTER_PLAN_LEFTALONE_H
#define CT_INSTRUMENTER_PLAN_LEFTALONE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

class LeftAlone : public llvm::ErrorInfo<LeftAlone> {
public:
  explicit LeftAlone(const llvm::Twine &Reason) : Reason(Reason.str()) {}
  void log(llvm::raw_ostream &Out) const override { Out << Reason; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  static inline char ID;
  std::string Reason;
};

} // namespace ct

#endif
