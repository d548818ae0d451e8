// Standard output as the live view uses it.
#ifndef CT_ANALYZER_LIVE_TERMINAL_H
#define CT_ANALYZER_LIVE_TERMINAL_H

#include "analyzer/live/Screen.h"
#include <atomic>

namespace ct {

class Terminal {
public:
  /// Once `Leaving` is set, a reader that takes nothing for a while is given up.
  explicit Terminal(const std::atomic<bool> &Leaving) : Leaving(Leaving) {}

  /// Takes the alternate screen, if standard output is a terminal that has one.
  void open();
  void close();
  bool isOpen() const { return IsOpen; }
  /// In place, at the window's present size, and only if that changes anything.
  void draw(std::vector<Panel> Panels);
  /// To standard output or standard error.
  void print(int Descriptor, llvm::StringRef Text) const;

private:
  const std::atomic<bool> &Leaving;
  bool IsOpen = false;
  std::string Drawn;
};

} // namespace ct

#endif
