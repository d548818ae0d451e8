#include "analyzer/gaps/Gap.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <tuple>

using namespace llvm;

namespace ct {

constexpr GapKind GapKinds[] = {
    {Gap::SourceWithoutProbes, "source-without-probes", GapKind::WholeSource, "source",
     " built without probes", "Sources without probes", "Nothing is known of the code in these."},
    {Gap::StaleSource, "stale-source", GapKind::WholeSource, "source", " not built since a change",
     "Stale sources", "These were built from older text, and are in no figure."},
    {Gap::UnknownSource, "unknown-source", GapKind::WholeSource, "changed source",
     " that no unit holds", "Changed sources that no unit holds",
     "Their changed lines are in no figure."},
    {Gap::LostEvents, "lost-events", GapKind::Unasked, "event", " lost", "Lost events",
     "Counts and times may be too low."},
    {Gap::DamagedData, "damaged-data", GapKind::Unasked, "place", " with lost or damaged data",
     "Lost or damaged data", "What happened may differ from what is shown."},
    {Gap::EventWarning, "event-warning", GapKind::Unasked, "warning", " about events",
     "Warnings about events", "Figures near these moments may be off."},
    {Gap::Uncertain, "uncertain", GapKind::Unasked, "uncertain finding", "", "Not certain",
     "These are shown, and may not have happened so."},
    {Gap::NotChecked, "not-checked", GapKind::Unasked, "check", " of waits not made", "Not checked",
     "These may hide a finding."},
    {Gap::InDoubt, "in-doubt", GapKind::Unasked, "line", " in doubt", "In doubt",
     "These are shown as not run, and may have begun before a call that never returned."},
    {Gap::NotInstrumented, "not-instrumented", GapKind::Unasked, "function", " not instrumented",
     "Not instrumented", "These functions were built as they were, and never count as covered."},
    {Gap::NotMeasured, "not-measured", GapKind::Unasked, "place", " not measured", "Not measured",
     "These have no probes, and are in no figure."},
    {Gap::StaleUnit, "stale-unit", GapKind::Unasked, "stale unit", "", "Stale units",
     "These builds are in no figure."},
    {Gap::ChangedSource, "changed-source", GapKind::Unasked, "source file", " changed since",
     "Changed sources", "Their figures are those of the version that ran."},
    {Gap::EarlierBuild, "earlier-build", GapKind::Unasked, "change", " since a capture's build",
     "Changed since a capture's build", "These figures take in runs of the earlier code."},
    {Gap::ProbesLeftOut, "probes-left-out", GapKind::AskedFor, "file", " measured in part",
     "Not measured in these runs", "These items count as not covered."},
    {Gap::LowerLevel, "lower-level", GapKind::AskedFor, "function", " measured for less",
     "Measured for less", "These are missing from the figures that they were not built for."},
    {Gap::Excluded, "excluded", GapKind::AskedFor, "file", " with excluded code", "Excluded",
     "This code is in no figure."},
    {Gap::NotLinked, "not-linked", GapKind::AskedFor, "function", " not linked",
     "Not in the linked image", "This code is in no figure."},
    {Gap::Exemption, "exemption", GapKind::AskedFor, "exemption", "", "Exempt",
     "These count neither as covered nor as missed."},
    {Gap::FlaggedExemption, "flagged-exemption", GapKind::Harmless, "exemption",
     " to look at again", "Exemptions to look at again",
     "Their code has changed, is gone or has run."},
    {Gap::Carried, "carried", GapKind::AskedFor, "function", " with carried coverage",
     "Carried over",
     "Earlier builds covered some of this, and what it calls may have changed since."},
    {Gap::NotCarried, "not-carried", GapKind::Harmless, "function", " not carried over",
     "Not carried over", "These start from nothing."},
    {Gap::NeverCompiled, "never-compiled", GapKind::Harmless, "line", " never compiled",
     "Never compiled", "The preprocessor removed these in every configuration of these builds."},
    {Gap::DeadCode, "dead-code", GapKind::Harmless, "place", " that a constant rules out",
     "Ruled out by a constant", "This code cannot run in this configuration, and is exempt."},
    {Gap::UnitNeverRun, "unit-never-run", GapKind::Harmless, "unit", " in no capture",
     "Units that never ran", "These were instrumented, and count as not run."},
    {Gap::NotInFormat, "not-in-format", GapKind::Harmless, "place", " that this format cannot show",
     "Not in this format", "The other formats and the gates count these."},
    {Gap::Remark, "remark", GapKind::Harmless, "remark", "", "Also", "These change no figure."}};

ArrayRef<GapKind> gapKinds() { return GapKinds; }

const GapKind &kindOf(const Gap &G) {
  return *find_if(GapKinds, [&](const GapKind &Row) { return Row.Kind == G.Kind; });
}

GapKind::Weight weightOf(const Gap &G) { return G.IsExempt ? GapKind::AskedFor : kindOf(G).Weighs; }

std::vector<Gap> gapsAffecting(ArrayRef<Gap> Gaps, Figures Shown) {
  std::vector<Gap> Found;
  copy_if(Gaps, std::back_inserter(Found), [&](const Gap &G) { return G.Affects & Shown; });
  return Found;
}

void putInOrder(std::vector<Gap> &Gaps) {
  // Gaps with no place keep the order in which they were met.
  std::map<std::tuple<const GapKind *, std::string, uint32_t>, std::vector<Gap>> ByPlace;
  std::map<std::tuple<Gap::Class, std::string, uint32_t, std::string, std::string>, size_t> Known;
  for (Gap &G : Gaps) {
    std::vector<Gap> &Here = ByPlace[{&kindOf(G), G.File, G.Line}];
    const auto [Entry, IsNew] =
        Known.try_emplace({G.Kind, G.File, G.Line, G.What, G.Reason}, Here.size());
    if (IsNew) {
      Here.push_back(std::move(G));
      continue;
    }
    Here[Entry->second].Affects |= G.Affects;
    Here[Entry->second].IsExempt |= G.IsExempt;
  }
  Gaps.clear();
  for (std::vector<Gap> &Here : make_second_range(ByPlace))
    move(Here, std::back_inserter(Gaps));
}

} // namespace ct
