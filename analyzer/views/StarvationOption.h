// --starved-after, for the views that show the findings about waits.
#ifndef CT_ANALYZER_VIEWS_STARVATIONOPTION_H
#define CT_ANALYZER_VIEWS_STARVATIONOPTION_H

#include "analyzer/views/View.h"
#include "analyzer/waits/WaitAnalysis.h"

namespace ct {

class StarvationOption {
public:
  explicit StarvationOption(llvm::cl::SubCommand &Command)
      : Text("starved-after", llvm::cl::desc("How long a task may be ready and not run"),
             llvm::cl::value_desc("TIME"), llvm::cl::sub(Command), llvm::cl::cat(reportOptions())) {
  }

  /// Before the captures are read.
  llvm::Error parse() {
    if (Text.getNumOccurrences() && !(Limit = parseTimeBound(Text)))
      return llvm::createStringError("--starved-after: '" + Text +
                                     "' is no time; give ticks, or a number and s, ms, us or ns");
    return llvm::Error::success();
  }
  std::optional<TimeBound> limit() const { return Limit; }

  /// After they are: fails if their clock could not measure the limit.
  llvm::Error checkClock(const WaitResult &Waits, const Recording &Events) const {
    if (!Limit || !Waits.SawWaits || (Events.Timed && (!Limit->InSeconds || Events.TicksPerSecond)))
      return llvm::Error::success();
    return llvm::createStringError(
        Events.Timed ? "the capture does not say how fast its clock runs; give --starved-after in "
                       "ticks, with no unit"
                     : "--starved-after needs a clock, and the capture has none");
  }

private:
  llvm::cl::opt<std::string> Text;
  std::optional<TimeBound> Limit;
};

} // namespace ct

#endif
