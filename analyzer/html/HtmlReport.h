// The whole of a run as one page that needs no other file.
#ifndef CT_ANALYZER_HTML_HTMLREPORT_H
#define CT_ANALYZER_HTML_HTMLREPORT_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/provenance/Provenance.h"
#include "analyzer/views/EventResults.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

struct HtmlContent {
  std::string Title;
  std::vector<std::string> Captures;
  llvm::ArrayRef<Gap> Gaps; ///< Of all the views.
  const Coverage &Covered;
  const EventResults &Found;
  const Provenance &MadeFrom;
};

void writeHtmlReport(llvm::raw_ostream &Out, const HtmlContent &Content);

} // namespace ct

#endif
