#include "analyzer/selfcheck/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <poll.h>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

using namespace llvm;
using namespace std::chrono_literals;

namespace ct::selfcheck {

static std::atomic<bool> Interruption = false;

void catchInterruptions() {
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    std::signal(Signal, [](int) { Interruption = true; });
}

bool wasInterrupted() { return Interruption; }

/// Adds the session of `Leader` and all descendants to `Family`, and drops those that have ended.
/// A process group would not do: `timeout` and shells start groups of their own.
static void findFamily(pid_t Leader, std::vector<pid_t> &Family) {
  std::vector<std::pair<pid_t, pid_t>> Others;
  std::vector<pid_t> Found;
  std::error_code Code;
  for (std::filesystem::directory_iterator At("/proc", Code), End; !Code && At != End;
       At.increment(Code)) {
    pid_t Id = 0, Parent = 0, Group = 0, Session = 0;
    char State = 0;
    std::string Stat;
    if (StringRef(At->path().filename().string()).getAsInteger(10, Id) ||
        !std::getline(std::ifstream(At->path() / "stat"), Stat))
      continue;
    std::istringstream(Stat.substr(Stat.rfind(')') + 1)) >> State >> Parent >> Group >> Session;
    if (State == 'Z')
      continue;
    if (Session == Leader || is_contained(Family, Id))
      Found.push_back(Id);
    else
      Others.emplace_back(Id, Parent);
  }
  for (size_t I = 0; I < Found.size(); ++I)
    for (const auto &[Id, Parent] : Others)
      if (Parent == Found[I])
        Found.push_back(Id);
  Family = std::move(Found);
}

/// Asks first, so that a debug server can let go of its probe.
static void endFamily(pid_t Leader) {
  constexpr int Rounds = 100;
  std::vector<pid_t> Family;
  findFamily(Leader, Family);
  for (const pid_t Id : Family)
    kill(Id, SIGTERM);
  for (int Round = 0; Round < Rounds && !Family.empty(); ++Round) {
    std::this_thread::sleep_for(10ms);
    findFamily(Leader, Family);
  }
  for (const pid_t Id : Family)
    kill(Id, SIGKILL);
  kill(-Leader, SIGKILL);
}

namespace {

/// The standard output and error of a command.
class Pipes {
public:
  Pipes() {
    for (size_t I = 0; I < 2; ++I) {
      std::array<int, 2> Ends = {-1, -1};
      if (pipe2(Ends.data(), O_CLOEXEC) != 0)
        Fault = errno;
      Readers[I] = {Ends[0], POLLIN, 0};
      Writers[I] = Ends[1];
    }
  }
  Pipes(const Pipes &) = delete;
  Pipes &operator=(const Pipes &) = delete;
  ~Pipes() {
    for (const pollfd &Reader : Readers)
      close(Reader.fd);
  }

  /// In a session of its own. Returns an `errno`.
  int start(const Words &Line, pid_t &Child) {
    std::vector<char *> Arguments;
    for (const std::string &Word : Line)
      Arguments.push_back(const_cast<char *>(Word.c_str()));
    Arguments.push_back(nullptr);
    posix_spawn_file_actions_t Files;
    posix_spawn_file_actions_init(&Files);
    posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&Files, Writers[0], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&Files, Writers[1], STDERR_FILENO);
    posix_spawnattr_t Attributes;
    posix_spawnattr_init(&Attributes);
    posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSID);
    if (!Fault)
      Fault = posix_spawnp(&Child, Arguments[0], &Files, &Attributes, Arguments.data(), environ);
    posix_spawnattr_destroy(&Attributes);
    posix_spawn_file_actions_destroy(&Files);
    for (const int Writer : Writers)
      close(Writer);
    return Fault;
  }

  /// Returns whether there was anything.
  bool readInto(Finished &Result, bool Waits) {
    const bool Closed = Readers[0].fd < 0 && Readers[1].fd < 0;
    const int Milliseconds = Closed ? 1 : 50;
    if (poll(Readers.data(), Readers.size(), Waits ? Milliseconds : 0) <= 0)
      return false;
    for (size_t I = 0; I < 2; ++I) {
      if (!Readers[I].revents)
        continue;
      std::array<char, 1 << 16> Bytes;
      if (const ssize_t Size = read(Readers[I].fd, Bytes.data(), Bytes.size()); Size > 0)
        (I ? Result.Errors : Result.Output).append(Bytes.data(), Size);
      else
        close(std::exchange(Readers[I].fd, -1));
    }
    return true;
  }

private:
  std::array<pollfd, 2> Readers;
  std::array<int, 2> Writers;
  int Fault = 0;
};

} // namespace

/// Leaves it a zombie, so that its number goes to no other process yet.
static bool hasExited(pid_t Child) {
  siginfo_t Info = {};
  return waitid(P_PID, Child, &Info, WEXITED | WNOHANG | WNOWAIT) != 0 || Info.si_pid != 0;
}

static Finished::Ending follow(pid_t Child, Pipes &Streams, const std::optional<Watch> &Limits,
                               Finished &Result) {
  constexpr size_t MostBytes = 8 << 20;
  const auto Start = std::chrono::steady_clock::now();
  while (!Interruption) {
    const bool Over = hasExited(Child);
    const bool Heard = Streams.readInto(Result, !Over);
    if (Over && !Heard)
      return Finished::Exited;
    if (!Limits)
      continue;
    if (Heard && !Limits->LastWords.empty() &&
        (StringRef(Result.Output).contains(Limits->LastWords) ||
         StringRef(Result.Errors).contains(Limits->LastWords)))
      return Finished::SaidLastWords;
    if (Result.Output.size() + Result.Errors.size() > MostBytes)
      return Finished::Flooded;
    if (std::chrono::steady_clock::now() - Start > Limits->Seconds * 1s)
      return Finished::TimedOut;
  }
  return Finished::Interrupted;
}

Finished runProcess(const Words &Line, const std::optional<Watch> &Limits) {
  if (Interruption)
    return {Finished::Interrupted};
  Pipes Streams;
  pid_t Child = 0;
  if (const int Fault = Streams.start(Line, Child))
    return {Finished::Exited, 127, "", "cannot start " + Line[0] + ": " + std::strerror(Fault)};
  Finished Result;
  Result.How = follow(Child, Streams, Limits, Result);
  if (Limits || Result.How != Finished::Exited)
    endFamily(Child);
  int Status = 0;
  waitpid(Child, &Status, 0);
  Result.Status = WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
  return Result;
}

} // namespace ct::selfcheck
