// ct-report exempt
#include "analyzer/coverage/ReadyEntry.h"
#include "analyzer/views/View.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("exempt",
                       "Print the entry of ct.yaml that exempts FILE:LINE or FILE:FIRST-LAST");

cl::opt<std::string> textOption(StringRef Name, StringRef Help) {
  return cl::opt<std::string>(Name, cl::desc(Help), cl::value_desc("TEXT"), cl::sub(Command),
                              cl::cat(reportOptions()));
}

cl::opt<std::string> Reason = textOption("reason", "Why no test can reach it");
cl::opt<std::string> Id = textOption("id", "Its ID");
cl::opt<std::string> Reviewer = textOption("reviewer", "Who has reviewed it");
cl::opt<std::string> OneDecision = textOption("decision", "Only this decision, by text or number");
cl::opt<std::string> OneCondition =
    textOption("condition", "Only this condition, by text or number");
cl::opt<std::string> OneOutcome =
    textOption("outcome", "Only this outcome, such as true or default");
cl::opt<bool> OnlyDecisions("decisions-only", cl::desc("Only the decisions of these lines"),
                            cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> Pin("pin", cl::desc("Flag it at any change to its function"), cl::sub(Command),
                  cl::cat(reportOptions()));

Expected<EntryRequest> requestFor(StringRef Argument) {
  const auto [Path, Lines] = Argument.rsplit(':');
  const auto [From, To] = Lines.split('-');
  EntryRequest Request{.Path = Path.str(),
                       .Says = {.OnlyDecisions = OnlyDecisions,
                                .Reason = Reason,
                                .Id = Id,
                                .Reviewer = Reviewer,
                                .Condition = OneCondition,
                                .Outcome = OneOutcome,
                                .Decision = OneDecision},
                       .Pins = Pin};
  auto &[First, Last] = Request.Lines;
  if (!to_integer(From, First, 10) || !to_integer(Lines.contains('-') ? To : From, Last, 10) ||
      !First || Last < First)
    return createStringError(
        "'" + Argument + "' names no lines; write such as src/flash.c:88 or src/flash.c:120-134");
  return Request;
}

Expected<Verdict> run() {
  if (Error Failure = chooseFormat({"text"}).takeError())
    return Failure;
  if (captureArguments().empty())
    return createStringError("name the code to exempt, such as src/flash.c:88");
  Expected<Inputs> In = openInputs(DatabaseUse::Enough);
  if (!In)
    return In.takeError();
  std::string Entries;
  for (const std::string &Argument : captureArguments()) {
    Expected<EntryRequest> Request = requestFor(Argument);
    Expected<std::string> Entry =
        Request ? writeReadyEntry(In->project(), *Request) : Request.takeError();
    if (!Entry)
      return Entry.takeError();
    Entries += *Entry;
  }
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        Out << Entries;
        return Error::success();
      }))
    return Failure;
  return Verdict::Passed;
}

} // namespace

extern const View ExemptView;
const View ExemptView{Command, run};

} // namespace ct
