#include "analyzer/probe/ProbePeek.h"
#include "analyzer/text/Table.h"
#include "formats/support/Files.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

void ProbePeek::noteReset(bool StartsUp) {
  IsStartingUp = StartsUp;
  BytesAtReset = Live ? Capture.counts().Bytes : 0;
}

/// A last dump into a capture of its own, which cannot free the events that it takes.
Expected<std::string> ProbePeek::readTarget() {
  SmallString<128> Path;
  if (const std::error_code Cause = sys::fs::createTemporaryFile("ct-live", "ctc", Path))
    return createStringError("cannot make a temporary file: " + Cause.message());
  const FileRemover Temporary(Path);
  CaptureFile File(Path);
  Client.refuseWrites(true);
  Error Failure = ProbeCapture(Program, Ram, File, nulls()).dump("", /*IsLast=*/true);
  Client.refuseWrites(false);
  if (Failure)
    return Failure;
  return readFile(Path);
}

std::vector<std::string> ProbePeek::status() {
  std::vector<std::string> Lines{Client.name() + ": " + plural(Capture.counts().Bytes, "byte") +
                                 " captured"};
  if (Peeks)
    Lines.push_back(formatv("A refresh halts the target for {0:f1} ms ({1} so far), which is no "
                            "task's time{2}.",
                            1000 * HaltedSeconds / Peeks, Peeks,
                            Program.Data.cores() > 1 ? " if the clock stops with the cores" : ""));
  return Lines;
}

Error ProbePeek::atHalt(StringRef Doubt, GdbLink::Clock::time_point Since) {
  if (!Live || Live->overdue() < 0)
    return Error::success();
  std::string Problem = IsStartingUp ? "the program has not reached main" : Doubt.str();
  CaptureSoFar SoFar;
  if (Problem.empty()) {
    // This writes the earlier halts, so that the view takes them out too.
    if (Error Failure = Capture.setStartingUp(false))
      return Failure;
    Problem = toString(readTarget().moveInto(SoFar.Peek));
    SoFar.Bytes = Problem.empty() ? Capture.counts().Bytes : 0;
    SoFar.PeekGoesOn = SoFar.Bytes > BytesAtReset;
    HaltedSeconds += std::chrono::duration<double>(GdbLink::Clock::now() - Since).count();
    ++Peeks;
  }
  std::vector<std::string> Lines = status();
  if (!Problem.empty())
    Lines.push_back("The target cannot be read now: " + Problem + ".");
  Live->update(std::move(Lines), std::move(SoFar));
  return Error::success();
}

void ProbePeek::finish() {
  if (Live)
    Live->update(status(), {Capture.counts().Bytes});
}

} // namespace ct
