// ct-selfcheck --cc LINE [--run COMMAND]
#include "analyzer/selfcheck/Document.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Files.h"
#include "formats/support/NumberOption.h"
#include "formats/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include <atomic>
#include <mutex>

using namespace llvm;
using namespace ct::selfcheck;

static cl::OptionCategory Toolchain("Your toolchain"), Options("Options");

static cl::opt<std::string> C("cc", cl::desc("The C compiler, with its options"),
                              cl::value_desc("LINE"), cl::cat(Toolchain));
static cl::opt<std::string> Cxx("cxx", cl::desc("The C++ compiler, with its options"),
                                cl::value_desc("LINE"), cl::cat(Toolchain));
static cl::opt<std::string> Link("link", cl::desc("Start-up sources, linker script and libraries"),
                                 cl::value_desc("WORDS"), cl::cat(Toolchain));
static cl::opt<std::string> Runner("run", cl::desc("A shell command that runs {program}"),
                                   cl::init("{program}"), cl::value_desc("COMMAND"),
                                   cl::cat(Toolchain));
static cl::opt<bool> Board("board", cl::desc("The target has no Linux, and prints by putchar"),
                           cl::cat(Toolchain));
static cl::opt<std::string> Probes("options", cl::desc("Options for ct-cc, such as --probe=bit"),
                                   cl::value_desc("WORDS"), cl::cat(Toolchain));

static cl::opt<std::string> Html("o", cl::desc("The document (default selfcheck.html)"),
                                 cl::init("selfcheck.html"), cl::value_desc("FILE"),
                                 cl::cat(Options));
static cl::opt<std::string> Json("json", cl::desc("Write it as JSON too"), cl::value_desc("FILE"),
                                 cl::cat(Options));
static ct::NumberOption<unsigned> Timeout("timeout", cl::desc("For one run (default 60)"),
                                          cl::init(60), cl::value_desc("SECONDS"),
                                          cl::cat(Options));
static ct::NumberOption<unsigned> Jobs("jobs", cl::desc("Cases at a time (default 1)"), cl::init(1),
                                       cl::value_desc("N"), cl::cat(Options));
static cl::list<std::string> Chosen("case", cl::desc("Run only these cases"), cl::CommaSeparated,
                                    cl::value_desc("NAME,..."), cl::cat(Options));
static cl::opt<std::string> Cases("cases", cl::desc("Your own cases, in place of the shipped ones"),
                                  cl::value_desc("DIR"), cl::cat(Options));
static cl::opt<bool> Quick("quick", cl::desc("Build a case without probes only if it fails"),
                           cl::cat(Options));
static cl::opt<std::string> Keep("keep", cl::desc("Keep programs and captures in this new folder"),
                                 cl::value_desc("DIR"), cl::cat(Options));

static cl::extrahelp Examples(R"(
EXAMPLES:
  ct-selfcheck --cc "gcc -O2" --cxx "g++ -O2"
  ct-selfcheck --board --cc "arm-none-eabi-gcc -mcpu=cortex-m3 -Os" \
      --link "startup.c uart.c -T board.ld" --run "./flash-and-listen.sh {program}"

The exit status is 1 if a case failed or none ran, and 2 if the check could not be made.
)");

static Error checkOptions(const Suite &Whole) {
  if (splitWords(C).empty())
    return createStringError("give the C compiler and its options, as in --cc \"gcc -O2\"");
  if (Cxx.getNumOccurrences() && splitWords(Cxx).empty())
    return createStringError("--cxx is empty; give the C++ compiler, or leave the option out");
  if (Board && !Runner.getNumOccurrences())
    return createStringError("--board needs --run, with a command that runs {program} on it");
  if (Timeout == 0 || Jobs == 0)
    return createStringError("--timeout and --jobs must be 1 or more");
  for (const std::string &Word : splitWords(Probes))
    if (!StringRef(Word).starts_with("--") || StringRef(Word).starts_with("--coverage"))
      return createStringError("--options cannot take '" + Word +
                               "'; write each as --NAME or --NAME=VALUE, and leave --coverage out");
  for (const std::string &Name : Chosen)
    if (none_of(Whole.Cases, [&](const Case &Each) { return Each.Name == Name; }))
      return ct::errorIn(Whole.Folder, "there is no case '" + Name + "'");
  if (!Keep.empty() && !ct::filesUnder(Keep).empty())
    return ct::errorIn(Keep, "--keep needs a folder that is new or empty");
  if (Html == Json)
    return createStringError("-o and --json name the same file");
  if (Error Failure = ct::checkReplaceable(Html))
    return Failure;
  return Json.empty() ? Error::success() : ct::checkReplaceable(Json);
}

