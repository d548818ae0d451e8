/* The place that the capture goes to. All of this runs with the process's lock held. */
#include "../../include/ct_shared.h"
#include "ct_process.h"

/* Far from the descriptors that the program is given, and below the usual limit. */
enum { CT_DESCRIPTOR_FLOOR = 900, CT_NAMES_TRIED = 1000, CT_SERVER_PATIENCE_MS = 2000 };

static void ct_give_up(struct ct_file *file, const char *what, long failure) {
  int restored = ct_restore_earlier(file);
  ct_complain(what, file->path, failure, restored ? "; the file of the earlier run is kept" : "");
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
  file->descriptor = ct_open_aside(file->path, O_RDWR | (file->kind == CT_PIPE ? O_APPEND : 0));
  if (file->descriptor < 0)
    return file->descriptor;
  if (ct_is_our_descriptor(file))
    return 0;
  ct_close(file->descriptor);
  return -ESTALE;
}

/* Locks the file. Fails if another has it, as a program that started at the same moment and took it
   for an old one. */
static int ct_keep_name(int descriptor, const char *path) {
  return CT_SYSTEM(flock, descriptor, LOCK_EX | LOCK_NB) != -EWOULDBLOCK &&
         ct_has_name(descriptor, path);
}

/* Only the name as given, with no %p in it, may take an earlier run's place. */
static void ct_name_file(struct ct_file *file, unsigned attempt) {
  ct_make_name(file, attempt);
  file->replaces = !attempt && !ct_contains(file->pattern, "%p");
  if (file->replaces)
    ct_follow_links(file);
}

/* The process's file from before an exec has its ID in the name, or the name as given. */
static int ct_open_from_before_exec(struct ct_file *file) {
  struct ct_status status;
  unsigned attempt;
  for (attempt = 0; attempt != CT_NAMES_TRIED; ++attempt) {
    int descriptor;
    ct_name_file(file, attempt);
    if (ct_status_of_path(file->path, &status) && !file->replaces)
      break;
    if (!ct_is_from_before_exec(file) || (descriptor = ct_open_aside(file->path, O_RDWR)) < 0)
      continue;
    if (ct_keep_name(descriptor, file->path))
      return descriptor;
    ct_close(descriptor);
  }
  return -ENOENT;
}

static int ct_create(struct ct_file *file, int is_child) {
  unsigned attempt;
  for (attempt = is_child && !ct_contains(file->pattern, "%p"); attempt != CT_NAMES_TRIED;
       ++attempt) {
    int descriptor;
    ct_name_file(file, attempt);
    if (file->replaces && (ct_writer_lives(file) || !ct_set_earlier_aside(file->path)))
      continue;
    descriptor = ct_open_aside(file->path, O_RDWR | O_CREAT | O_EXCL);
    if (descriptor == -EEXIST)
      continue;
    if (descriptor < 0 || ct_keep_name(descriptor, file->path))
      return descriptor;
    ct_close(descriptor);
  }
  return -EEXIST;
}

/* The path is a link such as /proc/self/fd/1. A copy of that descriptor shares its position, so
   that neither we nor the program write over the other. */
static int ct_open_held(const char *path, const struct ct_status *named) {
  int held = (int)ct_parse_number(path + ct_folder_length(path), 10), copy = -1;
  struct ct_status status;
  if (!ct_status_of_file(held, &status) && status.device == named->device &&
      status.inode == named->inode && (CT_SYSTEM(fcntl, held, F_GETFL) & O_ACCMODE) != O_RDONLY)
    copy = (int)CT_SYSTEM(fcntl, held, F_DUPFD_CLOEXEC, CT_DESCRIPTOR_FLOOR);
  return copy >= 0 ? copy : ct_open_aside(path, O_WRONLY | O_APPEND);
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

/* A child's frames would be mixed into its parent's stream. It writes a file beside a named pipe or
   a ring, but none among devices. Returns a descriptor, or minus the error. */
static int ct_open_by_kind(struct ct_file *file, int is_child) {
  struct ct_status status;
  int failure = ct_status_of_path(file->path, &status), is_held, is_stream, descriptor;
  if (failure && failure != -ENOENT)
    return failure; /* the kernel may have refused to follow a link */
  is_held = ct_follow_links(file);
  if (is_held && failure)
    return failure;
  is_stream = is_held || (!failure && !S_ISREG(status.mode));
  if (is_child && is_stream && (is_held || !S_ISFIFO(status.mode)))
    return -EBUSY;
  file->kind = is_child ? CT_FILE : file->wants_ring ? CT_RING : is_stream ? CT_PIPE : CT_FILE;
  if (file->kind == CT_RING)
    return ct_open_aside(file->path, O_RDWR);
  if (file->kind == CT_PIPE)
    return is_held && !S_ISFIFO(status.mode) ? ct_open_held(file->path, &status)
                                             : ct_open_aside(file->path, O_WRONLY);
  descriptor =
      ct_identify_process(&file->writer) && !is_child ? ct_open_from_before_exec(file) : -1;
  return descriptor >= 0 ? descriptor : ct_create(file, is_child);
}

static void ct_open_file(struct ct_file *file, int is_child) {
  struct ct_status status;
  int failure;
  if (!is_child)
    ct_choose_name(file);
  ct_make_name(file, 0);
  file->size = 0;
  file->ring = 0;
  file->replaces = 0;
  file->kind = CT_NOWHERE;
  file->descriptor = -1;
  if (ct_equal(file->path, "/dev/null"))
    return;
  file->descriptor = ct_open_by_kind(file, is_child);
  failure = file->descriptor < 0 ? file->descriptor : ct_status_of_file(file->descriptor, &status);
  if (failure) {
    ct_give_up(file, is_child ? "a child cannot write the capture" : "cannot write the capture",
               failure);
    return;
  }
  file->device = status.device;
  file->inode = status.inode;
  if (file->kind == CT_FILE)
    file->size = status.size;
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
  int failure = file->kind == CT_FILE || file->kind == CT_PIPE ? ct_keep_descriptor(file) : 0;
  if (failure) {
    file->replaces = 0; /* the name may be another run's by now */
    ct_give_up(file, "cannot open again the capture", failure);
  }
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
