// An lcov tracefile. From version 2, lcov refuses one whose functions or branches disagree with
// their lines, which C and C++ allow. The records are those that 1.16 reads too, where they
// suffice.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// The found and hit records that close each kind.
struct Trailer {
  uint64_t Found = 0, Hit = 0;

  void add(bool IsHit) {
    ++Found;
    Hit += IsHit;
  }
  void write(raw_ostream &Out, StringRef Kind) const {
    Out << Kind << "F:" << Found << '\n' << Kind << "H:" << Hit << '\n';
  }
};

bool counts(const Hits &H) { return H.State != Status::Exempt; }

/// lcov knows a lambda, whose first line may run without it, by GCC's way to name one.
std::string lcovName(const FunctionCoverage &F) {
  const auto [Scope, Place] = StringRef(F.LinkageName).rsplit("lambda@");
  return printable(Place.empty() ? F.LinkageName : (Scope + "{lambda()}@" + Place).str());
}

class TraceFile {
public:
  TraceFile(const FileCoverage &File, raw_ostream &Out) : File(File), Out(Out) {
    for (const LineCoverage &Line : File.Lines)
      if (Line.Ran.State == Status::Covered)
        LinesRun.insert(Line.Line);
  }

  void write(bool WithMCDC) {
    writeFunctions();
    writeBranches();
    if (WithMCDC)
      writeConditions();
    Trailer Lines;
    for (const LineCoverage &L : File.Lines)
      if (counts(L.Ran)) {
        Lines.add(L.Ran.Count);
        Out << "DA:" << L.Line << ',' << L.Ran.Count << '\n';
      }
    Lines.write(Out, "L");
  }

  std::vector<Gap> LeftOut;

private:
  using Functions = std::vector<const FunctionCoverage *>;

  /// lcov takes the functions that start on a line for one, and unless it is told, lets them end
  /// where the next begins. It must hold a line that ran if, and only if, it was entered.
  std::map<uint32_t, uint32_t> findEnds(std::map<uint32_t, Functions> &ByLine) {
    std::map<uint32_t, uint32_t> Ends;
    uint32_t Next = UINT32_MAX;
    for (auto &[Line, All] : reverse(ByLine)) {
      if (all_of(All, [](auto *F) { return StringRef(F->LinkageName).contains("lambda@"); }))
        continue;
      const auto Ran = LinesRun.lower_bound(Line);
      const bool HoldsOne = Ran != LinesRun.end() && *Ran < Next;
      const bool IsEntered = any_of(All, [](auto *F) { return F->Entered.Count; });
      if (IsEntered ? !HoldsOne : HoldsOne && *Ran == Line) {
        for (const FunctionCoverage *F : std::exchange(All, {}))
          LeftOut.push_back({Gap::NotInFormat, figure::Function, File.Path, Line, F->Name,
                             IsEntered
                                 ? "it ran, which lcov cannot say if none of these lines did"
                                 : "it did not run, which lcov cannot say on a line that ran"});
        continue;
      }
      if (!IsEntered && HoldsOne)
        Ends[Line] = std::clamp(All[0]->EndLine, Line, *Ran - 1);
      Next = Line;
    }
    return Ends;
  }

  void writeFunctions() {
    std::map<uint32_t, Functions> ByLine;
    for (const FunctionCoverage &F : File.Functions)
      if (counts(F.Entered))
        ByLine[F.At.Line].push_back(&F);
    const std::map<uint32_t, uint32_t> Ends = findEnds(ByLine);
    for (const auto &[Line, All] : ByLine)
      for (const FunctionCoverage *F : All)
        Out << "FN:" << Line << ',' << (Ends.count(Line) ? utostr(Ends.at(Line)) + "," : "")
            << lcovName(*F) << '\n';
    Trailer Entered;
    for (const Functions &All : make_second_range(ByLine))
      for (const FunctionCoverage *F : All) {
        Entered.add(F->Entered.Count);
        Out << "FNDA:" << F->Entered.Count << ',' << lcovName(*F) << '\n';
      }
    Entered.write(Out, "FN");
  }

