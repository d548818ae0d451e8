// ct-report plan
#include "analyzer/plan/PlanReport.h"
#include "analyzer/views/View.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("plan", "Say which probes, in how many builds, fit a chip's spare room");

cl::opt<std::string> Flash("flash", cl::desc("The flash that the plain program leaves free"),
                           cl::value_desc("BYTES"), cl::sub(Command), cl::cat(reportOptions()));
cl::opt<std::string> Ram("ram", cl::desc("The RAM that it leaves free"), cl::value_desc("BYTES"),
                         cl::sub(Command), cl::cat(reportOptions()));
cl::opt<ProbeKind> Probe("probe", cl::desc("Plan for this kind of probe only"),
                         cl::values(clEnumValN(ProbeKind::Flag, "flag", "a byte each"),
                                    clEnumValN(ProbeKind::Bit, "bit", "a bit each"),
                                    clEnumValN(ProbeKind::Count, "count", "hit counts"),
                                    clEnumValN(ProbeKind::Atomic, "atomic", "that lose no hit"),
                                    clEnumValN(ProbeKind::Tag, "tag", "an event for each hit")),
                         cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> Lean("lean", cl::desc("Plan for ct-cc --lean"), cl::sub(Command),
                   cl::cat(reportOptions()));

Expected<int64_t> roomOf(const cl::opt<std::string> &Option) {
  if (!Option.getNumOccurrences())
    return Size::Unlimited;
  if (const std::optional<uint64_t> Bytes = parseSize(Option))
    return *Bytes;
  return createStringError("--" + Option.ArgStr + ": '" + Option +
                           "' is not a size; write 4096, 0x1000, 4K or 4KiB");
}

Expected<Verdict> run() {
  if (Error Failure = chooseFormat({"text", "json"}).takeError())
    return Failure;
  if (!Flash.getNumOccurrences() && !Ram.getNumOccurrences())
    return createStringError("say how much room there is, as in --flash 16K --ram 2K");
  PlanRequest Request{.Lean = Lean};
  if (Error Failure = joinErrors(roomOf(Flash).moveInto(Request.Room.Flash),
                                 roomOf(Ram).moveInto(Request.Room.Ram)))
    return Failure;
  if (Probe.getNumOccurrences())
    Request.Probe = Probe;

  Expected<Inputs> In = openInputs(DatabaseUse::Enough);
  if (!In)
    return In.takeError();
  const InputOptions &Named = In->options();
  if (Named.Databases.size() > 1)
    return createStringError("a plan is for one build; give --db once");
  Request.Database = realPath(Named.Databases.front());
  Request.Root = realPath(In->project().root());
  if (!Named.Program.empty())
    Request.Program = realPath(Named.Program);
  for (const std::string &Capture : Named.Captures)
    Request.Captures.push_back(absolutePath(Capture));

  Expected<FitPlan> Plan = planToFit(Request);
  if (!Plan)
    return Plan.takeError();
  if (isFormat("json"))
    if (Error Failure = In->noteCaptures())
      return Failure;
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        if (isFormat("json"))
          writePlanJson(*Plan, provenanceOf(*In), Out);
        else
          writePlanText(*Plan, Out);
        return Error::success();
      }))
    return Failure;
  return Plan->Builds.empty() ? Verdict::GateFailed : Verdict::Passed;
}

} // namespace

extern const View PlanView;
const View PlanView{Command, run};

} // namespace ct
