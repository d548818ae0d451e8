/* The place that the capture goes to. All of this runs with the process's lock held. */
#include "../../include/ct_shared.h"
#include "ct_process.h"

/* Far from the descriptors that the program is given, and below the usual limit. */
enum { CT_DESCRIPTOR_FLOOR = 900, CT_NAMES_TRIED = 1000, CT_SERVER_PATIENCE_MS = 2000 };

static size_t ct_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void ct_complain(const char *what, const char *path) {
  char line[PATH_MAX + 200];
  int length = snprintf(line, sizeof line, "ct: warning: %s %s: %s\n", what, path, strerror(errno));
  if (length > 0 && (size_t)length < sizeof line && write(STDERR_FILENO, line, (size_t)length) < 0)
    return;
}

static void ct_give_up(struct ct_file *file, const char *what) {
  ct_complain(what, file->path);
  file->kind = CT_NOWHERE;
}

static int ct_open_aside(const char *path, int flags) {
  int low = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);
  int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, CT_DESCRIPTOR_FLOOR);
  if (high < 0)
    return low;
  close(low);
  return high;
}

static int ct_is_our_descriptor(const struct ct_file *file) {
  struct stat status;
  return !fstat(file->descriptor, &status) && status.st_dev == file->device &&
         status.st_ino == file->inode;
}

/* A daemon closes every descriptor, and may then be given our number for a file of its own. */
static int ct_has_descriptor(struct ct_file *file) {
  if (ct_is_our_descriptor(file))
    return 1;
  file->descriptor = ct_open_aside(file->path, O_RDWR);
  if (ct_is_our_descriptor(file))
    return 1;
  if (file->descriptor >= 0) {
    close(file->descriptor);
    errno = ESTALE;
  }
  return 0;
}

/* Attempt 0 is the name as given, with the process ID for %p. Later ones add to that ID, or put
   it before the extension: ct-123-1.ctc, run.123.ctc. */
static void ct_make_name(struct ct_file *file, unsigned attempt) {
  const char *pattern = file->pattern, *at, *extension = 0;
  int has_id = strstr(pattern, "%p") != 0;
  char id[32], *to = file->path, *end = file->path + sizeof file->path - 2 * sizeof id;
  snprintf(id, sizeof id, attempt > !has_id ? "%d-%u" : "%d", (int)getpid(), attempt);
  if (attempt && !has_id) {
    extension = strrchr(pattern, '.');
    if (!extension || strchr(extension, '/'))
      extension = pattern + strlen(pattern);
  }
  for (at = pattern; to < end; ++at) {
    if (at == extension) {
      *to++ = '.';
      to = stpcpy(to, id);
    }
    if (!*at)
      break;
    if (at[0] == '%' && at[1] == 'p') {
      to = stpcpy(to, id);
      ++at;
    } else {
      *to++ = *at;
    }
  }
  *to = 0;
}

/* Removes an earlier run's file, unless that run is still going. It is never truncated: whoever
   has it mapped would die of SIGBUS. */
static int ct_clear_the_way(const char *path) {
  struct stat named, held;
  int old = open(path, O_RDONLY | O_CLOEXEC), cleared;
  if (old < 0)
    return errno == ENOENT;
  cleared = !flock(old, LOCK_EX | LOCK_NB) && !fstat(old, &held) && !stat(path, &named) &&
            named.st_ino == held.st_ino && !unlink(path);
  close(old);
  return cleared;
}

/* Fails if a program that started at the same moment has taken the new file for an old one. */
static int ct_keep_name(int descriptor) {
  struct stat status;
  return (!flock(descriptor, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK) &&
         !fstat(descriptor, &status) && status.st_nlink;
}

static int ct_create(struct ct_file *file, int is_child) {
  int has_id = strstr(file->pattern, "%p") != 0, descriptor = -1;
  unsigned attempt;
  for (attempt = is_child && !has_id; attempt != CT_NAMES_TRIED; ++attempt) {
    ct_make_name(file, attempt);
    if (!attempt && !has_id && !ct_clear_the_way(file->path))
      continue;
    descriptor = ct_open_aside(file->path, O_RDWR | O_CREAT | O_EXCL);
    if (descriptor < 0 && errno != EEXIST)
      break;
    if (descriptor < 0)
      continue;
    if (has_id || attempt || ct_keep_name(descriptor))
      break;
    close(descriptor);
    descriptor = -1;
  }
  return descriptor;
}

static void ct_attach_ring(struct ct_file *file, size_t size) {
  struct ct_shared *ring =
      (struct ct_shared *)mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, 0);
  errno = EINVAL;
  if (ring == MAP_FAILED || size < sizeof *ring || ring->magic != CT_SHARED_MAGIC ||
      ring->size > size - sizeof *ring)
    ct_give_up(file, "found no ring of ct-server --shm in");
  else if (flock(file->descriptor, LOCK_EX | LOCK_NB))
    ct_give_up(file, "another process writes to");
  else
    file->ring = ring;
}

