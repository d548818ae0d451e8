// Turns the bytes of a file into text and lines, however it was saved.
#ifndef CT_FORMATS_SUPPORT_TEXT_H
#define CT_FORMATS_SUPPORT_TEXT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

/// `Bytes` without a byte order mark or, if they are UTF-16, their UTF-8, which `Storage` keeps.
llvm::StringRef decodeText(llvm::StringRef Bytes, std::string &Storage);

/// Nothing if `Charset` is empty or unknown, or `Bytes` are not in it.
std::optional<std::string> convertToUtf8(llvm::StringRef Bytes, llvm::StringRef Charset);

/// For a source, or a line of one, that a compiler has read as it is.
llvm::StringRef withoutByteOrderMark(llvm::StringRef Text);

/// Takes a line off `Rest`, and gives it without its end: LF, CRLF or CR.
llvm::StringRef takeLine(llvm::StringRef &Rest);

/// The lines of a source as a compiler counts them.
std::vector<llvm::StringRef> splitLines(llvm::StringRef Text);

bool isCName(llvm::StringRef Name);

/// A file that people edit, decoded and with "\n" at the ends of lines.
/// Refuses one of more than `Limit` bytes.
llvm::Expected<std::string> readTextFile(llvm::StringRef Path, size_t Limit = 16 << 20);

} // namespace ct

#endif
