// Bytes of a chip's two memories.
#ifndef CT_ANALYZER_PLAN_SIZE_H
#define CT_ANALYZER_PLAN_SIZE_H

#include <algorithm>
#include <cstdint>

namespace ct {

struct Size {
  static constexpr int64_t Unlimited = INT64_MAX;
  int64_t Flash = 0, Ram = 0;

  bool fitsIn(Size Room) const { return Flash <= Room.Flash && Ram <= Room.Ram; }
  Size operator-(Size Other) const { return {Flash - Other.Flash, Ram - Other.Ram}; }
  Size atLeast(Size Other) const {
    return {std::max(Flash, Other.Flash), std::max(Ram, Other.Ram)};
  }
};

/// What a build adds to the program without probes.
struct Excess {
  Size Added;
  bool Links = true; ///< Else it overflows a region of the linker script.

  bool fitsIn(Size Room) const { return Links && Added.fitsIn(Room); }
};

} // namespace ct

#endif
