// The command line that ct-cc and ct-instrument have in common.
#ifndef CT_INSTRUMENTER_DRIVER_OPTIONS_H
#define CT_INSTRUMENTER_DRIVER_OPTIONS_H

#include "formats/configuration/ProjectSettings.h"
#include "instrumenter/driver/Process.h"
#include "llvm/Support/CommandLine.h"
#include <memory>

namespace ct {

/// There is one in a process. The tool declares its own options after it, in Category.
class Options {
public:
  explicit Options(llvm::StringRef Tool);

  /// For a tool that links nothing. It still takes them, as it does in ct.yaml.
  void hideLinkOptions();

  /// `Arguments` start with the program. Prints what is wrong; exits after --help and --version.
  bool parse(const Words &Arguments, llvm::StringRef Overview);

  /// Where the compiler's command starts in a command line of ct-cc.
  size_t commandStart(const Words &Arguments) const;

  /// What --config says, or nothing.
  const std::string &projectFile() const { return Config->getValue(); }
  llvm::Error applyTo(ProjectSettings &Settings, llvm::StringRef Here) const;
  /// The settings that were given, and --config, each as one word.
  Words words() const;

  llvm::cl::OptionCategory Category{"Options"};

private:
  std::unique_ptr<llvm::cl::opt<std::string>> Config;
  std::vector<std::unique_ptr<llvm::cl::list<std::string>>> Values; ///< As in allSettings().
};

} // namespace ct

#endif
