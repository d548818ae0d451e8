/* Runs a case on a board. The case's main and exit have been renamed; all goes out by putchar. */
#ifdef SELFCHECK_DUMPS
#include "ct.h"
#endif

int selfcheck_main(void);
void selfcheck_done(void);

#ifdef __cplusplus
extern "C" {
#endif
int putchar(int);
void selfcheck_exit(int status);
void selfcheck_dump(const char *name);
#ifdef __cplusplus
}
#endif

static void say(const char *text)
{
    while (*text)
        putchar(*text++);
}

#ifdef SELFCHECK_DUMPS
static void to_console(void *context, const void *bytes, size_t size) CT_REENTRANT
{
    const char *at = (const char *)bytes;
    (void)context;
    while (size--)
        putchar(*at++);
}

void selfcheck_dump(const char *name)
{
    say("@selfcheck dump\n");
    if (name)
        ct_dump_text_named(name, to_console, 0);
    else
        ct_dump_text(to_console, 0);
    say("@selfcheck dumped\n");
}
#endif

/* For ct-server --until. It is called through a pointer, so that it stays a function. */
void selfcheck_done(void) {}

/* It never returns, since some start-up code would then run the program again. */
void selfcheck_exit(int status)
{
    void (*volatile done)(void) = selfcheck_done;
#ifdef SELFCHECK_DUMPS
    selfcheck_dump(0);
#endif
    say(status ? "@selfcheck status 1\n" : "@selfcheck status 0\n");
    say("@selfcheck end\n");
    for (;;)
        done();
}

int main(void)
{
    say("\n@selfcheck begin\n");
    selfcheck_exit(selfcheck_main());
    return 0;
}
