// An lcov tracefile, with only the records that lcov 1.16 and 2.x both read.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// The found and hit records that close each kind.
struct Trailer {
  uint64_t Found = 0, Hit = 0;

  /// Whether the site belongs in the file at all.
  bool admit(const Hits &H) {
    Found += H.State != Status::Exempt;
    Hit += H.State == Status::Covered;
    return H.State != Status::Exempt;
  }
  void write(raw_ostream &Out, StringRef Kind) const {
    Out << Kind << "F:" << Found << '\n' << Kind << "H:" << Hit << '\n';
  }
};

void writeRecords(const FileCoverage &File, raw_ostream &Out) {
  Trailer Functions, Branches, Lines;
  for (const FunctionCoverage &F : File.Functions)
    if (Functions.admit(F.Entered))
      Out << "FN:" << F.At.Line << ',' << printable(F.LinkageName) << '\n';
  for (const FunctionCoverage &F : File.Functions)
    if (F.Entered.State != Status::Exempt)
      Out << "FNDA:" << F.Entered.Count << ',' << printable(F.LinkageName) << '\n';
  Functions.write(Out, "FN");

  uint32_t Line = 0, Block = 0;
  for (const DecisionCoverage &D : File.Decisions) {
    Block = D.At.Line == Line ? Block + 1 : 0;
    Line = D.At.Line;
    for (size_t Branch = 0; Branch < D.Outcomes.size(); ++Branch)
      if (const Hits &Taken = D.Outcomes[Branch].Taken; Branches.admit(Taken))
        Out << "BRDA:" << Line << ',' << Block << ',' << Branch << ','
            << (D.Evaluated ? utostr(Taken.Count) : "-") << '\n';
  }
  Branches.write(Out, "BR");

  for (const LineCoverage &L : File.Lines)
    if (Lines.admit(L.Ran))
      Out << "DA:" << L.Line << ',' << L.Ran.Count << '\n';
  Lines.write(Out, "L");
}

} // namespace

void writeLcov(const Coverage &Result, raw_ostream &Out) {
  for (const FileCoverage &File : Result.Files) {
    for (const std::string &Remark : remarksOn(File))
      Out << "# " << printable(File.Path + ": " + Remark) << '\n';
    // Its reader would put the counts beside the wrong lines.
    if (File.Source.State == SourceState::Changed)
      continue;
    Out << "TN:\nSF:" << printable(absolutePath(File.Path, Result.Root)) << '\n';
    writeRecords(File, Out);
    Out << "end_of_record\n";
  }
}

} // namespace ct
