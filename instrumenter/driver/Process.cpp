#include "instrumenter/driver/Process.h"
#include "formats/support/Files.h"
#include "instrumenter/toolchain/CompilerCommand.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace ct {
namespace {

/// Takes a child's output. Unlike a pipe it never fills, so nobody has to drain it meanwhile.
class MemoryFile {
public:
  MemoryFile() : Descriptor(memfd_create("ct", MFD_CLOEXEC)) {}
  ~MemoryFile() { close(Descriptor); }

  Expected<std::string> contents() const {
    SmallString<0> Bytes;
    lseek(Descriptor, 0, SEEK_SET);
    if (Error Failure = sys::fs::readNativeFileToEOF(Descriptor, Bytes, 1 << 20))
      return Failure;
    return Bytes.str().str();
  }

  const int Descriptor;
};

} // namespace

// LLVM's ExecuteAndWait cannot give the child another folder, which a compile_commands.json needs.
Expected<Finished> runProcess(const Words &Command, StringRef Directory, Streams Kind) {
  std::vector<char *> Arguments;
  for (const std::string &Word : Command)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  Arguments.push_back(nullptr);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_addchdir_np(&Actions, Directory.str().c_str());
  MemoryFile Output, Messages;
  if (Kind == Streams::Captured) {
    posix_spawn_file_actions_addopen(&Actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&Actions, Output.Descriptor, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&Actions, Messages.Descriptor, STDERR_FILENO);
  }

  pid_t Child = 0;
  int Status = 0;
  int Code = posix_spawnp(&Child, Arguments[0], &Actions, nullptr, Arguments.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Code == 0 && sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    Code = errno;
  if (Code != 0)
    return createStringError("cannot run '" + Command[0] + "': " + sys::StrError(Code) +
                             "; install this compiler, or give its full path");

  Finished Result;
  Result.Status = WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
  if (Error Failure = Output.contents().moveInto(Result.Output))
    return Failure;
  if (Error Failure = Messages.contents().moveInto(Result.Messages))
    return Failure;
  return Result;
}

Expected<Finished> runLongLine(const Words &Command, Streams Kind) {
  if (sys::commandLineFitsWithinSystemLimits(
          Command[0], SmallVector<StringRef>(Command.begin(), Command.end())))
    return runProcess(Command, ".", Kind);
  // What comes before the compiler, such as ccache, must see its name.
  const auto Rest = Command.begin() + 1 + std::ptrdiff_t(launchersOf(Command));
  ScratchFolder Scratch;
  Expected<std::string> File = Scratch.file("arguments");
  if (!File)
    return File.takeError();
  if (Error Failure = writeFile(*File, joinWords({Rest, Command.end()})))
    return Failure;
  Words Short(Command.begin(), Rest);
  Short.push_back("@" + *File);
  return runProcess(Short, ".", Kind);
}

Expected<int> statusOf(Expected<Finished> Done) {
  if (!Done)
    return Done.takeError();
  return Done->Status;
}

Words splitWords(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Parts;
  cl::TokenizeGNUCommandLine(Line, Saver, Parts);
  return {Parts.begin(), Parts.end()};
}

std::string joinWords(const Words &Parts) {
  std::string Line;
  raw_string_ostream Out(Line);
  for (const std::string &Part : Parts) {
    sys::printArg(Out, Part, /*Quote=*/true);
    Out << '\n';
  }
  return Line;
}

ScratchFolder::~ScratchFolder() {
  if (!Folder.empty())
    sys::fs::remove_directories(Folder);
}

Expected<std::string> ScratchFolder::file(StringRef Name) {
  SmallString<128> Path(Folder);
  if (Folder.empty()) {
    if (std::error_code Code = sys::fs::createUniqueDirectory("ct", Path))
      return createStringError("cannot make a temporary folder: " + Code.message() +
                               "; set TMPDIR to one that can be written");
    Folder = absolutePath(Path);
  }
  std::string Own = joinPath(Folder, Twine(Count++));
  if (std::error_code Code = sys::fs::create_directory(Own))
    return errorIn(Own, "cannot make this folder: " + Code.message());
  return joinPath(Own, Name);
}

} // namespace ct
