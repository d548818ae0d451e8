#include "analyzer/views/EventViews.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {

static cl::opt<std::string> RtosMap("rtos-map",
                                    cl::desc("Names for task IDs: 'number, name' lines"),
                                    cl::value_desc("FILE"), cl::sub(cl::SubCommand::getAll()),
                                    cl::cat(reportOptions()));

Expected<std::unique_ptr<EventReader>> makeEventReader(const Inputs &In) {
  Expected<NameMap> Names = RtosMap.empty() ? NameMap() : readNameMap(RtosMap);
  if (!Names)
    return Names.takeError();
  return std::make_unique<EventReader>(In.project(), In.options().Program, std::move(*Names));
}

Error EventInputs::open() {
  if (Error Failure = openInputs(DatabaseUse::Optional).moveInto(In))
    return Failure;
  return makeEventReader(*In).moveInto(Reader);
}

void EventInputs::printWarnings() const {
  outs().flush();
  const Recording &Events = Reader->recording();
  for (const StreamWarning &Warning : Events.Warnings)
    if (Warning.Kind != DamagedCapture) // Inputs has printed those.
      errs() << "ct-report: warning: " << printable(describe(Warning, Events)) << '\n';
}

} // namespace ct
