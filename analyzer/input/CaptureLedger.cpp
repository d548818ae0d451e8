#include "analyzer/input/CaptureLedger.h"
#include "formats/support/Sha256.h"
#include <future>

using namespace llvm;

namespace ct {

Error CaptureLedger::hashWhile(StringRef Path, const MemoryBuffer &File,
                               function_ref<Error()> Read) {
  // Readers give back the pages of a mapped file as they go, which a second reader would undo.
  const auto Hash = [&] {
    return File.getBufferKind() == MemoryBuffer::MemoryBuffer_MMap
               ? sha256OfFile(Path, File.getBufferSize())
               : sha256Of(File.getBuffer());
  };
  std::future<std::string> Sum = std::async(std::launch::async | std::launch::deferred, Hash);
  Error Failure = Read();
  Sums[Path.str()] = Sum.get();
  return Failure;
}

} // namespace ct
