#include "instrumenter/driver/board/OptionsOfLink.h"
#include "formats/support/Files.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <map>
#include <set>

using namespace llvm;

namespace ct {
namespace {

/// The names of counters hold them. They are plain text even in an LTO object.
std::set<uint64_t> stampsIn(StringRef Bytes) {
  std::set<uint64_t> Stamps;
  for (StringRef Prefix : {"ct_c_", "ct_u_", "ct_unit_"})
    for (size_t At = Bytes.find(Prefix); At != StringRef::npos; At = Bytes.find(Prefix, At + 1))
      if (uint64_t Stamp = 0;
          !Bytes.substr(At + Prefix.size(), hexName(0).size()).getAsInteger(16, Stamp))
        Stamps.insert(Stamp);
  return Stamps;
}

bool isAsCompiled(const NotedCompile &Compile) {
  const auto Bytes = MemoryBuffer::getFile(Compile.Object);
  return Bytes && xxh3_64bits((*Bytes)->getBuffer()) == Compile.ObjectHash;
}

/// Two builds may make the same bytes with other settings. The one that went into `File` still has
/// its object, has it nearest to that, and made it last.
auto likelihood(const NotedCompile &Compile, StringRef File) {
  const auto Own = make_range(sys::path::begin(Compile.Object), sys::path::end(Compile.Object));
  const auto Fork =
      std::mismatch(Own.begin(), Own.end(), sys::path::begin(File), sys::path::end(File)).first;
  sys::fs::file_status Status;
  const bool Exists = !sys::fs::status(Compile.Object, Status);
  return std::tuple(isAsCompiled(Compile), std::distance(Own.begin(), Fork),
                    Exists ? Status.getLastModificationTime() : sys::TimePoint<>());
}

class CompileFinder {
public:
  explicit CompileFinder(ArrayRef<NotedCompile> All) {
    for (const NotedCompile &Compile : All) {
      ByHash[Compile.ObjectHash].push_back(&Compile);
      if (Compile.Stamp)
        ByStamp[Compile.Stamp].push_back(&Compile);
    }
  }

  void addFile(StringRef File) {
    const auto Bytes = MemoryBuffer::getFile(File);
    // The map of an earlier link names counters too.
    if (!Bytes || identify_magic((*Bytes)->getBuffer()) == file_magic::unknown)
      return;
    const auto Members = expectedToOptional(object::Archive::create(**Bytes));
    if (!Members)
      return addObject((*Bytes)->getBuffer(), File);
    Error Failure = Error::success();
    for (const object::Archive::Child &Member : (*Members)->children(Failure))
      addObject(expectedToOptional(Member.getBuffer()).value_or(""), File);
    consumeError(std::move(Failure)); // The linker has had its say on that.
  }

  std::set<const NotedCompile *> Found;

private:
  using Candidates = std::vector<const NotedCompile *>;

  void addLikeliest(const Candidates &Some, StringRef File) {
    Found.insert(*max_element(Some, [&](const NotedCompile *A, const NotedCompile *B) {
      return likelihood(*A, File) < likelihood(*B, File);
    }));
  }
  void addObject(StringRef Bytes, StringRef File) {
    if (const auto Same = ByHash.find(xxh3_64bits(Bytes)); Same != ByHash.end())
      return addLikeliest(Same->second, File);
    for (const uint64_t Stamp : stampsIn(Bytes))
      if (const auto Same = ByStamp.find(Stamp); Same != ByStamp.end())
        addLikeliest(Same->second, File);
  }

  std::map<uint64_t, Candidates> ByHash, ByStamp;
};

} // namespace

OptionsOfLink optionsOfLink(ArrayRef<NotedCompile> All, const Words &Files) {
  CompileFinder Finder(All);
  for (const std::string &File : Files)
    Finder.addFile(realPath(File));
  const bool KnowsNone = Finder.Found.empty();
  std::map<UnitOptions, int> ProbedUnits;
  for (const NotedCompile &Compile : All)
    if (KnowsNone ? isAsCompiled(Compile) : Finder.Found.contains(&Compile))
      ProbedUnits[Compile.Options] += Compile.Stamp != 0;

  OptionsOfLink Result{.IsGuess = KnowsNone && !ProbedUnits.empty()};
  append_range(Result.Units, make_first_range(ProbedUnits));
  std::ranges::stable_sort(Result.Units, {}, [&](const UnitOptions &Options) {
    const int Count = ProbedUnits.at(Options);
    return std::tuple(!Count, Options.IsCxx, -Count);
  });
  return Result;
}

} // namespace ct
