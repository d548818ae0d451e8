// What the site database holds for one unit: a source file in one configuration.
#ifndef CT_FORMATS_DATABASE_UNITRECORD_H
#define CT_FORMATS_DATABASE_UNITRECORD_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ct {

enum class CoverageLevel : uint8_t { None, Function, Statement, Decision, MCDC };
enum class ProbeKind : uint8_t { Flag, Bit, Count, Atomic, Tag };

struct SourceFile {
  std::string Path;  ///< Relative to the project's root.
  uint64_t Hash = 0; ///< llvm::xxh3_64bits of its bytes; 0 if it could not be read.
};

/// A place in an original file. Lines and columns count from 1, columns in bytes.
struct Location {
  uint32_t File = 0; ///< Index into UnitRecord::Files.
  uint32_t Line = 0;
  uint32_t Column = 0;
  auto operator<=>(const Location &) const = default;
};

/// Index into UnitRecord::Tallies.
using TallyId = uint32_t;

/// How often something happened: what one probe saw, or the sum of earlier tallies.
/// In a function probed by flags or bits, a value only says "never" or "at least once".
struct Tally {
  enum Storage : uint8_t {
    Sum,     ///< Of Terms, each of a lower index. With no terms it can never happen.
    Byte,    ///< The byte at offset Slot of the unit's counters; 1 if not zero.
    Bit,     ///< Bit Slot % 8 of the byte at offset Slot / 8.
    Count32, ///< In the target's byte order at offset Slot; saturates.
    Count64, ///< In the target's byte order at offset Slot.
    Tag,     ///< The number of probe events for site FirstTag + Slot.
    Omitted  ///< A probe that --skip-covered or --part left out of this build.
  };
  Storage Kind = Sum;
  uint32_t Slot = 0;
  std::vector<TallyId> Terms;
};

// The instrumenter plans sites with counts of its own, and stores them with tallies.

/// 0, or one more than the index in UnitRecord::DeadCode of what keeps a site from running.
using DeadCodeId = uint32_t;

template <typename Id> struct StatementOf {
  Location At;
  Id Began{};
  DeadCodeId Dead = 0;
};

template <typename Id> struct OutcomeOf {
  std::string Label; ///< "true", "false", "case 1: case 2", "default" or "no match".
  Location At;
  Id Taken{};
};

template <typename Id> struct ConditionOf {
  Location At;
  std::string Text;
  Id True{}, False{};           ///< Evaluated to this value.
  Id TrueShown{}, FalseShown{}; ///< The same, and not masked.
};

/// A decision with more paths than this has none recorded.
constexpr unsigned UniqueCausePathLimit = 1024;

/// One way through a decision.
template <typename Id> struct DecisionPathOf {
  std::string Values; ///< For each condition 'T', 'F', or '-' if it was not evaluated.
  bool Result = false;
  Id Taken{};
};

enum class DecisionKind : uint8_t { If, Loop, Conditional, Expression, Switch };

template <typename Id> struct DecisionOf {
  DecisionKind Kind = DecisionKind::If;
  Location At;
  std::string Text;
  std::vector<OutcomeOf<Id>> Outcomes; ///< True then false, or the arms of a switch.
  /// The logic in postfix: 'c' is the next condition, '0' and '1' are constants, and '!', '&' and
  /// '|' are operators. `a && !(b || 0)` is "cc0|!&". Empty for a switch.
  std::string Shape;
  std::vector<ConditionOf<Id>> Conditions;
  /// Whether the conditions' tallies mean anything. In a function at the MC/DC level, a decision
  /// without them has an entry in UnitRecord::Skips.
  bool ConditionsMeasured = false;
  /// Every path, or none if there are too many. Unique-cause MC/DC is read from these.
  std::vector<DecisionPathOf<Id>> Paths;
  DeadCodeId Dead = 0;
};

template <typename Id> struct CallSiteOf {
  Location At;
  std::string Callee;
  Id Made{};
  DeadCodeId Dead = 0;
};

/// Once `From` has happened, so does one of `To`, unless the run stops in between.
struct WayOn {
  TallyId From = 0;
  std::vector<TallyId> To;
};

template <typename Id> struct FunctionOf {
  std::string Name;        ///< As people write it: "ns::Type::run".
  std::string LinkageName; ///< Mangled where the language has one; unique and free of commas.
  Location At;
  uint32_t EndLine = 0;
  /// Holds the decisions of an initialiser or default argument; is no function itself.
  bool IsInitialiser = false;
  CoverageLevel Level = CoverageLevel::None;
  ProbeKind Probe = ProbeKind::Flag;
  /// Why it was left as it was, or empty. Such a function has no sites and is never covered.
  std::string NotInstrumented;
  Id Entered{};                ///< Means nothing at CoverageLevel::None.
  std::optional<uint32_t> Tag; ///< Its entry and exit events are for site FirstTag + *Tag.
  std::vector<StatementOf<Id>> Statements;
  std::vector<DecisionOf<Id>> Decisions; ///< By position, outer before nested.
  std::vector<CallSiteOf<Id>> Calls;
  DeadCodeId Dead = 0; ///< Of a lambda.
  /// With --lean: the tallies that miss what ran before a call that never returned, and the
  /// evidence that a run has stopped so. No stamp depends on them.
  std::vector<TallyId> PassingCalls;
  std::vector<WayOn> WaysOn;
  /// Of its preprocessed tokens, or 0 if that is not known. PlanStamp does not depend on it.
  uint64_t TokenHash = 0;
};

