// Users' text stays text in every format. All of these return valid UTF-8.
#ifndef CT_ANALYZER_TEXT_ESCAPE_H
#define CT_ANALYZER_TEXT_ESCAPE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ct {

/// With U+FFFD for bytes that are not UTF-8. llvm::json takes nothing else.
std::string validUtf8(llvm::StringRef Text);

/// For a terminal or a format of lines: control characters but the tab become `\x0a` and the like.
std::string printable(llvm::StringRef Text);

/// For the text or a quoted attribute of an XML or HTML element.
std::string escapeXml(llvm::StringRef Text);

/// For a paragraph or a table cell.
std::string escapeMarkdown(llvm::StringRef Text);

/// Quoted where needed, and behind an apostrophe if a spreadsheet would run it as a formula.
std::string csvCell(llvm::StringRef Text);

} // namespace ct

#endif
