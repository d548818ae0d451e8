// An option whose number is read as the numbers in users' files are. LLVM's own reads 010 as 8.
#ifndef CT_FORMATS_SUPPORT_NUMBEROPTION_H
#define CT_FORMATS_SUPPORT_NUMBEROPTION_H

#include "formats/support/Numbers.h"
#include "llvm/Support/CommandLine.h"

namespace ct {

template <typename T> struct NumberParser : llvm::cl::parser<T> {
  using llvm::cl::parser<T>::parser;
  bool parse(llvm::cl::Option &Option, llvm::StringRef, llvm::StringRef Text, T &Value) {
    return !parseNumberInto(Text, Value) &&
           Option.error("'" + Text + "' is not a number; write it in decimal, or in hex after 0x");
  }
};

template <typename T> using NumberOption = llvm::cl::opt<T, false, NumberParser<T>>;

} // namespace ct

#endif
