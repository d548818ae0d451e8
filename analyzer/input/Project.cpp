#include "analyzer/input/Project.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

Project::Project(std::vector<SiteDatabase> All) : Databases(std::move(All)) {
  for (const SiteDatabase &Database : Databases)
    for (const UnitRecord &Unit : Database.Units)
      if (ByStamp.emplace(Unit.Stamp, &Unit).second)
        Current.push_back(&Unit);
  for (const SiteDatabase &Database : Databases)
    for (const auto *Others : {&Database.EarlierBuilds, &Database.Dormant})
      for (const UnitRecord &Unit : *Others)
        ByStamp.emplace(Unit.Stamp, &Unit);
  auto IsOmitted = [](const Tally &T) { return T.Kind == Tally::Omitted; };
  for (const UnitRecord *Unit : make_second_range(ByStamp))
    if (!Unit->CounterBytes && !Unit->TagCount && any_of(Unit->Tallies, IsOmitted))
      Silent.insert(Unit->PlanStamp);
}

const UnitRecord *Project::findUnit(uint64_t Stamp) const {
  auto Found = ByStamp.find(Stamp);
  return Found == ByStamp.end() ? nullptr : Found->second;
}

SourceText Project::readSource(const SourceFile &File) const {
  SourceText Source;
  // A name that only a #line directive gave was never read, so there is nothing to compare with.
  if (!File.Hash)
    return Source;
  for (const SiteDatabase &Database : Databases) {
    auto Buffer = MemoryBuffer::getFile(absolutePath(File.Path, Database.Root));
    if (!Buffer)
      continue;
    if (xxh3_64bits((*Buffer)->getBuffer()) == File.Hash)
      return {SourceState::Current, (*Buffer)->getBuffer().str()};
    Source.State = SourceState::Changed;
  }
  return Source;
}

} // namespace ct
