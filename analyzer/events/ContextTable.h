// Gives each task, thread and interrupt its ContextId.
#ifndef CT_ANALYZER_EVENTS_CONTEXTTABLE_H
#define CT_ANALYZER_EVENTS_CONTEXTTABLE_H

#include "analyzer/events/Recording.h"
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

  explicit ContextTable(std::vector<Context> &Contexts) : Contexts(Contexts) {}

  void beginRun() {
    for (auto &Entry : Families)
      Entry.second.LivesInRun = 0;
  }

  ContextId nextLife(Context::Role Kind, uint64_t Id, llvm::StringRef Name) {
    Family &Lives = Families[{Kind, Id, Name.str()}];
    Lives.LivesInRun = std::min(Lives.LivesInRun + 1, MostLives);
    if (Lives.LivesInRun > Lives.Members.size()) {
      Lives.Members.push_back(Contexts.size());
      Contexts.push_back({Kind, Id, Name.str()});
    } else {
      Shared.insert(Lives.Members[Lives.LivesInRun - 1]);
    }
    return Lives.Members[Lives.LivesInRun - 1];
  }

  /// Whether it stands for more than one life.
  bool isShared(ContextId Id) const { return Shared.contains(Id); }

  Context &operator[](ContextId Id) { return Contexts[Id]; }
  size_t size() const { return Contexts.size(); }

private:
  struct Family {
    llvm::SmallVector<ContextId, 1> Members;
    unsigned LivesInRun = 0;
  };
  std::vector<Context> &Contexts;
  std::map<std::tuple<Context::Role, uint64_t, std::string>, Family> Families;
  llvm::DenseSet<ContextId> Shared;
};

} // namespace ct

#endif
