#include "instrumenter/driver/RuntimeLink.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/HostedRuntime.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/RuntimeCache.h"
#include "instrumenter/driver/TestGlue.h"
#include "instrumenter/driver/UnitTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

class Builder {
public:
  Builder(const CompilerCommand &Link, ScratchFolder &Scratch) : Link(Link), Scratch(Scratch) {}

  /// The path of a temporary object.
  Expected<std::string> compile(StringRef Source, const Words &Flags) const {
    Expected<std::string> Object = Scratch.file(withExtension(
        sys::path::filename(Source), Link.Tools->extension(Toolchain::Product::Object)));
    if (!Object)
      return Object;
    Words Line = {Link.Compiler};
    append(Line, Link.words({Role::Target}));
    // The runtime's assembly is in the default syntax.
    erase_if(Line, [](StringRef Flag) { return Flag.starts_with("-masm="); });
    append(Line, Flags);
    append(Line, {"-c", "-o", *Object});
    if (Link.isCxxDriver() && Source.ends_with(".c"))
      append(Line, {"-x", "c"});
    Line.push_back(Source.str());
    Expected<Finished> Done = runProcess(Line, Link.Directory, Streams::Captured);
    if (!Done)
      return Done.takeError();
    if (Done->Status != 0)
      return errorIn(Source, "'" + Link.Compiler +
                                 "' cannot compile it; link the runtime "
                                 "yourself, with --link-runtime=false\n" +
                                 Done->Messages);
    return Object;
  }

  /// Compiles `Sources` into `Path`: an archive, or the object itself.
  Error build(StringRef Path, const Words &Sources, const Words &Flags) const {
    Words Objects;
    for (const std::string &Source : Sources) {
      Words Own = Flags;
      if (Source.ends_with(".cxx"))
        Own.push_back("-std=c++17");
      if (Error Failure = compile(Source, Own).moveInto(Objects.emplace_back()))
        return Failure;
    }
    return writeLibrary(Path, Objects);
  }

private:
  const CompilerCommand &Link;
  ScratchFolder &Scratch;
};

Words runtimeFlags(const Setup &With, const CompilerFacts &Facts) {
  Words Flags = hostedCompileFlags();
  Flags.push_back("-I" + shippedPath("runtime/include"));
  if (needsUnitTable(With.Settings, Facts))
    Flags.push_back("-DCT_UNIT_TABLE");
  if (With.Settings.Waits)
    Flags.push_back(("-D" + WaitsMacro + "=1").str());
  return Flags;
}

Error addHostedRuntime(Words &Added, const Setup &With, const CompilerCommand &Link,
                       const CompilerFacts &Facts, const Builder &Build) {
  const Words Common = runtimeFlags(With, Facts);
  Expected<RuntimeCache> Cache = RuntimeCache::open(
      *With.Asked, Link, join(Link.words({Role::Target}), "\n") + join(Common, "\n"));
  if (!Cache)
    return Cache.takeError();
  for (const RuntimePart &Part : hostedParts(Link, Facts, With.Settings.tracksMemory())) {
    Words Sources, Flags = Common;
    append(Flags, Part.CompileFlags);
    for (StringRef Source : Part.Sources)
      Sources.push_back(joinPath(shippedPath("runtime"), Source));
    if (Error Failure =
            Cache->get(Part.Name, [&](StringRef Path) { return Build.build(Path, Sources, Flags); })
                .moveInto(Added.emplace_back()))
      return Failure;
    append(Added, Part.LinkFlags);
  }
  return Error::success();
}

/// Generated wrappers include the user's headers, which a link step may have no -I for.
Error addGeneratedWrappers(Words &Added, const Setup &With, const CompilerCommand &Link,
                           const CompilerFacts &Facts, const Builder &Build,
                           ScratchFolder &Scratch) {
  Words Flags = Link.words({Role::Preprocessor});
  append(Flags, runtimeFlags(With, Facts));
  append(Flags, {"-I.", "-I" + With.Database.root()});
  for (const GeneratedFile &File : With.Maps.Wrappers) {
    Expected<std::string> Archive = Scratch.file("libct_wrappers.a");
    if (!Archive)
      return Archive.takeError();
    std::string Source = joinPath(With.Database.folder(), File.Name);
    if (errorToBool(Build.build(*Archive, {Source}, Flags)))
      errs() << Source << ": note: these wrappers do not compile with the options of this link; "
             << "they must be among its inputs\n";
    else
      Added.push_back(*Archive);
  }
  return Error::success();
}