static raw_ostream &progress() { return Html == "-" || Json == "-" ? errs() : outs(); }

static void show(const Case &Subject, const Verdict &Found) {
  static std::mutex Turn;
  const std::scoped_lock Lock(Turn);
  const auto [Sentence, Details] = StringRef(Found.Reason).split('\n');
  progress() << left_justify(nameOf(Found.State), 9) << ct::printable(Subject.Name)
             << (Sentence.empty() ? "" : ": ") << ct::printable(Sentence) << '\n';
  if (Found.State == Result::Failed && !Details.empty())
    for (const StringRef Line : split(Details, '\n'))
      progress().indent(11) << ct::printable(Line) << '\n';
  progress().flush();
}

static Error save(StringRef Path, const Findings &All,
                  void (*Write)(const Findings &, raw_ostream &)) {
  return ct::writeOutput(Path, [&](raw_ostream &Out) {
    Write(All, Out);
    return Error::success();
  });
}

/// Returns whether it passed.
static Expected<bool> checkIn(const Folders &Where, const Suite &Whole) {
  Bench Tools({C, Cxx, Link, Probes, Runner, Board, Quick, Timeout}, Where);
  if (Error Failure = Tools.prepare())
    return Failure;
  Findings All{Whole, Tools.Given, Tools.versionOf(false), Cxx.empty() ? "" : Tools.versionOf(true),
               std::vector(Whole.Cases.size(), Verdict{.Reason = "--case did not name it"})};
  parallel::strategy = hardware_concurrency(Jobs);
  std::atomic<bool> Stopped = false;
  if (Error Failure = parallelForEachError(Whole.Cases, [&](const Case &Subject) -> Error {
        if (Stopped || (!Chosen.empty() && !is_contained(Chosen, Subject.Name)))
          return Error::success();
        Verdict &Found = All.Verdicts[&Subject - Whole.Cases.data()];
        Found = judge(Subject, Tools);
        // A board that has gone must not pass for one that cannot run the rest.
        if (Error Failure = Found.HadBadRun ? Tools.runTrial() : Error::success()) {
          Stopped = true;
          return createStringError("the runner stopped working at " + Subject.Name + "; " +
                                   toString(std::move(Failure)));
        }
        if (!wasInterrupted())
          show(Subject, Found);
        return Error::success();
      }))
    return Failure;
  if (wasInterrupted())
    return false;
  if (Error Failure = save(Html, All, writeHtml))
    return Failure;
  if (!Json.empty())
    if (Error Failure = save(Json, All, writeJson))
      return Failure;
  progress() << '\n' << join(All.summary(), "\n") << "; see " << Html << '\n';
  return All.passed();
}

static Expected<bool> check(const char *Program) {
  const std::string Own = sys::fs::getMainExecutable(Program, reinterpret_cast<void *>(&check));
  Folders Where{.Tools = sys::path::parent_path(Own).str()};
  const std::string Data = ct::absolutePath("../share/ct-selfcheck", Where.Tools);
  Where.Harness = ct::joinPath(Data, "cases/harness");
  Where.Headers = ct::absolutePath("../share/ct-instrument/runtime/include", Where.Tools);
  Expected<Suite> Whole = readSuite(Cases.empty() ? ct::joinPath(Data, "cases") : Cases,
                                    ct::joinPath(Data, "coverage.md"));
  if (!Whole)
    return Whole.takeError();
  if (Error Failure = checkOptions(*Whole))
    return Failure;
  SmallString<128> Scratch(Keep);
  if (const std::error_code Code = Keep.empty()
                                       ? sys::fs::createUniqueDirectory("ct-selfcheck", Scratch)
                                       : sys::fs::create_directories(Scratch))
    return createStringError("cannot make a folder to build in: " + Code.message() +
                             "; name another with --keep or TMPDIR");
  Where.Scratch = ct::realPath(Scratch);
  catchInterruptions();
  Expected<bool> Passed = checkIn(Where, *Whole);
  if (Keep.empty())
    sys::fs::remove_directories(Where.Scratch);
  if (!wasInterrupted())
    return Passed;
  consumeError(Passed.takeError());
  return createStringError("interrupted; no document was written");
}

int main(int Count, char **Arguments) {
  cl::HideUnrelatedOptions({&Toolchain, &Options});
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "ct-selfcheck " CT_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(
          Count, Arguments, "Checks the coverage tools with your compiler and target\n", &errs()))
    return 2;
  Expected<bool> Passed = check(Arguments[0]);
  if (!Passed)
    return ct::reportError("ct-selfcheck", Passed.takeError());
  return *Passed ? 0 : 1;
}
