#include "analyzer/html/PageData.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

json::Value asRow(json::Value Item, std::vector<std::string> &Keys) {
  json::Object *Fields = Item.getAsObject();
  if (!Fields)
    return Item;
  if (Keys.empty()) {
    for (const auto &Field : *Fields)
      Keys.push_back(Field.first.str());
    sort(Keys);
  }
  json::Array Row;
  Row.reserve(Keys.size());
  for (const std::string &Key : Keys)
    Row.push_back(std::move(*Fields->get(Key)));
  return Row;
}

} // namespace ct
