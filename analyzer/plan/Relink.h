// A kept link, with other objects in place of those that ct-cc made.
#ifndef CT_ANALYZER_PLAN_RELINK_H
#define CT_ANALYZER_PLAN_RELINK_H

#include "formats/database/BuildCommands.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

namespace ct {

class Relink {
public:
  /// Objects are known by their content, so they may have been moved or put in an archive.
  static llvm::Expected<Relink> prepare(KeptLink Link, llvm::ArrayRef<KeptCompile> All);

  const KeptLink &link() const { return Link; }
  /// Those whose objects the link takes.
  llvm::ArrayRef<KeptCompile> compiles() const { return Compiles; }

  /// The line that links `Objects`, one for each of compiles(), into `Output`. It leaves the user's
  /// files alone: archives and what else the linker writes go beside `Output`.
  llvm::Expected<std::vector<std::string>> line(llvm::ArrayRef<std::string> Objects,
                                                llvm::StringRef Output) const;

  /// `Option` as the line passes it to the linker.
  std::string forLinker(const llvm::Twine &Option) const;

private:
  struct Member {
    llvm::MemoryBufferRef Bytes;
    std::optional<size_t> Compile;
  };
  struct Library {
    std::shared_ptr<void> Owner; ///< Of the members' bytes.
    std::vector<Member> Members;
  };
  class Finder;

  llvm::Error addFile(const std::string &File, Finder &Made);
  static llvm::Error rewrite(const Library &Old, llvm::ArrayRef<std::string> Objects,
                             llvm::StringRef Path);

  KeptLink Link;
  std::vector<KeptCompile> Compiles;
  // By the names in KeptLink::Files.
  std::map<std::string, size_t> CompileOf;
  std::map<std::string, Library> Libraries;
};

} // namespace ct

#endif
