#include "formats/support/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

char DiagnosticError::ID;

std::string Place::text() const {
  return Path + (Line ? ":" + utostr(Line) : "") + (Line && Column ? ":" + utostr(Column) : "");
}

raw_ostream &operator<<(raw_ostream &Out, const Diagnostic &Message) {
  StringRef Level = Message.Level == Diagnostic::Error     ? "error"
                    : Message.Level == Diagnostic::Warning ? "warning"
                                                           : "note";
  return Out << Message.At.text() << ": " << Level << ": " << StringRef(Message.Text).rtrim();
}

Error errorAt(Place At, const Twine &Cause) {
  return make_error<DiagnosticError>(Diagnostic{std::move(At), Diagnostic::Error, Cause.str()});
}

int reportError(StringRef Tool, Error Failure) {
  handleAllErrors(
      std::move(Failure), [](const DiagnosticError &Placed) { errs() << Placed.Message << "\n"; },
      [&](const ErrorInfoBase &Other) {
        errs() << Diagnostic{{Tool.str()}, Diagnostic::Error, Other.message()} << "\n";
      });
  return 2;
}

} // namespace ct
