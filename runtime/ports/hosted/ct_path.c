/* From CT_CAPTURE to the path of a file. */
#include "ct_process.h"

/* The last `wanted` in the file's own name, or null. */
static const char *ct_last_in_name(const char *path, char wanted) {
  const char *found = 0;
  for (; *path; ++path)
    found = *path == wanted ? path : *path == '/' ? 0 : found;
  return found;
}

static size_t ct_folder_length(const char *path) {
  const char *slash = ct_last_in_name(path, '/');
  return slash ? (size_t)(slash + 1 - path) : 0;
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

/* Attempt 0 is the name as given, with the process ID for %p. Later ones add to that ID, or put
   it before the extension: ct-123-1.ctc, run.123.ctc. */
static void ct_make_name(struct ct_file *file, unsigned attempt) {
  const char *pattern = file->pattern, *at, *extension = 0;
  int has_id = ct_contains(pattern, "%p");
  char id[32], *to = file->path, *end = file->path + sizeof file->path - 2 * sizeof id;
  char *id_end = ct_append_number(id, id + sizeof id, (unsigned)ct_process_id());
  if (attempt > !has_id)
    ct_append_number(ct_append(id_end, id + sizeof id, "-"), id + sizeof id, attempt);
  if (attempt && !has_id && !(extension = ct_last_in_name(pattern, '.')))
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

/* Replaces the path by what its links lead to, so that no link is ever removed. Returns 1 if it has
   stopped at a link in /proc, such as /dev/stdout leads to: that stands for a file that is open,
   whatever has become of its name. */
static int ct_follow_links(struct ct_file *file) {
  enum { CT_MOST_LINKS = 40 };
  char target[PATH_MAX];
  struct ct_status link, self;
  int has_proc = !ct_status_of_link("/proc/self", &self), step;
  for (step = 0; step != CT_MOST_LINKS; ++step) {
    long length = CT_SYSTEM(readlinkat, AT_FDCWD, file->path, target, sizeof target - 1);
    if (length <= 0)
      break;
    if (has_proc && !ct_status_of_link(file->path, &link) && link.device == self.device)
      return 1;
    target[length] = 0;
    ct_append(file->path + (*target == '/' ? 0 : ct_folder_length(file->path)),
              file->path + sizeof file->path, target);
  }
  return 0;
}

/* Where an earlier run's file waits: .run.ctc.old beside run.ctc. */
static void ct_make_spare_name(char to[PATH_MAX], const char *path) {
  size_t folder = ct_folder_length(path);
  char *end = to + PATH_MAX;
  ct_copy(to, path, folder);
  ct_append(ct_append(ct_append(to + folder, end, "."), end, path + folder), end, ".old");
}
