// Keeps the first few warnings of each kind, so that a bad trace of any length gives a short list.
#ifndef CT_ANALYZER_EVENTS_WARNINGLOG_H
#define CT_ANALYZER_EVENTS_WARNINGLOG_H

#include "analyzer/events/Recording.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"

namespace ct {

/// The kind of the warnings that come from the reader of a capture, and say for themselves where.
constexpr llvm::StringLiteral DamagedCapture = "damaged-capture";

class WarningLog {
public:
  explicit WarningLog(std::vector<StreamWarning> &Warnings) : Warnings(Warnings) {}

  void add(llvm::StringRef Kind, const Moment &At, const llvm::Twine &Message,
           llvm::StringRef Advice = "") {
    Listed &Earlier = ByKind[Kind];
    if (Earlier.Count == MostOfOneKind) {
      ++Warnings[Earlier.Last].More;
      return;
    }
    Earlier = {Earlier.Count + 1, Warnings.size()};
    Warnings.push_back({Kind.str(), Message.str(), Advice.str(), At});
  }

private:
  static constexpr unsigned MostOfOneKind = 20;
  struct Listed {
    unsigned Count = 0;
    size_t Last = 0;
  };
  std::vector<StreamWarning> &Warnings;
  llvm::StringMap<Listed> ByKind;
};

} // namespace ct

#endif
