#include "instrumenter/source/Keywords.h"

namespace ct {

void respellKeywords(const std::map<std::string, std::string> &Keywords, ReadableText &Out) {
  for (const auto &[Keyword, Read] : Keywords)
    Out.Preamble += "#define " + Keyword + " " + Read + "\n";
}

} // namespace ct
