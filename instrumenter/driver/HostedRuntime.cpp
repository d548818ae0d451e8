#include "instrumenter/driver/HostedRuntime.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

/// What lets the runtime see the allocations of code that is not instrumented, if it can.
static std::optional<RuntimePart> heapPart(const CompilerCommand &Link,
                                           const CompilerFacts &Facts) {
  if (!Facts.Can.Attributes || Link.has("-shared") || Link.hasPrefix("-fsanitize="))
    return std::nullopt;
  if (!Link.has("-static") && !Link.has("-static-pie"))
    return RuntimePart{"ct_heap.o", {"ports/hosted/ct_heap.c"}};
  if (StringRef(join(Link.words({Role::Link}), " ")).contains("-wrap"))
    return std::nullopt;
  return RuntimePart{"ct_static_heap.o",
                     {"ports/hosted/ct_heap.c"},
                     {"-DCT_WRAP_HEAP"},
                     {"-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=memalign,"
                      "--wrap=aligned_alloc,--wrap=posix_memalign"}};
}

std::vector<RuntimePart> hostedParts(const CompilerCommand &Link, const CompilerFacts &Facts,
                                     bool TracksMemory) {
  // The wrappers are in archives, so that unused ones stay out and the user's own come first.
  // They are always offered, as a link step may be run without the --memory of its objects.
  std::vector<RuntimePart> Parts;
  if (Link.isCxxDriver() || Link.has("-l", "stdc++") || Link.has("-l", "c++"))
    Parts.push_back({"libct_new.a", {"src/ct_mem.cxx"}});
  Parts.push_back({"libct_malloc.a", {"src/ct_malloc.c", "src/ct_malloc_posix.c"}});
  if (std::optional<RuntimePart> Heap = heapPart(Link, Facts); Heap && TracksMemory)
    Parts.push_back(*Heap);
  Parts.push_back({"ct_hosted.o", {"ports/hosted/ct_hosted.c"}});
  if (Facts.Can.Attributes)
    Parts.back().LinkFlags = {"-pthread", "-ldl"};
  return Parts;
}

Words hostedCompileFlags() { return {"-O2", "-fPIC", "-funwind-tables", "-w"}; }

} // namespace ct
