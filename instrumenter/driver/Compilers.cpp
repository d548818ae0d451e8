#include "instrumenter/driver/Compilers.h"
#include "formats/database/Archive.h"
#include "instrumenter/driver/Process.h"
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

static void transfer(Archive &IO, CompilerAnswer &A) { IO(A.Output, A.Messages); }

Compilers::Compilers() {
  SmallString<128> UserCache;
  if (std::optional<std::string> Chosen = sys::Process::GetEnv("CT_CACHE_DIR"))
    Cache = absolutePath(*Chosen);
  else if (sys::path::cache_directory(UserCache))
    Cache = absolutePath(joinPath(UserCache, "ct-instrument"));
  if (Cache.empty() || sys::fs::create_directories(Cache) || !sys::fs::can_write(Cache))
    Cache.clear();
}

void Compilers::fallBackOn(StringRef Folder) {
  if (Cache.empty())
    Cache = Folder.str();
}

Expected<std::string> Compilers::identity(const CompilerCommand &Command) {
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

Expected<CompilerAnswer> Compilers::ask(const Words &Query, StringRef Directory, StringRef Key) {
  std::string Path = joinPath(Cache, "answers/" + hexName(xxh3_64bits(Key)));
  // The file has a checksum, so a damaged one is as good as none.
  if (!Cache.empty())
    if (std::optional<CompilerAnswer> Kept =
            expectedToOptional(Archive::load<CompilerAnswer>(Path)))
      return *Kept;
  Expected<Finished> Done = runProcess(Query, Directory, Streams::Captured);
  if (!Done)
    return Done.takeError();
  if (Done->Status != 0)
    return CompilerAnswer(); // An unknown compiler, or bad options; compiling will show which.
  CompilerAnswer Given{std::move(Done->Output), std::move(Done->Messages)};
  if (!Cache.empty())
    if (Error Failure = writeFile(Path, Archive::encode(Given)))
      return Failure;
  return Given;
}

Expected<const Toolchain *> Compilers::familyOf(const CompilerCommand &Command) {
  std::lock_guard Lock(Guard);
  // Whether a missing compiler matters is for the caller to say.
  std::optional<std::string> Identity = expectedToOptional(identity(Command));
  if (!Identity)
    return &genericToolchain();
  if (const Toolchain *Family = Families.lookup(*Identity))
    return Family;

  // Some compilers answer only when they are told their target.
  CompilerCommand Bare = Command;
  erase_if(Bare.Arguments, [](const Argument &A) { return A.Use != Role::Target; });
  Expected<CompilerAnswer> Given =
      ask(genericToolchain().macroQuery(Bare, /*IsCxx=*/false), Command.Directory, *Identity);
  if (!Given)
    return Given.takeError();
  const Toolchain &Family = toolchainFor(PredefinedMacros(Given->Output));
  return Given->Output.empty() ? &Family : Families[*Identity] = &Family;
}

Expected<CompilerCommand> Compilers::parse(const Words &Line, StringRef Directory) {
  Expected<CompilerCommand> Rough = CompilerCommand::parse(Line, Directory, genericToolchain());
  if (!Rough)
    return Rough;
  Expected<const Toolchain *> Family = familyOf(*Rough);
  if (!Family)
    return Family.takeError();
  return CompilerCommand::parse(Line, Directory, **Family);
}

Expected<const CompilerAnswer &> Compilers::macrosOf(const CompilerCommand &Command, bool IsCxx) {
  std::lock_guard Lock(Guard);
  Expected<std::string> Identity = identity(Command);
  if (!Identity)
    return Identity.takeError();

  Words Query = Command.Tools->macroQuery(Command, IsCxx);
  std::string Key = *Identity + "\n" + join(Query, "\n");
  if (!Answers.contains(Key)) {
    Expected<CompilerAnswer> Given = ask(Query, Command.Directory, Key);
    if (Given && Given->Output.empty()) {
      // An option may be refused without another, which was left out as it defines no macro.
      CompilerCommand Fuller = Command;
      for (Argument &A : Fuller.Arguments)
        A.Use = A.Use == Role::Other ? Role::Dialect : A.Use;
      Query = Command.Tools->macroQuery(Fuller, IsCxx);
      Given = ask(Query, Command.Directory, *Identity + "\n" + join(Query, "\n"));
    }
    if (!Given)
      return Given.takeError();
    Answers[Key] = std::move(*Given);
  }
  return Answers[Key];
}

std::string Compilers::version(const CompilerCommand &Command, bool IsCxx) {
  Expected<const CompilerAnswer &> Given = macrosOf(Command, IsCxx);
  if (Given)
    return Given->Output.empty() ? "" : Command.Tools->version(PredefinedMacros(Given->Output));
  consumeError(Given.takeError());
  return "";
}

Expected<CompilerFacts> Compilers::facts(const CompilerCommand &Command, bool IsCxx) {
  Expected<const CompilerAnswer &> Given = macrosOf(Command, IsCxx);
  if (!Given)
    return Given.takeError();
  CompilerFacts Facts = Command.Tools->describe(PredefinedMacros(Given->Output), Command, IsCxx);
  for (const std::string &Folder : Command.Tools->systemFolders(Given->Messages))
    Facts.SystemFolders.push_back(realPath(Folder, Command.Directory));
  return Facts;
}

} // namespace ct
