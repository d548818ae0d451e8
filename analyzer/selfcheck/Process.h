// Runs a command that may hang, and leaves nothing of it behind.
#ifndef CT_ANALYZER_SELFCHECK_PROCESS_H
#define CT_ANALYZER_SELFCHECK_PROCESS_H

#include <optional>
#include <string>
#include <vector>

namespace ct::selfcheck {

using Words = std::vector<std::string>;

struct Watch {
  unsigned Seconds = 0;
  /// A board never exits, so the command is ended once it has printed this. May be empty.
  std::string LastWords;
};

struct Finished {
  enum Ending : uint8_t { Exited, SaidLastWords, TimedOut, Flooded, Interrupted };
  Ending How = Exited;
  int Status = 0; ///< As a shell gives it.
  std::string Output, Errors;

  bool succeeded() const { return How == Exited && Status == 0; }
};

/// With `Limits`, all that the command has started is ended too, however the command ends.
Finished runProcess(const Words &Line, const std::optional<Watch> &Limits = std::nullopt);

/// From now on, Ctrl-C and the like end the commands that run, and no more are started.
void catchInterruptions();
bool wasInterrupted();

} // namespace ct::selfcheck

#endif
