#include "analyzer/selfcheck/Bench.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct::selfcheck {

// What cases/harness/board.c prints.
constexpr StringRef BeginMark = "@selfcheck begin", StatusMark = "@selfcheck status ",
                    DumpMark = "@selfcheck dump\n", DumpedMark = "@selfcheck dumped\n",
                    EndMark = "@selfcheck end";

static Words operator+(Words Left, const Words &Right) {
  append_range(Left, Right);
  return Left;
}

static std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, Old);
  return join(Parts, New);
}

static std::string forShell(StringRef Word) { return "'" + replaced(Word, "'", "'\\''") + "'"; }

static bool isCompiled(StringRef Word) {
  return !Word.starts_with("-") && (isSourceName(Word) || Word.ends_with_insensitive(".s"));
}

Bench::Bench(Setup Given, Folders Where) : Given(std::move(Given)), Where(std::move(Where)) {
  // SDCC tells what a file is by its name.
  if (StringRef(versionOf(false)).starts_with("SDCC")) {
    ObjectSuffix = ".rel";
    ProgramSuffix = ".ihx";
  } else if (this->Given.IsBoard) {
    ProgramSuffix = ".elf";
  }
}

Words Bench::compiler(bool Cxx) const { return splitWords(Cxx ? Given.Cxx : Given.C); }

std::string Bench::versionOf(bool Cxx) const {
  const Finished Done = runProcess(compiler(Cxx) + Words{"--version"});
  const StringRef Text = Done.Output.empty() ? Done.Errors : Done.Output;
  return Done.succeeded() ? Text.ltrim().split('\n').first.trim().str() : "not known";
}

bool Bench::runnerCaptures() const {
  return Given.IsBoard && StringRef(Given.Runner).contains("{capture}");
}

Words Bench::optionsFor(const Case &Subject) const {
  auto NameOf = [](StringRef Option) { return Option.split('=').first; };
  Words All;
  for (const std::string &Option :
       Words{"--strict", "--coverage=mcdc"} + splitWords(Given.Options) + Subject.Options) {
    if (is_contained({"--coverage", "--probe"}, NameOf(Option)))
      erase_if(All, [&](StringRef Earlier) { return NameOf(Earlier) == NameOf(Option); });
    if (!is_contained(All, Option))
      All.push_back(Option);
  }
  return All;
}

std::string Bench::fileOf(const Case &Subject, Build Kind, const Twine &Name) const {
  return joinPath(Where.Scratch,
                  Subject.Name + (Kind == Build::Plain ? "/plain/" : "/probed/") + Name);
}

std::string Bench::programOf(const Case &Subject, Build Kind) const {
  return fileOf(Subject, Kind, "case" + ProgramSuffix);
}

std::string Bench::captureOf(const Case &Subject, Build Kind) const {
  return fileOf(Subject, Kind, Given.IsBoard && !runnerCaptures() ? "console.log" : "run.ctc");
}

/// With a ct.yaml of its own, so that the project's has no say.
Words Bench::wrapper(const Case &Subject) const {
  return Words{joinPath(Where.Tools, "ct-cc"), "--config=" + joinPath(Where.Scratch, "ct.yaml"),
               "--db=" + fileOf(Subject, Build::Probed, "sites"),
               "--root=" + sys::path::parent_path(Subject.Path).str()} +
         optionsFor(Subject);
}

Words Bench::macros(const Case &Subject, Build Kind) const {
  Words All = {"-DSELFCHECK"};
  if (Given.IsBoard)
    All = All + Words{"-DSELFCHECK_BOARD", "-Dmain=selfcheck_main"};
  // <cstdlib> removes the macro, and then misses the declaration that it renamed.
  if (Given.IsBoard && !Subject.IsCxx)
    All.emplace_back("-Dexit=selfcheck_exit");
  if (Kind == Build::Probed && !runnerCaptures())
    All = All + Words{"-DSELFCHECK_DUMPS", "-I" + Where.Headers};
  return All;
}

