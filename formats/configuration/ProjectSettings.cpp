#include "formats/configuration/ProjectSettings.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

bool Selection::holdsFile(const FileNames &File) const {
  return Paths.empty() || matchesAny(Paths, File);
}

bool Selection::holdsFunction(StringRef Name) const {
  return Functions.empty() ||
         any_of(Functions, [&](const std::string &Pattern) { return matchesName(Pattern, Name); });
}

static bool isFilteredOut(const ProjectSettings &Settings, const FileNames &Path) {
  return matchesAny(Settings.Exclude, Path) ||
         (!Settings.Include.empty() && !matchesAny(Settings.Include, Path));
}

bool ProjectSettings::leavesOut(const FileNames &File) const {
  return isFilteredOut(*this, File) && none_of(Rules, [&](const FunctionRule &Rule) {
           return Rule.Excluded == false && Rule.Where.holdsFile(File);
         });
}

bool ProjectSettings::asksFor(const FileNames &File) const {
  auto PointsAt = [&](const PathPattern &P) {
    return P.pointsAt(File.Real) || P.pointsAt(File.Reached);
  };
  return any_of(Include, PointsAt) || any_of(Rules, [&](const FunctionRule &Rule) {
           return Rule.Excluded == false && any_of(Rule.Where.Paths, PointsAt);
         });
}

FunctionSettings ProjectSettings::forFunction(const FileNames &File, StringRef Name) const {
  FunctionSettings Result;
  Result.Excluded = isFilteredOut(*this, File);
  auto Apply = [&](const FunctionRule &Rule) {
    Result.Excluded = Rule.Excluded.value_or(Result.Excluded);
    Result.Level = Rule.Level.value_or(Result.Level);
    Result.Probe = Rule.Probe.value_or(Result.Probe);
    Result.Lean = Rule.Lean.value_or(Result.Lean);
    Result.Calls = Rule.Calls.value_or(Result.Calls);
  };
  Apply(Defaults);
  for (const FunctionRule &Rule : Rules)
    if (Rule.Where.holdsFunction(Name) && Rule.Where.holdsFile(File))
      Apply(Rule);
  return Result;
}

Expected<bool> parseSwitch(StringRef Value) {
  std::string Word = Value.lower();
  if (is_contained({"true", "yes", "on", "1"}, StringRef(Word)))
    return true;
  if (is_contained({"false", "no", "off", "0"}, StringRef(Word)))
    return false;
  return createStringError("'" + Value + "' is neither true nor false");
}

