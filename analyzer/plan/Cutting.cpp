#include "analyzer/plan/Cutting.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace ct {

double Weight::load(Size Room) const {
  // A room of nothing must not divide by zero, and rounding must not make a full room overflow.
  constexpr double Slack = 0.01;
  return std::max(Flash / (double(Room.Flash) + Slack), Ram / (double(Room.Ram) + Slack));
}

static Weight sumOf(ArrayRef<Weight> Weights) {
  Weight Sum;
  for (const Weight &W : Weights)
    Sum = {Sum.Flash + W.Flash, Sum.Ram + W.Ram};
  return Sum;
}

void reweigh(MutableArrayRef<Weight> Weights, Size Measured) {
  const Weight Sum = sumOf(Weights);
  // Nothing could scale a weight of zero back up.
  const Size Target = Measured.atLeast({1, 1});
  for (Weight &W : Weights)
    W = {Sum.Flash > 0 ? W.Flash * double(Target.Flash) / Sum.Flash : 0,
         Sum.Ram > 0 ? W.Ram * double(Target.Ram) / Sum.Ram : 0};
}

/// Where the parts end if each is filled up to `Limit`. A function over it has a part to itself.
static std::vector<size_t> fillParts(ArrayRef<Weight> Weights, Size Room, double Limit) {
  std::vector<size_t> Ends;
  Weight Part;
  for (const auto &[Index, W] : enumerate(Weights)) {
    const Weight With = sumOf({Part, W});
    const bool IsFull = With.load(Room) > Limit && Part.load(Room) > 0 && W.load(Room) > 0;
    if (IsFull)
      Ends.push_back(Index);
    Part = IsFull ? W : With;
  }
  Ends.push_back(Weights.size());
  return Ends;
}

/// At most `Count` parts, the largest of which is as small as can be.
static std::vector<size_t> evenParts(ArrayRef<Weight> Weights, Size Room, size_t Count) {
  constexpr unsigned Halvings = 40;
  double Low = 0, High = 2 * sumOf(Weights).load(Room);
  for (unsigned I = 0; I < Halvings; ++I) {
    const double Middle = (Low + High) / 2;
    (fillParts(Weights, Room, Middle).size() <= Count ? High : Low) = Middle;
  }
  return fillParts(Weights, Room, High);
}

unsigned partsNeeded(ArrayRef<Weight> Weights, Size Room) {
  return fillParts(Weights, Room, 1).size();
}

namespace {

class Cutter {
public:
  Cutter(std::vector<Weight> Weights, Size Room,
         function_ref<Expected<Excess>(size_t, size_t)> Measure)
      : Weights(std::move(Weights)), Room(Room), Measure(Measure) {}

  Expected<Cut> run();

private:
  /// For each number of parts: to make them fit, and to make them even.
  static constexpr unsigned MostTries = 3;

  Expected<Share> measure(size_t Begin, size_t End);
  Expected<Cut> blame(const Share &Alone);
  Expected<Cut> tryCut(size_t Count);
  double loadOf(const Share &Part) const {
    return Weight{double(Part.Measured.Added.Flash), double(Part.Measured.Added.Ram)}.load(Room);
  }
  /// Less is better.
  std::pair<size_t, double> rankOf(const Cut &Found) const;
  bool isEven(const Cut &Found) const;

  std::vector<Weight> Weights;
  Size Room;
  function_ref<Expected<Excess>(size_t, size_t)> Measure;
  std::map<std::pair<size_t, size_t>, Excess> Known;
  double Limit = 1; ///< Less, if the linker script has less room than we were told.
};

Expected<Share> Cutter::measure(size_t Begin, size_t End) {
  const auto [Entry, IsNew] = Known.try_emplace({Begin, End});
  if (IsNew)
    if (Error Failure = Measure(Begin, End).moveInto(Entry->second))
      return Failure;
  const Share Part{Begin, End, Entry->second};
  if (!Part.Measured.Links)
    Limit = std::min(Limit, 0.99 * loadOf(Part));
  return Part;
}

Expected<Cut> Cutter::blame(const Share &Alone) {
  Expected<Share> Empty = measure(0, 0);
  if (!Empty)
    return Empty.takeError();
  return Cut{.TooLarge = Empty->Measured.fitsIn(Room) ? Alone : *Empty};
}

/// Gives no parts if one of them does not fit.
Expected<Cut> Cutter::tryCut(size_t Count) {
  Cut Tried;
  size_t Begin = 0;
  for (const size_t End : evenParts(Weights, Room, Count)) {
    Expected<Share> Part = measure(std::exchange(Begin, End), End);
    if (!Part)
      return Part.takeError();
    const auto Own = MutableArrayRef(Weights).slice(Part->Begin, End - Part->Begin);
    const auto Weighs = [&](const Weight &W) { return W.load(Room) > 0; };
    if (!Part->Measured.fitsIn(Room) && count_if(Own, Weighs) == 1) {
      const size_t Only = find_if(Own, Weighs) - Weights.data();
      return blame({Only, Only + 1, Part->Measured});
    }
    reweigh(Own, Part->Measured.Added);
    Tried.Parts.push_back(*Part);
  }
  return all_of(Tried.Parts, [&](const Share &Part) { return Part.Measured.fitsIn(Room); }) ? Tried
                                                                                            : Cut();
}

std::pair<size_t, double> Cutter::rankOf(const Cut &Found) const {
  double Most = 0;
  for (const Share &Part : Found.Parts)
    Most = std::max(Most, loadOf(Part));
  return {Found.Parts.empty() ? SIZE_MAX : Found.Parts.size(), Most};
}

bool Cutter::isEven(const Cut &Found) const {
  const double Most = rankOf(Found).second;
  return all_of(Found.Parts, [&](const Share &Part) { return loadOf(Part) >= 0.9 * Most; });
}

Expected<Cut> Cutter::run() {
  Expected<Share> Whole = measure(0, Weights.size());
  if (!Whole)
    return Whole.takeError();
  if (Whole->Measured.fitsIn(Room))
    return Cut{{*Whole}};
  if (Weights.empty())
    return blame(*Whole);

  // One trial shows most hopeless cases.
  const auto IsLighter = [&](const Weight &A, const Weight &B) {
    return A.load(Room) < B.load(Room);
  };
  const size_t Heaviest = max_element(Weights, IsLighter) - Weights.begin();
  Expected<Share> Alone = measure(Heaviest, Heaviest + 1);
  if (!Alone)
    return Alone.takeError();
  if (!Alone->Measured.fitsIn(Room))
    return blame(*Alone);

  Cut Best;
  std::map<size_t, unsigned> Tries;
  for (;;) {
    size_t Count = std::max<size_t>(2, fillParts(Weights, Room, Limit).size());
    if (!Best.Parts.empty())
      Count = std::min(Count, Best.Parts.size());
    while (Tries[Count] == MostTries)
      ++Count;
    if (Count > std::min<size_t>(MostParts, rankOf(Best).first) ||
        (Count == Best.Parts.size() && isEven(Best)))
      return Best;
    ++Tries[Count];
    Expected<Cut> Tried = tryCut(Count);
    if (!Tried || (Tried->TooLarge && Best.Parts.empty()))
      return Tried;
    if (rankOf(*Tried) < rankOf(Best))
      Best = std::move(*Tried);
  }
}

} // namespace

Expected<Cut> cutIntoParts(std::vector<Weight> Weights, Size Room,
                           function_ref<Expected<Excess>(size_t, size_t)> Measure) {
  return Cutter(std::move(Weights), Room, Measure).run();
}

} // namespace ct
