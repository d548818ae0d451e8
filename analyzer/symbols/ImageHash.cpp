#include "analyzer/symbols/ImageHash.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

std::string imageHash(const object::ObjectFile &File) {
  std::string Parts;
  for (const object::SectionRef &Section : File.sections())
    if ((Section.isBerkeleyText() || Section.isBerkeleyData()) && Section.getSize())
      Parts += utohexstr(Section.getAddress()) + ":" +
               utohexstr(xxh3_64bits(
                   arrayRefFromStringRef(expectedToOptional(Section.getContents()).value_or("")))) +
               ";";
  return utohexstr(xxh3_64bits(arrayRefFromStringRef(Parts)));
}

Error checkImageHash(StringRef Path, StringRef Hash) {
  if (Hash.empty())
    return Error::success();
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  if (imageHash(*File->getBinary()) == Hash)
    return Error::success();
  return createStringError(Path + " is another build than the one that the target ran");
}

} // namespace ct
