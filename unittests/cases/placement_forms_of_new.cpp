// A program's own placement forms: from the heap, from an arena, in place, and with a constructor that throws.
#include <cstdio>
#include <cstdlib>
#include <new>

struct Arena { char *next; };
struct InPlace {};
struct Never {};
struct Token { int id; };

void *operator new(std::size_t size, const char *, int) { return ::operator new(size); }
void *operator new(std::size_t size, const char *, long) { std::puts("long"); return ::operator new(size); }
void *operator new[](std::size_t size, const char *, int) { return ::operator new[](size); }
void operator delete(void *block, const char *, int line) noexcept { std::printf("undo %d\n", line); ::operator delete(block); }
void *operator new(std::size_t size, Arena &arena) { return (arena.next += size) - size; }
void *operator new(std::size_t, InPlace, void *place) noexcept { return place; }
void *operator new(std::size_t, Never) noexcept { return nullptr; }
void *operator new(std::size_t size, Token &&token) { token.id = 0; return std::malloc(size); }
void operator delete(void *block, Token &&) noexcept { std::free(block); }

struct Noisy {
    explicit Noisy(int value = 0) { if (value) throw value; }
    ~Noisy() { std::puts("~Noisy"); }
    long id = 0;
};
template <class T> T *make() { return new (__FILE__, __LINE__) T; }  // LEAK: 2 in 1

void *volatile kept;

int main()
{
    delete make<int>();
    kept = make<short>();
    kept = new (__FILE__, 1L) int;  // LEAK: 4 in 1
    kept = new (__FILE__, 1) char[7];  // LEAK: 7 in 1
    delete[] new (__FILE__, 1) Noisy[2];
    try {
        kept = new (__FILE__, 5) Noisy(1);
    } catch (int) {
        std::puts("caught");
    }
    char *storage = new char[1024];
    Arena arena{storage};
    kept = new (arena) long;
    kept = new (arena) long;
    delete[] storage;
    long spot;
    std::printf("%ld\n", *new (InPlace{}, &spot) long(3));
    std::printf("%d\n", new (Never{}) Noisy(1) == nullptr);  // ERROR: out-of-memory
    kept = operator new(9, Token{1});
    operator delete(kept, Token{2});
    kept = new (Token{3}) char;  // LEAK: 1 in 1
    return 0;
}
