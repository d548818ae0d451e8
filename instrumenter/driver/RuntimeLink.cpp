#include "instrumenter/driver/RuntimeLink.h"
#include "formats/FileLock.h"
#include "formats/Files.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/UnitSteps.h"
#include "instrumenter/driver/UnitTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {
namespace {

class Builder {
public:
  Builder(const CompilerCommand &Link, ScratchFolder &Scratch) : Link(Link), Scratch(Scratch) {}

  /// The path of a temporary object.
  Expected<std::string> compile(StringRef Source, const Words &Flags) const {
    Expected<std::string> Object = Scratch.file((sys::path::stem(Source) + ".o").str());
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
    std::vector<NewArchiveMember> Members;
    for (const std::string &Source : Sources) {
      Words Own = Flags;
      if (Source.ends_with(".cxx"))
        Own.push_back("-std=c++17");
      Expected<std::string> Object = compile(Source, Own);
      if (!Object)
        return Object.takeError();
      if (Error Failure = NewArchiveMember::getFile(*Object, /*Deterministic=*/true)
                              .moveInto(Members.emplace_back()))
        return Failure;
      Members.back().MemberName = sys::path::filename(Members.back().MemberName);
    }
    if (Path.ends_with(".o"))
      return writeFile(Path, Members.front().Buf->getBuffer());
    return writeArchive(Path, Members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU,
                        /*Deterministic=*/true, /*Thin=*/false);
  }

private:
  const CompilerCommand &Link;
  ScratchFolder &Scratch;
};

struct RuntimePart {
  StringRef Name;
  std::vector<StringRef> Sources;
  Words CompileFlags, LinkFlags;
};

/// What lets the runtime see the allocations of code that is not instrumented, if it can.
std::optional<RuntimePart> heapPart(const CompilerCommand &Link, const CompilerFacts &Facts) {
  if (!Facts.isGnu() || Link.has("-shared") || Link.hasPrefix("-fsanitize="))
    return std::nullopt;
  if (!Link.has("-static") && !Link.has("-static-pie"))
    return RuntimePart{"ct_heap.o", {"ports/hosted/ct_heap.c"}};
  if (StringRef(join(Link.words({Role::Link}), " ")).contains("-wrap"))
    return std::nullopt;
  return RuntimePart{"ct_static_heap.o",
                     {"ports/hosted/ct_heap.c"},
                     {"-DCT_WRAP_HEAP"},
                     {"-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=memalign,"
                      "--wrap=aligned_alloc,--wrap=posix_memalign"}};
}

std::vector<RuntimePart> hostedParts(const Setup &With, const CompilerCommand &Link,
                                     const CompilerFacts &Facts) {
  // The wrappers are in archives, so that unused ones stay out and the user's own come first.
  // They are always offered, as a link step may be run without the --memory of its objects.
  std::vector<RuntimePart> Parts;
  if (Link.isCxxDriver() || Link.has("-lstdc++") || Link.has("-lc++"))
    Parts.push_back({"libct_new.a", {"src/ct_mem.cxx"}});
  Parts.push_back({"libct_malloc.a", {"src/ct_malloc.c", "src/ct_malloc_posix.c"}});
  if (std::optional<RuntimePart> Heap = heapPart(Link, Facts); Heap && With.Settings.tracksMemory())
    Parts.push_back(*Heap);
  Parts.push_back({"ct_hosted.o", {"ports/hosted/ct_hosted.c"}});
  return Parts;
}

Words runtimeFlags(const Setup &With, const CompilerFacts &Facts) {
  Words Flags = {"-O2", "-fPIC", "-funwind-tables", "-w", "-I" + shippedPath("runtime/include")};
  if (needsUnitTable(With.Settings, Facts))
    Flags.push_back("-DCT_UNIT_TABLE");
  return Flags;
}

Expected<std::string> cacheFolder(const Setup &With, const CompilerCommand &Link,
                                  const CompilerFacts &Facts) {
  Expected<std::string> Key = With.Compilers->identity(Link);
  if (!Key)
    return Key;
  *Key += join(Link.words({Role::Target}), "\n") + join(runtimeFlags(With, Facts), "\n");
  *Key += CT_VERSION;
  for (const std::string &File : filesUnder(shippedPath("runtime"))) {
    Expected<std::string> Text = readFile(File);
    if (!Text)
      return Text;
    *Key += *Text;
  }
  return joinPath(With.Compilers->cacheFolder(), "runtime/" + hexName(xxh3_64bits(*Key)));
}

Error addHostedRuntime(Words &Added, const Setup &With, const CompilerCommand &Link,
                       const CompilerFacts &Facts, const Builder &Build) {
  Expected<std::string> Folder = cacheFolder(With, Link, Facts);
  if (!Folder)
    return Folder.takeError();
  for (const RuntimePart &Part : hostedParts(With, Link, Facts)) {
    std::string Path = joinPath(*Folder, Part.Name);
    Added.push_back(Path);
    append(Added, Part.LinkFlags);
    if (sys::fs::exists(Path))
      continue;
    Words Sources, Flags = runtimeFlags(With, Facts);
    append(Flags, Part.CompileFlags);
    for (StringRef Source : Part.Sources)
      Sources.push_back(joinPath(shippedPath("runtime"), Source));
    if (Error Failure = withLockedFolder(*Folder, [&] {
          return sys::fs::exists(Path) ? Error::success() : Build.build(Path, Sources, Flags);
        }))
      return Failure;
  }
  if (Facts.isGnu())
    append(Added, {"-pthread", "-ldl"});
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

/// Adds the archives that -l finds through -L.
Words withLibraries(Words Files, const CompilerCommand &Link) {
  Words Folders, Names;
  for (const Argument &A : Link.Arguments)
    if (A.Use == Role::Link && (A.Text[0].starts_with("-L") || A.Text[0].starts_with("-l")))
      (A.Text[0][1] == 'L' ? Folders : Names).push_back(join(A.Text, "").substr(2));
  for (const std::string &Name : Names)
    for (const std::string &Folder : Folders)
      Files.push_back(
          joinPath(Folder, Name.starts_with(':') ? Name.substr(1) : "lib" + Name + ".a"));
  return Files;
}

Error addUnitTable(Words &Added, const CompilerCommand &Link, const CompilerFacts &Facts,
                   const Words &Objects, const Builder &Build, ScratchFolder &Scratch) {
  std::set<std::string> Descriptors;
  Words Archives;
  for (const std::string &File : withLibraries(Objects, Link)) {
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

} // namespace

Expected<Words> runtimeArguments(const Setup &With, const CompilerCommand &Link,
                                 const Words &Objects, ScratchFolder &Scratch) {
  Words Added;
  if (!With.Settings.LinkRuntime || Link.has("-r") || Link.has("-Wl,-r"))
    return Added;
  Expected<CompilerFacts> Facts = With.Compilers->facts(Link, /*IsCxx=*/false);
  if (!Facts)
    return Facts.takeError();
  Builder Build(Link, Scratch);
  if (needsUnitTable(With.Settings, *Facts))
    if (Error Failure = addUnitTable(Added, Link, *Facts, Objects, Build, Scratch))
      return Failure;
  // libtool links a C++ library with -nostdlib, and names the C library itself.
  bool HasLibc = Link.has("-lc") || !(Link.has("-nostdlib") || Link.has("-nodefaultlibs"));
  if (!Facts->Hosted || !HasLibc)
    return Added;
  if (Error Failure = addGeneratedWrappers(Added, With, Link, *Facts, Build, Scratch))
    return Failure;
  if (Error Failure = addHostedRuntime(Added, With, Link, *Facts, Build))
    return Failure;
  return Added;
}

} // namespace ct
