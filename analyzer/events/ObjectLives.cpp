#include "analyzer/events/ObjectLives.h"

using namespace llvm;

namespace ct {

void ObjectLives::beginRun() {
  Lives.clear();
  Described.clear();
  Spares.endRun();
  ForgotOne = false;
}

ObjectId ObjectLives::spareRowFor(uint64_t Id, uint8_t Kind, StringRef Name) {
  const auto [Row, WasAlive, IsOwn] = Spares.choose(Kind, Id, Name, Objects.size());
  if (Row == Objects.size()) {
    Objects.push_back({Id, Kind, Name.str()});
  } else if (!IsOwn) {
    if (const auto Old = Lives.find(Objects[Row].Id);
        Old != Lives.end() && Old->second.Object == Row)
      Lives.erase(Old);
    ForgotOne |= WasAlive;
    handOver(Objects[Row], Id, Name, Now);
  }
  Names.update(Row);
  return Row;
}

ObjectId ObjectLives::rowFor(uint64_t Id, uint8_t Kind, StringRef Name) {
  Key Wanted{Id, Kind, Name.str()};
  if (const auto Own = OwnRows.find(Wanted); Own != OwnRows.end()) {
    Own->second.IsShared = true;
    return Own->second.Object;
  }
  if (Objects.size() >= SpareRows::OwnRows)
    return spareRowFor(Id, Kind, Name);
  const ObjectId Row = OwnRows[std::move(Wanted)].Object = Objects.size();
  Objects.push_back({Id, Kind, Name.str()});
  Names.update(Row);
  return Row;
}

ObjectLives::Life &ObjectLives::beginLife(uint64_t Id, uint8_t Kind, StringRef Name) {
  if (const auto Old = Lives.find(Id); Old != Lives.end()) {
    const ObjectId Row = Old->second.Object;
    if (Spares.has(Row) && Objects[Row].Kind == Kind && Objects[Row].Name == Name) {
      Spares.noteUse(Row);
      return Old->second = {Row};
    }
    Spares.noteEnd(Row);
  }
  const ObjectId Row = rowFor(Id, Kind, Name);
  return Lives[Id] = {Row};
}

ObjectId ObjectLives::create(uint64_t Id, uint8_t Kind, StringRef Name) {
  if (!Id)
    return NoObject;
  Described.erase(Id);
  Life &New = beginLife(Id, Kind, Name);
  New.GapsAtCreation = Gaps;
  return New.Object;
}

ObjectId ObjectLives::find(uint64_t Id) {
  if (!Id)
    return NoObject;
  if (const auto Known = Lives.find(Id); Known != Lives.end()) {
    if (!Known->second.IsDeleted)
      Spares.noteUse(Known->second.Object);
    return Known->second.Object;
  }
  if (const auto Known = Described.find(Id); Known != Described.end())
    return beginLife(Id, Known->second.first, Known->second.second).Object;
  Events.PerhapsForgotten += ForgotOne;
  return beginLife(Id, CT_OTHER_OBJECT, "").Object;
}

ObjectId ObjectLives::remove(uint64_t Id) {
  const ObjectId Row = find(Id);
  if (Row != NoObject)
    Lives[Id].IsDeleted = true;
  Spares.noteEnd(Row);
  return Row;
}

/// Of a life that is known, and goes on.
ObjectId ObjectLives::change(uint64_t Id, uint8_t Kind, StringRef Name) {
  Life Changed = Lives.at(Id);
  const ObjectId Before = Changed.Object;
  KernelObject &Object = Objects[Before];
  const auto Own = OwnRows.find({Id, Object.Kind, Object.Name});
  Key New{Id, Kind, Name.str()};
  if (Spares.has(Before) || Own->second.IsShared || OwnRows.contains(New)) {
    // It must not be given the row that it leaves, which still holds its state.
    Spares.noteUse(Before);
    Changed.Object = rowFor(Id, Kind, Name);
    Spares.noteEnd(Before);
    Spares.noteUse(Changed.Object);
    return (Lives[Id] = Changed).Object;
  }
  OwnRows.erase(Own);
  OwnRows[std::move(New)].Object = Before;
  Object.Kind = Kind;
  Object.Name = Name;
  Names.update(Before);
  return Before;
}

ObjectId ObjectLives::rename(uint64_t Id, StringRef Name) {
  const ObjectId Before = find(Id);
  if (Before == NoObject || Name.empty() || Name == Objects[Before].Name)
    return Before;
  return change(Id, Objects[Before].Kind, Name);
}

void ObjectLives::describe(uint64_t Id, uint8_t Kind, StringRef Name) {
  const auto Known = Lives.find(Id);
  if (Known != Lives.end() && Known->second.GapsAtCreation == Gaps)
    return;
  Described[Id] = {Kind, Name.str()};
  if (Known == Lives.end())
    return;
  const KernelObject &Object = Objects[Known->second.Object];
  if (Object.Kind == Kind && Object.Name == Name)
    return;
  if (Object.Kind == CT_OTHER_OBJECT && Object.Name.empty()) {
    change(Id, Kind, Name);
  } else {
    Spares.noteEnd(Known->second.Object);
    Lives.erase(Known);
  }
}

} // namespace ct
