// What an allocator file says, with the defaults filled in.
#ifndef CT_FORMATS_CONFIGURATION_ALLOCATORS_DESCRIPTION_H
#define CT_FORMATS_CONFIGURATION_ALLOCATORS_DESCRIPTION_H

#include "formats/configuration/allocators/Prototype.h"
#include <cstdint>
#include <utility>

namespace ct {

enum class AllocatorRole : uint8_t { Allocate, Reallocate, Free, Destroy };

/// The strings are C expressions over the parameters and `result`.
struct AllocatorFunction {
  AllocatorRole Role = AllocatorRole::Allocate;
  Prototype Signature;
  std::string Wrapper;
  unsigned Type = 0;
  std::string Size = "0";
  std::string Pool = "0";
  std::string NewBlock = "result";
  std::string OldBlock = "0";
  std::string Fails;     ///< Empty: an allocation fails by giving null, anything else never does.
  std::string ErrorCode; ///< Empty: out of memory.
  std::string Condition; ///< For #if; empty if the function is in every build.
  bool Optional = false; ///< The program may lack the function, and no macro tells.

  bool allocates() const {
    return Role == AllocatorRole::Allocate || Role == AllocatorRole::Reallocate;
  }
};

struct AllocatorDescription {
  std::vector<std::string> Includes; ///< With their quotes or angle brackets.
  std::vector<AllocatorFunction> Functions;
  std::vector<std::string> BlockingCalls;
  std::vector<std::pair<std::string, std::string>> Errors; ///< Number and name.
};

llvm::Expected<AllocatorDescription> readAllocatorDescription(llvm::StringRef Yaml,
                                                              llvm::StringRef Path);

} // namespace ct

#endif
