// Copies that the compiler leaves out, though it need not, stay left out.
// FLAGS: -std=c++14
#include <cstdio>

struct Noisy {
    int v;
    explicit Noisy(int v) : v(v) {}
    Noisy(const Noisy &o) : v(o.v) { std::puts("copy"); }
    Noisy(Noisy &&o) : v(o.v) { std::puts("move"); }
};

static Noisy named(int a, int b)
{
    Noisy result(0);
    if ((a || b) && a < 5)  // MCDC: 0/3
        result.v = a;  // HITS: 2
    return result;  // HITS: 2
}

static Noisy passed_on(int a)
{
    return named(a, 0);  // HITS: 1
}

static Noisy parameter(Noisy given)
{
    return given;  // HITS: 1
}

int main()
{
    Noisy first = named(1, 0), second = passed_on(2), third = parameter(Noisy(3));
    std::printf("%d %d %d\n", first.v, second.v, third.v);
    return 0;
}
