#include "formats/capture/EventTable.h"
#include <algorithm>

namespace ct {

constexpr size_t slotOfTag(uint32_t Tag) { return (Tag - CT_TAG_FIRST) >> CT_TAG_TYPE_SHIFT; }

constexpr auto EventsByTag = [] {
  std::array<const EventSpec *, slotOfTag(CT_TAG_LAST) + 1> Slots{};
  for (const EventSpec &Spec : EventTable)
    if (Spec.Operand != TagOperand::NoTag)
      std::fill_n(&Slots[slotOfTag(Spec.Tag)], Spec.isTyped() ? 16 : 1, &Spec);
  return Slots;
}();

const EventSpec *findEvent(uint32_t Tag) {
  return isReservedTag(Tag) ? EventsByTag[slotOfTag(Tag)] : nullptr;
}

std::optional<size_t> EventSpec::dataTags(uint32_t Sent) const {
  const uint32_t Low = Sent & CT_TAG_SITE_MASK;
  const size_t Listed = Fields.size() - std::ranges::count(Fields, EventField::Absent);
  auto ListedIf = [&](bool MakesSense) {
    return MakesSense ? std::optional(Listed) : std::nullopt;
  };
  switch (Operand) {
  case TagOperand::NoTag:
    break;
  case TagOperand::None:
    return ListedIf(!Low);
  case TagOperand::OwnSite:
    return ListedIf(Low != CT_FOREIGN_SITE);
  case TagOperand::TypedSite:
    return ListedIf(Sent - Low != Tag);
  case TagOperand::AnySite:
  case TagOperand::CallSite:
  case TagOperand::Number:
    return Listed;
  case TagOperand::Core:
    return ListedIf(!(Low & CT_TAG_FORM_MASK));
  case TagOperand::Frames:
    if (const uint32_t Form = Low & CT_TAG_FORM_MASK; Form && Tag == CT_TAG_FAULT)
      return Form <= CT_FAULT_OTHER_STATE && Low != Form ? std::optional<size_t>(Low - Form)
                                                         : std::nullopt;
    return Low;
  case TagOperand::Task:
  case TagOperand::Interrupt:
  case TagOperand::NamedObject:
  case TagOperand::TypedObject:
    if ((Low & CT_TAG_FORM_MASK) == CT_TAG_BY_NAME)
      return Low - CT_TAG_BY_NAME + 2;
    if (Low == CT_TAG_BY_ID)
      return 1;
    return ListedIf(Operand == TagOperand::Interrupt && Low < CT_TAG_BY_ID);
  }
  return std::nullopt;
}

} // namespace ct
