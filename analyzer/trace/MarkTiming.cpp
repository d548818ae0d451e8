#include "analyzer/trace/MarkTiming.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

void MarkTiming::close(MarkInterval &Interval, Starts &Begun, const Event &End) const {
  auto Start = Begun.find(End.Task);
  if (Start == Begun.end() && !Reader.processors().onThread())
    Start = max_element(Begun, [](const auto &Left, const auto &Right) {
      return Left.second.Position < Right.second.Position;
    });
  if (Start == Begun.end())
    return;
  uint64_t Time = End.At.Time - std::min(End.At.Time, Start->second.Time);
  if (!Interval.Times.Count || Time > Interval.Times.Max)
    Interval.LongestAt = Start->second;
  Interval.Times.add(Time);
  Begun.erase(Start);
}

void MarkTiming::event(const Event &E) {
  if (E.Kind == Event::Lost || E.Kind == Event::Damage)
    forgetStarts();
  if ((E.Kind != Event::Mark && E.Kind != Event::MarkValue) || !Filter.wants(E))
    return;
  for (auto [Interval, Begun] : zip_equal(Intervals, Open)) {
    if (E.Number == Interval.To) {
      ++Interval.Ends;
      close(Interval, Begun, E);
    }
    if (E.Number == Interval.From) {
      ++Interval.Starts;
      Begun[E.Task] = E.At;
    }
  }
}

void writeIntervalsText(raw_ostream &Out, MarkIntervals Intervals, const Recording &Events) {
  std::vector<Table::Column> Columns{{"marks"}};
  for (const char *Title : {"starts", "ends", "pairs", "min", "mean", "max", "longest began at"})
    Columns.push_back({Title, Table::Right});
  Table Rows(std::move(Columns));
  for (const MarkInterval &I : Intervals) {
    std::vector<std::string> Cells{utostr(I.From) + " to " + utostr(I.To), utostr(I.Starts),
                                   utostr(I.Ends), utostr(I.Times.Count)};
    if (I.Times.Count)
      Cells.insert(Cells.end(),
                   {Events.formatDuration(I.Times.Min), Events.formatDuration(I.Times.mean()),
                    Events.formatDuration(I.Times.Max), Events.formatTime(I.LongestAt.Time)});
    Rows.addRow(std::move(Cells));
  }
  Rows.writeText(Out);
}

void writeIntervalsJson(raw_ostream &Out, MarkIntervals Intervals, const Recording &Events) {
  EventJson Json(Out, Events);
  Json.object([&] {
    Json.recording();
    Json.objects("intervals", Intervals, [&](const MarkInterval &I) {
      Json.attribute("from", I.From);
      Json.attribute("to", I.To);
      Json.attribute("starts", I.Starts);
      Json.attribute("ends", I.Ends);
      Json.attribute("pairs", I.Times.Count);
      Json.spread(I.Times, "_time");
      Json.ticks("longest_began", I.Times.Count ? std::optional(I.LongestAt.Time) : std::nullopt);
    });
  });
  Out << '\n';
}

void writeIntervalsCsv(raw_ostream &Out, MarkIntervals Intervals, const Recording &Events) {
  writeCsvRow(Out, {"from", "to", "starts", "ends", "pairs", "min_time", "mean_time", "max_time"});
  for (const MarkInterval &I : Intervals) {
    std::vector<std::string> Cells{utostr(I.From), utostr(I.To), utostr(I.Starts), utostr(I.Ends),
                                   utostr(I.Times.Count)};
    append_range(Cells, spreadCells(Events, I.Times));
    writeCsvRow(Out, Cells);
  }
}

} // namespace ct
