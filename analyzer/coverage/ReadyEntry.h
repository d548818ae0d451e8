// Writes the entry of ct.yaml that means some lines, wherever they move.
#ifndef CT_ANALYZER_COVERAGE_READYENTRY_H
#define CT_ANALYZER_COVERAGE_READYENTRY_H

#include "analyzer/input/Project.h"
#include "formats/configuration/CodeText.h"

namespace ct {

struct EntryRequest {
  std::string Path; ///< From the current folder, or from the root.
  LineSpan Lines;
  Exemption Says;
  bool Pins = false; ///< Any change to the function is to flag it.
};

/// An item of the list `exemptions`. The first line of a function stands for all of it.
llvm::Expected<std::string> writeReadyEntry(const Project &Sites, const EntryRequest &Request);

} // namespace ct

#endif
