// Which kernel object an ID means at each point of a run.
#ifndef CT_ANALYZER_EVENTS_OBJECTLIVES_H
#define CT_ANALYZER_EVENTS_OBJECTLIVES_H

#include "analyzer/events/Namesakes.h"
#include "analyzer/events/SpareRows.h"
#include <tuple>
#include <unordered_map>

namespace ct {

/// Lives with the same ID, kind and name share a row. Once the table is full, a life gets a spare.
class ObjectLives {
public:
  ObjectLives(Recording &Events, const Moment &Now, SpareRows::Vacate TryToVacate)
      : Events(Events), Now(Now), Spares(std::move(TryToVacate), /*TakesFromLiving=*/true) {}

  void beginRun();
  void eventsLost() { ++Gaps; }
  /// What the capture says of an object apart from its events, which may have lost its creation.
  void describe(uint64_t Id, uint8_t Kind, llvm::StringRef Name);

  ObjectId create(uint64_t Id, uint8_t Kind, llvm::StringRef Name);
  /// The object gets another row if its own has had other lives, or if the name has one.
  ObjectId rename(uint64_t Id, llvm::StringRef Name);
  ObjectId remove(uint64_t Id);
  /// The last that was created with this ID, even if it is deleted. NoObject for 0.
  ObjectId find(uint64_t Id);

private:
  using Key = std::tuple<uint64_t, uint8_t, std::string>;
  struct OwnRow {
    ObjectId Object = NoObject;
    bool IsShared = false;
  };
  struct Life {
    ObjectId Object = NoObject;
    bool IsDeleted = false;
    std::optional<uint64_t> GapsAtCreation; ///< If that was seen.
  };

  ObjectId rowFor(uint64_t Id, uint8_t Kind, llvm::StringRef Name);
  ObjectId spareRowFor(uint64_t Id, uint8_t Kind, llvm::StringRef Name);
  Life &beginLife(uint64_t Id, uint8_t Kind, llvm::StringRef Name);
  ObjectId change(uint64_t Id, uint8_t Kind, llvm::StringRef Name);

  Recording &Events;
  std::vector<KernelObject> &Objects = Events.Objects;
  const Moment &Now;
  std::map<Key, OwnRow> OwnRows;
  SpareRows Spares;
  Namesakes<KernelObject> Names{Objects};
  std::unordered_map<uint64_t, Life> Lives;
  std::map<uint64_t, std::pair<uint8_t, std::string>> Described;
  uint64_t Gaps = 0;
  bool ForgotOne = false; ///< In this run, and it was not deleted.
};

} // namespace ct

#endif
