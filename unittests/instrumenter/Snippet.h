// Takes a few lines of C or C++ through the stages, with no compiler and no file.
#ifndef CT_UNITTESTS_INSTRUMENTER_SNIPPET_H
#define CT_UNITTESTS_INSTRUMENTER_SNIPPET_H

#include "instrumenter/Instrument.h"
#include "instrumenter/toolchain/Toolchain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"
#include "gmock/gmock.h"

namespace ct {

struct Snippet {
  explicit Snippet(llvm::StringRef Text, llvm::StringRef Standard = "gnu11",
                   const Toolchain &Tools = clangToolchain()) {
    const bool IsCxx = Standard.contains("++");
    Request.Preprocessed = "# 1 \"a.c\"\n" + Text.str() + "\n";
    Request.Source = "a.c";
    Request.Files = {"/no/such/project", "/no/such/project"};
    Request.Compiler = Tools.describe(PredefinedMacros(""), CompilerCommand(), IsCxx);
    Request.Compiler.Triple = "x86_64-unknown-linux-gnu";
    Request.Compiler.ParseFlags = {"-std=" + Standard.str()};
  }

  UnitRequest request() const {
    UnitRequest Made = Request;
    Made.SettingsFor = [Chosen = Settings](const FileNames &, llvm::StringRef) { return Chosen; };
    return Made;
  }
  InstrumentedUnit instrumented() const { return llvm::cantFail(instrumentUnit(request())); }
  UnitRecord record() const { return instrumented().Record; }

  /// The snippet with its edits, in which a flag's probe reads P0, P1 and so on.
  std::string text() const {
    std::string All =
        llvm::cantFail(instrumented().Render(/*FirstTag=*/1, instrumented().Record.Stamp));
    std::string Own = llvm::StringRef(All).rsplit("\"a.c\"\n").second.rtrim().str();
    const llvm::Regex Flag(R"(\(void\)\(ct_c\.b\[([^]]+)\]=1\))");
    while (Flag.match(Own))
      Own = Flag.sub("P\\1", Own);
    return Own;
  }

  /// "what: reason" of each thing that is not measured.
  std::vector<std::string> skips() const {
    std::vector<std::string> Found;
    for (const Skip &S : record().Skips)
      Found.push_back(S.What + ": " + S.Reason);
    return Found;
  }

  UnitRequest Request;
  FunctionSettings Settings{.Level = CoverageLevel::MCDC};
};

/// A function of the ints a, b and c, beside `int g(int)`.
inline Snippet inFunction(llvm::StringRef Body, llvm::StringRef Standard = "gnu11",
                          const Toolchain &Tools = clangToolchain()) {
  return Snippet("int g(int);\nvoid f(int a, int b, int c) {" + Body.str() + "}", Standard, Tools);
}

} // namespace ct

#endif
