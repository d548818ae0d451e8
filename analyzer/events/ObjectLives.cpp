#include "analyzer/events/ObjectLives.h"

using namespace llvm;

namespace ct {

ObjectId ObjectLives::create(uint64_t Id, uint8_t Kind, StringRef Name) {
  if (!Id)
    return NoObject;
  auto [Found, IsNew] = Entries.try_emplace({Id, Kind, Name.str()});
  if (IsNew) {
    Found->second.Object = Objects.size();
    Objects.push_back({Id, Kind, Name.str()});
  }
  Found->second.IsShared = !IsNew;
  return Current[Id] = Found->second.Object;
}

ObjectId ObjectLives::find(uint64_t Id) {
  auto Found = Current.find(Id);
  return Found == Current.end() ? create(Id, CT_OTHER_OBJECT, "") : Found->second;
}

ObjectId ObjectLives::rename(uint64_t Id, StringRef Name) {
  const ObjectId Before = find(Id);
  KernelObject &Object = Objects[Before];
  if (Before == NoObject || Name.empty() || Name == Object.Name)
    return Before;
  const auto Old = Entries.find({Id, Object.Kind, Object.Name});
  Key New{Id, Object.Kind, Name.str()};
  if (Old->second.IsShared || Entries.contains(New))
    return create(Id, Object.Kind, Name);
  Entries.erase(Old);
  Entries[std::move(New)].Object = Before;
  Object.Name = Name;
  return Before;
}

} // namespace ct
