#include "instrumenter/driver/HostedRuntime.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {

/// An archive for each wrapper, named after the function that it calls.
static constexpr StringLiteral WrapperArchives[] = {
    "ct_malloc.a",   "ct_calloc.a",        "ct_realloc.a",      "ct_free.a",
    "ct_strdup.a",   "ct_strndup.a",       "ct_reallocarray.a", "ct_aligned_alloc.a",
    "ct_memalign.a", "ct_posix_memalign.a"};

static StringRef wrappedBy(StringRef Archive) { return Archive.drop_front(3).drop_back(2); }

static bool isWrapped(StringRef Symbol) {
  return is_contained(map_range(WrapperArchives, wrappedBy), Symbol) ||
         is_contained({"_Znwm", "_Znwj", "_Znam", "_Znaj", "_ZdlPv", "_ZdaPv"}, Symbol);
}

static bool linksStatically(const CompilerCommand &Link) {
  return Link.has("-static") || Link.has("--static") || Link.has("-static-pie");
}

/// Whether `Path` is an archive or shared library that defines a function that we wrap.
static bool definesAllocator(StringRef Path) {
  auto File = expectedToOptional(object::createBinary(Path));
  if (!File)
    return false;
  if (const auto *Members = dyn_cast<object::Archive>(File->getBinary()))
    for (const object::Archive::Symbol &Entry : Members->symbols())
      if (isWrapped(Entry.getName()))
        return true;
  const auto *Elf = dyn_cast<object::ELFObjectFileBase>(File->getBinary());
  return Elf && any_of(Elf->getDynamicSymbolIterators(), [](const object::ELFSymbolRef &Entry) {
           return isWrapped(expectedToOptional(Entry.getName()).value_or("")) &&
                  !(expectedToOptional(Entry.getFlags()).value_or(0) &
                    object::SymbolRef::SF_Undefined);
         });
}

/// The file that `-l Name` finds through -L, or nothing.
static std::string libraryOnPath(const CompilerCommand &Link, const std::string &Name) {
  Words Files = {"lib" + Name + ".so", "lib" + Name + ".a"};
  if (Name.starts_with(':'))
    Files = {Name.substr(1)};
  else if (linksStatically(Link))
    Files = {Files.back()};
  else if (StringRef(join(Link.words({Role::Link}), " ")).contains("-Bstatic"))
    std::swap(Files.front(), Files.back());
  for (const std::string &Folder : Link.values({"-L"}))
    for (const std::string &File : Files)
      if (std::string Path = absolutePath(joinPath(Folder, File), Link.Directory);
          sys::fs::exists(Path))
        return Path;
  return "";
}

/// The link's libraries that hold an allocator. Instrumented code calls only the wrapper, so the
/// linker has passed them over by the time that a wrapper asks for the original.
static Words allocatorLibraries(const CompilerCommand &Link) {
  Words Found;
  for (const Argument *Input : Link.inputs())
    if (kindOf(*Input) == InputKind::Linked && !Input->Text.back().ends_with(".o") &&
        definesAllocator(absolutePath(Input->Text.back(), Link.Directory)))
      Found.push_back(Input->Text.back());
  for (const std::string &Name : Link.values({"-l"})) {
    if (is_contained({"c", "stdc++", "c++"}, StringRef(Name)))
      continue;
    // Where the system keeps its libraries is not known here: jemalloc and its kin go by name.
    std::string Path = libraryOnPath(Link, Name);
    if (Path.empty() ? StringRef(Name).contains("malloc") : definesAllocator(Path))
      Found.push_back(Path.ends_with(".a") ? Path : "-l" + Name);
  }
  return Found;
}

static constexpr StringLiteral IsoWrappers = "src/ct_malloc.c",
                               OtherWrappers = "src/ct_malloc_posix.c";

std::vector<RuntimePart> separateWrappers() {
  std::vector<RuntimePart> Parts;
  for (StringRef Archive : WrapperArchives) {
    bool IsIso = is_contained({"malloc", "calloc", "realloc", "free"}, wrappedBy(Archive));
    Parts.push_back({Archive,
                     {IsIso ? IsoWrappers : OtherWrappers},
                     {"-DCT_ONE_WRAPPER", "-DCT_ONLY_" + wrappedBy(Archive).upper()}});
  }
  return Parts;
}

/// What lets the runtime see the allocations of code that is not instrumented, if it can.
static std::optional<RuntimePart> heapPart(const CompilerCommand &Link, const CompilerFacts &Facts,
                                           bool HasAllocatorLibrary) {
  if (!Facts.Can.Attributes || Link.has("-shared") || Link.hasPrefix("-fsanitize="))
    return std::nullopt;
  if (!linksStatically(Link))
    return RuntimePart{"ct_heap.o", {"ports/hosted/ct_heap.c"}};
  // --wrap would change which members of the library are linked.
  if (HasAllocatorLibrary || StringRef(join(Link.words({Role::Link}), " ")).contains("-wrap"))
    return std::nullopt;
  Words Wraps = {"-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"};
  // A program's own allocator may lack these, and lld links whatever is wrapped.
  if (!Link.last({"-fuse-ld=", "--ld-path="}).contains("lld"))
    Wraps.push_back("-Wl,--wrap=memalign,--wrap=aligned_alloc,--wrap=posix_memalign");
  return RuntimePart{"ct_static_heap.o", {"ports/hosted/ct_heap.c"}, {"-DCT_WRAP_HEAP"}, Wraps};
}

std::vector<RuntimePart> hostedParts(const CompilerCommand &Link, const CompilerFacts &Facts,
                                     bool TracksMemory) {
  // The wrappers are always offered, as a link step may be run without the --memory of its objects.
  std::vector<RuntimePart> Parts;
  Words Allocators = allocatorLibraries(Link);
  if (Link.isCxxDriver() || Link.has("-l", "stdc++") || Link.has("-l", "c++"))
    Parts.push_back({"libct_new.a", {"src/ct_mem.cxx"}});
  // They are in archives, so that unused ones stay out and the user's own come first.
  if (linksStatically(Link) || !Allocators.empty())
    append_range(Parts, separateWrappers());
  else
    Parts.push_back({"libct_malloc.a", {IsoWrappers, OtherWrappers}});
  Parts.back().LinkFlags = Allocators;
  if (auto Heap = heapPart(Link, Facts, !Allocators.empty()); Heap && TracksMemory)
    Parts.push_back(*Heap);
  Parts.push_back({"ct_hosted.o", {"ports/hosted/ct_hosted.c"}});
  if (Facts.Can.Attributes)
    Parts.back().LinkFlags = {"-pthread", "-ldl"};
  return Parts;
}

Words hostedCompileFlags() { return {"-O2", "-fPIC", "-funwind-tables", "-w"}; }

} // namespace ct
