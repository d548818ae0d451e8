/* What the runtime does when a system call fails. A `failure` is minus an error number. */
#include "ct_process.h"

/* strerror would translate, and allocate. */
static const char *ct_error_text(long error) {
  switch (error) {
    /* clang-format off */
  case EACCES: return "Permission denied";
  case EBUSY: return "Device or resource busy";
  case EDQUOT: return "Disk quota exceeded";
  case EEXIST: return "File exists";
  case EFBIG: return "File too large";
  case EINVAL: return "Invalid argument";
  case EIO: return "Input/output error";
  case EISDIR: return "Is a directory";
  case ELOOP: return "Too many levels of symbolic links";
  case EMFILE: return "Too many open files";
  case ENAMETOOLONG: return "File name too long";
  case ENOENT: return "No such file or directory";
  case ENOMEM: return "Cannot allocate memory";
  case ENOSPC: return "No space left on device";
  case ENOTDIR: return "Not a directory";
  case ENXIO: return "No such device or address";
  case EPERM: return "Operation not permitted";
  case EPIPE: return "Broken pipe";
  case EROFS: return "Read-only file system";
  case ESTALE: return "Stale file handle";
  case ETIMEDOUT: return "Connection timed out";
  case EWOULDBLOCK: return "Resource temporarily unavailable";
  default: return 0;
    /* clang-format on */
  }
}

/* A reader that has gone raises SIGPIPE, and a limit on file size SIGXFSZ. Neither is meant for
   the program. Signals are blocked here. */
static void ct_swallow_signal(long failure) {
  static const struct ct_time at_once = {0, 0};
  struct ct_signals raised;
  if (failure != -EPIPE && failure != -EFBIG)
    return;
  ct_fill_signals(&raised, 0);
  ct_flip_signal(&raised, failure == -EPIPE ? SIGPIPE : SIGXFSZ);
  CT_SYSTEM(rt_sigtimedwait, &raised, 0, &at_once, sizeof raised);
}

static void ct_complain(const char *what, const char *path, long failure, const char *outcome) {
  enum { CT_STANDARD_ERROR = 2 };
  char line[PATH_MAX + 200], *end = line + sizeof line, *to = ct_append(line, end, "ct: warning: ");
  const char *cause = ct_error_text(-failure);
  to = ct_append(ct_append(to, end, what), end, " ");
  to = ct_append(ct_append(to, end, path), end, ": ");
  to = ct_append(to, end, cause ? cause : "error ");
  if (!cause)
    to = ct_append_number(to, end, (unsigned)-failure);
  to = ct_append(ct_append(to, end, outcome), end, "\n");
  ct_swallow_signal(CT_SYSTEM(write, CT_STANDARD_ERROR, line, to - line));
}
