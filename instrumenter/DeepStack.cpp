#include "instrumenter/DeepStack.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include <csignal>
#include <mutex>
#include <pthread.h>
#include <sys/resource.h>
#include <vector>

namespace ct {
namespace {

struct DeepJob {
  llvm::function_ref<void()> Run;
  bool Finished = false;
};

void catchCrashes() {
  llvm::CrashRecoveryContext::Enable();
  // Its handler would need the stack that has just run out.
  struct sigaction Action;
  sigaction(SIGSEGV, nullptr, &Action);
  Action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Action, nullptr);
}

void *runSafely(void *Given) {
  DeepJob &Job = *static_cast<DeepJob *>(Given);
  std::vector<char> Spare(1 << 16);
  stack_t ForSignals{Spare.data(), 0, Spare.size()};
  sigaltstack(&ForSignals, nullptr);
  Job.Finished = llvm::CrashRecoveryContext().RunSafely(Job.Run);
  ForSignals.ss_flags = SS_DISABLE;
  sigaltstack(&ForSignals, nullptr);
  return nullptr;
}

/// Under a limit, most of the address space is left to the heap and to other threads.
size_t largestStack() {
  rlim_t Bytes = 1 << 30;
  for (int Resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit Limit; getrlimit(Resource, &Limit) == 0)
      Bytes = std::min(Bytes, Limit.rlim_cur / 16);
  return Bytes;
}

} // namespace

llvm::Expected<bool> runOnDeepStack(llvm::function_ref<void()> Run) {
  static std::once_flag Once;
  std::call_once(Once, catchCrashes);

  DeepJob Job{Run};
  for (size_t Bytes = largestStack(); Bytes >= 1 << 20; Bytes /= 2) {
    pthread_attr_t Attributes;
    pthread_attr_init(&Attributes);
    pthread_attr_setstacksize(&Attributes, Bytes);
    pthread_t Thread;
    int Code = pthread_create(&Thread, &Attributes, runSafely, &Job);
    pthread_attr_destroy(&Attributes);
    if (Code == 0) {
      pthread_join(Thread, nullptr);
      return Job.Finished;
    }
  }
  return llvm::createStringError("cannot start a thread; raise the limit on address space "
                                 "(ulimit -v) or on processes (ulimit -u)");
}

} // namespace ct