Error addUnitTable(Words &Added, const CompilerCommand &Link, const CompilerFacts &Facts,
                   const Words &Objects, const Builder &Build, ScratchFolder &Scratch) {
  std::set<std::string> Descriptors;
  Words Archives, Files = Objects;
  append(Files, Link.Tools->librariesOf(Link));
  for (const std::string &File : Files) {
    std::optional<std::string> Bytes = expectedToOptional(readFile(File));
    if (!Bytes || StringRef(File).contains(".so"))
      continue;
    if (StringRef(*Bytes).contains(UnitTableMark))
      return Error::success(); // The build has the one that ct-instrument wrote.
    findDescriptors(*Bytes, Descriptors);
    if (File.ends_with(".a"))
      Archives.push_back(File);
  }
  Expected<std::string> Source = Scratch.file(UnitTableName);
  if (!Source)
    return Source.takeError();
  if (Error Failure = writeFile(*Source, unitTableText(Descriptors)))
    return Failure;
  if (Error Failure = Build.compile(*Source, Facts.Hosted ? Words{"-fPIC"} : Words{})
                          .moveInto(Added.emplace_back()))
    return Failure;
  append(Added, Archives); // The table names members that the program itself did not need.
  return Error::success();
}

Error addTestGlue(Words &Added, const CompilerCommand &Link, const Words &Objects,
                  const Builder &Build, ScratchFolder &Scratch) {
  Words Line = Link.words({Role::Output, Role::Link, Role::Dialect, Role::Target, Role::Other});
  append(Line, Objects);
  Expected<LinkLine> Parsed = LinkLine::parse(Line, 0, /*IsDriver=*/true);
  if (!Parsed)
    return Parsed.takeError();
  Expected<Words> Glue = testGlueArguments(
      *Parsed, /*IsHosted=*/true, [&](StringRef Name, StringRef Text) -> Expected<std::string> {
        Expected<std::string> Source = Scratch.file(Name);
        if (!Source)
          return Source;
        if (Error Failure = writeFile(*Source, Text))
          return Failure;
        return Build.compile(*Source, hostedCompileFlags());
      });
  if (!Glue)
    return Glue.takeError();
  append(Added, *Glue);
  return Error::success();
}

} // namespace

Expected<Words> runtimeArguments(const Setup &With, const CompilerCommand &Link,
                                 const Words &Objects, ScratchFolder &Scratch) {
  Words Added;
  if (!With.Settings.LinkRuntime || Link.has("-r") || Link.has("-Wl,-r"))
    return Added;
  Expected<CompilerFacts> Facts = With.Asked->facts(Link, /*IsCxx=*/false);
  if (!Facts)
    return Facts.takeError();
  Builder Build(Link, Scratch);
  if (needsUnitTable(With.Settings, *Facts))
    if (Error Failure = addUnitTable(Added, Link, *Facts, Objects, Build, Scratch))
      return Failure;
  // libtool links a C++ library with -nostdlib, and names the C library itself.
  bool HasLibc = Link.has("-l", "c") || !(Link.has("-nostdlib") || Link.has("-nodefaultlibs"));
  if (!Facts->Hosted || !HasLibc)
    return Added;
  if (Error Failure = addGeneratedWrappers(Added, With, Link, *Facts, Build, Scratch))
    return Failure;
  if (asksForTests(With.Settings.Runtime))
    if (Error Failure = addTestGlue(Added, Link, Objects, Build, Scratch))
      return Failure;
  if (Error Failure = addHostedRuntime(Added, With, Link, *Facts, Build))
    return Failure;
  return Added;
}

} // namespace ct
