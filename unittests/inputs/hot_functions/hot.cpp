// Small, hot functions whose names mean something in a pattern or in YAML.
#include "board.h"
#include "ct.h"

void elsewhere();

struct Number {
  int Value;
  int operator*() const { return Value; }
  void operator*=(int By) { Value *= By; } // Called once, and matched by a careless pattern.
  int operator[](int Bit) const { return Value >> Bit & 1; }
  explicit operator const int *() const { return &Value; }
};

template <typename T> struct Box {
  static T twice(T Value) { return Value + Value; }
};

static int operator""_k(unsigned long long Count) { return Count * 1000; }
static int größe(int Value) { return Value + 1; }
static int step(int Value) { return Value + 1; }
static void slow() { __asm__ volatile(".rept 900\n nop\n .endr"); }

int main() {
  Number Sum{1};
  for (int Round = 0; Round < 100; ++Round) {
    Sum.Value = (*Sum + Sum[1] + *static_cast<const int *>(Sum) + Box<int>::twice(1) +
                 Box<unsigned char>::twice(2) + 1_k + größe(1) + step(1)) % 100;
    slow();
    elsewhere();
  }
  Sum *= 2;
  ct_dump(board_sink, nullptr);
  return 0;
}
