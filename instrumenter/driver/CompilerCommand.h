// A command line of a compiler with GCC's options, sorted by which pass needs each argument.
#ifndef CT_INSTRUMENTER_DRIVER_COMPILERCOMMAND_H
#define CT_INSTRUMENTER_DRIVER_COMPILERCOMMAND_H

#include "instrumenter/driver/Process.h"
#include <initializer_list>

namespace ct {

enum class Role : uint8_t {
  Input,
  Output,
  Stage,        ///< -c, -S
  Dependency,   ///< -MD and its kin
  Preprocessor, ///< -I, -D: has no meaning for preprocessed text
  Presentation, ///< -P, -C, a precompiled header: would spoil the text that we read
  Warning,
  SideOutput, ///< -v, -fstack-usage: wanted once, from the real compile
  Target,     ///< -m32, --sysroot: the runtime is built with these too
  Dialect,    ///< -std=, -f...: may change the predefined macros
  Link,
  Other
};

struct Argument {
  Role Use = Role::Other;
  Words Text;
  std::string Language; ///< Of an input: what -x said, or empty.
};

struct CompilerCommand {
  enum class Goal { Link, Object, Assembly, NoCode };

  Words Launchers; ///< Such as ccache.
  std::string Compiler;
  std::string Directory;
  std::vector<Argument> Arguments;
  Goal Makes = Goal::Link;
  std::string Output; ///< Empty if there is no -o.

  /// Reads @files, whose paths start from `Directory`.
  static llvm::Expected<CompilerCommand> parse(const Words &Command, llvm::StringRef Directory);

  /// The arguments that have one of these roles, in their order.
  Words words(std::initializer_list<Role> Roles) const;
  bool has(llvm::StringRef Flag) const;
  bool hasPrefix(llvm::StringRef Prefix) const;
  std::vector<const Argument *> inputs() const;

  bool isCxxDriver() const;
  /// Whether the input is C or C++ in a file, and not assembly, a header or an object.
  bool isSource(const Argument &Input) const;
  bool isCxx(const Argument &Input) const;
  bool isPreprocessed(const Argument &Input) const;
};

/// The input with the -x that it needs.
Words inputWords(const Argument &Input);

bool hasSourceExtension(llvm::StringRef Path);

} // namespace ct

#endif
