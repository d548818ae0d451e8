/* Each call sends one event, whose object's ID is the line that the event must carry. */
#ifndef OS_H
#define OS_H

#define HERE __LINE__
#define NO_LINE 9999

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int words[8], last;
} os_message;
typedef enum { OS_OK, OS_BUSY } os_status;
typedef int os_call(int);

int _os_take(int line, int result);
void os_sleep(int line);
os_message os_receive(int line);
os_call *os_choose(int line);
os_status os_print(int line, const char *format, ...);
void *os_alloc(int line);
int os_unmapped(int result);

#define os_take(result) _os_take(HERE, result)

static inline int os_take_again(int line) {
  while (!_os_take(line, 1))
    ;
  return 1;
}

static inline int os_take_once_more(int line) { return os_take_again(line); }

#ifdef __cplusplus
}
#endif

#endif