Error Bench::failure(const Twine &What, const Finished &Done) const {
  constexpr size_t MostLines = 6, MostColumns = 240;
  const std::string Said = replaced(Done.Errors + Done.Output, Where.Scratch + "/", "");
  std::vector<StringRef> Lines = splitLines(StringRef(Said).trim());
  const auto Cause = find_if(Lines, [](StringRef Line) {
    return any_of(ArrayRef<StringRef>{"error", "undefined", "cannot"},
                  [&](StringRef Word) { return Line.contains_insensitive(Word); });
  });
  const ArrayRef<StringRef> Shown =
      Cause == Lines.end()
          ? ArrayRef(Lines).take_back(MostLines)
          : ArrayRef(Lines).drop_front(Cause - Lines.begin()).take_front(MostLines);
  std::string Text = What.str();
  for (const StringRef Line : Shown)
    Text += "\n" + Line.take_front(MostColumns).str();
  return createStringError(Text);
}

Error Bench::compile(Words Line, StringRef Source, const std::string &Object) const {
  const Finished Done = runProcess(std::move(Line) + Words{"-c", Source.str(), "-o", Object});
  return Done.succeeded() ? Error::success() : failure("cannot compile " + Source, Done);
}

Error Bench::compileHarness(bool Cxx, Build Kind) {
  const Case Own{.Name = Cxx ? "harness/c++" : "harness/c",
                 .Path = joinPath(Where.Harness, Cxx ? "board.cpp" : "board.c")};
  Words Line = compiler(Cxx);
  if (Kind == Build::Probed && !runnerCaptures())
    Line = Line + Words{"-DSELFCHECK_DUMPS", "-I" + Where.Headers};
  // ct-server refuses a program that has no counters, so the harness of the plain one has some.
  if (Kind == Build::Plain && runnerCaptures())
    Line = Words{joinPath(Where.Tools, "ct-cc"), "--config=" + joinPath(Where.Scratch, "ct.yaml"),
                 "--db=" + fileOf(Own, Kind, "sites"), "--coverage=function"} +
           Line;
  sys::fs::create_directories(fileOf(Own, Kind, ""));
  std::string &Object = Harness[Cxx][Kind == Build::Probed];
  Object = fileOf(Own, Kind, "harness" + ObjectSuffix);
  return compile(Line, Own.Path, Object);
}

Error Bench::prepare() {
  if (Error Failure = writeFile(joinPath(Where.Scratch, "ct.yaml"), "version: 1\n"))
    return Failure;
  for (const std::string &Word : compiler(false) + compiler(true))
    if (isCompiled(Word))
      return createStringError("give " + Word + " to --link, and not in the compiler's line");
  for (const std::string &Word : splitWords(Given.Link)) {
    LinkWords.push_back(Word);
    if (!isCompiled(Word))
      continue;
    const bool Cxx = !Given.Cxx.empty() && sys::path::extension(Word).size() > 2;
    LinkWords.back() = joinPath(Where.Scratch, "linked" + Twine(LinkWords.size()) + ObjectSuffix);
    if (Error Failure = compile(compiler(Cxx), Word, LinkWords.back()))
      return Failure;
  }
  for (const bool Cxx : {false, true})
    for (const Build Kind : {Build::Plain, Build::Probed})
      if (Given.IsBoard && !compiler(Cxx).empty())
        if (Error Failure = compileHarness(Cxx, Kind))
          return Failure;

  if (Error Failure = build(trial(), Build::Plain))
    return createStringError("a trial program, with no probes: " + toString(std::move(Failure)));
  if (Error Failure = runTrial())
    return Failure;
  if (Error Failure = build(trial(), Build::Probed))
    return createStringError("a trial program, through ct-cc: " + toString(std::move(Failure)));
  return Error::success();
}

Case Bench::trial() const {
  return {.Name = "harness/trial", .Path = joinPath(Where.Harness, "trial.c")};
}

Error Bench::runTrial() const {
  Expected<Behaviour> Ran = run(trial(), Build::Plain);
  if (!Ran)
    return createStringError("a trial program, with no probes: " + toString(Ran.takeError()));
  if (Ran->Output == "ok\n" && Ran->Status == 0)
    return Error::success();
  return failure(formatv("a trial program should print 'ok' and give status 0, but gave {0}; "
                         "check --run, and give --board if the target has no Linux",
                         Ran->Status),
                 {.Output = Ran->Output, .Errors = Ran->Errors});
}

