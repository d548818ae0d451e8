#include "analyzer/events/Recording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <array>
#include <cmath>

using namespace llvm;

namespace ct {

std::string hex(uint64_t Value) { return "0x" + utohexstr(Value, /*LowerCase=*/true); }

void Context::rename(StringRef To) {
  constexpr size_t MostFormerNames = 8;
  if (To == Name)
    return;
  std::erase(FormerNames, To);
  if (!Name.empty())
    FormerNames.push_back(Name);
  if (FormerNames.size() > MostFormerNames)
    FormerNames.erase(FormerNames.begin());
  Name = To;
}

std::string Context::label() const { return Name.empty() ? number() : Name; }

std::string Context::number() const {
  if (Kind == Task)
    return "task " + hex(Id);
  return (Kind == Thread ? "thread " : "interrupt ") + utostr(Id);
}

std::string Context::title() const {
  if (Name.empty() || (Kind != Task && Kind != Thread))
    return label();
  return (Kind == Task ? "task " : "thread ") + Name;
}

StringRef KernelObject::kindName() const {
  constexpr std::array Names{"object", "mutex",     "semaphore", "queue",       "event flags",
                             "pool",   "condition", "stream",    "notification"};
  return Names[Kind < Names.size() ? Kind : CT_OTHER_OBJECT];
}

std::string KernelObject::label() const { return Name.empty() ? title() : Name; }

std::string KernelObject::title() const {
  if (StringRef(Name).starts_with_insensitive(kindName().str() + " "))
    return Name;
  return kindName().str() + " " + (Name.empty() ? hex(Id) : Name);
}

std::string Site::place() const { return File.empty() ? Function : File + ":" + utostr(Line); }

uint64_t Recording::duration() const {
  uint64_t Sum = 0;
  for (const RunSpan &Run : Runs)
    Sum += Run.End - Run.Begin;
  return Sum;
}

std::string Recording::formatDuration(double Ticks) const {
  if (!Timed)
    return "-";
  if (!TicksPerSecond || !Ticks)
    return formatv(Ticks == std::floor(Ticks) ? "{0:f0}" : "{0:f1}", Ticks);
  double Value = Ticks / TicksPerSecond;
  for (const char *Unit : {"s", "ms", "us"}) {
    if (Value >= 1)
      return formatv("{0:f3} {1}", Value, Unit);
    Value *= 1000;
  }
  return formatv("{0:f0} ns", Value);
}

std::string Recording::formatTime(uint64_t Ticks) const {
  if (!Timed)
    return "-";
  if (!TicksPerSecond)
    return utostr(Ticks);
  int Decimals = std::clamp(static_cast<int>(std::ceil(std::log10(TicksPerSecond))), 0, 9);
  std::string Text;
  raw_string_ostream(Text) << format("%.*f s", Decimals, Ticks / TicksPerSecond);
  return Text;
}

std::string Recording::formatPosition(const Moment &At) const {
  bool IsListing = At.Run < Runs.size() && Runs[At.Run].IsListing;
  return (Runs.size() > 1 ? "run " + utostr(At.Run + 1) + ", " : "") +
         (IsListing ? "line " : "event ") + utostr(At.Position);
}

std::string Recording::formatMoment(const Moment &At) const {
  return Timed ? formatTime(At.Time) : formatPosition(At);
}

} // namespace ct
