#include "analyzer/memory/Baseline.h"
#include "formats/support/Numbers.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace ct {

std::optional<BaselineChoice> parseBaseline(StringRef Text) {
  BaselineChoice Choice{Text.str()};
  if (Text.consume_front_insensitive("mark:")) {
    Choice.Mark = parseNumber(Text.trim(), CT_TAG_SITE_MASK);
    return Choice.Mark ? std::optional(Choice) : std::nullopt;
  }
  const std::optional<TimeBound> Time = parseTimeBound(Text);
  Choice.Time = Time.value_or(TimeBound());
  return Time ? std::optional(Choice) : std::nullopt;
}

/// By time first, as the events of two threads may be read in another order.
static bool isEarlier(const Moment &Left, const Moment &Right) {
  return std::tie(Left.Time, Left.Position) < std::tie(Right.Time, Right.Position);
}

void BaselineWatch::forgetRun() {
  InRun.reset();
  LostInRun = false;
}

/// In a later run the time is as far from the first event as in the first run.
void BaselineWatch::passTime(const Moment &Now) {
  if (InRun || Choice->Mark)
    return;
  const double Ticks = Choice->Time.Value * (Choice->Time.InSeconds ? Events.TicksPerSecond : 1);
  const uint64_t First = Events.Runs.front().Begin;
  const uint64_t Asked = std::llround(std::min(Ticks, 0x1p62));
  const uint64_t Time = Events.Runs.back().Begin + (std::max(Asked, First) - First);
  if (Now.Time >= Time)
    InRun = Moment{Time, 0, Now.Run};
}

void BaselineWatch::event(const Event &E) {
  if (!Choice)
    return;
  passTime(E.At);
  LostInRun |= E.Kind == Event::Lost || E.Kind == Event::Damage;
  if ((E.Kind != Event::Mark && E.Kind != Event::MarkValue) || Choice->Mark != E.Number)
    return;
  Use.MayBeLate |= !InRun && LostInRun;
  if (!InRun || isEarlier(E.At, *InRun))
    InRun = E.At;
}

void BaselineWatch::settleRun(const Moment &End) {
  if (!Choice)
    return;
  passTime(End);
  if (InRun && !Use.Runs++)
    Use.At = *InRun;
  Use.RunsWithout += !InRun;
}

bool BaselineWatch::takes(const Moment &Allocated, uint64_t Bytes) {
  if (!InRun || !isEarlier(Allocated, *InRun))
    return false;
  Use.Bytes += Bytes;
  ++Use.Blocks;
  return true;
}

std::string BaselineWatch::problem() const {
  if (Choice->Mark)
    return Use.Runs ? ""
                    : "the capture has no such mark" +
                          std::string(Events.Complete ? "" : ", which may have been lost") +
                          "; call ct_mark(" + utostr(*Choice->Mark) + ") when start-up is over";
  if (!Events.Events)
    return "the capture has no events";
  if (!Events.Timed)
    return "the capture has no clock; give a mark, such as mark:1";
  if (Choice->Time.InSeconds && !Events.TicksPerSecond)
    return "the capture does not say how fast its clock runs; give ticks, with no unit";
  return Use.Runs ? ""
                  : "the capture ends before that, at " + Events.formatTime(Events.Runs[0].End);
}

std::optional<BaselineUse> BaselineWatch::finish() const {
  if (!Choice)
    return std::nullopt;
  BaselineUse Result = Use;
  Result.Name = Choice->Text;
  Result.Problem = problem();
  return Result;
}

} // namespace ct
