#include "analyzer/trace/TraceFilter.h"
#include "formats/support/Numbers.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;

namespace ct {

bool NamePattern::matches(const Context &Who, const Moment &At) const {
  const std::optional<uint64_t> Id = Who.id(At);
  if (matches(Who.plainLabel(At)) || Text == Who.label(At))
    return true;
  if (Who.Kind == Context::Interrupt)
    return matches(Who.number());
  return Who.Kind != Context::Outside && Id &&
         (parseNumber(Text) == Id ||
          any_of(Who.FormerNames, [&](StringRef Name) { return matches(Name); }));
}

bool NamePattern::mayMatch(const Context &Who) const {
  if (!Who.Earlier || matches(Who))
    return matches(Who);
  EarlierOwners All = *Who.Earlier;
  All.add(Who.Name);
  for (StringRef Former : Who.FormerNames)
    All.add(Former);
  const StringRef Literal = StringRef(Text).take_front(Text.find_first_of("*?[\\"));
  return All.NamesDiffer && !parseNumber(Text) &&
         (Literal.starts_with(All.NamePrefix) ||
          (Literal != Text && StringRef(All.NamePrefix).starts_with(Literal)));
}

bool NamePattern::surelyMatches(const Context &Who) const {
  if (!Who.Earlier)
    return matches(Who);
  EarlierOwners All = *Who.Earlier;
  All.add(Who.Name);
  return Text == Who.label() ||
         (matches(All.NamePrefix) && (!All.NamesDiffer || StringRef(Text).ends_with("*")));
}

std::optional<TimeBound> parseTimeBound(StringRef Text) {
  const std::optional<WrittenTime> Time = parseTime(Text);
  // "1,500" could be either of two times.
  if (!Time || Time->Value < 0 || Text.contains(','))
    return std::nullopt;
  return TimeBound{static_cast<double>(Time->Value / std::pow(10.0L, Time->Unit.value_or(0))),
                   Time->Unit.has_value()};
}

uint64_t TraceFilter::ticks(const std::optional<TimeBound> &Bound, uint64_t Otherwise) const {
  if (!Bound)
    return Otherwise;
  double Ticks = Bound->Value * (Bound->InSeconds ? Reader.recording().TicksPerSecond : 1);
  return Ticks < 0x1p63 ? std::llround(Ticks) : UINT64_MAX;
}

StringRef TraceFilter::clockProblem() const {
  const Recording &Events = Reader.recording();
  for (const std::optional<TimeBound> &Bound : {Selection.From, Selection.To}) {
    if (Bound && !Events.Timed)
      return "--from and --to need a clock, and the capture has none";
    if (Bound && Bound->InSeconds && Events.Events && !Events.TicksPerSecond)
      return "the capture does not say how fast its clock runs; give --from and "
             "--to in ticks, with no unit";
  }
  return "";
}

bool TraceFilter::isChosen(SiteId Id) const {
  while (ChosenSites.size() <= Id) {
    StringRef Name = Reader.recording().Sites[ChosenSites.size()].Function;
    ChosenSites.push_back(
        any_of(Selection.Functions, [&](const NamePattern &P) { return P.matches(Name); }));
  }
  return Id != ForeignSite && ChosenSites[Id];
}

void TraceFilter::callWentOn(ContextId Task, CallPathId Path) {
  if (Task >= ChosenCalls.size())
    ChosenCalls.resize(Task + 1);
  ChosenCalls[Task] += isChosen(Reader.calls().paths()[Path].Function);
}

void TraceFilter::callPaused(ContextId Task, CallPathId Path) {
  ChosenCalls[Task] -= isChosen(Reader.calls().paths()[Path].Function);
}

bool TraceFilter::wantsTask(ContextId Task) const {
  const Context &Who = Reader.recording().Contexts[Task];
  return Selection.Tasks.empty() || any_of(Selection.Tasks, [&](const NamePattern &P) {
           return P.matches(Who, Reader.now());
         });
}

bool TraceFilter::wantsCall(ContextId Task) const {
  return Selection.Functions.empty() || (Task < ChosenCalls.size() && ChosenCalls[Task]);
}

bool TraceFilter::wants(const Event &E) const {
  if (E.detail() > Selection.Level || !clockProblem().empty() || E.At.Time < from() ||
      E.At.Time > to())
    return false;
  // What is missing may have been anybody's.
  if (E.Kind == Event::Lost || E.Kind == Event::Damage)
    return !isGapOnOtherCore(E);
  bool IsForeign = E.detail() == Detail::Rtos && E.Kind != Event::HeapEnd && E.Site == ForeignSite;
  return !IsForeign && wantsCore(E.At.Core) && wantsTask(E.Task) &&
         (wantsCall(E.Task) || isChosen(E.Site));
}

} // namespace ct
