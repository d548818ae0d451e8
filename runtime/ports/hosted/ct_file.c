/* The place that the capture goes to. All of this runs with the process's lock held. */
#include "../../include/ct_shared.h"
#include "ct_process.h"

/* Far from the descriptors that the program is given, and below the usual limit. */
enum { CT_DESCRIPTOR_FLOOR = 900, CT_NAMES_TRIED = 1000, CT_SERVER_PATIENCE_MS = 2000 };

static void ct_give_up(struct ct_file *file, const char *what, long failure) {
  ct_complain(what, file->path, failure);
  file->kind = CT_NOWHERE;
}

static int ct_open_aside(const char *path, int flags) {
  int low = ct_open(path, flags);
  int high = low < 0 ? -1 : (int)CT_SYSTEM(fcntl, low, F_DUPFD_CLOEXEC, CT_DESCRIPTOR_FLOOR);
  if (high < 0)
    return low;
  ct_close(low);
  return high;
}

static int ct_is_our_descriptor(const struct ct_file *file) {
  struct ct_status status;
  return file->descriptor >= 0 && !ct_status_of_file(file->descriptor, &status) &&
         status.device == file->device && status.inode == file->inode;
}

/* A daemon closes every descriptor, and may then be given our number for a file of its own. */
static int ct_keep_descriptor(struct ct_file *file) {
  if (ct_is_our_descriptor(file))
    return 0;
  if ((file->descriptor = ct_open_aside(file->path, O_RDWR)) < 0)
    return file->descriptor;
  if (ct_is_our_descriptor(file))
    return 0;
  ct_close(file->descriptor);
  return -ESTALE;
}

/* Null unless the file's own name has a dot. */
static const char *ct_extension(const char *path) {
  const char *dot = 0;
  for (; *path; ++path)
    dot = *path == '.' ? path : *path == '/' ? 0 : dot;
  return dot;
}

/* Attempt 0 is the name as given, with the process ID for %p. Later ones add to that ID, or put
   it before the extension: ct-123-1.ctc, run.123.ctc. */
