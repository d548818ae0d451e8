// The forms in which gaps are written. Each takes them in order.
#ifndef CT_ANALYZER_GAPS_GAPOUTPUT_H
#define CT_ANALYZER_GAPS_GAPOUTPUT_H

#include "analyzer/gaps/Gap.h"
#include "llvm/Support/JSON.h"

namespace ct {

/// "main.c:7", "main.c" or nothing.
std::string placeOf(const Gap &G);

/// Its reason, with the names of its functions.
std::string reasonOf(const Gap &G);

/// "main.c:7: reset: it is naked [not-instrumented]"
std::string describe(const Gap &G);

/// "1 function not instrumented, 2 exemptions"
std::string summarise(llvm::ArrayRef<Gap> Gaps);

/// Takes from the front of `Gaps` those of one kind.
llvm::ArrayRef<Gap> takeOneKind(llvm::ArrayRef<Gap> &Gaps);

void writeGapsText(llvm::raw_ostream &Out, llvm::ArrayRef<Gap> Gaps);
void writeGapsMarkdown(llvm::raw_ostream &Out, llvm::ArrayRef<Gap> Gaps);
/// The attribute "gaps".
void writeGapsJson(llvm::json::OStream &Json, llvm::ArrayRef<Gap> Gaps);
/// As comments.
void writeGapsXml(llvm::raw_ostream &Out, llvm::ArrayRef<Gap> Gaps);

} // namespace ct

#endif
