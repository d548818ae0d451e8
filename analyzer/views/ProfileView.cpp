// ct-report profile
#include "analyzer/profile/HotFunctions.h"
#include "analyzer/profile/ProfileAnalysis.h"
#include "analyzer/profile/ProfileReport.h"
#include "analyzer/views/EventViews.h"
#include "analyzer/views/View.h"
#include "formats/support/NumberOption.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("profile", "Calls and times of each function, and who called whom");
cl::opt<bool> ByTask("by-task", cl::desc("Give the figures for each task and interrupt"),
                     cl::sub(Command), cl::cat(reportOptions()));
NumberOption<unsigned> Top("top",
                           cl::desc("Rows of each table in text and Markdown (default 40; 0: all)"),
                           cl::value_desc("N"), cl::init(40), cl::sub(Command),
                           cl::cat(reportOptions()));

template <auto Write>
void laidOut(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events) {
  Write(Out, Profile, Events, {ByTask, Top ? size_t{Top} : SIZE_MAX});
}

/// Flame graph tools take no comments, so the note goes to standard error.
void folded(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events) {
  writeFoldedStacks(Out, Profile, Events);
  if (Events.Timed && !Profile.Functions.empty())
    errs() << "ct-report: " << costNote(Profile, Events) << '\n';
}

void rules(raw_ostream &Out, const ProfileResult &Profile, const Recording &Events) {
  writeRules(Out, findHotFunctions(Profile, Events), Events);
}

Expected<Verdict> run() {
  static constexpr Format<decltype(writeProfileJson)> Formats[] = {
      {"text", laidOut<writeProfileText>},
      {"json", writeProfileJson},
      {"folded", folded},
      {"rules", rules},
      {"csv", laidOut<writeProfileCsv>},
      {"markdown", laidOut<writeProfileMarkdown>}};
  ProfileResult Profile;
  EventInputs In(figure::Profile);
  if (Error Failure = In.report<ProfileAnalysis>(Formats, Profile))
    return Failure;
  return judge({}, In.gaps());
}

} // namespace

extern const View ProfileView;
const View ProfileView{Command, run};

} // namespace ct
