// The two parts of a unit's stamp. stampUnit() is declared with the record.
//
// A macro from another file, or a -D, can change a function and leave all its sites as they were.
// The counters of both builds then mean the same, and only the last bits tell their captures apart.
// DatabaseWriter sees to it that they do.
#ifndef CT_FORMATS_DATABASE_STAMP_H
#define CT_FORMATS_DATABASE_STAMP_H

#include "formats/database/UnitRecord.h"

namespace ct {

constexpr uint64_t TokenBitsOfStamp = 0xffff;

/// Builds that agree in this have the same sites and counters.
constexpr uint64_t layoutOf(uint64_t Stamp) { return Stamp & ~TokenBitsOfStamp; }

/// 0 if none are known.
uint64_t tokensOfFunctions(const UnitRecord &Unit);

/// UnitRecord::TokenHash or, in a record without one, tokensOfFunctions().
uint64_t tokensOfUnit(const UnitRecord &Unit);

/// The stamp of a build with the sites and counters of `Unit`, and these tokens.
uint64_t stampWith(const UnitRecord &Unit, uint64_t Tokens);

/// A Function::TokenHash without the part that is of what __FILE__ and __LINE__ gave.
constexpr uint64_t withoutPlaces(uint64_t TokenHash) { return TokenHash & ~uint64_t(UINT32_MAX); }

} // namespace ct

#endif
