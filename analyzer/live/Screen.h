// Fits the parts of the live view into a terminal.
#ifndef CT_ANALYZER_LIVE_SCREEN_H
#define CT_ANALYZER_LIVE_SCREEN_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace ct {

/// Lines that belong together, the most telling first.
struct Panel {
  std::vector<std::string> Lines;
  bool IsProse = false; ///< A long line is then wrapped, and not cut.
};

/// Printable, and at most so many columns wide.
std::string clipToWidth(llvm::StringRef Text, size_t Columns);

/// The longest panels give way first, and say how many of their lines are missing.
std::vector<std::string> fitToScreen(std::vector<Panel> Panels, size_t Rows, size_t Columns);

/// All of it, for output that is no terminal.
std::string plainText(const std::vector<Panel> &Panels);

} // namespace ct

#endif
