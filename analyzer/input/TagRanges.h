// Which unit a tag's site number belongs to. Builds differ in that, so each run has its own.
#ifndef CT_ANALYZER_INPUT_TAGRANGES_H
#define CT_ANALYZER_INPUT_TAGRANGES_H

#include "formats/database/UnitRecord.h"
#include <map>

namespace ct {

/// A sink clears it in beginRun and adds to it in unit().
class TagRanges {
public:
  struct Site {
    const UnitRecord *Unit = nullptr; ///< Null if no unit of the run has the number.
    uint32_t Tag = 0;                 ///< Within the unit.
  };

  void clear() { ByFirstTag.clear(); }

  void add(const UnitRecord &Unit, uint32_t FirstTag) {
    if (Unit.TagCount)
      ByFirstTag[FirstTag] = &Unit;
  }

  /// Another unit that has one of the numbers which this one would get, or null.
  const UnitRecord *overlapping(const UnitRecord &Unit, uint32_t FirstTag) const {
    auto After = ByFirstTag.lower_bound(FirstTag + Unit.TagCount);
    if (!Unit.TagCount || After == ByFirstTag.begin())
      return nullptr;
    const auto [First, Other] = *--After;
    return Other != &Unit && First + Other->TagCount > FirstTag ? Other : nullptr;
  }

  Site find(uint32_t Number) const {
    auto After = ByFirstTag.upper_bound(Number);
    if (After == ByFirstTag.begin())
      return {};
    auto [FirstTag, Unit] = *--After;
    return Number - FirstTag < Unit->TagCount ? Site{Unit, Number - FirstTag} : Site{};
  }

private:
  std::map<uint32_t, const UnitRecord *> ByFirstTag;
};

} // namespace ct

#endif
