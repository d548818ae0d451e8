// The files of a site database, for its reader and its writer.
//
//   database           DatabaseHeader
//   sources/HASH       a SourceIndex for each source file
//   units/STAMP        a UnitRecord for each build that an index lists
//   history/STAMP      a UnitRecord for each build that was replaced, until it is pruned
//   builds/, programs/ see BuildFacts.h
//
// Each file is replaced whole, and a record is written before the index that lists it.
#ifndef CT_FORMATS_DATABASE_DATABASELAYOUT_H
#define CT_FORMATS_DATABASE_DATABASELAYOUT_H

#include "formats/database/Archive.h"
#include "formats/support/Files.h"
#include "llvm/Support/xxhash.h"

namespace ct {

struct DatabaseHeader {
  std::string Root;           ///< Absolute, as it was when the database was last written.
  std::string RootFromFolder; ///< The way to it from the database.
  uint32_t NextTag = 1;       ///< The first that no source has been given.
};

struct TagRange {
  uint32_t First = 0, Size = 0;
};

struct UnitBuild {
  enum Standing : uint8_t {
    Current,
    Earlier, ///< Replaced by a build with the same PlanStamp.
    Outdated ///< The source has since changed, and was built again for another output.
  };
  Standing State = Current;
  std::string Output; ///< From the root. It tells the configurations of one source apart.
  uint64_t SourceHash = 0, Stamp = 0, PlanStamp = 0;
  uint32_t FirstTag = 0;
};

struct SourceIndex {
  std::vector<UnitBuild> Builds;
  std::vector<TagRange> Ranges; ///< All that this source was ever given; it reuses them.
};

inline void transfer(Archive &IO, DatabaseHeader &H) { IO(H.Root, H.RootFromFolder, H.NextTag); }
inline void transfer(Archive &IO, TagRange &R) { IO(R.First, R.Size); }
inline void transfer(Archive &IO, SourceIndex &I) { IO(I.Builds, I.Ranges); }
inline void transfer(Archive &IO, UnitBuild &B) {
  IO(B.State, B.Output, B.SourceHash, B.Stamp, B.PlanStamp, B.FirstTag);
}

inline std::string headerPath(llvm::StringRef Folder) { return joinPath(Folder, "database"); }
inline std::string indexFolder(llvm::StringRef Folder) { return joinPath(Folder, "sources"); }
inline std::string indexPath(llvm::StringRef Folder, llvm::StringRef Source) {
  return joinPath(indexFolder(Folder), hexName(llvm::xxh3_64bits(Source)));
}
inline std::string unitPath(llvm::StringRef Folder, uint64_t Stamp) {
  return joinPath(Folder, "units/" + hexName(Stamp));
}
inline std::string programsFolder(llvm::StringRef Folder) { return joinPath(Folder, "programs"); }
inline std::string historyFolder(llvm::StringRef Folder) { return joinPath(Folder, "history"); }
inline std::string historyPath(llvm::StringRef Folder, uint64_t Stamp) {
  return joinPath(historyFolder(Folder), hexName(Stamp));
}

} // namespace ct

#endif
