// Builds the runtime, the wrappers and the hooks for a board, as the program's own units were
// built.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_BOARDRUNTIME_H
#define CT_INSTRUMENTER_DRIVER_BOARD_BOARDRUNTIME_H

#include "instrumenter/driver/Process.h"
#include "instrumenter/driver/board/UnitOptions.h"

namespace ct {

class BoardRuntime {
public:
  /// `Units` is not empty, and has the options to try in that order. `LinkOptions` go after each.
  BoardRuntime(const Setup &With, std::vector<UnitOptions> Units, Words LinkOptions)
      : With(With), Units(std::move(Units)), LinkOptions(std::move(LinkOptions)) {}

  /// The link's, and then the units'.
  RuntimeSettings settings() const;

  /// The sources of the shipped ports that the maps name.
  Words portSources() const;
  /// Their objects. A hook may stand in for a weak one, so nothing would take it from an archive.
  llvm::Expected<Words> ports();
  /// All that is linked only if it is called.
  llvm::Expected<Words> archives();
  /// Why some wrappers are not in those; it matters only if they were needed.
  const std::string &omissions() const { return Omissions; }

  /// The object of a C file with this text.
  llvm::Expected<std::string> compileText(llvm::StringRef Name, llvm::StringRef Text);

private:
  struct Model {
    CompilerCommand Command;
    Words Line; ///< With the runtime's settings.
  };
  llvm::Expected<Model> modelOf(const UnitOptions &Unit, bool IsCxx) const;
  llvm::Expected<Words> runtimeOptions(const CompilerCommand &Command) const;
  /// Tries the options of each unit until some fit. The error is that of the first.
  llvm::Expected<std::string>
  withAnyModel(bool IsCxx, llvm::function_ref<llvm::Expected<std::string>(const Model &)> Build);
  llvm::Expected<std::string> compile(const Model &Like, llvm::StringRef Source,
                                      const Words &Options = {});
  llvm::Error passOnNotes(const Model &Like, llvm::StringRef Source) const;
  llvm::Expected<std::string> cachedArchive(const Model &Like, bool OfWrappers);
  llvm::Expected<std::string> archiveOf(llvm::StringRef Source);
  Words mapFolders() const;

  const Setup &With;
  std::vector<UnitOptions> Units;
  Words LinkOptions;
  ScratchFolder Scratch;
  std::string Omissions;
};

/// Adds the folders of the headers with which the maps' ports turn their hooks on.
/// Returns the words that were added.
Words addPortHeaders(CompilerCommand &Command, const LoadedMaps &Maps);

} // namespace ct

#endif
