// The results as the page's script reads them. page/types.d.ts describes each shape.
#ifndef CT_ANALYZER_HTML_PAGEDATA_H
#define CT_ANALYZER_HTML_PAGEDATA_H

#include "analyzer/html/HtmlReport.h"
#include "analyzer/text/Escape.h"
#include "llvm/Support/JSON.h"

namespace ct {

llvm::json::Value coverageData(const Coverage &Covered);
llvm::json::Value sourceData(const FileCoverage &File);
llvm::json::Value gapData(llvm::ArrayRef<Gap> Gaps);
llvm::json::Value eventData(const EventResults &Found);

/// The parts of eventData().
llvm::json::Value memoryData(const MemoryResult &Memory, const Recording &Events);
llvm::json::Value stackData(const StackResult &Stacks);
llvm::json::Value taskData(const TaskResult &Tasks);
llvm::json::Value timelineData(const Timeline &Kept, const Recording &Events);
llvm::json::Value waitData(const WaitResult &Waits, const Recording &Events);
llvm::json::Value chainData(const CallChain &Frames);
llvm::json::Value spreadData(const Spread &Times);

/// An object's values in the order of `Keys`, which the first object sets. Others stay as they are.
llvm::json::Value asRow(llvm::json::Value Item, std::vector<std::string> &Keys);

/// A list of objects becomes {"keys": [...], "rows": [[...], ...]}, which the script undoes: each
/// json::Object that is kept takes kilobytes.
template <typename Range, typename Function>
llvm::json::Value jsonList(const Range &Items, Function Convert) {
  std::vector<std::string> Keys;
  llvm::json::Array List;
  List.reserve(std::size(Items));
  for (const auto &Item : Items)
    List.push_back(asRow(Convert(Item), Keys));
  if (Keys.empty())
    return List;
  return llvm::json::Object{{"keys", Keys}, {"rows", std::move(List)}};
}

} // namespace ct

#endif
