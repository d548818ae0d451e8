// A message about a place in a file.
#ifndef CT_FORMATS_SUPPORT_DIAGNOSTIC_H
#define CT_FORMATS_SUPPORT_DIAGNOSTIC_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include <string>

namespace ct {

/// A line or column of 0 is not known.
struct Place {
  std::string Path;
  unsigned Line = 0, Column = 0;
  /// "main.c:7:3"
  std::string text() const;
};

struct Diagnostic {
  enum Severity : uint8_t { Note, Warning, Error };
  Place At;
  Severity Level = Warning;
  std::string Text;
};

/// "main.c:7:3: warning: text", with no line end.
llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Diagnostic &Message);

class DiagnosticError : public llvm::ErrorInfo<DiagnosticError> {
public:
  explicit DiagnosticError(Diagnostic Message) : Message(std::move(Message)) {}
  void log(llvm::raw_ostream &Out) const override { Out << Message; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  static char ID;
  Diagnostic Message;
};

llvm::Error errorAt(Place At, const llvm::Twine &Cause);
inline llvm::Error errorAt(llvm::StringRef Path, unsigned Line, unsigned Column,
                           const llvm::Twine &Cause) {
  return errorAt({Path.str(), Line, Column}, Cause);
}
inline llvm::Error errorIn(llvm::StringRef Path, const llvm::Twine &Cause) {
  return errorAt(Path, 0, 0, Cause);
}

/// Prints to standard error, under the name of `Tool` where an error has no place of its own.
/// Returns 2, the exit status for bad usage or input.
int reportError(llvm::StringRef Tool, llvm::Error Failure);

} // namespace ct

#endif
