// All that differs between families of compilers: their options, the lines of each pass, and what
// generated code may use. A new family is one file, and one line in Families.cpp.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_TOOLCHAIN_H
#define CT_INSTRUMENTER_TOOLCHAIN_TOOLCHAIN_H

#include "instrumenter/toolchain/CompilerCommand.h"
#include "instrumenter/toolchain/CompilerFacts.h"
#include "instrumenter/toolchain/ObjectSymbols.h"
#include "instrumenter/toolchain/PredefinedMacros.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace ct {

/// One source of a command.
struct SourceCommand {
  const CompilerCommand &Command;
  const Argument &Source;
  std::string OwnHeaders; ///< The folder of ct.h.
};

/// By itself, a compiler of which nothing is known but that it takes -E, -c and -o.
class Toolchain {
public:
  virtual ~Toolchain() = default;

  virtual bool recognises(const PredefinedMacros &) const { return true; }

  /// Such as "GCC 12.2.0"; empty if its macros do not say.
  virtual std::string version(const PredefinedMacros &Defined) const {
    return Defined.text("__VERSION__").trim("\" ").str();
  }

  /// Fills in the arguments, the goal and the output of `Command`.
  virtual void readArguments(llvm::ArrayRef<const char *> Given, CompilerCommand &Command) const;

  /// Makes the compiler print its predefined macros.
  virtual Words macroQuery(const CompilerCommand &Command, bool IsCxx) const;
  /// From what else that query made it say, as GCC's preprocessor does under -v.
  virtual Words systemFolders(llvm::StringRef Messages) const;
  virtual CompilerFacts describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                                 bool IsCxx) const;

  /// Takes away what cannot be used in this preprocessed text.
  virtual void limitAbilities(llvm::StringRef /*Text*/, Abilities &) const {}

  enum class Product { Object, Assembly, CText, CxxText };
  /// The ending of such a file's name, without the dot. The texts are preprocessed.
  virtual llvm::StringRef extension(Product Kind) const;
  /// Where `Command` leaves the code of `Source`. Empty if that is a temporary file.
  virtual std::string productOf(const CompilerCommand &Command, const Argument &Source) const;
  /// What a link makes, whether or not -o names it.
  virtual std::string programOf(const CompilerCommand &Link) const;
  /// The files that a link may take code from and does not name by their paths. Some may not exist.
  virtual Words librariesOf(const CompilerCommand &Link) const;
  /// Goes before preprocessed text whose file has another ending.
  virtual Words textFlags(bool /*IsCxx*/) const { return {}; }
  /// Puts a folder on the include path, after the user's own.
  virtual Words includeFlags(llvm::StringRef Folder) const { return {"-I" + Folder.str()}; }
  /// Goes on a line that has lost its sources, and so holds options of no use.
  virtual Words leftoverFlags() const { return {}; }

  /// If not, only a compile of the original gives the right dependency file.
  virtual bool writesDependenciesWhilePreprocessing() const { return false; }
  /// Gives the dependency file that `Command` asks for, when it makes `Output`.
  virtual Words dependencyFlags(const CompilerCommand &Command, llvm::StringRef Output) const;

  /// Prints the preprocessed text.
  virtual Words preprocessLine(const SourceCommand &Unit, const Words &Dependencies) const;
  /// Compiles the original as the user's command would.
  virtual Words originalLine(const SourceCommand &Unit, const Words &Dependencies,
                             llvm::StringRef Output) const;
  /// Gives the original's messages without compiling it, if that shows whether the user's own build
  /// would fail. `Text` is the preprocessed source.
  virtual std::optional<Words> quickCheckLine(const SourceCommand &,
                                              llvm::StringRef /*Text*/) const {
    return std::nullopt;
  }
  /// Gives all its messages. Writes nothing but `Output` and files beside it.
  virtual Words fullCheckLine(const SourceCommand &Unit, llvm::StringRef Output) const;
  /// Compiles instrumented text: the user's command less what is for the preprocessor, with
  /// warnings off. It lacks the input and the output.
  virtual Words instrumentedLine(const CompilerCommand &Command) const;

  /// The same, but it makes an object that readObject can read, and nothing else.
  virtual Words comparisonLine(const CompilerCommand &Command, bool Optimised) const;
  /// Gives nothing if the bytes do not show the symbols.
  virtual std::optional<ObjectSymbols> readObject(llvm::StringRef /*Bytes*/) const {
    return std::nullopt;
  }

protected:
  /// The compiler, with the options that every pass over the original has.
  Words originalFlags(const SourceCommand &Unit) const;
  static const char *stageFlag(const CompilerCommand &Command);
};

/// The family that knows this compiler, or else genericToolchain().
const Toolchain &toolchainFor(const PredefinedMacros &Defined);

const Toolchain &genericToolchain();
const Toolchain &gccToolchain();
const Toolchain &clangToolchain();
const Toolchain &sdccToolchain();
const Toolchain &tinyCToolchain();

std::string withExtension(llvm::StringRef Path, llvm::StringRef Extension);

} // namespace ct

#endif
