// Has Clang read a vendor's keywords as something that it knows.
#ifndef CT_INSTRUMENTER_SOURCE_KEYWORDS_H
#define CT_INSTRUMENTER_SOURCE_KEYWORDS_H

#include "instrumenter/source/Dialect.h"

namespace ct {

/// Where several forms fit, the longest is taken, and the user's before the family's.
void respellKeywords(const CompilerFacts &Compiler, ReadableText &Out);

} // namespace ct

#endif
