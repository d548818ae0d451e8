// Where things are: the files that we ship, and a project's ct.yaml, database and root.
// Make and CMake run a compiler from many folders, and each run must come to the same answers.
#ifndef CT_INSTRUMENTER_DRIVER_PLACES_H
#define CT_INSTRUMENTER_DRIVER_PLACES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace ct {

// All paths are absolute.

const std::string &ownProgram();
std::string shippedPath(llvm::StringRef Name);

/// Whether this is a file of the runtime or of a shipped port, or a copy of one.
bool isShippedFile(llvm::StringRef Path);

/// `Here` or, where a recursive Make has left its project's folder, that folder.
std::string homeOfBuild(llvm::StringRef Here);

/// The folder of a build that is kept apart from its sources, where a compiler that runs in `Here`
/// is given `Source`. Empty if it is not kept apart.
std::string buildFolder(llvm::StringRef Here, llvm::StringRef Source, llvm::StringRef Root);

/// The nearest ct.yaml in or above `Here`, else `SourceFolder`; empty if there is none.
std::string findProjectFile(llvm::StringRef Here, llvm::StringRef SourceFolder);

std::string defaultDatabase(llvm::StringRef Here, llvm::StringRef ProjectFile);
std::string defaultRoot(llvm::StringRef Here, llvm::StringRef SourceFolder,
                        llvm::StringRef ProjectFile);

llvm::StringRef commonFolder(llvm::StringRef Folder, llvm::StringRef Other);

} // namespace ct

#endif
