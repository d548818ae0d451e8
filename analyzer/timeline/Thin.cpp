#include "analyzer/timeline/Thin.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <queue>
#include <utility>

using namespace llvm;

namespace ct {
namespace {

using Stretches = std::vector<std::pair<uint64_t, uint64_t>>;

/// One end of a landmark, and the times that are nearer to it than to any other.
struct Anchor {
  uint64_t Time = 0, From = 0, To = UINT64_MAX;
  size_t Room = 0;
  /// From it to the ends of the nearest spans, with one more than it has room for.
  std::priority_queue<uint64_t> Distances;
};

std::vector<Anchor> anchorsOf(ArrayRef<Landmark> Landmarks, size_t Room) {
  std::map<uint64_t, unsigned> Weights;
  for (const Landmark &L : Landmarks)
    for (uint64_t Time : {L.Begin, L.End})
      Weights[Time] = std::max({Weights[Time], L.Weight, 1u});
  size_t Total = 0;
  for (unsigned Weight : make_second_range(Weights))
    Total += Weight;
  std::vector<Anchor> Anchors;
  for (auto [Time, Weight] : Weights) {
    uint64_t From = 0;
    if (!Anchors.empty()) {
      Anchors.back().To = Anchors.back().Time + (Time - Anchors.back().Time) / 2;
      From = Anchors.back().To + 1;
    }
    Anchors.push_back({Time, From, UINT64_MAX, Room * Weight / Total});
  }
  return Anchors;
}

/// The widest stretches around the landmarks in which no more than `Room` spans end.
Expected<Stretches> exactStretches(const SpanLog &Log, ArrayRef<Landmark> Landmarks, size_t Room) {
  std::vector<Anchor> Anchors = anchorsOf(Landmarks, Room);
  if (Anchors.empty())
    return Stretches();
  if (Error Failure = Log.replay([&](uint32_t, const TimelineSpan &Span) {
        Anchor &Near = *partition_point(Anchors, [&](const Anchor &A) { return A.To < Span.End; });
        const uint64_t Distance = AbsoluteDifference(Near.Time, Span.End);
        if (Near.Distances.size() <= Near.Room) {
          Near.Distances.push(Distance);
        } else if (Distance < Near.Distances.top()) {
          Near.Distances.pop();
          Near.Distances.push(Distance);
        }
      }))
    return Failure;
  Stretches Exact;
  for (const Anchor &A : Anchors) {
    const uint64_t TooFar = A.Distances.size() > A.Room ? A.Distances.top() : UINT64_MAX;
    if (!TooFar)
      continue;
    const uint64_t From = A.Time - std::min(A.Time - A.From, TooFar - 1);
    const uint64_t To = A.Time + std::min(A.To - A.Time, TooFar - 1);
    if (!Exact.empty() && Exact.back().second + 1 == From)
      Exact.back().second = To;
    else
      Exact.emplace_back(From, To);
  }
  return Exact;
}

/// Joins the spans of each lane, ever more coarsely as they grow in number.
class Joiner {
public:
  Joiner(size_t Lanes, const Stretches &Exact, size_t Room)
      : Lanes(Lanes), Exact(Exact), Room(Room) {}

  void add(uint32_t Lane, const TimelineSpan &Span, bool IsPinned) {
    const auto Next = partition_point(Exact, [&](const auto &S) { return S.second < Span.Begin; });
    const bool IsExact = IsPinned || (Next != Exact.end() && Next->first <= Span.End);
    append(Lanes[Lane], {Span, IsExact ? Alone : size_t(Next - Exact.begin())});
    while (Joinable > Room)
      coarsen();
  }

  uint64_t resolution() const { return Resolution; }

  void moveInto(std::vector<TimelineLane> &Result) {
    for (auto [From, To] : zip_equal(Lanes, Result))
      for (const Entry &Kept : std::exchange(From, {}))
        To.Spans.push_back(Kept.Span);
  }

private:
  static constexpr size_t Alone = SIZE_MAX;
  struct Entry {
    TimelineSpan Span;
    size_t Gap; ///< Between which of the exact stretches it lies, or Alone.
  };

  static void join(TimelineSpan &Into, const TimelineSpan &Next) {
    const auto Common = [](uint32_t A, uint32_t B) { return A == B ? A : TimelineSpan::Several; };
    Into = {Into.Begin,
            Next.End,
            Into.Time + Next.Time,
            Into.Count + Next.Count,
            Common(Into.Subject, Next.Subject),
            Common(Into.Site, Next.Site),
            Common(Into.WokenBy, Next.WokenBy),
            Common(Into.WokenAt, Next.WokenAt),
            static_cast<uint8_t>(Into.Flags & Next.Flags)};
  }

  void append(std::vector<Entry> &Lane, const Entry &Next) {
    const bool MayJoin = !Lane.empty() && Next.Gap != Alone && Next.Gap == Lane.back().Gap;
    if (MayJoin && Resolution && Next.Span.End - Lane.back().Span.Begin <= Resolution)
      return join(Lane.back().Span, Next.Span);
    Lane.push_back(Next);
    Joinable += MayJoin;
  }

  void coarsen() {
    Resolution = std::max<uint64_t>(SaturatingMultiply<uint64_t>(Resolution, 2), 1);
    Joinable = 0;
    for (std::vector<Entry> &Lane : Lanes)
      for (const Entry &Old : std::exchange(Lane, {}))
        append(Lane, Old);
  }

  std::vector<std::vector<Entry>> Lanes;
  const Stretches &Exact;
  size_t Room;
  size_t Joinable = 0; ///< The entries that a coarser resolution could do away with.
  uint64_t Resolution = 0;
};

} // namespace

Expected<Thinning> fillLanes(std::vector<TimelineLane> &Lanes, const SpanLog &Log,
                             const PinnedSpans &Pinned, ArrayRef<Landmark> Landmarks, size_t Room) {
  Thinning Result;
  if (Log.size() > Room) {
    Room /= 2;
    if (Error Failure = exactStretches(Log, Landmarks, Room).moveInto(Result.Exact))
      return Failure;
  }
  Joiner Joined(Lanes.size(), Result.Exact, Room);
  uint64_t Place = 0;
  auto Pin = Pinned.begin();
  if (Error Failure = Log.replay([&](uint32_t Lane, TimelineSpan &Span) {
        const bool IsPinned = Pin != Pinned.end() && Pin->first == Place;
        if (IsPinned)
          Span.Flags |= (Pin++)->second;
        Joined.add(Lane, Span, IsPinned);
        ++Place;
      }))
    return Failure;
  Joined.moveInto(Lanes);
  Result.Resolution = Joined.resolution();
  return Result;
}

} // namespace ct
