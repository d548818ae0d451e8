// How each build of a unit came about. Builds with other options or compilers may share a stamp,
// and so a record; these facts are therefore kept apart from it.
//
//   builds/LAYOUT/STAMP-OUTPUT        of the latest build with this stamp into this output
//   builds/LAYOUT/STAMP-OUTPUT-HASH   of each that it replaced, until they are pruned
//   programs/OUTPUT/link[-HASH]       the same for the links of one program
#ifndef CT_FORMATS_DATABASE_BUILDFACTS_H
#define CT_FORMATS_DATABASE_BUILDFACTS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

struct KeptHistory;

/// A branch of an #if that the compiler did not take.
struct RemovedBranch {
  uint32_t Directive = 0; ///< Its line.
  std::string Condition;
  std::vector<uint32_t> Lines; ///< That hold code, in order.
};

struct FileOfBuild {
  std::string Path; ///< From the root.
  /// As in SourceFile. 0 for a file that was not looked into, of which any line may be compiled.
  uint64_t Hash = 0;
  std::string Sha256;
  bool IsChosen = false; ///< The settings do not leave it out.
  std::vector<RemovedBranch> Removed;
};

struct Invocation {
  std::string Compiler;
  std::vector<std::string> Options, Settings;
};

struct BuildFacts {
  std::string Instrumenter, CompilerVersion; ///< Versions.
  Invocation AsGiven, Portable;              ///< The second has no absolute path.
  std::vector<FileOfBuild> SettingsFiles;
  std::vector<FileOfBuild> Files; ///< The source, then its headers but for the compiler's own.
  bool KnowsHeaders = false;
};

struct KeptBuild {
  BuildFacts Facts;
  uint64_t Stamp = 0;
  bool Replaced = false; ///< By one with the same stamp.
};

struct LinkFacts {
  std::string Program;          ///< Its file's name.
  std::string LinkerVersion;    ///< Known only of a compiler's driver.
  Invocation AsGiven, Portable; ///< With no settings.
  std::string Output;           ///< The program, from the root.
  bool Replaced = false;        ///< By another link of the program. It is not stored.
};

/// `Output` is from the root, and stands for the configuration as it does for DatabaseWriter.
llvm::Error keepBuildFacts(llvm::StringRef Folder, uint64_t Stamp, llvm::StringRef Output,
                           const BuildFacts &Facts);

/// All with the layout of `Stamp`. Earlier releases kept none.
llvm::Expected<std::vector<KeptBuild>> readBuildFacts(llvm::StringRef Folder, uint64_t Stamp);

/// Does nothing if there is no database in `Folder`.
llvm::Error keepLinkFacts(llvm::StringRef Folder, const LinkFacts &Facts);
llvm::Expected<std::vector<LinkFacts>> readLinkFacts(llvm::StringRef Folder);

/// Removes the facts of records that are gone, and those of replaced builds and links that `Keep`
/// does not keep. A link whose program is gone counts as replaced. The caller holds the lock.
llvm::Error pruneBuildFacts(llvm::StringRef Folder, llvm::StringRef Root, const KeptHistory &Keep);

} // namespace ct

#endif
