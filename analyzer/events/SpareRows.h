// Lets late tasks and objects take over the rows of those that are gone, so that a program that
// makes them for ever, with ever new IDs, has tables of a bounded size.
#ifndef CT_ANALYZER_EVENTS_SPAREROWS_H
#define CT_ANALYZER_EVENTS_SPAREROWS_H

#include "analyzer/events/Recording.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <functional>
#include <list>
#include <map>

namespace ct {

/// No two that are alive at once share a row, so all that follows their states stays exact.
class SpareRows {
public:
  /// So many rows of a table keep their first owner for good, and are not known here.
  static constexpr size_t OwnRows = 1024;
  /// With so many later rows of one kind, one of any name will do.
  static constexpr size_t MostOfAKind = 1024;

  /// Makes the analyses forget a row's owner, unless one of them still needs it.
  using Vacate = std::function<bool(uint32_t Row)>;
  /// With `TakesFromLiving`, the last resort is the row that has been unused for longest.
  SpareRows(Vacate TryToVacate, bool TakesFromLiving)
      : TryToVacate(std::move(TryToVacate)), TakesFromLiving(TakesFromLiving) {}

  struct Choice {
    uint32_t Row = 0;
    bool WasAlive = false;
    bool IsOwn = false; ///< The same task or object had it when an earlier run ended.
  };
  /// A row for a newcomer: if possible its own, or that of one that is gone and had its name but
  /// for digits. Failing all, it is `NewRow`, which the caller must add.
  Choice choose(uint8_t Kind, uint64_t Id, llvm::StringRef Name, uint32_t NewRow);

  bool has(uint32_t Row) const { return Row >= OwnRows && Places.contains(Row); }
  /// These pass over other rows.
  void noteUse(uint32_t Row) { move(Row, Alive); }
  void noteEnd(uint32_t Row) { move(Row, Gone); }
  /// Those that are alive keep their rows for the next run.
  void endRun();

private:
  enum Standing : uint8_t { Alive, Dormant, Gone };
  struct Entry {
    uint32_t Row = 0;
    uint8_t Kind = 0;
    uint64_t Id = 0;
    std::string Name, Stem; ///< As it came, and without digits.
    Standing Is = Alive;
  };
  using List = std::list<Entry>; ///< The latest last.
  using Lists = std::array<List, Gone + 1>;

  void move(uint32_t Row, Standing To);
  Entry *findSpare(Lists &OfKind, llvm::StringRef Stem);

  Vacate TryToVacate;
  bool TakesFromLiving;
  std::map<uint8_t, Lists> ByKind;
  llvm::DenseMap<uint32_t, List::iterator> Places;
};

/// Gives the row of a task or object to another of its kind.
template <typename Row>
void handOver(Row &Taken, uint64_t Id, llvm::StringRef Name, const Moment &At) {
  if (Taken.Id == Id && Taken.Name == Name)
    return;
  if (!Taken.Earlier)
    Taken.Earlier = {Taken.Id, Taken.Name};
  Taken.Earlier->add(Taken.Name);
  Taken.Earlier->Until = At;
  Taken.Id = Id;
  Taken.Name = Name;
}

} // namespace ct

#endif
