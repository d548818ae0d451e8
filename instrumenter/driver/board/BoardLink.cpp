#include "instrumenter/driver/board/BoardLink.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/TestGlue.h"
#include "instrumenter/driver/UnitSteps.h"
#include "instrumenter/driver/board/BoardRuntime.h"
#include "instrumenter/driver/board/DescriptorCopy.h"
#include "instrumenter/driver/board/KeptCommands.h"
#include "instrumenter/driver/board/OptionsOfLink.h"
#include "runtime/include/ct_unit.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {
namespace {

/// In a program that runs from RAM, the copy moves the counters once.
constexpr unsigned MostCopies = 5;

struct LinkedProgram : Descriptors {
  bool IsStripped = false;
  std::string OddSection; ///< Holds counters, and by its name start-up may not clear it.

  /// Variables, as link-time optimisation may leave no function.
  bool hasRuntime() const {
    return definesAny({"ct_output", "ct_history", "ct_recorder", "ct_port", "ct_event", "ctTag",
                       "ct_totals_cost"});
  }
  bool readsDescriptors() const { return definesAny({"ct_history", "ct_signature"}); }
};

/// Nothing if the output is not an ELF file.
Expected<std::optional<LinkedProgram>> readProgram(StringRef Path) {
  const auto File = sys::fs::is_regular_file(Path)
                        ? expectedToOptional(object::ObjectFile::createObjectFile(Path))
                        : std::nullopt;
  const auto *Elf = File ? dyn_cast<object::ELFObjectFileBase>(File->getBinary()) : nullptr;
  if (!Elf)
    return std::nullopt;
  Expected<Descriptors> Found = readDescriptors(*Elf);
  if (!Found)
    return errorIn(Path, toString(Found.takeError()));
  LinkedProgram Program{std::move(*Found), Elf->symbols().empty()};
  for (const object::ELFSectionRef Section : Elf->sections()) {
    const StringRef Name = expectedToOptional(Section.getName()).value_or("");
    if (Section.isBSS() && !Name.contains_insensitive("bss") &&
        any_of(Program.Guards, [&](Variable Guard) {
          return Guard.Address - Section.getAddress() < Section.getSize();
        }))
      Program.OddSection = Name;
  }
  return Program;
}

bool mentions(const Finished &Done, StringRef Name) {
  return Regex(("[`' ](" + Name + ")('|\\(|$)").str(), Regex::Newline).match(Done.Messages);
}

/// For what the runtime leaves to the user.
StringRef adviceOn(const Finished &Done) {
  if (mentions(Done, "ct_port_lock"))
    return "there is no port for this processor; define ct_port_lock and ct_port_unlock, or give "
           "`port` a folder with a ct_port.h";
  if (mentions(Done, "ct_port|ct_ctrl_port|ct_data_port"))
    return "a source sends tags to a bus, and the runtime has the software probe; give all of them "
           "the same TAG_DEST, such as -DTAG_DEST=CT_DEVICE_DRV";
  if (mentions(Done, "ct_totals_enter"))
    return "--calls=totals needs a runtime that is compiled with -DCT_TOTALS=1";
  if (mentions(Done, "ct_clock"))
    return "`clock: user` needs your own uint32_t ct_clock(void)";
  return "";
}

/// The wrappers' own operator delete calls free, and must not stand in for one of the program's.
bool holdsOwnDelete(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  if (!Name.ends_with(".a") || Name.starts_with("libstdc++") || Name.starts_with("libsupc++") ||
      Name.starts_with("libc++"))
    return false;
  const auto File = expectedToOptional(object::createBinary(Path));
  if (const auto *Members = File ? dyn_cast<object::Archive>(File->getBinary()) : nullptr)
    for (const object::Archive::Symbol &Entry : Members->symbols())
      if (Entry.getName() == "_ZdlPv")
        return true;
  return false;
}

class BoardLinker {
public:
  BoardLinker(const Setup &With, const LinkLine &Link, const CompilerCommand *Driver)
      : With(With), Link(Link), Driver(Driver) {}
  Expected<int> run();

private:
  Error link(const Words &More = {});
  BoardRuntime *runtime();
  bool lacksRuntime();
  Error addRuntime();
  Error tryPorts();
  Error addDescriptors();
  void checkClock() const;
  void checkCounters() const;

