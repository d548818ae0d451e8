// ct-server SOURCE -o CAPTURE
#include "analyzer/live/LiveView.h"
#include "analyzer/probe/ProbeSession.h"
#include "analyzer/server/ByteSource.h"
#include "analyzer/server/Receive.h"
#include "analyzer/server/Swo.h"
#include "formats/support/Files.h"
#include "formats/support/NumberOption.h"
#include "formats/support/Output.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;

static cl::OptionCategory Sources("Sources (give one)"), Options("Options"), ForGdb("With --gdb");

static cl::opt<std::string> Gdb("gdb", cl::desc("Read the target's RAM through a GDB server"),
                                cl::value_desc("[ADDRESS:]PORT"), cl::cat(Sources));
static cl::opt<std::string> Serial("serial", cl::desc("A serial device"), cl::value_desc("DEVICE"),
                                   cl::cat(Sources));
static cl::opt<std::string> Pipe("pipe", cl::desc("A named pipe, made if missing, or - for input"),
                                 cl::value_desc("PATH"), cl::cat(Sources));
static cl::opt<std::string> Listen("tcp", cl::desc("Listen for a connection (default on loopback)"),
                                   cl::value_desc("[ADDRESS:]PORT"), cl::cat(Sources));
static cl::opt<std::string> Connect("connect", cl::desc("Connect to an emulator or debug server"),
                                    cl::value_desc("[ADDRESS:]PORT"), cl::cat(Sources));
static cl::opt<std::string> Shared("shm", cl::desc("A ring in shared memory, made if missing"),
                                   cl::value_desc("FILE"), cl::cat(Sources));

static cl::opt<std::string> Output("o", cl::desc("The capture to write"), cl::value_desc("FILE"),
                                   cl::Required, cl::cat(Options));
static ct::NumberOption<unsigned> Baud("baud", cl::desc("For --serial (default 115200)"),
                                       cl::init(115200), cl::value_desc("N"), cl::cat(Options));
static ct::NumberOption<unsigned long long>
    Offset("offset", cl::desc("For --shm: where in the file the ring is"), cl::value_desc("N"),
           cl::cat(Options));
static ct::NumberOption<unsigned> Swo("swo", cl::desc("The source carries SWO: read this ITM port"),
                                      cl::value_desc("PORT"), cl::cat(Options));
static cl::opt<double> Idle("idle", cl::desc("Stop after this long without data"),
                            cl::value_desc("SECONDS"), cl::cat(Options));
static cl::opt<bool> Live("live", cl::desc("Show loads, the heap and coverage as the target runs"),
                          cl::cat(Options));
static cl::opt<double> Refresh("refresh", cl::desc("For --live: how often (default 1)"),
                               cl::init(1), cl::value_desc("SECONDS"), cl::cat(Options));
static cl::list<std::string> Databases("db", cl::desc("For --live: a site database (default .ct)"),
                                       cl::value_desc("DIR"), cl::cat(Options));

static cl::opt<std::string> Elf("elf", cl::desc("The program that the target runs"),
                                cl::value_desc("FILE"), cl::cat(ForGdb));
static cl::list<std::string> Until("until", cl::desc("Run until this function is called"),
                                   cl::value_desc("FUNCTION"), cl::cat(ForGdb));
static cl::opt<std::string> For("for", cl::desc("Run for this long, such as 30s, or 'forever'"),
                                cl::value_desc("TIME"), cl::cat(ForGdb));
static cl::opt<bool> Reset("reset", cl::desc("Reset the target first"), cl::cat(ForGdb));
static cl::opt<std::string> ResetCommand("reset-command",
                                         cl::desc("Reset it first with this monitor command"),
                                         cl::value_desc("TEXT"), cl::cat(ForGdb));
static cl::list<std::string> TestStarts("test-start",
                                        cl::desc("Each call starts a test, named by argument N"),
                                        cl::value_desc("FUNCTION[:N]"), cl::cat(ForGdb));
static cl::list<std::string> TestEnds("test-end", cl::desc("Each call ends a test"),
                                      cl::value_desc("FUNCTION[:N]"), cl::cat(ForGdb));
static cl::list<std::string>
    Patched("patched", cl::desc("A section or variable that may differ from the file"),
            cl::value_desc("NAME"), cl::cat(ForGdb));
static cl::opt<bool> NoDrain("no-drain", cl::desc("Do not halt to empty the event buffer"),
                             cl::cat(ForGdb));
static cl::opt<bool> IgnoreFaults("ignore-faults", cl::desc("Run on after a fault"),
                                  cl::cat(ForGdb));

static cl::extrahelp Examples(R"(
EXAMPLES:
  ct-server --gdb 3333 --elf app.elf --reset --until tests_done -o run.ctc
  ct-server --serial /dev/ttyUSB0 --baud 921600 --live -o board.ctc
  ct-server --shm /dev/shm/ct -o app.ctc      and then      CT_CAPTURE=shm:/dev/shm/ct ./app

It stops when the stream ends or on Ctrl-C. The capture can be read at any time.
)");

