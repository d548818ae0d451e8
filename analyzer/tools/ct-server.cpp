// ct-server SOURCE -o CAPTURE
#include "analyzer/server/ByteSource.h"
#include "analyzer/server/Receive.h"
#include "analyzer/server/Swo.h"
#include "formats/support/Files.h"
#include "formats/support/NumberOption.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;

static cl::OptionCategory Sources("Sources (give one)"), Options("Options");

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

static cl::extrahelp Examples(R"(
EXAMPLES:
  ct-server --serial /dev/ttyUSB0 --baud 921600 -o board.ctc
  ct-server --shm /dev/shm/ct -o app.ctc      and then      CT_CAPTURE=shm:/dev/shm/ct ./app

It stops when the stream ends or on Ctrl-C. The capture can be read at any time.
)");

static ct::OpenedSource openSource() {
  if (!Serial.empty() + !Pipe.empty() + !Listen.empty() + !Connect.empty() + !Shared.empty() != 1)
    return createStringError("give one of --serial, --pipe, --tcp, --connect and --shm");
  if (Baud.getNumOccurrences() && Serial.empty())
    return createStringError("--baud goes with --serial");
  if (Offset.getNumOccurrences() && Shared.empty())
    return createStringError("--offset goes with --shm");
  if (Swo >= ct::ItmDecoder::PortsInPage)
    return createStringError("--swo takes a stimulus port from 0 to 31");
  if (Idle.getNumOccurrences() && !(Idle > 0))
    return createStringError("--idle must be more than 0 seconds");
  for (StringRef Path : {StringRef(Serial), StringRef(Pipe), StringRef(Shared)})
    if (Path != "-" && (Path == Output || sys::fs::equivalent(Path, Output)))
      return createStringError("-o names the source itself; give the capture another name");
  if (!Serial.empty())
    return ct::openSerial(Serial, Baud);
  if (!Pipe.empty())
    return ct::openPipe(Pipe);
  if (!Shared.empty())
    return ct::openSharedMemory(Shared, Offset);
  return Listen.empty() ? ct::connectToTcp(Connect) : ct::listenOnTcp(Listen);
}

int main(int Count, char **Arguments) {
  std::signal(SIGXFSZ, SIG_IGN); // A limit on the size of files is no crash.
  cl::SetVersionPrinter([](raw_ostream &Out) { Out << "ct-server " CT_VERSION "\n"; });
  cl::HideUnrelatedOptions({&Sources, &Options});
  if (!cl::ParseCommandLineOptions(Count, Arguments, "Writes a live stream to a capture\n",
                                   &errs()))
    return 2;
  ct::OpenedSource Source = openSource();
  if (Source && Swo.getNumOccurrences())
    *Source = ct::readSwo(std::move(*Source), Swo);
  Error Failure = Source ? ct::receive(**Source, Output, Idle, errs()) : Source.takeError();
  return Failure ? ct::reportError("ct-server", std::move(Failure)) : 0;
}
