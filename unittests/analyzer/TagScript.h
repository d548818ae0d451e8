// Plays tags into an EventReader, as a target would send them.
#ifndef CT_UNITTESTS_ANALYZER_TAGSCRIPT_H
#define CT_UNITTESTS_ANALYZER_TAGSCRIPT_H

#include "analyzer/events/EventReader.h"
#include "runtime/include/ct_tags.h"
#include "gmock/gmock.h"

namespace ct {

/// The sites of the one unit. Each is on the line of its number.
enum TestSite : uint32_t {
  Foreign,
  Main,
  Outer,
  Inner,
  Leaf,
  Malloc,
  OtherMalloc,
  Realloc,
  Free,
  OtherFree,
  New,
  NewArray,
  Delete,
  DeleteArray,
  VirtualDelete,
  PoolGet,
  PoolPut,
  PlacedNew,
  TestSiteCount
};

class TagScript : public testing::Test {
protected:
  static constexpr uint64_t Stamp = 7;

  static Project makeProject() {
    UnitRecord Unit{"app.c", Stamp, Stamp, 1, TestSiteCount - 1, 0, {{"app.c"}}};
    for (const char *Name : {"main", "outer", "inner", "leaf"}) {
      uint32_t Tag = Unit.Functions.size();
      Unit.Functions.push_back({Name, Name, {0, Tag + 1, 1}});
      Unit.Functions.back().Tag = Tag;
    }
    uint32_t Tag = Malloc - 1;
    for (llvm::StringRef Name : {"malloc", "malloc", "realloc", "free", "free", "new", "new[]",
                                 "delete", "delete[]", "delete", "pool_get", "pool_put"}) {
      bool Frees = Name == "free" || Name.starts_with("delete") || Name == "pool_put";
      auto Use = Tag + 1 == VirtualDelete ? MemorySite::VirtualDelete : MemorySite::Call;
      Unit.MemorySites.push_back({Use, {0, Tag + 1, 1}, Tag, "leaf", Name.str(), Frees});
      ++Tag;
    }
    Unit.MemorySites.push_back(
        {MemorySite::Placement, {0, Tag + 1, 1}, Tag, "leaf", "new(Arena)", false});
    Unit.ErrorNames = {{static_cast<uint64_t>(-3), 0, "POOL_BUSY"}};
    return Project({SiteDatabase{"/project", {Unit}}});
  }

  void begin(bool SeesWholeHeap = false, uint32_t FirstTag = 1, double TicksPerSecond = 0) {
    RunInfo Info;
    Info.HasTimes = true;
    Info.TicksPerSecond = TicksPerSecond;
    Info.SeesWholeHeap = SeesWholeHeap;
    Reader.beginRun(Info);
    Reader.unit(Stamp, FirstTag);
  }

  /// An event at `Time`.
  void at(uint64_t Time, uint32_t Tag, std::initializer_list<uint64_t> Data = {}) {
    for (uint64_t Value : Data)
      Reader.dataTag(Value);
    Reader.controlTag(Tag, Now = Time, ++Position);
  }
  /// An event one tick after the last.
  void next(uint32_t Tag, std::initializer_list<uint64_t> Data = {}) { at(Now + 1, Tag, Data); }

  /// A task event by ID, or by a name of one letter.
  void task(uint64_t Time, uint32_t What, uint64_t Id, char Name = 0) {
    if (Name)
      at(Time, What | CT_TAG_BY_NAME, {static_cast<uint64_t>(Name) << 24, Id});
    else
      at(Time, What | CT_TAG_BY_ID, {Id});
  }

  std::string label(ContextId Id) const { return Reader.recording().Contexts[Id].label(); }
  const Site &site(SiteId Id) const { return Reader.recording().Sites[Id]; }

  /// Such as "double-exit@3".
  std::vector<std::string> warnings() const {
    std::vector<std::string> Kinds;
    for (const StreamWarning &Warning : Reader.recording().Warnings)
      Kinds.push_back(Warning.Kind + "@" + std::to_string(Warning.At.Position));
    return Kinds;
  }

  Project Units = makeProject();
  EventReader Reader{Units};
  uint64_t Now = 0, Position = 0;
};

} // namespace ct

#endif
