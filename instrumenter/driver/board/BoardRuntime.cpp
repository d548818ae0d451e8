#include "instrumenter/driver/board/BoardRuntime.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/HostedRuntime.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/RuntimeCache.h"
#include "instrumenter/driver/UnitTable.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/ARMTargetParser.h"
#include "llvm/TargetParser/Triple.h"
#include <set>

using namespace llvm;

namespace ct {
namespace {

/// A large program may have hundreds, and a fault in our settings fails with each.
constexpr size_t MostModels = 24;

StringRef portOfTarget(const Triple &Target) {
  if (Target.isThumb() && ARM::parseArchProfile(Target.getArchName()) == ARM::ProfileKind::M)
    return "cortex-m";
  if (Target.isRISCV())
    return "riscv";
  if (Target.isPPC32())
    return "powerpc";
  return Target.getArch() == Triple::avr ? "avr" : "generic";
}

Expected<std::string> portFolder(StringRef Chosen, const Triple &Target) {
  const std::string Ports = shippedPath("runtime/ports");
  std::string Folder = absolutePath(Chosen.empty() ? portOfTarget(Target) : Chosen, Ports);
  if (Chosen != "hosted" && sys::fs::exists(joinPath(Folder, "ct_port.h")))
    return Folder;
  Words Names;
  for (StringRef File : filesUnder(Ports))
    if (File.consume_back("/ct_port.h") && !File.ends_with("/hosted"))
      Names.push_back(sys::path::filename(File).str());
  return createStringError("there is no port '" + Chosen + "'; give one of " + join(Names, ", ") +
                           ", or a folder that holds a ct_port.h");
}

bool isShippedPort(StringRef Folder) { return isWithin(Folder, shippedPath("wrapmaps")); }

} // namespace

Words addPortHeaders(CompilerCommand &Command, const LoadedMaps &Maps) {
  if (Command.isPlainAssembly())
    return {};
  Words Added;
  auto Add = [&](const std::string &Name, const std::string &Value) {
    Added.insert(Added.begin(), Command.prependPreprocessorOption(Name, Value));
  };
  for (const std::string &Folder : make_filter_range(Maps.Folders, isShippedPort)) {
    Add("-idirafter", Folder);
    // These have the names of the kernel's headers, which they include. If they can do so with
    // <>, they need no #include_next, which -pedantic refuses.
    if (const std::string StandIns = joinPath(Folder, "include"); sys::fs::is_directory(StandIns)) {
      if (!Command.has("-iquote"))
        Add("-D", "CT_ALONE_ON_QUOTE_PATH");
      Add("-iquote", StandIns);
    }
  }
  return Added;
}

Words BoardRuntime::mapFolders() const {
  Words Folders = With.Maps.Folders;
  for (const UnitOptions &Unit : Units)
    for (const std::string &Folder : Unit.MapFolders)
      if (!is_contained(Folders, Folder))
        Folders.push_back(Folder);
  return Folders;
}

RuntimeSettings BoardRuntime::settings() const {
  RuntimeSettings All = With.Settings.Runtime;
  for (const UnitOptions &Unit : Units)
    All.fillFrom(Unit.Runtime);
  return All;
}

Expected<Words> BoardRuntime::runtimeOptions(const CompilerCommand &Command) const {
  Expected<CompilerFacts> Facts = With.Asked->facts(Command, Command.isCxxDriver());
  if (!Facts)
    return Facts.takeError();
  const ProjectSettings &Settings = With.Settings;
  const RuntimeSettings Chosen = settings();
  Expected<std::string> Port = portFolder(Chosen.Port, Triple(Facts->Triple));
  if (!Port)
    return Port.takeError();
  // Sections stay as the user's, since the linker script may know no others.
  Words Options = {"-Os", "-w", "-I" + shippedPath("runtime/include"), "-I" + *Port};
  append(Options, Command.Tools->leftoverFlags());

  std::map<std::string, std::string> Macros = Chosen.Macros;
  if (none_of(Command.values({"-D"}), [](StringRef Text) { return Text.starts_with("TAG_DEST"); }))
    Macros.try_emplace("TAG_DEST", "CT_DEVICE_DRV");
  if (needsUnitTable(Settings, *Facts))
    Macros.try_emplace("CT_UNIT_TABLE", "1");
  if (StringRef(Settings.CounterSection).contains_insensitive("noinit"))
    Macros.try_emplace("CT_NOINIT_SECTION", "\"" + Settings.CounterSection + "\"");
  const bool Waits =
      Settings.Waits || any_of(Units, [](const UnitOptions &Unit) { return Unit.Waits; });
  if (Waits)
    Macros.try_emplace(WaitsMacro.str(), "1");
  if (any_of(Units, [](const UnitOptions &Unit) { return Unit.KeepsTotals; })) {
    Macros.try_emplace("CT_TOTALS", "1");
    if (!Waits && none_of(Units, [](const UnitOptions &Unit) { return Unit.NeedsTaskEvents; }))
      Macros.try_emplace("CT_TASK_EVENTS", "0");
  }
  for (const auto &[Name, Value] : Macros)
    append(Options, {"-U" + Name.substr(0, Name.find('(')), "-D" + Name + "=" + Value});
  for (const std::string &Header : Chosen.Headers)
    append(Options, {"-include", Header});
  return Options;
}

Expected<BoardRuntime::Model> BoardRuntime::modelOf(const UnitOptions &Unit, bool IsCxx) const {
  Model Like{.Line = Unit.Line};
  // The wrappers of new and delete take a newer standard than the program may have.
  if (IsCxx || Unit.IsCxx)
    erase_if(Like.Line, [](StringRef Word) { return Word.starts_with("-std="); });
  append(Like.Line, LinkOptions);
  if (Error Failure = With.Asked->parse(Like.Line, Unit.Directory).moveInto(Like.Command))
    return Failure;
  Expected<Words> Options = runtimeOptions(Like.Command);
  if (!Options)
    return Options.takeError();
  append(Like.Line, *Options);
  // Unless it is freestanding, Clang turns a few stores into a call of the C library.
  append(Like.Line,
         IsCxx ? Words{"-std=gnu++17", "-x", "c++"} : Words{"-ffreestanding", "-x", "c"});
  return Like;
}

Expected<std::string>
BoardRuntime::withAnyModel(bool IsCxx, function_ref<Expected<std::string>(const Model &)> Build) {
  std::string First;
  size_t Tried = 0;
  for (const UnitOptions &Unit : Units) {
    if ((IsCxx && !Unit.IsCxx) || ++Tried > MostModels)
      continue;
    Expected<Model> Like = modelOf(Unit, IsCxx);
    Expected<std::string> Built = Like ? Build(*Like) : Like.takeError();
    if (Built)
      return Built;
    const std::string Cause = toString(Built.takeError());
    First = First.empty() ? Cause : First;
  }
  return createStringError(First);
}

Expected<std::string> BoardRuntime::compile(const Model &Like, StringRef Source,
                                            const Words &Options) {
  Expected<std::string> Object = Scratch.file(withExtension(sys::path::filename(Source), "o"));
  if (!Object)
    return Object;
  Words Line = Like.Line;
  append(Line, Options);
  append(Line, {"-c", Source.str(), "-o", *Object});
  Expected<Finished> Done = runProcess(Line, Like.Command.Directory, Streams::Captured);
  if (!Done)
    return Done.takeError();
  if (Done->Status == 0)
    return Object;
  return createStringError("cannot compile " + Source +
                           " with the options of the program's units; check the runtime's "
                           "settings, and that runtime-includes declares what they use\n" +
                           StringRef(Done->Messages).rtrim());
}

Expected<std::string> BoardRuntime::compileText(StringRef Name, StringRef Text) {
  Expected<std::string> Source = Scratch.file(Name);
  if (!Source)
    return Source;
  if (Error Failure = writeFile(*Source, Text))
    return Failure;
  return withAnyModel(false, [&](const Model &Like) { return compile(Like, *Source); });
}

Expected<std::string> BoardRuntime::cachedArchive(const Model &Like, bool OfWrappers) {
  // The settings may come from the user's headers, so the key holds all that those define.
  const std::string Sources = shippedPath("runtime/src");
  Words Query = Like.Line;
  append(Query, {"-E", "-dD", joinPath(Sources, "ct_recorder.c")});
  Expected<Finished> Text = runProcess(Query, Like.Command.Directory, Streams::Captured);
  if (!Text)
    return Text.takeError();
  Expected<RuntimeCache> Cache = RuntimeCache::open(
      *With.Asked, Like.Command, join(Like.Line, "\n") + Like.Command.Directory + Text->Output);
  if (!Cache)
    return Cache.takeError();

  std::vector<RuntimePart> Parts = separateWrappers();
  const Words All = filesUnder(Sources);
  if (!OfWrappers) {
    Parts.clear();
    for (StringRef File : All)
      if (File.ends_with(".c") &&
          !is_contained({"ct_malloc.c", "ct_malloc_posix.c"}, sys::path::filename(File)))
        Parts.push_back({"", {File}});
  }
  return Cache->get(OfWrappers ? "libct_malloc.a" : "libct.a", [&](StringRef Path) -> Error {
    Words Objects;
    for (const RuntimePart &Part : Parts)
      if (Error Failure = compile(Like, absolutePath(Part.Sources[0], shippedPath("runtime")),
                                  Part.CompileFlags)
                              .moveInto(Objects.emplace_back()))
        return Failure;
    return writeLibrary(Path, Objects);
  });
}

Expected<std::string> BoardRuntime::archiveOf(StringRef Source) {
  Expected<std::string> Object = withAnyModel(Source.ends_with(".cxx"), [&](const Model &Like) {
    return compile(Like, Source, {"-ffunction-sections", "-I.", "-I" + With.Database.root()});
  });
  if (!Object)
    return Object;
  std::string Archive = withExtension(*Object, "a");
  if (Error Failure = writeLibrary(Archive, {*Object}))
    return Failure;
  return Archive;
}

Words BoardRuntime::portSources() const {
  Words Sources;
  for (const std::string &Folder : mapFolders()) {
    std::string Name = "ct_" + sys::path::filename(Folder).str() + ".c";
    std::ranges::replace(Name, '-', '_');
    if (isShippedPort(Folder) && sys::fs::exists(joinPath(Folder, Name)))
      Sources.push_back(joinPath(Folder, Name));
  }
  return Sources;
}

/// A port says by `#pragma message` why its hooks are off. With -w, not all compilers show that.
Error BoardRuntime::passOnNotes(const Model &Like, StringRef Source) const {
  Words Line = Like.Line;
  append(Line, {"-E", Source.str()});
  Expected<Finished> Text = runProcess(Line, Like.Command.Directory, Streams::Captured);
  if (!Text)
    return Text.takeError();
  for (StringRef Row : split(Text->Output, '\n'))
    if (Row.starts_with("#pragma message") && Row.contains("\"ct: "))
      errs() << "ct-cc: note: " << Row.split("\"ct: ").second.rsplit('"').first << "\n";
  return Error::success();
}

Expected<Words> BoardRuntime::ports() {
  Words Objects;
  for (const std::string &Source : portSources())
    // The wrappers of what the kernel was built without must be free to go.
    if (Error Failure = withAnyModel(false, [&](const Model &Like) {
                          Expected<std::string> Object =
                              compile(Like, Source, {"-ffunction-sections"});
                          if (Object)
                            if (Error Failure = passOnNotes(Like, Source))
                              return Expected<std::string>(std::move(Failure));
                          return Object;
                        }).moveInto(Objects.emplace_back()))
      return Failure;
  return Objects;
}

Expected<Words> BoardRuntime::archives() {
  SetVector<std::string, Words, std::set<std::string>> Optional;
  const Words Ports = portSources();
  for (const std::string &Folder : mapFolders())
    if (sys::fs::exists(joinPath(Folder, "ct_wrappers.c")) &&
        none_of(Ports, [&](StringRef Source) { return isWithin(Source, Folder); }))
      Optional.insert(joinPath(Folder, "ct_wrappers.c"));
  bool TracksMemory = With.Settings.tracksMemory();
  for (const UnitOptions &Unit : Units) {
    Optional.insert(Unit.Wrappers.begin(), Unit.Wrappers.end());
    if (Unit.TracksMemory && Unit.IsCxx)
      Optional.insert(shippedPath("runtime/src/ct_mem.cxx"));
    TracksMemory |= Unit.TracksMemory;
  }

  Words Archives;
  for (const std::string &Source : Optional)
    if (Expected<std::string> Archive = archiveOf(Source))
      Archives.push_back(*Archive);
    else
      Omissions += "ct-cc: note: " + toString(Archive.takeError()) + "\n";
  for (const bool OfWrappers : {true, false})
    if (TracksMemory || !OfWrappers)
      if (Error Failure = withAnyModel(false, [&](const Model &Like) {
                            return cachedArchive(Like, OfWrappers);
                          }).moveInto(Archives.emplace_back()))
        return Failure;

  // The runtime may divide where a program that is linked with -nostdlib did not.
  Words Query = Units.front().Line;
  append(Query, LinkOptions);
  Query.push_back("-print-libgcc-file-name");
  Expected<Finished> Answer = runProcess(Query, Units.front().Directory, Streams::Captured);
  if (!Answer)
    return Answer.takeError();
  if (const StringRef Helpers = StringRef(Answer->Output).trim(); sys::fs::is_regular_file(Helpers))
    Archives.push_back(Helpers.str());
  return Archives;
}

} // namespace ct
