// A compiler's command line, sorted by which pass needs each argument.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_COMPILERCOMMAND_H
#define CT_INSTRUMENTER_TOOLCHAIN_COMPILERCOMMAND_H

#include "instrumenter/toolchain/Words.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <initializer_list>

namespace ct {

class Toolchain;

enum class Role : uint8_t {
  Input,
  Output,
  Stage,        ///< -c, -S
  Dependency,   ///< -MD and its kin
  Preprocessor, ///< -I, -D: has no meaning for preprocessed text
  Presentation, ///< -P, -C, a precompiled header: would spoil the text that we read
  Warning,
  SideOutput, ///< -v, -fstack-usage: wanted once, from the real compile
  Object,     ///< -Wa,..., --coverage: only for a pass that makes an object
  Target,     ///< -m32, --sysroot: the runtime is built with these too
  Dialect,    ///< -std=, -f...: may change the predefined macros
  Link,
  Other
};

struct Argument {
  Role Use = Role::Other;
  Words Text; ///< As it was written.
  /// An option's usual spelling: "-I" for `--include-directory dir`. A value that cannot stand
  /// apart is part of it, as in "-std=c99".
  std::string Name;
  std::string Value;
  std::string Language; ///< Of an input: what -x said, or empty.
};

enum class InputKind : uint8_t {
  Source,    ///< C or C++.
  Module,    ///< The interface of a C++ module.
  Header,    ///< To be precompiled.
  OtherCode, ///< Assembly, Objective-C and so on.
  Linked
};

struct CompilerCommand {
  enum class Goal { Link, Object, Assembly, NoCode };

  const Toolchain *Tools = nullptr; ///< That read it.
  Words Launchers;                  ///< Such as ccache.
  std::string Compiler;
  std::string Directory;
  std::vector<Argument> Arguments;
  Goal Makes = Goal::Link;
  std::string Output; ///< Empty if there is no -o.

  /// Reads @files, whose paths start from `Directory`.
  static llvm::Expected<CompilerCommand> parse(const Words &Command, llvm::StringRef Directory,
                                               const Toolchain &Tools);

  /// The arguments that have one of these roles, in their order.
  Words words(std::initializer_list<Role> Roles) const;
  /// The values of the options with one of these names, in their order.
  Words values(std::initializer_list<llvm::StringRef> Names) const;
  bool has(llvm::StringRef Name) const;
  bool has(llvm::StringRef Name, llvm::StringRef Value) const;
  bool hasPrefix(llvm::StringRef Prefix) const;
  /// The name of the last option that starts with one of these, or nothing.
  llvm::StringRef last(std::initializer_list<llvm::StringRef> Prefixes) const;
  std::vector<const Argument *> inputs() const;

  /// Returns the word that was added.
  std::string prependPreprocessorOption(const std::string &Name, const std::string &Value);
  /// Clang warns of the preprocessor's options on such a command.
  bool isPlainAssembly() const;

  bool isCxxDriver() const;
  bool isCxx(const Argument &Input) const;
};

/// How many words, such as ccache, stand before the compiler.
size_t launchersOf(const Words &Command);

InputKind kindOf(const Argument &Input);
bool isPreprocessed(const Argument &Input);

/// The input with the -x that it needs.
Words inputWords(const Argument &Input);

/// Whether it is named as C or C++ that is yet to be preprocessed.
bool hasSourceExtension(llvm::StringRef Path);

} // namespace ct

#endif
