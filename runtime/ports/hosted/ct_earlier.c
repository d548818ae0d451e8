/* What becomes of a file that is there already. One that this process wrote before an exec is
   continued. An earlier run's is set aside, and removed only when the new one is whole. None is
   ever truncated: whoever has it mapped would die of SIGBUS. */
#include "ct_process.h"

static size_t ct_read_text(const char *path, char *to, size_t size) {
  int file = ct_open(path, O_RDONLY);
  long length = file < 0 ? 0 : CT_SYSTEM(read, file, to, size - 1);
  if (file >= 0)
    ct_close(file);
  length = length < 0 ? 0 : length;
  to[length] = 0;
  return (size_t)length;
}

/* When the process began, from its file in /proc; 0 if it has ended. */
static uint32_t ct_start_of(const char *path) {
  enum { CT_FIELDS_FROM_NAME_TO_START = 20 };
  char text[512], *at = text + ct_read_text(path, text, sizeof text);
  unsigned field = 0;
  while (at != text && *at != ')')
    --at;
  if (ct_after(at, ") Z"))
    return 0;
  while (*at && field != CT_FIELDS_FROM_NAME_TO_START)
    field += *at++ == ' ';
  return (uint32_t)ct_parse_number(at, 10);
}

/* IDs come round again, and in a container every run has the same. Fails without /proc. */
static int ct_identify_process(struct ct_process_frame *who) {
  char text[128];
  size_t length;
  ct_zero(who, sizeof *who);
  who->started = ct_start_of("/proc/self/stat");
  if (!who->started)
    return 0;
  who->id = (uint32_t)ct_process_id();
  length = ct_read_text("/proc/sys/kernel/random/boot_id", text, sizeof text);
  who->machine = ct_check(CT_CHECK_SEED, text, length);
  length = (size_t)CT_SYSTEM(readlinkat, AT_FDCWD, "/proc/self/ns/pid", text, sizeof text);
  who->machine = ct_check(who->machine, text, length <= sizeof text ? length : 0);
  return 1;
}

/* A file's second frame says who wrote it. */
static int ct_find_writer(const struct ct_file *file, struct ct_process_frame *who) {
  enum { CT_FIRST_FRAME = sizeof(struct ct_frame_header) + sizeof(struct ct_begin_frame) + 4 };
  struct {
    struct ct_frame_header header;
    struct ct_process_frame who;
  } second;
  int old = file->writer.id ? ct_open(file->path, O_RDONLY | O_NONBLOCK) : -1;
  long size;
  if (old < 0)
    return 0;
  size = ct_transfer_at(__NR_preadv, old, &second, sizeof second, CT_FIRST_FRAME);
  ct_close(old);
  ct_copy(who, &second.who, sizeof *who);
  return size == sizeof second && second.header.kind == CT_FRAME_PROCESS &&
         who->machine == file->writer.machine;
}

static int ct_is_from_before_exec(const struct ct_file *file) {
  struct ct_process_frame who;
  return ct_find_writer(file, &who) && who.id == file->writer.id &&
         who.started == file->writer.started;
}

/* An exec ends its lock, and it may then start us, as a shell does. */
static int ct_writer_lives(const struct ct_file *file) {
  struct ct_process_frame who;
  char path[32], *end = path + sizeof path;
  if (!ct_find_writer(file, &who))
    return 0;
  ct_append(ct_append_number(ct_append(path, end, "/proc/"), end, who.id), end, "/stat");
  return ct_start_of(path) == who.started;
}

static int ct_has_name(int descriptor, const char *path) {
  struct ct_status named, held;
  return !ct_status_of_file(descriptor, &held) && !ct_status_of_link(path, &named) &&
         named.inode == held.inode;
}

/* Fails if the run that writes the file is still going. */
static int ct_set_earlier_aside(const char *path) {
  char spare[PATH_MAX];
  int old = ct_open(path, O_RDONLY), cleared;
  ct_make_spare_name(spare, path);
  if (old == -ENOENT)
    CT_SYSTEM(unlinkat, AT_FDCWD, spare); /* left by a run that was killed */
  if (old < 0)
    return old == -ENOENT;
  cleared = !CT_SYSTEM(flock, old, LOCK_EX | LOCK_NB) && ct_has_name(old, path) &&
            !ct_rename(path, spare);
  ct_close(old);
  return cleared;
}

static void ct_drop_earlier(struct ct_file *file) {
  char spare[PATH_MAX];
  if (!file->replaces)
    return;
  file->replaces = 0;
  ct_make_spare_name(spare, file->path);
  CT_SYSTEM(unlinkat, AT_FDCWD, spare);
}

/* In place of the new file, which cannot be finished. Returns whether there was one. */
static int ct_restore_earlier(struct ct_file *file) {
  char spare[PATH_MAX];
  if (!file->replaces)
    return 0;
  file->replaces = 0;
  ct_make_spare_name(spare, file->path);
  return !ct_rename(spare, file->path);
}
