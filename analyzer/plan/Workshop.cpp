#include "analyzer/plan/Workshop.h"
#include "formats/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {

bool isSetByPlans(StringRef Option) {
  return is_contained({"--part", "--part-plan", "--skip-covered"}, Option.split('=').first);
}

Workshop::~Workshop() {
  if (!Folder.empty())
    sys::fs::remove_directories(Folder);
}

Error Workshop::open(StringRef UsersDatabase, StringRef Root) {
  const std::string Own = sys::fs::getMainExecutable("", reinterpret_cast<void *>(&isSetByPlans));
  Wrapper = joinPath(sys::path::parent_path(Own), "ct-cc");
  if (!sys::fs::can_execute(Wrapper))
    return errorIn(Wrapper, "a plan needs this program; install it beside ct-report");
  SmallString<128> Made;
  if (const std::error_code Code = sys::fs::createUniqueDirectory("ct-plan", Made))
    return createStringError("cannot make a temporary folder: " + Code.message() +
                             "; set TMPDIR to one that can be written");
  Folder = realPath(Made);
  Database = {joinPath(Folder, "sites"), realPath(Root)};
  return Database.fillFrom(UsersDatabase);
}

std::string Workshop::newPath(StringRef Name) {
  const std::string Own = joinPath(Folder, Twine(Paths++));
  sys::fs::create_directory(Own);
  return joinPath(Own, Name);
}

Workshop::Outcome Workshop::run(const KeptCommand &Kept, ArrayRef<std::string> Line) {
  // LLVM cannot start a program in another folder. We read the linker's messages, in English.
  std::vector<StringRef> Arguments = {"sh", "-c", R"(cd "$0" && LC_ALL=C exec "$@")",
                                      Kept.Directory};
  append_range(Arguments, Line);
  const std::string Log = newPath("log");
  std::string Fault;
  const int Status =
      sys::ExecuteAndWait("/bin/sh", Arguments, std::nullopt, {"", Log, Log}, 0, 0, &Fault);
  return {Status == 0,
          StringRef(expectedToOptional(readFile(Log)).value_or("") + Fault).trim().str()};
}

std::vector<std::string> Workshop::launcher(const KeptCommand &Kept) const {
  std::vector<std::string> Line = {Wrapper};
  copy_if(Kept.Options, std::back_inserter(Line), [](StringRef Option) {
    return !isSetByPlans(Option) && !Option.starts_with("--config=");
  });
  if (!Kept.ProjectFile.empty())
    Line.push_back("--config=" + Kept.ProjectFile);
  append_range(Line, ArrayRef<std::string>{"--db=" + Database.Folder, "--root=" + Database.Root});
  return Line;
}

Expected<std::vector<std::string>> Workshop::optionsFor(const PartPlan &Plan) const {
  Expected<std::string> Path = storePartPlan(Plan, Database.Folder);
  if (!Path)
    return Path.takeError();
  return std::vector{"--part=1/" + std::to_string(Plan.Keys.size()), "--part-plan=" + *Path};
}

/// Always the same, so that each build of a unit takes over the tags of the one before. A linker
/// script may choose by an object's name.
std::string Workshop::outputOf(size_t Unit) const {
  return joinPath(Folder, "unit" + Twine(Unit) + "/" +
                              sys::path::filename(Program.compiles()[Unit].Object));
}

/// The assembler's listing, as in -Wa,-alms=main.lst, must not replace that of the user's build.
static std::string withListingAt(StringRef Word, StringRef Path) {
  SmallVector<StringRef> Parts;
  if (!Regex("^(-Wa,(.*,)?-a[a-z]*=)[^,]*(.*)$").match(Word, &Parts))
    return Word.str();
  return (Parts[1] + Path + Parts[3]).str();
}

Expected<std::string> Workshop::compileOne(size_t Unit, ArrayRef<std::string> Options) {
  const KeptCompile &Kept = Program.compiles()[Unit];
  const std::string Output = outputOf(Unit), Object = newPath(sys::path::filename(Output));
  sys::fs::create_directory(sys::path::parent_path(Output));
  std::vector<std::string> Line;
  if (!Options.empty())
    Line = launcher(Kept.Command);
  append_range(Line, Options);
  for (const std::string &Word : Kept.Command.Line)
    Line.push_back(withListingAt(Word, Output + ".lst"));
  append_range(Line, ArrayRef<std::string>{"-o", Output});
  if (const Outcome Done = run(Kept.Command, Line); !Done.Succeeded)
    return errorIn(Kept.Source, "a plan needs to compile it again, and that fails in " +
                                    Kept.Command.Directory + ":\n" + Done.Messages);
  if (const std::error_code Code = sys::fs::copy_file(Output, Object))
    return errorIn(Object, "cannot write it: " + Code.message());
  return Object;
}

Expected<std::vector<std::string>> Workshop::compile(ArrayRef<size_t> Units,
                                                     ArrayRef<std::string> Options) {
  std::vector<std::string> Objects(Units.size());
  std::atomic<bool> Failed = false;
  if (Error Failure = parallelForEachError(Units, [&](const size_t &Unit) -> Error {
        if (Failed)
          return Error::success();
        Error Own = compileOne(Unit, Options).moveInto(Objects[&Unit - Units.data()]);
        if (Own && !Failed.exchange(true))
          return Own;
        consumeError(std::move(Own)); // Most likely it has the cause of the first.
        return Error::success();
      }))
    return Failure;
  return Objects;
}

Expected<std::optional<UnitRecord>> Workshop::recordOf(size_t Unit) const {
  return Database.unitOf(Program.compiles()[Unit].Source, outputOf(Unit));
}

static bool lacksRoom(StringRef Messages) {
  return Regex("will not fit|overflowed|not within region|overlaps", Regex::IgnoreCase)
      .match(Messages);
}

Expected<LinkedImage> Workshop::link(ArrayRef<std::string> Objects) {
  const KeptLink &Kept = Program.link();
  const std::string Output = joinPath(Folder, "program");
  std::vector<std::string> Line = launcher(Kept.Command);
  Expected<std::vector<std::string>> Own = Program.line(Objects, Output);
  if (!Own)
    return Own.takeError();
  append_range(Line, *Own);
  sys::fs::remove(Output);

  const Outcome Done = run(Kept.Command, Line);
  // What does not fit still shows what probes cost.
  Line.push_back(Program.forLinker("--noinhibit-exec"));
  if (!Done.Succeeded && !(lacksRoom(Done.Messages) && run(Kept.Command, Line).Succeeded))
    return errorIn(Kept.Program, "a plan needs to link it again, and that fails in " +
                                     Kept.Command.Directory + ":\n" + Done.Messages);
  Expected<LinkedImage> Image = LinkedImage::read(Output);
  if (!Image)
    return errorIn(Kept.Program, "no plan can be made: " + toString(Image.takeError()));
  Image->Overflows = !Done.Succeeded;
  return Image;
}

} // namespace ct
