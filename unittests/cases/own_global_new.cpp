// The program replaces the global operators with a pool that the C library never sees.
#include <cstdio>
#include <memory>
#include <new>

alignas(16) static char pool[4096];
static std::size_t used, released;

void *operator new(std::size_t size)
{
    used += (size + 15) / 16 * 16;
    return pool + used - (size + 15) / 16 * 16;
}
void operator delete(void *) noexcept { ++released; }
void operator delete(void *block, std::size_t) noexcept { released += block != nullptr; }

int *kept;

int main()
{
    kept = new int(1);  // LEAK: 4 in 1
    int *volatile brief = new int(2);
    delete brief;
    {
        std::unique_ptr<long> owner(new long(3));
        std::printf("%ld\n", *owner);
    }
    std::printf("%d\n", used >= 32 && released >= 1);
    return 0;
}
