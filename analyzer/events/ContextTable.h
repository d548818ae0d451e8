// Gives each task, thread and interrupt its ContextId.
#ifndef CT_ANALYZER_EVENTS_CONTEXTTABLE_H
#define CT_ANALYZER_EVENTS_CONTEXTTABLE_H

#include "analyzer/events/Namesakes.h"
#include "analyzer/events/SpareRows.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <tuple>

namespace ct {

/// The nth life of an ID and name in one run has the context of the nth in another run.
class ContextTable {
public:
  /// Later lives share the context of this one, or a program that starts and ends a worker for
  /// ever would have a table as long as its trace.
  static constexpr unsigned MostLives = 8;

  ContextTable(std::vector<Context> &Contexts, SpareRows::Vacate TryToVacate)
      : Contexts(Contexts), Spares(std::move(TryToVacate), /*TakesFromLiving=*/false) {}

  void beginRun();
  ContextId nextLife(Context::Role Kind, uint64_t Id, llvm::StringRef Name);
  /// The same for a task, which gets a spare row once the table is full. Also gives the ID of the
  /// task that had that.
  std::pair<ContextId, std::optional<uint64_t>> nextTask(uint64_t Id, llvm::StringRef Name,
                                                         const Moment &At);
  void noteAlive(ContextId Task) { Spares.noteUse(Task); }
  void noteGone(ContextId Task) { Spares.noteEnd(Task); }
  void setName(ContextId Id, llvm::StringRef Name);
  /// The same, and the old name becomes a former one.
  void rename(ContextId Id, llvm::StringRef Name);

  /// Whether it stands for more than one life of its ID.
  bool isShared(ContextId Id) const { return Shared.contains(Id); }

  const Context &operator[](ContextId Id) const { return Contexts[Id]; }
  size_t size() const { return Contexts.size(); }

private:
  struct Family {
    llvm::SmallVector<ContextId, 1> Members;
    unsigned LivesInRun = 0;
  };

  ContextId add(Context::Role Kind, uint64_t Id, llvm::StringRef Name);
  ContextId nextMember(Family &Lives);
  void noteName(ContextId Id);

  std::vector<Context> &Contexts;
  std::map<std::tuple<Context::Role, uint64_t, std::string>, Family> Families;
  llvm::DenseSet<ContextId> Shared;
  SpareRows Spares;
  Namesakes<Context> Names{Contexts};
};

} // namespace ct

#endif
