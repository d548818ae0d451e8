#include "analyzer/gaps/GapOutput.h"
#include "analyzer/html/PageData.h"

using namespace llvm;

namespace ct {

static json::Value gapRow(const Gap &G) {
  return json::Object{{"file", validUtf8(G.File)},
                      {"line", G.Line},
                      {"what", validUtf8(G.What)},
                      {"reason", validUtf8(G.Reason)},
                      {"names", jsonList(G.Names, validUtf8)},
                      {"accepted", G.IsExempt},
                      {"time", G.Time}};
}

json::Value gapData(ArrayRef<Gap> Gaps) {
  std::vector<ArrayRef<Gap>> Kinds;
  for (ArrayRef<Gap> Rest = Gaps; !Rest.empty();)
    Kinds.push_back(takeOneKind(Rest));
  const auto Section = [](ArrayRef<Gap> All) {
    return json::Object{{"title", kindOf(All[0]).Title},
                        {"meaning", kindOf(All[0]).Meaning},
                        {"gaps", jsonList(All, gapRow)}};
  };
  const auto Banner = [&](Figures Shown, bool OnlyOfAllFiles = false) {
    std::vector<Gap> Own = gapsAffecting(Gaps, Shown);
    erase_if(Own, [&](const Gap &G) {
      return G.Kind == Gap::Remark || (OnlyOfAllFiles && !G.File.empty());
    });
    return summarise(Own);
  };
  return json::Object{
      {"sections", jsonList(Kinds, Section)},
      {"banners", json::Object{{"summary", Banner(figure::Coverage | figure::Events)},
                               {"files", Banner(figure::Coverage)},
                               {"source", Banner(figure::Coverage, true)},
                               {"memory", Banner(figure::Memory)},
                               {"timeline", Banner(figure::Tasks)},
                               {"waits", Banner(figure::Tasks)},
                               {"profile", Banner(figure::Profile)}}}};
}

} // namespace ct