Error Bench::build(const Case &Subject, Build Kind) const {
  sys::fs::create_directories(fileOf(Subject, Kind, ""));
  Words Line = (Kind == Build::Probed ? wrapper(Subject) : Words()) + compiler(Subject.IsCxx) +
               macros(Subject, Kind);
  Words Libraries;
  for (const std::string &Flag : Subject.Flags)
    (StringRef(Flag).starts_with("-l") ? Libraries : Line).push_back(Flag);
  // SDCC wants main in the first file of a link.
  Words Inputs = {Given.IsBoard ? Harness[Subject.IsCxx][Kind == Build::Probed] : Subject.Path};
  Words Units = Subject.LinkedUnits + Subject.UnlinkedUnits;
  if (Given.IsBoard)
    Units.push_back(Subject.Path);
  for (const std::string &Unit : Units) {
    const std::string Object = fileOf(Subject, Kind, sys::path::stem(Unit) + ObjectSuffix);
    if (const Finished Done = runProcess(Line + Words{"-c", Unit, "-o", Object}); !Done.succeeded())
      return failure("it does not build", Done);
    if (!is_contained(Subject.UnlinkedUnits, Unit))
      Inputs.push_back(Object);
  }
  const Finished Done =
      runProcess(Line + Inputs + Libraries + LinkWords + Words{"-o", programOf(Subject, Kind)});
  return Done.succeeded() ? Error::success() : failure("it does not build", Done);
}

/// What the case printed between the harness's marks. A UART driver may have added CRs.
static std::optional<Behaviour> readConsole(StringRef Console) {
  if (!Console.contains(EndMark))
    return std::nullopt;
  const std::string Text = replaced(Console, "\r", "");
  auto [Printed, Rest] = StringRef(Text).split('\n').second.split(StatusMark);
  Behaviour Seen;
  if (Rest.consumeInteger(10, Seen.Status))
    return std::nullopt;
  while (!Printed.empty()) {
    const auto [Own, Dump] = Printed.split(DumpMark);
    Seen.Output += Own;
    Printed = Dump.split(DumpedMark).second;
  }
  return Seen;
}

Expected<Behaviour> Bench::run(const Case &Subject, Build Kind) const {
  const std::string Capture = captureOf(Subject, Kind);
  std::string Command = Given.Runner;
  if (!StringRef(Command).contains("{program}"))
    Command += " {program}";
  Command = replaced(replaced(Command, "{program}", forShell(programOf(Subject, Kind))),
                     "{capture}", forShell(Capture));
  const bool EndsAtMark = Given.IsBoard && !runnerCaptures();
  const Finished Done =
      runProcess({"/bin/sh", "-c", "export CT_CAPTURE=" + forShell(Capture) + "\n" + Command},
                 Watch{Given.Seconds, EndsAtMark ? EndMark.str() : ""});
  if (Done.How == Finished::TimedOut)
    return failure(formatv("the runner did not finish in {0} s, and was killed with all that it "
                           "had started; --timeout sets that time",
                           Given.Seconds),
                   Done);
  if (Done.How == Finished::Flooded)
    return failure("the runner printed without end, and was killed", Done);
  if (!Given.IsBoard)
    return Behaviour{Done.Output, Done.Errors, Done.Status};

  // A board may have started more than once while it was loaded.
  StringRef Console = StringRef(Done.Output).contains(BeginMark) ? Done.Output : Done.Errors;
  Console = Console.substr(Console.rfind(BeginMark));
  const std::optional<Behaviour> Seen = readConsole(Console);
  if (!Seen)
    return failure(formatv("the runner ended with status {0} before it had shown the program's "
                           "console from '{1}' to '{2}'",
                           Done.Status, BeginMark, EndMark),
                   Done);
  if (EndsAtMark)
    if (Error Failure = writeFile(Capture, Console))
      return Failure;
  return *Seen;
}

Expected<json::Value> Bench::report(const Case &Subject, View Source) const {
  Words Line = {joinPath(Where.Tools, "ct-report"), Source == View::Memory ? "memory" : "coverage",
                "--format=json", "--db=" + fileOf(Subject, Build::Probed, "sites"),
                captureOf(Subject, Build::Probed)};
  if (Source == View::UniqueCause)
    Line.emplace_back("--unique-cause");
  const Finished Done = runProcess(Line);
  if (!Done.succeeded())
    return failure("ct-report cannot read its results", Done);
  return json::parse(Done.Output);
}

} // namespace ct::selfcheck