  const Setup &With;
  const LinkLine &Link;
  const CompilerCommand *Driver;
  std::optional<BoardRuntime> Runtime;
  bool GuessesOptions = false;
  Words Glue, Objects, Archives;
  Finished Last;
  std::optional<LinkedProgram> Program; ///< That the last link made.
};

Error BoardLinker::link(const Words &More) {
  Words All = Glue;
  append(All, Objects);
  append(All, More);
  Program.reset();
  if (Error Failure = runLongLine(Link.with(All, Archives), Streams::Captured).moveInto(Last))
    return Failure;
  return Last.Status == 0 ? readProgram(Link.Output).moveInto(Program) : Error::success();
}

/// Null if no compiler is known.
BoardRuntime *BoardLinker::runtime() {
  if (Runtime)
    return &*Runtime;
  auto [Units, IsGuess] = optionsOfLink(notedCompiles(With), Link.Files);
  GuessesOptions = IsGuess;
  Words LinkOptions;
  if (any_of(Link.Files, holdsOwnDelete))
    LinkOptions.push_back("-DCT_KEEP_LIBRARY_DELETE");
  if (Driver) {
    Units.push_back(UnitOptions::of(With, *Driver, Driver->isCxxDriver()));
    for (const Argument &A : Driver->Arguments)
      // A second -specs of the same file is an error.
      if (A.Name == "-D" || (A.Use == Role::Target && A.Name.starts_with("-m")))
        append(LinkOptions, A.Text);
  }
  return Units.empty() ? nullptr : &Runtime.emplace(With, std::move(Units), LinkOptions);
}

bool BoardLinker::lacksRuntime() {
  if (Last.Status == 0 && (!Program || Program->IsStripped || Program->hasRuntime()))
    return false;
  // With --noinhibit-exec, a link that lacks symbols succeeds.
  if ((Last.Status != 0 || StringRef(Last.Messages).contains("undefined")) &&
      mentions(Last, "ct_[a-z0-9_]+|ct(Data)?Tag|operator.*ct_site.*"))
    return runtime() != nullptr;
  // A kernel may call hooks by names of its own, or have weak ones.
  return runtime() && !Runtime->portSources().empty();
}

Error BoardLinker::addRuntime() {
  if (Error Failure = Runtime->archives().moveInto(Archives))
    return Failure;
  if (Error Failure = Runtime->ports().moveInto(Objects))
    return Failure;
  if (Error Failure = link())
    return Failure;
  if (Last.Status == 0 || Objects.empty() ||
      !Regex("multiple definition|duplicate symbol").match(Last.Messages))
    return Error::success();
  errs() << "ct-cc: note: the program has its own hooks or wrappers, so the port's are left out ("
         << firstError(Last) << ")\n";
  Objects.clear();
  return link();
}

/// The program links as it is. It may be one without a kernel, such as a boot loader.
Error BoardLinker::tryPorts() {
  Error Failure = addRuntime();
  if (!Failure && Last.Status == 0)
    return Failure;
  errs() << Link.Output << ": warning: it is linked without the RTOS's hooks: "
         << (Failure ? toString(std::move(Failure)) : firstError(Last)) << "\n";
  Objects.clear();
  Archives.clear();
  return link();
}

Error BoardLinker::addDescriptors() {
  if (Program->NeedScript)
    return errorIn(Link.Output, "some of its objects were built with -fPIC or by an earlier "
                                "release, and a dump would lack them; build them again, or add "
                                "ct_units.ld to the linker script");
  // One that was added by hand may be a copy of an early release's, and take a piece for a unit.
  if (Archives.empty() && !Program->definesAny({"ct_write_counters"}))
    return errorIn(Link.Output, "its own runtime cannot be given the descriptors; take the runtime "
                                "and ct_units.ld of this release, or build with "
                                "--split-counters=false");
  std::string Linked;
  bool InScriptsSection = false;
  for (unsigned Copies = 0; Copies < MostCopies; ++Copies) {
    std::string Text = descriptorCopyText(*Program, InScriptsSection);
    if (Text == Linked)
      return Error::success();
    Linked = std::move(Text);
    Expected<std::string> Object = Runtime->compileText("ct_descriptors.c", Linked);
    if (!Object)
      return Object.takeError();
    if (Error Failure = link({*Object}); Failure || !Program)
      return Failure;
    InScriptsSection |= Program->Symbols.lookup("__start_ct_units").Address !=
                        Program->Symbols.lookup(DescriptorCopy).Address;
  }
  return errorIn(Link.Output, "its counters move with each link; add ct_units.ld to the linker "
                              "script");
}

void BoardLinker::checkClock() const {
  const auto Ticks = [](const std::string &File) {
    return StringRef(expectedToOptional(readFile(File)).value_or("")).contains("ct_clock_tick");
  };
  if (Runtime->settings().needsTicks() && none_of(Link.Files, Ticks) && none_of(Objects, Ticks))
    errs() << "ct-cc: warning: nothing calls ct_clock_tick, so the clock may miss whole periods; "
              "name an instrumented function, as in `clock-tick: SysTick_Handler`\n";
}

void BoardLinker::checkCounters() const {
  const auto IsPiece = [](StringRef Name) { return Name.starts_with("ct_c_"); };
  if (Program->Units.empty() && any_of(Program->Symbols.keys(), IsPiece))
    errs() << Link.Output << ": warning: its linker script discards the section "
           << CT_DESCRIPTOR_SECTION << ", without which its counters cannot be read\n";
  if (!Program->OddSection.empty() && With.Settings.CounterSection.empty())
    errs() << Link.Output << ": warning: its linker script puts counters into "
           << Program->OddSection << "; unless start-up clears that, they will hold garbage. "
           << "With --counter-section=.ct_counters, the script can place them itself\n";
}

Expected<int> BoardLinker::run() {
  const auto Compile = [&](StringRef Name, StringRef Text) {
    return Runtime->compileText(Name, Text);
  };
  if (asksForTests(With.Settings.Runtime) && runtime())
    if (Error Failure = testGlueArguments(Link, /*IsHosted=*/false, Compile).moveInto(Glue))
      return Failure;
  if (Error Failure = link())
    return Failure;
  if (lacksRuntime())
    if (Error Failure = Last.Status == 0 ? tryPorts() : addRuntime())
      return Failure;
  const bool AddsRuntime = !Archives.empty();
  if (Program && Program->OnlyInFile &&
      (Program->IsStripped ? AddsRuntime : Program->readsDescriptors()) && runtime())
    if (Error Failure = addDescriptors())
      return Failure;

  outs() << Last.Output;
  errs() << Last.Messages;
  if (AddsRuntime && GuessesOptions)
    errs() << Link.Output << ": note: none of the files that its link names is known to "
           << With.Database.folder()
           << ", so its runtime has the options of all objects that are\n";
  if (Program)
    checkCounters();
  if (AddsRuntime && Last.Status == 0)
    checkClock();
  if (AddsRuntime && Last.Status != 0) {
    errs() << Runtime->omissions();
    if (const StringRef Advice = adviceOn(Last); !Advice.empty())
      errs() << "ct-cc: note: " << Advice << "\n";
  }
  return Last.Status;
}

} // namespace

Expected<int> linkForBoard(const Setup &With, const LinkLine &Link, const CompilerCommand *Driver) {
  if (Link.MakesProgram && !Link.Files.empty())
    noteLink(With, Link);
  if (!Link.MakesProgram || Link.Files.empty() || !With.Settings.LinkRuntime)
    return statusOf(runLongLine(Link.Command, Streams::Inherited));
  Expected<int> Status = BoardLinker(With, Link, Driver).run();
  // Make must not take the result of an earlier pass for the program.
  if (!Status && sys::fs::is_regular_file(Link.Output) && !sys::fs::is_symlink_file(Link.Output))
    sys::fs::remove(Link.Output);
  return Status;
}

} // namespace ct
