// Cuts a row of functions into parts that fit, by guessing, measuring and guessing again.
//
// A part is a run of neighbours. Most units then lie in one part, so that each has its fixed costs
// once, and a trial compiles only the units that a cut goes through.
#ifndef CT_ANALYZER_PLAN_CUTTING_H
#define CT_ANALYZER_PLAN_CUTTING_H

#include "analyzer/plan/Size.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace ct {

constexpr unsigned MostParts = 100;

/// The bytes that a function's probes are thought to take.
struct Weight {
  double Flash = 0, Ram = 0;

  /// The share of the room that it takes, in the memory that is tighter.
  double load(Size Room) const;
};

struct Share {
  size_t Begin = 0, End = 0;
  Excess Measured;
};

struct Cut {
  std::vector<Share> Parts; ///< Each was measured to fit. Empty if no cut was found.
  /// One function that does not fit alone, or none if even that is too large. If there are no parts
  /// and this is not set, it would take more than MostParts.
  std::optional<Share> TooLarge;
};

/// Scales them so that they add up to what was measured.
void reweigh(llvm::MutableArrayRef<Weight> Weights, Size Measured);

/// How many parts the weights alone ask for.
unsigned partsNeeded(llvm::ArrayRef<Weight> Weights, Size Room);

/// `Measure` builds the program with probes in the functions from `Begin` up to `End`.
llvm::Expected<Cut>
cutIntoParts(std::vector<Weight> Weights, Size Room,
             llvm::function_ref<llvm::Expected<Excess>(size_t Begin, size_t End)> Measure);

} // namespace ct

#endif
