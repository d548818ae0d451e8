#include "analyzer/tasks/TimelineAnalysis.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <utility>

namespace ct {

constexpr size_t MostNotesOfAKind = 2000;

void TimelineAnalysis::event(const Event &E) {
  if (!llvm::is_contained({Event::Mark, Event::MarkValue, Event::Fault, Event::Lost}, E.Kind))
    return;
  TimelineNote Note{TimelineNote::Mark, E.Task, E.At, E.Number, std::nullopt, E.Backtrace};
  if (E.Kind == Event::Fault || E.Kind == Event::Lost)
    Note.Kind = E.Kind == Event::Fault ? TimelineNote::Fault : TimelineNote::Lost;
  if (E.Kind == Event::MarkValue || E.Value)
    Note.Value = E.Value;
  if (++Notes[Note.Kind] <= MostNotesOfAKind)
    Kept.Notes.push_back(Note);
  else
    ++Kept.NotesLeftOut;
}

void TimelineAnalysis::append(std::vector<TimelineSlice> &Row, const TimelineSlice &Next) {
  if (Row.empty() || !Kept.Resolution || Next.End - Row.back().Begin > Kept.Resolution) {
    Row.push_back(Next);
    ++Slices;
    return;
  }
  Row.back().End = Next.End;
  Row.back().RunTime += Next.RunTime;
  Row.back().Count += Next.Count;
}

void TimelineAnalysis::coarsen() {
  Kept.Resolution = std::max<uint64_t>(llvm::SaturatingMultiply<uint64_t>(Kept.Resolution, 2), 1);
  Slices = 0;
  for (TimelineRow &Row : Kept.Rows)
    for (const TimelineSlice &Old : std::exchange(Row.Slices, {}))
      append(Row.Slices, Old);
}

void TimelineAnalysis::sliceEnded(const Slice &Ended) {
  while (Kept.Rows.size() <= Ended.Task)
    Kept.Rows.push_back({static_cast<ContextId>(Kept.Rows.size())});
  std::vector<TimelineSlice> &Row = Kept.Rows[Ended.Task].Slices;
  // A task that moves between threads meets clocks that disagree a little.
  uint64_t Begin = std::max(Ended.Begin, Row.empty() ? 0 : Row.back().End);
  append(Row, {Begin, std::max(Begin, Ended.End), Ended.RunTime});
  while (Slices > std::max(MostSlices, 4 * Kept.Rows.size()))
    coarsen();
}

Timeline TimelineAnalysis::finish() const {
  Timeline Result = Kept;
  llvm::erase_if(Result.Rows, [](const TimelineRow &Row) { return Row.Slices.empty(); });
  return Result;
}

} // namespace ct
