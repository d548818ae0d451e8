// ct-report merge
#include "analyzer/input/CaptureMerger.h"
#include "analyzer/input/Inputs.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("merge", "Fold many captures into one file, which any view reads");

cl::opt<bool> CarryOver("carry-over",
                        cl::desc("Take captures of earlier builds too, and keep the builds apart"),
                        cl::sub(Command), cl::cat(reportOptions()));

Expected<Verdict> run() {
  if (Error Failure = chooseFormat({"capture"}).takeError())
    return Failure;
  if (outputPath() == "-" && outs().is_displayed())
    return createStringError("a merged capture is not text; name a file with -o");
  Expected<Inputs> In = openInputs(DatabaseUse::Required, /*OutputMayBeAnInput=*/true, CarryOver);
  if (!In)
    return In.takeError();
  CaptureMerger Merger(In->project());
  if (Error Failure = In->read({&Merger}))
    return Failure;
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        Merger.finish(Out);
        return Error::success();
      }))
    return Failure;
  return judge({}, In->gaps());
}

} // namespace

extern const View MergeView;
const View MergeView{Command, run};

} // namespace ct