  void writeBranches() {
    Trailer Branches;
    for (ArrayRef<DecisionCoverage> Rest = File.Decisions; !Rest.empty();) {
      const uint32_t Line = Rest[0].At.Line;
      std::string Records;
      Trailer After = Branches;
      for (const auto &[Block, D] : enumerate(takeThroughLine(Rest, Line)))
        for (const auto &[Branch, O] : enumerate(D.Outcomes))
          if (counts(O.Taken)) {
            After.add(O.Taken.Count);
            Records += "BRDA:" + utostr(Line) + ',' + utostr(Block) + ',' + utostr(Branch) + ',' +
                       (D.Evaluated ? utostr(O.Taken.Count) : "-") + '\n';
          }
      if (!Records.empty() && After.Hit == Branches.Hit && LinesRun.count(Line)) {
        LeftOut.push_back({Gap::NotInFormat, figure::Decision, File.Path, Line,
                           utostr(After.Found - Branches.Found) + " outcomes",
                           "none was taken, which lcov cannot say on a line that ran"});
        continue;
      }
      Out << Records;
      Branches = After;
    }
    Branches.write(Out, "BR");
  }

  /// lcov tells the decisions of a line apart only by their size, so they are given as one.
  void writeConditions() {
    Trailer Halves;
    for (ArrayRef<DecisionCoverage> Rest = File.Decisions; !Rest.empty();) {
      const uint32_t Line = Rest[0].At.Line;
      std::vector<const ConditionCoverage *> All;
      for (const DecisionCoverage &D : takeThroughLine(Rest, Line))
        for (const ConditionCoverage &C : D.Conditions)
          if (D.AtMCDCLevel && C.Independence != Status::Exempt)
            All.push_back(&C);
      for (const auto &[Index, C] : enumerate(All))
        for (const auto &[Sense, Shown] : {std::pair{'t', C->TrueShown}, {'f', C->FalseShown}}) {
          Halves.add(Shown);
          Out << "MCDC:" << Line << ',' << All.size() << ',' << Sense << ',' << int(Shown) << ','
              << Index << ',' << printable(C->Text) << '\n';
        }
    }
    Halves.write(Out, "MC");
  }

  const FileCoverage &File;
  raw_ostream &Out;
  std::set<uint32_t> LinesRun;
};

/// Gives what it had to leave out.
std::vector<Gap> writeTraceFiles(const Coverage &Result, raw_ostream &Out, bool WithMCDC) {
  std::vector<Gap> LeftOut;
  for (const FileCoverage &File : Result.Files) {
    // Its reader would put the counts beside the wrong lines, or refuse a file with none.
    if (File.Source.State == SourceState::Changed ||
        none_of(File.Lines, [](const LineCoverage &Line) { return counts(Line.Ran); }))
      continue;
    Out << "TN:\nSF:" << printable(absolutePath(File.Path, Result.Root)) << '\n';
    TraceFile Records(File, Out);
    Records.write(WithMCDC);
    append_range(LeftOut, Records.LeftOut);
    Out << "end_of_record\n";
  }
  return LeftOut;
}

void writeWithGaps(const Coverage &Result, raw_ostream &Out, bool WithMCDC) {
  for (const Gap &G : Result.Gaps)
    Out << "# " << printable(describe(G)) << '\n';
  writeTraceFiles(Result, Out, WithMCDC);
}

} // namespace

std::vector<Gap> gapsOfLcov(const Coverage &Result) {
  return writeTraceFiles(Result, nulls(), /*WithMCDC=*/false);
}

void writeLcov(const Coverage &Result, raw_ostream &Out) { writeWithGaps(Result, Out, false); }

void writeLcovWithMCDC(const Coverage &Result, raw_ostream &Out) {
  writeWithGaps(Result, Out, true);
}

} // namespace ct