namespace {

using Settings = ProjectSettings;

/// `Names` are in the order of the enumerators.
template <typename Enum>
Error choose(std::optional<Enum> &Choice, StringRef Value, ArrayRef<StringRef> Names) {
  auto Name = find(Names, Value.lower());
  if (Name == Names.end())
    return createStringError("'" + Value + "' is not one of " + join(Names, ", "));
  Choice = Enum(Name - Names.begin());
  return Error::success();
}

Error setCoverage(Settings &S, StringRef Value, StringRef) {
  return choose(S.Defaults.Level, Value, {"none", "function", "statement", "decision", "mcdc"});
}

Error setProbe(Settings &S, StringRef Value, StringRef) {
  return choose(S.Defaults.Probe, Value, {"flag", "bit", "count", "atomic", "tag"});
}

Error setCalls(Settings &S, StringRef Value, StringRef) {
  if (std::optional<bool> On = expectedToOptional(parseSwitch(Value)))
    Value = *On ? "true" : "false";
  return choose(S.Defaults.Calls, Value, {"false", "true", "switchable", "totals"});
}

Error setLean(Settings &S, StringRef Value, StringRef) {
  return parseSwitch(Value).moveInto(S.Defaults.Lean);
}

Error setPart(Settings &S, StringRef Value, StringRef) {
  auto [Part, Parts] = Value.split('/');
  if (!parseNumberInto(Part, S.Part) || !parseNumberInto(Parts, S.Parts) || S.Part < 1 ||
      S.Part > S.Parts)
    return createStringError("'" + Value + "' is not K/N with K from 1 to N, such as 2/3");
  return Error::success();
}

Error setCounterSection(Settings &S, StringRef Value, StringRef) {
  if (!all_of(Value, [](char C) { return isAlnum(C) || StringRef("._$-").contains(C); }))
    return createStringError("'" + Value + "' is not the name of a section, such as .noinit");
  S.CounterSection = Value.str();
  return Error::success();
}

template <auto Field> Error setSwitch(Settings &S, StringRef Value, StringRef) {
  return parseSwitch(Value).moveInto(S.*Field);
}

template <std::string Settings::*Field>
Error setPath(Settings &S, StringRef Value, StringRef Base) {
  S.*Field = realPath(Value, Base);
  return Error::success();
}

template <std::vector<PathPattern> Settings::*Field>
Error addPattern(Settings &S, StringRef Value, StringRef Base) {
  (S.*Field).emplace_back(Value, Base);
  return Error::success();
}

Error setTarget(Settings &S, StringRef Value, StringRef) {
  S.Target = Value.str();
  return Error::success();
}

Error addMap(Settings &S, StringRef Value, StringRef Base) {
  S.Maps.push_back({Value.str(), Base.str()});
  return Error::success();
}

Error addMacro(Settings &S, StringRef Value, StringRef) {
  if (!all_of(Value, [](char C) { return isAlnum(C) || C == '_'; }))
    return createStringError("'" + Value + "' is not the name of one macro");
  S.LeftOutMacros.push_back(Value.str());
  return Error::success();
}

Error addCapture(Settings &S, StringRef Value, StringRef Base) {
  S.SkipCovered.push_back(absolutePath(Value, Base));
  return Error::success();
}

template <auto Setter> Error setRuntime(Settings &S, StringRef Value, StringRef Base) {
  return (S.Runtime.*Setter)(Value, Base);
}

/// It is a macro of the runtime's, which the glue for each framework tests.
Error setByTest(Settings &S, StringRef Value, StringRef Base) {
  Settings Switch;
  if (Value != "console" && errorToBool(setSwitch<&Settings::Strict>(Switch, Value, Base)))
    return createStringError("'" + Value + "' is not true, false or console");
  S.Runtime.Macros["CT_BY_TEST"] = Value == "console" ? "2" : Switch.Strict ? "1" : "0";
  return Error::success();
}

constexpr Setting Table[] = {
    {"coverage", "level", "none, function, statement, decision (the default) or mcdc", setCoverage},
    {"probe", "kind", "flag (the default), bit, count, atomic or tag", setProbe},
    {"lean", "", "Use the fewest probes; code before a call that never returns may be missed",
     setLean},
    {"calls", "",
     "Send function entry and exit; --calls=switchable leaves them off until enabled, and "
     "--calls=totals adds up calls and times on the target",
     setCalls},
    {"memory", "", "Track malloc, new and their kin", setSwitch<&Settings::Memory>},
    {"waits", "", "Record kernel objects and waits, with the lines of a map's blocking calls",
     setSwitch<&Settings::Waits>},
    {"map", "file|rtos", "Also track the allocators of a map, a YAML description or a shipped RTOS",
     addMap, "maps"},
    {"include", "pattern", "Instrument only the files that match", addPattern<&Settings::Include>,
     "include"},
    {"exclude", "pattern", "Leave the files that match as they are", addPattern<&Settings::Exclude>,
     "exclude"},
    {"leave-out-macro", "name", "Do not measure what this macro expands to", addMacro,
     "leave-out-macros"},
    {"call-coverage", "", "Record whether each call was made", setSwitch<&Settings::CallCoverage>},
    {"unique-cause", "", "Record what unique-cause MC/DC needs", setSwitch<&Settings::UniqueCause>},
    {"strict", "", "Fail if a source or a function cannot be instrumented",
     setSwitch<&Settings::Strict>},
    {"verify", "", "Compare each object's symbols and start-up code with the original's",
     setSwitch<&Settings::Verify>},
    {"part", "K/N", "Probe only share K of N of the functions", setPart},
    {"part-plan", "file", "Share the functions out as `ct-report plan` did",
     setPath<&Settings::PartPlan>},
    {"skip-covered", "capture", "Leave out the probes that this capture has hit", addCapture,
     "skip-covered"},
    {"counter-section", "name", "Put the counters in this section", setCounterSection},
    {"split-counters", "", "With =false, a unit's counters are one variable, described in flash",
     setSwitch<&Settings::SplitCounters>},
    {"unit-table", "", "List the units in a generated table instead of a linker section",
     setSwitch<&Settings::UnitTable>},
    {"bit-band", "", "Set each bit probe with one store to Cortex-M's bit-band alias",
     setSwitch<&Settings::BitBand>},
    {"code-in-ram", "", "The target runs from RAM, so switchable probes can be patched",
     setSwitch<&Settings::CodeInRam>},
    {"target", "triple", "Read the sources for this target instead of the compiler's", setTarget},
    {"all-warnings", "", "Show the optimiser's warnings too, at the cost of a second compile",
     setSwitch<&Settings::AllWarnings>},
    {"clock-tick", "function", "Call ct_clock_tick first in this function, such as SysTick_Handler",
     setRuntime<&RuntimeSettings::setClockTick>},
    {"db", "folder", "The site database (default: .ct)", setPath<&Settings::Database>},
    {"root", "folder", "What the paths in reports start from", setPath<&Settings::Root>},
};

constexpr Setting LinkTable[] = {
    {"link-runtime", "", "With =false, ct-cc adds nothing to a link",
     setSwitch<&Settings::LinkRuntime>},
    {"by-test", "",
     "Credit coverage to each test of GoogleTest, Unity or CppUTest; with =console, a board prints "
     "it",
     setByTest},
    {"clock", "kind",
     "A board's clock: none (the default), cycles, systick, user or a C expression",
     setRuntime<&RuntimeSettings::setClock>},
    {"clock-hz", "rate", "Its rate, such as 64MHz or SystemCoreClock",
     setRuntime<&RuntimeSettings::setClockRate>},
    {"clock-bits", "N", "Its width, if that is under 32",
     setRuntime<&RuntimeSettings::setClockBits>},
    {"buffer-bytes", "size", "A board's event buffer (default: 4KiB)",
     setRuntime<&RuntimeSettings::setBufferBytes>},
    {"flight-recorder", "", "When that is full, drop the oldest events and not the newest",
     setRuntime<&RuntimeSettings::setFlightRecorder>},
    {"cores", "N", "How many cores run the program (default: 1)",
     setRuntime<&RuntimeSettings::setCores>},
    {"core-id", "expression", "Gives the core's number, from 0 (default on RISC-V: mhartid)",
     setRuntime<&RuntimeSettings::setCoreId>},
    {"port", "name|folder", "The runtime's port (default: chosen from the target)",
     setRuntime<&RuntimeSettings::setPort>},
    {"runtime-define", "NAME=VALUE", "Any other setting of a board's runtime",
     setRuntime<&RuntimeSettings::addMacro>, "runtime-defines"},
    {"runtime-include", "header", "Declares what the clock and those settings use",
     setRuntime<&RuntimeSettings::addHeader>, "runtime-includes"},
};

} // namespace

ArrayRef<Setting> linkSettings() { return LinkTable; }

ArrayRef<Setting> allSettings() {
  static const auto All = to_vector<0>(concat<const Setting>(Table, LinkTable));
  return All;
}

} // namespace ct
