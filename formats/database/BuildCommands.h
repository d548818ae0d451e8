// The commands with which ct-cc built for a board, kept so that `ct-report plan` can repeat them
// and a link can build the runtime as the units were built.
//
//   compiles/HASH      a KeptCompile for each source and output
//   links/HASH         a KeptLink for each program, even if the link failed
#ifndef CT_FORMATS_DATABASE_BUILDCOMMANDS_H
#define CT_FORMATS_DATABASE_BUILDCOMMANDS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

struct KeptCommand {
  std::string Directory;
  std::string ProjectFile;          ///< Absolute; empty if there was none.
  std::vector<std::string> Options; ///< Of ct-cc, each as --name=value.
  std::vector<std::string> Line;    ///< The compiler or linker and its arguments.
  std::string Root;                 ///< The project's at that time.
};

/// Its line compiles one source, and lacks -o.
struct KeptCompile {
  KeptCommand Command;
  std::string Source; ///< As the unit's record names it.
  std::string Object; ///< Absolute. It is gone if the same command went on to link.
  uint64_t ObjectHash = 0;
  std::string ForLinks; ///< An archive that only ct-cc reads.
};

struct KeptLink {
  KeptCommand Command;
  bool IsDriver = true;           ///< And not the linker itself.
  std::string Program;            ///< Absolute.
  std::vector<std::string> Files; ///< The objects and archives, as the line leads to them.
};

struct BuildCommands {
  std::vector<KeptCompile> Compiles;
  std::vector<KeptLink> Links;
};

// These do nothing if there is no database in `Folder`.

/// `Output` is what the user's command makes, as for DatabaseWriter.
llvm::Error keepCompile(llvm::StringRef Folder, const KeptCompile &Compile, llvm::StringRef Output);
llvm::Error keepLink(llvm::StringRef Folder, const KeptLink &Link);

/// The files that hold compiles, whatever root they were made in.
std::vector<std::string> compileFiles(llvm::StringRef Folder);
llvm::Expected<KeptCompile> readCompile(llvm::StringRef Path);

/// Leaves out those from before the project was moved or copied to `Root`.
llvm::Expected<BuildCommands> readBuildCommands(llvm::StringRef Folder, llvm::StringRef Root);

} // namespace ct

#endif
