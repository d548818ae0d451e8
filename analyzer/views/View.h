// What the views of ct-report share: their inputs, and the way their output is written.
#ifndef CT_ANALYZER_VIEWS_VIEW_H
#define CT_ANALYZER_VIEWS_VIEW_H

#include "analyzer/gaps/GapGates.h"
#include "analyzer/input/Inputs.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace ct {

enum class Verdict { Passed, GateFailed };

/// One subcommand of ct-report. A view is a global of this type in a file of its own, beside the
/// options that only it takes, and one line in the table in ct-report.cpp.
struct View {
  llvm::cl::SubCommand &Command;
  llvm::Expected<Verdict> (*Run)();
};

/// The category of every option of ct-report; --help shows no others.
llvm::cl::OptionCategory &reportOptions();

/// Only the views that exist at the first call take these, so main() makes that call.
llvm::cl::list<std::string> &captureArguments();

/// What the command line names. Refuses an output file that is a source or, unless that is
/// allowed, a capture. See InputOptions::EarlierBuilds.
llvm::Expected<Inputs> openInputs(DatabaseUse Use, bool OutputMayBeAnInput = false,
                                  bool EarlierBuilds = false);

/// Refuses to go on if -o names this file.
llvm::Error checkNotOutput(llvm::StringRef Input);

/// What -o gave, or "-".
llvm::StringRef outputPath();

/// The format that --format asks for, which must be one of `Known`; the first is the default.
llvm::Expected<llvm::StringRef> chooseFormat(llvm::ArrayRef<llvm::StringRef> Known);

/// Whether --format is this one, where the default is "text".
bool isFormat(llvm::StringRef Name);

/// Prints what the gates have to say, and adds that of --fail-on-gap.
Verdict judge(std::vector<GateResult> Gates, llvm::ArrayRef<Gap> Gaps);

/// Writes to standard output, or atomically to the file that -o names.
llvm::Error writeReport(llvm::function_ref<llvm::Error(llvm::raw_ostream &)> Write);

} // namespace ct

#endif
