// One template text serves built-in and overloaded operators, constants and class allocators.
#include <cstdio>
#include <cstdlib>
#include <type_traits>

struct Loud {
    int v;
    Loud operator&&(Loud o) const { return {v + o.v}; }
    Loud operator!() const { return {-v}; }
    explicit operator bool() const { return v > 0; }
};

struct Pooled {
    static void *operator new(std::size_t size) { return std::malloc(size); }
    static void operator delete(void *p) { std::free(p); }
};

template <class T> auto both(T a, T b)
{
    return a && b;  // HITS: 2
}

template <class T> int all(T a, T b, T c)
{
    if ((a || b) && c)  // MCDC: 3/3
        return 1;  // HITS: 2
    return 0;
}

template <class T> int denied(T a)
{
    return !a ? 1 : 2;  // HITS: 2
}

template <int N> int sized()
{
    const int length = N > 2 && N < 9 ? N : 1;
    char buffer[length] = {N > 3 ? 1 : 2};
    static_assert(sizeof buffer == length);
    return buffer[0] + length;  // HITS: 2
}

template <class T> T *make()
{
    delete new T;
    return static_cast<T *>(std::malloc(sizeof(T) + 2));  // LEAK: 9 in 2
}

template <class T> struct Box {
    T *held = new T[3];  // LEAK: 6 in 1
    void drop(T *p) { std::free(p); }
    int unused(T a) { return a && held ? 1 : 0; }  // HITS: 0
};

int main()
{
    std::printf("%d %d\n", both(1, 2), both(Loud{1}, Loud{2}).v);
    std::printf("%d%d%d%d\n", all(1, 0, 1), all(0L, 1L, 1L), all(0.0, 0.0, 1.0), all('a', 'b', '\0'));
    std::printf("%d %d\n", denied(Loud{-1}), denied(3));
    std::printf("%d %d\n", sized<2>(), sized<5>());
    std::printf("%d\n", make<int>() != nullptr && make<Pooled>() != nullptr);
    Box<short> box;
    box.drop(static_cast<short *>(std::malloc(2)));
    return 0;
}
// CHECKS: template-sum