/* The name is made absolute once, since the program may change its folder before it forks. */
static void ct_choose_name(struct ct_file *file) {
  const char *name = getauxval(AT_SECURE) ? "/dev/null" : getenv("CT_CAPTURE");
  size_t length = 0;
  if (!name || !*name)
    name = "ct-%p.ctc";
  file->wants_ring = !strncmp(name, "shm:", 4);
  name += file->wants_ring ? 4 : 0;
  if (*name != '/' && getcwd(file->pattern, sizeof file->pattern - 1)) {
    length = strlen(file->pattern);
    file->pattern[length++] = '/';
  }
  snprintf(file->pattern + length, sizeof file->pattern - length, "%s", name);
}

static void ct_open_file(struct ct_file *file, int is_child) {
  struct stat status;
  int is_stream;
  if (!is_child)
    ct_choose_name(file);
  ct_make_name(file, 0);
  is_stream = !stat(file->path, &status) && !S_ISREG(status.st_mode);
  file->size = 0;
  file->ring = 0;
  /* A child's frames would be mixed into its parent's stream, so it writes a file beside it. */
  if (is_child && is_stream && !S_ISFIFO(status.st_mode)) {
    file->kind = CT_NOWHERE;
    return;
  }
  file->kind = is_child ? CT_FILE : file->wants_ring ? CT_RING : is_stream ? CT_STREAM : CT_FILE;
  file->descriptor = file->kind == CT_FILE
                         ? ct_create(file, is_child)
                         : ct_open_aside(file->path, is_stream ? O_WRONLY : O_RDWR);
  if (file->descriptor < 0 || fstat(file->descriptor, &status)) {
    ct_give_up(file, "cannot write the capture");
    return;
  }
  file->device = status.st_dev;
  file->inode = status.st_ino;
  if (file->kind == CT_RING)
    ct_attach_ring(file, (size_t)status.st_size);
}

static ssize_t ct_write_ring(struct ct_shared *ring, const void *bytes, size_t size) {
  unsigned waited;
  for (waited = 0; waited != CT_SERVER_PATIENCE_MS; ++waited) {
    size_t done = ct_shared_write(ring, bytes, size);
    if (done)
      return (ssize_t)done;
    usleep(1000);
  }
  errno = ETIMEDOUT;
  return -1;
}

/* A reader that has gone raises SIGPIPE, and a limit on file size SIGXFSZ. Neither is meant for
   the program. Signals are blocked here. */
static void ct_swallow_signal(void) {
  static const struct timespec at_once = {0, 0};
  int cause = errno;
  sigset_t raised;
  sigemptyset(&raised);
  if (cause == EPIPE || cause == EFBIG)
    sigaddset(&raised, cause == EPIPE ? SIGPIPE : SIGXFSZ);
  sigtimedwait(&raised, 0, &at_once);
  errno = cause;
}

static void ct_write_file(struct ct_file *file, const void *bytes, size_t size) {
  if (file->kind != CT_NOWHERE && file->kind != CT_RING && !ct_has_descriptor(file))
    ct_give_up(file, "cannot open again the capture");
  while (size && file->kind != CT_NOWHERE) {
    ssize_t done = file->kind == CT_FILE ? pwrite(file->descriptor, bytes, size, (off_t)file->size)
                   : file->kind == CT_RING ? ct_write_ring(file->ring, bytes, size)
                                           : write(file->descriptor, bytes, size);
    if (done < 0 && errno == EINTR)
      continue;
    if (done <= 0) {
      ct_swallow_signal();
      ct_give_up(file, "cannot go on writing the capture");
      return;
    }
    bytes = (const char *)bytes + done;
    size -= (size_t)done;
    file->size += (uint64_t)done;
  }
}
