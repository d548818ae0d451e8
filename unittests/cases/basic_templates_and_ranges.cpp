// A template adds up over its instantiations; a range-based for has a decision, and a fold none.
// CHECKS: template-sum range-for function-metric
// FLAGS: -std=c++17
extern "C" int putchar(int);

template <typename T> T larger(T a, T b)  // ENTERED: 2
{
    return a > b ? a : b;  // OUTCOMES: 1/1
}

template <typename T> T never_instantiated(T a)  // ENTERED: 0
{
    return a;  // STATE: missed
}

template <typename... T> bool all(T... values)
{
    if constexpr (sizeof...(T) > 1)  // OUTCOMES: none
        return (values && ...);  // OUTCOMES: none
    else
        return true;
}

int main()
{
    const int values[] = {1, 2, 3};
    int total = 0;
    auto add = [&](int v) { total += v; };  // ENTERED: 3
    for (int v : values)  // OUTCOMES: 3/1
        add(v);
    putchar('0' + larger(5, 4));
    putchar('0' + static_cast<int>(larger(2L, 3L)));
    putchar('0' + total * all(1, 2));
    putchar('\n');
    return 0;
}