static Error checkOptions() {
  if (!Gdb.empty() + !Serial.empty() + !Pipe.empty() + !Listen.empty() + !Connect.empty() +
          !Shared.empty() !=
      1)
    return createStringError("give one of --gdb, --serial, --pipe, --tcp, --connect and --shm");
  for (const auto &Entry : cl::getRegisteredOptions())
    if (const cl::Option &Option = *Entry.second;
        Gdb.empty() && Option.getNumOccurrences() && is_contained(Option.Categories, &ForGdb))
      return createStringError("--" + Option.ArgStr + " goes with --gdb");
  if (!Gdb.empty() && Elf.empty())
    return createStringError("--gdb needs --elf, with the program that the target runs");
  if (!Gdb.empty() && Swo.getNumOccurrences())
    return createStringError(
        "--swo does not go with --gdb; give the server's SWO port to --connect");
  if (Baud.getNumOccurrences() && Serial.empty())
    return createStringError("--baud goes with --serial");
  if (Offset.getNumOccurrences() && Shared.empty())
    return createStringError("--offset goes with --shm");
  if (Swo >= ct::ItmDecoder::PortsInPage)
    return createStringError("--swo takes a stimulus port from 0 to 31");
  if (Idle.getNumOccurrences() && !(Idle > 0))
    return createStringError("--idle must be more than 0 seconds");
  if (!Live && (Refresh.getNumOccurrences() || !Databases.empty()))
    return createStringError("--refresh and --db go with --live");
  if (!(Refresh >= 0.1 && Refresh <= 86400))
    return createStringError("--refresh takes from 0.1 to 86400 seconds");
  if (Live && (Output == "-" || !ct::replaceableFile(Output)))
    return createStringError("--live reads the capture back, so -o must name a plain file");
  for (StringRef Path : {StringRef(Serial), StringRef(Pipe), StringRef(Shared), StringRef(Elf)})
    if (Path != "-" && (Path == Output || sys::fs::equivalent(Path, Output)))
      return createStringError("-o names the source itself; give the capture another name");
  return Error::success();
}

static ct::OpenedSource openSource() {
  if (!Serial.empty())
    return ct::openSerial(Serial, Baud);
  if (!Pipe.empty())
    return ct::openPipe(Pipe);
  if (!Shared.empty())
    return ct::openSharedMemory(Shared, Offset);
  return Listen.empty() ? ct::connectToTcp(Connect) : ct::listenOnTcp(Listen);
}

static Error serve() {
  if (Error Failure = checkOptions())
    return Failure;
  std::unique_ptr<ct::LiveView> View;
  if (Live) {
    const ct::InputOptions Shown{{Output}, Databases, Elf};
    if (!Databases.empty())
      if (Error Failure = ct::Inputs::open(Shown, ct::DatabaseUse::Required).takeError())
        return Failure;
    View = std::make_unique<ct::LiveView>(Shown, Refresh);
  }
  raw_ostream &Status = View ? static_cast<raw_ostream &>(*View) : errs();
  if (!Gdb.empty()) {
    ct::ProbeOptions Probe{.Server = Gdb,
                           .Elf = Elf,
                           .Output = Output,
                           .For = For,
                           .ResetCommand = ResetCommand,
                           .Until = Until,
                           .TestStarts = TestStarts,
                           .TestEnds = TestEnds,
                           .Patched = Patched,
                           .Resets = Reset || !ResetCommand.empty(),
                           .Drains = !NoDrain,
                           .WatchesFaults = !IgnoreFaults};
    // The glue of --by-test clears the counters after each call of these. Ends alone are enough
    // only for a runner whose starts it cannot see.
    const bool IsGlues = TestEnds.size() == 1 && TestEnds[0] == "ct_test_ends:1";
    if (TestStarts.empty() && (TestEnds.empty() || IsGlues) &&
        StringRef(expectedToOptional(ct::readFile(Elf)).value_or(""))
            .contains(IsGlues ? "__wrap_setUp" : "ct_test_starts")) {
      Probe.TestStarts = {"ct_test_starts:1"};
      Probe.TestEnds = {"ct_test_ends:1"};
    }
    if (Idle.getNumOccurrences())
      Probe.Patience = Idle;
    if (Live && For.empty() && Until.empty())
      Probe.For = "forever";
    return ct::captureThroughProbe(Probe, Status, View.get());
  }
  ct::OpenedSource Source = openSource();
  if (Source && Swo.getNumOccurrences())
    *Source = ct::readSwo(std::move(*Source), Swo);
  return Source ? ct::receive(**Source, Output, Idle, Status, View.get()) : Source.takeError();
}

int main(int Count, char **Arguments) {
  std::signal(SIGXFSZ, SIG_IGN); // A limit on the size of files is no crash.
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "ct-server " CT_VERSION "\n"; });
  cl::HideUnrelatedOptions({&Sources, &Options, &ForGdb});
  if (!cl::ParseCommandLineOptions(Count, Arguments, "Writes what a target gives to a capture\n",
                                   &errs()))
    return 2;
  Error Failure = serve();
  const int Status = Failure ? ct::reportError("ct-server", std::move(Failure)) : 0;
  // The status is the capture's, whether or not anyone still reads the messages and the view.
  for (raw_fd_ostream *Stream : {&outs(), &errs()}) {
    Stream->flush();
    Stream->clear_error();
  }
  return Status;
}
