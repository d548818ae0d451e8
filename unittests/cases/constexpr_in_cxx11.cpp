// C++11 allows a constexpr function one return statement and a constructor none.
// FLAGS: -std=c++11 -pedantic-errors
#include <cstdio>

struct Point {
    int x, y;
    constexpr Point(int x, int y) : x(x), y(y) {}
    constexpr Point flipped() const { return {y, x}; }  // HITS: 1
};

constexpr int steps(int n)
{
    return n > 1 && n % 2 == 0 ? 1 + steps(n / 2) : 0;  // MCDC: 2/2
}

static_assert(steps(8) == 3 && Point(1, 2).flipped().x == 2, "still constant");

int main()
{
    volatile int eight = 8, six = 6;
    int *kept = new int(steps(eight));  // LEAK: 4 in 1
    std::printf("%d %d %d\n", *kept, steps(six), Point(eight, 1).flipped().y);
    return 0;
}
