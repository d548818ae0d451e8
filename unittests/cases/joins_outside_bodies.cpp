// Decisions that need state, where no function body can hold it; loops left by break.
#include <cstdio>
#include <type_traits>

static int a, b, c;
static bool yes(int v) { return v != 0; }

struct Settings {
    bool member = (a || b) && c;  // MCDC: 3/3
};
static_assert(std::is_nothrow_default_constructible_v<Settings>);

struct Built {
    bool value;
    constexpr Built(int x, int y, int z) : value((x && y) || z) {}  // MCDC: 1/3
    Built() try : value((yes(a) || yes(b)) && yes(c)) {  // MCDC: 3/3
    } catch (...) {
        std::puts("failed");  // HITS: 0
    }
};
static_assert(Built(1, 1, 0).value);

static int pick(bool v = (a || b) && c)  // MCDC: 3/3
{
    return v;
}

static int first_above(int limit)
{
    static const int values[] = {1, 5, 9};
    int found = -1;
    for (int v : values)  // MCDC: 1/1
        if (v > limit) {
            found = v;
            break;  // HITS: 3
        }
    while (int left = limit--) {  // MCDC: 1/1
        if (left == 4)
            break;
        [[maybe_unused]] int step = found++;  // HITS: 8
    }
    switch (limit) {
    case 3:
        found += 100;  // HITS: 2
        [[fallthrough]];
    default:
        return found;  // HITS: 4
    }
}

int main()
{
    const int rows[4][3] = {{1, 0, 1}, {0, 1, 1}, {0, 0, 1}, {1, 0, 0}};
    const int limits[] = {0, 2, 5, 9};
    for (int i = 0; i < 4; ++i) {
        a = rows[i][0], b = rows[i][1], c = rows[i][2];
        std::printf("%d %d %d %d %d\n", Settings().member, Built().value, pick(),
                    Built(a, b, c).value, first_above(limits[i]));
    }
    return 0;
}
