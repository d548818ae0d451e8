#include "analyzer/events/ContextTable.h"
#include <utility>

using namespace llvm;

namespace ct {

void ContextTable::beginRun() {
  for (auto &Entry : Families)
    Entry.second.LivesInRun = 0;
  Spares.endRun();
}

void ContextTable::noteName(ContextId Id) {
  if (Contexts[Id].Kind == Context::Task || Contexts[Id].Kind == Context::Thread)
    Names.update(Id);
}

void ContextTable::setName(ContextId Id, StringRef Name) {
  if (Contexts[Id].Name == Name)
    return;
  Contexts[Id].Name = Name;
  noteName(Id);
}

void ContextTable::rename(ContextId Id, StringRef Name) {
  Contexts[Id].rename(Name);
  noteName(Id);
}

ContextId ContextTable::add(Context::Role Kind, uint64_t Id, StringRef Name) {
  Contexts.push_back({Kind, Id, Name.str()});
  noteName(Contexts.size() - 1);
  return Contexts.size() - 1;
}

/// The last one, if the family has none left for this run.
ContextId ContextTable::nextMember(Family &Lives) {
  Lives.LivesInRun = std::min<size_t>(Lives.LivesInRun + 1, Lives.Members.size());
  Shared.insert(Lives.Members[Lives.LivesInRun - 1]);
  return Lives.Members[Lives.LivesInRun - 1];
}

ContextId ContextTable::nextLife(Context::Role Kind, uint64_t Id, StringRef Name) {
  Family &Lives = Families[{Kind, Id, Name.str()}];
  if (Lives.LivesInRun < Lives.Members.size() || Lives.LivesInRun == MostLives)
    return nextMember(Lives);
  ++Lives.LivesInRun;
  return Lives.Members.emplace_back(add(Kind, Id, Name));
}

std::pair<ContextId, std::optional<uint64_t>> ContextTable::nextTask(uint64_t Id, StringRef Name,
                                                                     const Moment &At) {
  if (Contexts.size() < SpareRows::OwnRows)
    return {nextLife(Context::Task, Id, Name), std::nullopt};
  if (const auto Own = Families.find({Context::Task, Id, Name.str()}); Own != Families.end())
    return {nextMember(Own->second), std::nullopt};
  const auto [Row, WasAlive, IsOwn] = Spares.choose(Context::Task, Id, Name, Contexts.size());
  if (IsOwn)
    return {Row, std::nullopt};
  if (Row == Contexts.size())
    return {add(Context::Task, Id, Name), std::nullopt};
  const uint64_t FormerId = Contexts[Row].Id;
  handOver(Contexts[Row], Id, Name, At);
  if (Context &Who = Contexts[Row]; Who.Earlier)
    for (const std::string &Former : std::exchange(Who.FormerNames, {}))
      Who.Earlier->add(Former);
  noteName(Row);
  return {Row, FormerId};
}

} // namespace ct
