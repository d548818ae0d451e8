// Has Clang read a vendor's keywords as something that it knows.
#ifndef CT_INSTRUMENTER_SOURCE_KEYWORDS_H
#define CT_INSTRUMENTER_SOURCE_KEYWORDS_H

#include "instrumenter/source/Dialect.h"

namespace ct {

void respellKeywords(const std::map<std::string, std::string> &Keywords, ReadableText &Out);

} // namespace ct

#endif
