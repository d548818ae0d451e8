#include "ct_hooks.h"
#include "os.h"
#include <stdio.h>

struct Noisy {
  explicit Noisy(int Value) : Value(Value) { puts("made"); }
  Noisy(const Noisy &Other) : Value(Other.Value) { puts("copied"); }
  ~Noisy() { puts("destroyed"); }
  int Value;
};

namespace os {
template <class T> class Queue {
public:
  Queue() : First(7) {}
  T pop(int Line, const Noisy & = Noisy(0)) { return T(_os_take(Line, 3)); }
  int &front(int Line) { return os_sleep(Line), First; }

private:
  int First;
};

struct Lock {
  virtual void take(int Line) = 0;
};
struct Mutex : Lock {
  void take(int Line) { os_sleep(Line); }
};

int fail(int Line) { throw _os_take(Line, 9); }
} // namespace os

template <class T> T popFrom(os::Queue<T> &From) { return From.pop(HERE); }
template <class T> int twice(T Value) { return 2 * _os_take(HERE, Value); }

static os::Queue<int> Numbers;
static os::Queue<int> &numbers() { return os_unmapped(0), Numbers; }
static int AtStart = os_take(1);

struct Member {
  Member() : Value(os_take(2)) {}
  int Value;
};

#if __cplusplus >= 201703
constexpr int takeIf(bool Really) { return Really ? os_take(4) : 5; }
static_assert(takeIf(false) == 5 && !noexcept(os_take(0)));
template <class... T> int sum(T... Values) { return (os_take(Values) + ...); }
decltype(auto) front() { return Numbers.front(HERE); }

static void useNewForms() {
  decltype(os_take(0)) Sum = sum(1, 2L);
  front() = [&](auto More) { return os_take(Sum + More); }(takeIf(AtStart));
}
#else
static void useNewForms() {}
#endif

int main() {
  os::Queue<Noisy> Objects;
  os::Mutex Mutex;
  Noisy Whole = Objects.pop(HERE);
  const Noisy &Kept = Objects.pop(HERE);
  printf("%d\n", Objects.pop(NO_LINE).Value); /* a part */
  printf("%d\n", popFrom(Objects).Value + popFrom(Numbers) + twice(1) + twice('a'));
  numbers().front(HERE) += Member().Value;
  useNewForms();
  printf("%d\n", Numbers.front(HERE) + Whole.Value + Kept.Value + os_receive(HERE).last);
  os_take_once_more(HERE);
  Mutex.take(HERE);
  static_cast<os::Lock &>(Mutex).take(HERE);
  try {
    os_take(os::fail(HERE));
  } catch (int Thrown) {
    os_unmapped(Thrown);
  }
  return os_unmapped(0) * AtStart;
}
