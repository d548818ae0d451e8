// The results as the page's script reads them. page/types.d.ts describes each shape.
#ifndef CT_ANALYZER_HTML_PAGEDATA_H
#define CT_ANALYZER_HTML_PAGEDATA_H

#include "analyzer/html/HtmlReport.h"
#include "analyzer/text/Escape.h"
#include "llvm/Support/JSON.h"

namespace ct {

llvm::json::Value coverageData(const Coverage &Covered);
llvm::json::Value sourceData(const FileCoverage &File);
llvm::json::Value eventData(const HtmlContent &Content);

template <typename Range, typename Function>
llvm::json::Array jsonList(const Range &Items, Function Convert) {
  llvm::json::Array List;
  List.reserve(std::size(Items));
  for (const auto &Item : Items)
    List.push_back(Convert(Item));
  return List;
}

} // namespace ct

#endif
