// Threads may lose increments, but what ran never shows 0, and what did not run always does.
// CHECKS: racing-counts
// OPTIONS: --probe=count
// FLAGS: -pthread
// RACES
#include <pthread.h>
#include <stdio.h>

static void *work(void *unused)
{
    volatile int total = 0;
    for (int i = 0; i < 20000; i++) {  // OUTCOMES: 40000/2
        total = i;  // HITS: 40000
        if (total < 0)
            total = 0;  // HITS: 0
    }
    return unused;
}

int main(void)
{
    pthread_t other;
    if (pthread_create(&other, NULL, work, NULL) != 0)
        return 1;
    work(NULL);
    pthread_join(other, NULL);
    puts("done");
    return 0;
}
