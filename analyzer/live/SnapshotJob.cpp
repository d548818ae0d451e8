#include "analyzer/live/SnapshotJob.h"
#include "analyzer/text/Escape.h"
#include "llvm/Support/JSON.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace ct {

static json::Value toJSON(const Panel &P) {
  json::Array Lines;
  for (const std::string &Line : P.Lines)
    Lines.push_back(validUtf8(Line));
  return json::Object{{"lines", std::move(Lines)}, {"prose", P.IsProse}};
}

static bool fromJSON(const json::Value &Value, Panel &P, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("lines", P.Lines) && Fields.map("prose", P.IsProse);
}

static bool fromJSON(const json::Value &Value, Snapshot &Taken, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  return Fields && Fields.map("panels", Taken.Panels) &&
         Fields.map("duration", Taken.Times.Duration) && Fields.map("tasks", Taken.Times.OfTasks);
}

SnapshotJob::SnapshotJob(const InputOptions &Options, const CaptureSoFar &SoFar,
                         const RunTimes &Before) {
  std::array<int, 2> Ends{};
  if (pipe(Ends.data()) != 0)
    return;
  Process = fork();
  if (Process != 0) {
    close(Ends[1]);
    Results = Ends[0];
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::ignore = nice(10);
  dup2(Ends[1], STDOUT_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  // The source must close when the server closes it.
  closefrom(STDERR_FILENO + 1);
  const Snapshot Taken = takeSnapshot(Options, SoFar, Before);
  json::Object Times;
  for (const auto &[Key, Ticks] : Taken.Times.OfTasks)
    Times[Key] = Ticks;
  raw_fd_ostream(STDOUT_FILENO, /*shouldClose=*/false) << json::Value(json::Object{
      {"panels", Taken.Panels}, {"duration", Taken.Times.Duration}, {"tasks", std::move(Times)}});
  _exit(0);
}

SnapshotJob::~SnapshotJob() {
  close(Results);
  if (Process < 0)
    return;
  kill(Process, SIGKILL);
  waitpid(Process, nullptr, 0);
}

std::optional<Snapshot> SnapshotJob::await(std::chrono::milliseconds Patience) {
  for (std::array<char, 4096> Buffer{}; Process > 0;) {
    pollfd Ready{Results, POLLIN, 0};
    if (poll(&Ready, 1, static_cast<int>(Patience.count())) <= 0)
      return std::nullopt;
    const ssize_t Length = read(Results, Buffer.data(), Buffer.size());
    if (Length <= 0)
      break;
    Received.append(Buffer.data(), Length);
  }
  const Panel Failed{{"Nothing can be shown: the analysis failed, perhaps for lack of memory. The "
                      "capture is not harmed."},
                     /*IsProse=*/true};
  return expectedToOptional(json::parse<Snapshot>(Received)).value_or(Snapshot{{Failed}});
}

} // namespace ct
