// Which kernel object an ID means at each point of a run.
#ifndef CT_ANALYZER_EVENTS_OBJECTLIVES_H
#define CT_ANALYZER_EVENTS_OBJECTLIVES_H

#include "analyzer/events/Recording.h"
#include <map>
#include <tuple>
#include <unordered_map>

namespace ct {

/// Lives with the same ID, kind and name share an entry, so that a program that makes and deletes
/// objects for ever has a table no longer than its RAM.
class ObjectLives {
public:
  explicit ObjectLives(std::vector<KernelObject> &Objects) : Objects(Objects) {}

  void beginRun() { Current.clear(); }

  ObjectId create(uint64_t Id, uint8_t Kind, llvm::StringRef Name);
  /// The object gets another entry if its own has had other lives, or if the name has one.
  ObjectId rename(uint64_t Id, llvm::StringRef Name);
  /// The last that was created with this ID, even if it is deleted. NoObject for 0.
  ObjectId find(uint64_t Id);

private:
  using Key = std::tuple<uint64_t, uint8_t, std::string>;
  struct Entry {
    ObjectId Object = NoObject;
    bool IsShared = false;
  };

  std::vector<KernelObject> &Objects;
  std::map<Key, Entry> Entries;
  std::unordered_map<uint64_t, ObjectId> Current;
};

} // namespace ct

#endif
