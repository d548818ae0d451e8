// Command lines, as lists of words.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_WORDS_H
#define CT_INSTRUMENTER_TOOLCHAIN_WORDS_H

#include <string>
#include <vector>

namespace ct {

using Words = std::vector<std::string>;

inline void append(Words &To, const Words &More) { To.insert(To.end(), More.begin(), More.end()); }

} // namespace ct

#endif
