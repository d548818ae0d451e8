/* Each thread has a stream of its own, and writes the block that it has open without a lock. */
#include "ct_process.h"

/* The longest event, with a SYNC and an ORDER before it. */
#define CT_EVENT_ROOM (CT_SYNC_BYTES + CT_ORDER_BYTES + CT_EVENT_BYTES(CT_PENDING_TAGS))

/* Events from before the C library had started, as of a static program's own memcpy. */
static unsigned long ct_lost_before_start;

static void ct_output_thread(const struct ct_thread *thread) {
  struct ct_thread_frame frame;
  frame.stream = thread->stream;
  frame.id_low = (uint32_t)thread->id;
  frame.id_high = 0;
  ct_output_frame(CT_FRAME_THREAD, &frame, sizeof frame, thread->name);
}

/* A thread is often named after it has started. */
static void ct_refresh_name(struct ct_thread *thread) {
  char name[CT_NAME_BYTES + 1], path[48], *end = path + sizeof path;
  ct_zero(name, sizeof name);
  if (thread->id == ct_thread_id()) {
    CT_SYSTEM(prctl, PR_GET_NAME, name);
  } else {
    int file;
    long length;
    ct_append(ct_append_number(ct_append(path, end, "/proc/self/task/"), end, (unsigned)thread->id),
              end, "/comm");
    if ((file = ct_open(path, O_RDONLY)) < 0)
      return;
    length = CT_SYSTEM(read, file, name, CT_NAME_BYTES);
    name[length > 0 ? length - 1 : 0] = 0;
    ct_close(file);
  }
  if (thread->blocks && ct_equal(name, thread->name))
    return;
  ct_copy(thread->name, name, CT_NAME_BYTES);
  ct_output_thread(thread);
}

/* With the lock held. Another thread's block is closed only once it has died, or at the end. */
static void ct_close_block(struct ct_thread *thread) {
  struct ct_live_events *block = thread->block;
  if (!thread->limit)
    return;
  thread->limit = 0;
  ct_refresh_name(thread);
  ct_write_frame(&ct_capture, CT_FRAME_EVENTS, &block->frame, sizeof block->frame, block + 1,
                 CT_PUBLISHED(block->length));
  ct_flush_output();
}

CT_INLINE void ct_commit(struct ct_thread *thread, uint8_t *end) {
  thread->at = end;
  CT_PUBLISH(thread->block->length, (uint32_t)(end - (uint8_t *)(thread->block + 1)));
}

static void ct_sync(struct ct_thread *thread, uint64_t time) {
  unsigned long lost = thread->lost;
  ct_fetch_add(&thread->lost, -lost);
  thread->time = time;
  time -= ct_process->start;
  ct_commit(thread, ct_put_sync(thread->at, &thread->coder, (uint32_t)(time >> 32), (uint32_t)time,
                                (uint32_t)lost));
}

/* Fails once another thread has finished the capture: the process is about to go. */
static int ct_next_block(struct ct_thread *thread, uint64_t time) {
  int wanted;
  ct_enter();
  wanted = thread->stream && (!ct_process->finished_by || ct_process->finished_by == thread->id);
  if (wanted) {
    ct_close_block(thread);
    thread->at = (uint8_t *)(thread->block + 1);
    ct_commit(thread, thread->at);
    CT_BARRIER();
    thread->block->frame.stream = thread->stream;
    thread->block->frame.block = thread->blocks++;
    ct_sync(thread, time);
    thread->limit = (uint8_t *)thread->block + CT_LIVE_BLOCK_BYTES - CT_EVENT_ROOM;
    ct_measure_cost(thread);
  }
  ct_leave();
  return wanted;
}

static struct ct_live_events *ct_new_block(void) {
  struct ct_live_events_frame frame;
  uint64_t offset = ct_output_gap(0, CT_LIVE_BLOCK_BYTES);
  void *block = ct_map_gap(0, CT_LIVE_BLOCK_BYTES, offset);
  if (!block)
    return (struct ct_live_events *)ct_map_zeros(CT_LIVE_BLOCK_BYTES);
  ct_set_distance(&frame.distance_low, &frame.distance_high, offset);
  ct_output_frame(CT_FRAME_LIVE_EVENTS, &frame, sizeof frame, 0);
  return (struct ct_live_events *)block;
}

static struct ct_thread *ct_new_thread(void) {
  struct ct_thread *thread = (struct ct_thread *)ct_map_zeros(sizeof *thread);
  if (!thread)
    return 0;
  if (!(thread->block = ct_new_block())) {
    CT_SYSTEM(munmap, thread, sizeof *thread);
    return 0;
  }
  CT_SYSTEM(madvise, thread, sizeof *thread, MADV_WIPEONFORK);
  thread->next = ct_process->threads;
  return ct_process->threads = thread;
}

/* With the lock held. */
static struct ct_thread *ct_thread_with_id(pid_t id) {
  struct ct_thread *thread = ct_process->threads;
  while (thread && thread->id != id)
    thread = thread->next;
  return thread;
}

/* A thread still sends events after its key's destructor, so its memory passes on only when the
   kernel no longer knows it. */
static struct ct_thread *ct_find_thread(pid_t id) {
  struct ct_thread *thread = ct_thread_with_id(id);
  if (thread)
    return thread;
  for (thread = ct_process->threads; thread; thread = thread->next)
    if (!thread->watched && CT_SYSTEM(tgkill, ct_process->id, thread->id, 0) == -ESRCH)
      break;
  if (thread)
    ct_close_block(thread);
  else if (!(thread = ct_new_thread()))
    return 0;
  thread->busy = thread->queued = 0;
  thread->lost = ct_lost_before_start;
  ct_lost_before_start = 0;
  thread->pending.count = thread->blocks = 0;
  thread->ended = 0;
  thread->time = ct_process->start;
  thread->id = id;
  thread->stream = ++ct_process->streams;
  ct_refresh_name(thread);
  return thread;
}

static void ct_thread_ends(void *unused) {
  struct ct_thread *thread;
  (void)unused;
  ct_enter();
  if ((thread = ct_thread_with_id(ct_thread_id())) && !ct_process->finished_by) {
    ct_refresh_name(thread);
    thread->ended = 1;
    ct_remember_self(thread);
  }
  ct_leave();
}

/* Null if the thread can send no events. */
static struct ct_thread *ct_current_thread(void) {
  struct ct_thread *thread = ct_self();
  pid_t id;
  if (thread || !ct_enter())
    return thread;
  id = ct_thread_id();
  if ((!ct_process->finished_by || ct_process->finished_by == id) && (thread = ct_find_thread(id)))
    ct_remember_self(thread);
  ct_leave();
  return thread;
}
