#include "instrumenter/driver/Toolchains.h"
#include "formats/Files.h"
#include "instrumenter/driver/TargetFacts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

std::string fileIdentity(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "";
  return Path.str() + " " + utostr(Status.getSize()) + " " +
         itostr(Status.getLastModificationTime().time_since_epoch().count());
}

Toolchains::Toolchains(StringRef Fallback) {
  SmallString<128> UserCache;
  if (std::optional<std::string> Chosen = sys::Process::GetEnv("CT_CACHE_DIR"))
    Cache = absolutePath(*Chosen);
  else if (sys::path::cache_directory(UserCache))
    Cache = absolutePath(joinPath(UserCache, "ct-instrument"));
  if (Cache.empty() || sys::fs::create_directories(Cache) || !sys::fs::can_write(Cache))
    Cache = Fallback.str();
}

Expected<std::string> Toolchains::identity(const CompilerCommand &Command) {
  std::string Name = Command.Compiler;
  if (StringRef(Name).contains('/'))
    Name = absolutePath(Name, Command.Directory);
  std::lock_guard Lock(Guard);
  std::string &Identity = Identities[Name];
  if (Identity.empty() && !Name.empty())
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      Identity = fileIdentity(*Path);
  if (Identity.empty())
    return createStringError("cannot find the compiler '" + Command.Compiler +
                             "'; install it, or give its full path");
  return Identity;
}

Expected<std::string> Toolchains::definitions(const Words &Query, StringRef Directory,
                                              StringRef Key) {
  std::string Path = joinPath(Cache, "macros/" + hexName(xxh3_64bits(Key)));
  if (std::optional<std::string> Text = expectedToOptional(readFile(Path)))
    return *Text;
  Expected<Finished> Answer = runProcess(Query, Directory, Streams::Captured);
  if (!Answer)
    return Answer.takeError();
  if (Answer->Status != 0)
    return ""; // An unknown compiler, or bad options; compiling will show which.
  if (Error Failure = writeFile(Path, Answer->Output))
    return Failure;
  return Answer->Output;
}

Expected<CompilerFacts> Toolchains::facts(const CompilerCommand &Command, bool IsCxx) {
  std::lock_guard Lock(Guard);
  Expected<std::string> Identity = identity(Command);
  if (!Identity)
    return Identity.takeError();

  // A command that links may carry the -std of the other language, which Clang would refuse.
  Words Flags = Command.words({Role::Target, Role::Dialect});
  erase_if(Flags, [&](StringRef F) { return F.contains("-std=") && F.contains("++") != IsCxx; });
  Words Query = {Command.Compiler};
  append(Query, Flags);
  append(Query, {"-w", "-dM", "-E", "-x", IsCxx ? "c++" : "c", "/dev/null"});

  std::string Key = *Identity + "\n" + join(Query, "\n");
  if (auto Facts = Known.find(Key); Facts != Known.end())
    return Facts->second;
  Expected<std::string> Definitions = definitions(Query, Command.Directory, Key);
  if (!Definitions)
    return Definitions.takeError();
  return Known[Key] = deduceFacts(*Definitions, Flags, IsCxx);
}

} // namespace ct
