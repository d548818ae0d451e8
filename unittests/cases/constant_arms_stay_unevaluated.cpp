// A constexpr call in the arm that is not chosen is not made, though it could be folded.
#include <cstdio>

constexpr int square(int v)
{
    return v * v;  // HITS: 0
}

template <class T> constexpr T pick(T chosen)
{
    return chosen ? square(3) : 1;  // MCDC: 0/1
}

static_assert(pick(1) == 9);

static volatile int one = 1;

int main()
{
    const int value = one;
    std::printf("%d %d\n", value > 5 ? square(2) : 0, pick(value - 1));  // HITS: 1
    return 0;
}
