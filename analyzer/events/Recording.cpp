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

void EarlierOwners::add(StringRef Name) {
  NamesDiffer |= Name != NamePrefix;
  NamePrefix.erase(std::ranges::mismatch(NamePrefix, Name).in1, NamePrefix.end());
}

namespace {

/// Whom the row of a task or object stands for at some moment.
struct RowOwner {
  uint64_t Id;
  std::string Name;
  bool IsOne = true;
  bool NeedsId;

  template <typename Row>
  RowOwner(const Row &Of, const Moment &At)
      : Id(Of.Id), Name(Of.Name), NeedsId(Of.HasNamesake || Of.Earlier) {
    if (!Of.Earlier || std::pair(At.Run, At.Position) >=
                           std::pair(Of.Earlier->Until.Run, Of.Earlier->Until.Position))
      return;
    EarlierOwners All = *Of.Earlier;
    All.add(Name);
    Id = All.FirstId;
    Name = All.NamePrefix + (All.NamesDiffer ? "*" : "");
    IsOne = false;
  }

  std::optional<uint64_t> id() const { return IsOne ? std::optional(Id) : std::nullopt; }
  std::string ids(bool InHex) const {
    return (InHex ? hex(Id) : utostr(Id)) + (IsOne ? "" : " and others");
  }
  std::string nameAndIds(bool InHex) const {
    return NeedsId ? Name + " (" + ids(InHex) + ")" : Name;
  }
};

} // namespace

static std::string roleWord(Context::Role Kind) {
  return Kind == Context::Task ? "task " : Kind == Context::Thread ? "thread " : "interrupt ";
}

std::optional<uint64_t> Context::id(const Moment &At) const { return RowOwner(*this, At).id(); }

std::string Context::plainLabel(const Moment &At) const {
  const RowOwner Who(*this, At);
  return Who.Name.empty() ? roleWord(Kind) + Who.ids(Kind == Task) : Who.Name;
}

std::string Context::label(const Moment &At) const {
  const RowOwner Who(*this, At);
  return Who.Name.empty() ? plainLabel(At) : Who.nameAndIds(Kind == Task);
}

std::string Context::number() const {
  return roleWord(Kind) + (Kind == Task ? hex(Id) : utostr(Id));
}

std::string Context::title(const Moment &At) const {
  if ((Kind != Task && Kind != Thread) || RowOwner(*this, At).Name.empty())
    return label(At);
  return roleWord(Kind) + label(At);
}

StringRef KernelObject::kindName() const {
  constexpr std::array Names{"object", "mutex",     "semaphore", "queue",       "event flags",
                             "pool",   "condition", "stream",    "notification"};
  return Names[Kind < Names.size() ? Kind : CT_OTHER_OBJECT];
}

std::optional<uint64_t> KernelObject::id(const Moment &At) const {
  return Id ? RowOwner(*this, At).id() : std::nullopt;
}

std::string KernelObject::plainLabel(const Moment &At) const {
  const RowOwner What(*this, At);
  return What.Name.empty() ? title(At) : What.Name;
}

std::string KernelObject::label(const Moment &At) const {
  const RowOwner What(*this, At);
  return What.Name.empty() ? title(At) : What.nameAndIds(/*InHex=*/true);
}

std::string KernelObject::title(const Moment &At) const {
  const RowOwner What(*this, At);
  const std::string Word = kindName().str() + " ";
  if (What.Name.empty())
    return Word + What.ids(/*InHex=*/true);
  return (StringRef(What.Name).starts_with_insensitive(Word) ? "" : Word) + label(At);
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