static void ct_make_name(struct ct_file *file, unsigned attempt) {
  const char *pattern = file->pattern, *at, *extension = 0;
  int has_id = ct_contains(pattern, "%p");
  char id[32], *to = file->path, *end = file->path + sizeof file->path - 2 * sizeof id;
  char *id_end = ct_append_number(id, id + sizeof id, (unsigned)ct_process_id());
  if (attempt > !has_id)
    ct_append_number(ct_append(id_end, id + sizeof id, "-"), id + sizeof id, attempt);
  if (attempt && !has_id && !(extension = ct_extension(pattern)))
    extension = pattern + ct_length(pattern);
  for (at = pattern; to < end; ++at) {
    if (at == extension) {
      *to++ = '.';
      to = ct_append(to, to + sizeof id, id);
    }
    if (!*at)
      break;
    if (at[0] == '%' && at[1] == 'p') {
      to = ct_append(to, to + sizeof id, id);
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
  struct ct_status named, held;
  int old = ct_open(path, O_RDONLY), cleared;
  if (old < 0)
    return old == -ENOENT;
  cleared = !CT_SYSTEM(flock, old, LOCK_EX | LOCK_NB) && !ct_status_of_file(old, &held) &&
            !ct_status_of_path(path, &named) && named.inode == held.inode &&
            !CT_SYSTEM(unlinkat, AT_FDCWD, path);
  ct_close(old);
  return cleared;
}

/* Fails if a program that started at the same moment has taken the new file for an old one. */
static int ct_keep_name(int descriptor) {
  struct ct_status status;
  return CT_SYSTEM(flock, descriptor, LOCK_EX | LOCK_NB) != -EWOULDBLOCK &&
         !ct_status_of_file(descriptor, &status) && status.links;
}

static int ct_create(struct ct_file *file, int is_child) {
  int has_id = ct_contains(file->pattern, "%p"), descriptor = -EEXIST;
  unsigned attempt;
  for (attempt = is_child && !has_id; attempt != CT_NAMES_TRIED; ++attempt) {
    ct_make_name(file, attempt);
    if (!attempt && !has_id && !ct_clear_the_way(file->path))
      continue;
    descriptor = ct_open_aside(file->path, O_RDWR | O_CREAT | O_EXCL);
    if (descriptor < 0 && descriptor != -EEXIST)
      break;
    if (descriptor < 0)
      continue;
    if (has_id || attempt || ct_keep_name(descriptor))
      break;
    ct_close(descriptor);
    descriptor = -EEXIST;
  }
  return descriptor;
}

static void ct_attach_ring(struct ct_file *file, size_t size) {
  struct ct_shared *ring = (struct ct_shared *)ct_map(0, size, MAP_SHARED, file->descriptor, 0);
  long failure;
  if (!ring || size < sizeof *ring || ring->magic != CT_SHARED_MAGIC ||
      ring->size > size - sizeof *ring)
    ct_give_up(file, "found no ring of ct-server --shm in", -EINVAL);
  else if ((failure = CT_SYSTEM(flock, file->descriptor, LOCK_EX | LOCK_NB)))
    ct_give_up(file, "another process writes to", failure);
  else
    file->ring = ring;
}

static void ct_make_absolute(char *to, const char *end, const char *name) {
  if (*name != '/' && CT_SYSTEM(getcwd, to, end - to - 1) > 0 && *to == '/')
    to = ct_append(to + ct_length(to), end, "/");
  ct_append(to, end, name);
}

/* The name is made absolute once, since the program may change its folder before it forks. */
static void ct_choose_name(struct ct_file *file) {
  const char *name = ct_libc.getauxval(AT_SECURE) ? "/dev/null" : ct_setting("CT_CAPTURE="), *ring;
  if (!name || !*name)
    name = "ct-%p.ctc";
  ring = ct_after(name, "shm:");
  file->wants_ring = ring != 0;
  ct_make_absolute(file->pattern, file->pattern + sizeof file->pattern, ring ? ring : name);
}

static void ct_open_file(struct ct_file *file, int is_child) {
  struct ct_status status;
  int is_stream, failure;
  if (!is_child)
    ct_choose_name(file);
  ct_make_name(file, 0);
  is_stream = !ct_status_of_path(file->path, &status) && !S_ISREG(status.mode);
  file->size = 0;
  file->ring = 0;
  /* A child's frames would be mixed into its parent's stream, so it writes a file beside it. */
  if (is_child && is_stream && !S_ISFIFO(status.mode)) {
    file->kind = CT_NOWHERE;
    return;
  }
  file->kind = is_child ? CT_FILE : file->wants_ring ? CT_RING : is_stream ? CT_STREAM : CT_FILE;
  file->descriptor = file->kind == CT_FILE
                         ? ct_create(file, is_child)
                         : ct_open_aside(file->path, is_stream ? O_WRONLY : O_RDWR);
  failure = file->descriptor < 0 ? file->descriptor : ct_status_of_file(file->descriptor, &status);
  if (failure) {
    ct_give_up(file, "cannot write the capture", failure);
    return;
  }
  file->device = status.device;
  file->inode = status.inode;
  if (file->kind == CT_RING)
    ct_attach_ring(file, (size_t)status.size);
}

static long ct_write_ring(struct ct_shared *ring, const void *bytes, size_t size) {
  static const struct ct_time millisecond = {0, 1000000};
  unsigned waited;
  for (waited = 0; waited != CT_SERVER_PATIENCE_MS; ++waited) {
    size_t done = ct_shared_write(ring, bytes, size);
    if (done)
      return (long)done;
    CT_SYSTEM(clock_nanosleep, CLOCK_MONOTONIC, 0, &millisecond);
  }
  return -ETIMEDOUT;
}

static void ct_write_file(struct ct_file *file, const void *bytes, size_t size) {
  int failure = file->kind == CT_FILE || file->kind == CT_STREAM ? ct_keep_descriptor(file) : 0;
  if (failure)
    ct_give_up(file, "cannot open again the capture", failure);
  while (size && file->kind != CT_NOWHERE) {
    long done = file->kind == CT_FILE
                    ? ct_transfer_at(__NR_pwritev, file->descriptor, bytes, size, file->size)
                : file->kind == CT_RING ? ct_write_ring(file->ring, bytes, size)
                                        : CT_SYSTEM(write, file->descriptor, bytes, size);
    if (done == -EINTR)
      continue;
    if (done <= 0) {
      ct_swallow_signal(done);
      ct_give_up(file, "cannot go on writing the capture", done ? done : -EIO);
      return;
    }
    bytes = (const char *)bytes + done;
    size -= (size_t)done;
    file->size += (uint64_t)done;
  }
}