using Statement = StatementOf<TallyId>;
using Outcome = OutcomeOf<TallyId>;
using Condition = ConditionOf<TallyId>;
using DecisionPath = DecisionPathOf<TallyId>;
using Decision = DecisionOf<TallyId>;
using CallSite = CallSiteOf<TallyId>;
using Function = FunctionOf<TallyId>;

/// A use of an allocator. Its events are for site FirstTag + Tag.
struct MemorySite {
  enum Usage : uint8_t {
    Call,
    AddressTaken, ///< The calls were made elsewhere, through a pointer taken here.
    /// Through a virtual destructor, which may hand the object to a class's own operator delete:
    /// a pointer that is not the start of a block from new is no error here.
    VirtualDelete,
    Placement ///< A global operator new or delete with arguments of the program's own.
  };
  Usage Use = Call;
  Location At;
  uint32_t Tag = 0;
  std::string Function;  ///< That holds the site.
  std::string Allocator; ///< Such as "malloc" or "operator delete[]".
  bool Frees = false;
  uint8_t Type = 0;
};

/// A call that a map names as blocking. The kernel's events in it are for site FirstTag + Tag.
struct BlockingSite {
  Location At;
  uint32_t Tag = 0;
  std::string Function; ///< That holds the site.
  std::string Callee;
};

/// Something inside an instrumented function that is not measured.
struct Skip {
  enum Subject { Coverage, Memory, CallEvents, LeftOutMacro, Waits };
  static constexpr const char *BlockingCallPrefix = "line of a wait in ";
  /// It goes by `What`, which is all that version 1 has.
  Subject subject() const {
    if (What == "new" || What == "delete" || What == "allocator call" ||
        What.starts_with("address of ") || What.starts_with("operator "))
      return Memory;
    if (What.starts_with(BlockingCallPrefix))
      return Waits;
    return What.starts_with("entry and exit of ") ? CallEvents
           : What.starts_with("macro ")           ? LeftOutMacro
                                                  : Coverage;
  }
  Location At;
  std::string What;
  std::string Reason;
};

/// The functions of one file that the settings leave out. No stamp depends on it.
struct Omission {
  static constexpr unsigned MostNames = 8;
  std::string Path;
  bool IsExcluded = true; ///< Else they are at CoverageLevel::None.
  uint32_t Count = 0;     ///< 0 for a source that was not even read.
  std::vector<std::string> FirstNames;
};

/// Lines whose sites are shown apart and never count as covered.
struct Exemption {
  uint32_t File = 0;
  uint32_t FirstLine = 0, LastLine = 0;
  bool OnlyDecisions = false;
  std::string Reason;
  std::string Id, Reviewer; ///< May be empty.
  /// If one is given, only that condition or outcome of the line's decisions is exempt.
  std::string Condition, Outcome;
  std::string Decision; ///< Which of the line's decisions, if it is not for all.
  enum Source : uint8_t {
    NotKnown, ///< Earlier releases did not say.
    Comment,
    LcovComment,
    Entry,         ///< Of ct.yaml.
    ChangedEntry,  ///< Exempts nothing. FirstLine is that of its function, or 0.
    AmbiguousEntry ///< Exempts nothing. FirstLine and LastLine are two places that it could mean.
  };
  Source From = NotKnown;
  std::string Origin;  ///< Of an entry, such as "ct.yaml:12".
  uint64_t Anchor = 0; ///< A hash of what that entry says on where its code is.
  /// The names of functions that share its lines, and that its entry is not for.
  std::vector<std::string> Spared;
};

struct ErrorName {
  uint64_t Code = 0;
  uint8_t Type = 0; ///< The function type whose calls return it; 0 for any.
  std::string Name;
};

/// The name of a source that came from standard input or a pipe.
constexpr const char *StreamedSource = "<stdin>";

struct UnitRecord {
  std::string Source; ///< Relative to the project's root.
  /// Of all that gives the counters and tags their meaning; no tag range, no absolute path.
  uint64_t Stamp = 0;
  /// The same but for where tallies are stored. Builds that differ only by --skip-covered or
  /// --part share it, and their tallies add up index by index.
  uint64_t PlanStamp = 0;
  uint32_t FirstTag = 0;
  uint32_t TagCount = 0;
  uint32_t CounterBytes = 0;
  std::vector<SourceFile> Files;
  std::vector<Tally> Tallies;
  std::vector<Function> Functions;
  std::vector<MemorySite> MemorySites;
  std::vector<Skip> Skips;
  std::vector<Exemption> Exemptions;
  std::vector<ErrorName> ErrorNames; ///< From the error maps beside the maps in use.
  std::vector<Skip> DeadCode;        ///< `What` is the text of a constant condition.
  std::vector<Omission> Omissions;
  std::string LeftAlone; ///< Why the whole source has no probes, or empty.
  bool WithoutMemory = false, WithoutCallSites = false; ///< Not known of version 1.
  /// The functions with --calls=totals, by index. The counters start with their rows, in this
  /// order.
  std::vector<uint32_t> Totals;
  std::vector<BlockingSite> BlockingSites;
  std::string ProjectFile; ///< The ct.yaml of its build, from the root; empty if none is known.
  /// Of all its preprocessed tokens outside system headers, but for the folders in __FILE__; 0 if
  /// that is not known. PlanStamp depends on neither this nor the next.
  uint64_t TokenHash = 0;
  /// For each file that has tokens outside functions, a hash of those.
  std::vector<SourceFile> Declarations;
};

/// Sets Stamp and PlanStamp from the rest of `Unit`.
void stampUnit(UnitRecord &Unit);

} // namespace ct

#endif
