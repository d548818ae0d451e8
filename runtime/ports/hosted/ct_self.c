/* Leads from the running thread to its ct_thread, and sees it end.

   Thread-local storage would not do. In a plug-in, the initial-exec model needs room that dlopen
   may not have, and the others call the program's malloc. So a table is searched by thread pointer.
   A later thread may be given the same pointer, so an entry is made only if that will be noticed:
   by the ID that the C library keeps beside the pointer, or by a key's destructor. */
#include "ct_process.h"

/* For the values of further keys, the C library calls calloc. */
enum { CT_KEYS_IN_PLACE = 32 };

CT_INLINE struct ct_thread *volatile *ct_bucket(uintptr_t pointer) {
  return &ct_process->buckets[(uint32_t)(pointer >> 8) * 0x9e3779b1u >> (32 - CT_BUCKET_BITS)];
}

CT_INLINE pid_t ct_id_beside(uintptr_t pointer) {
  return ct_process->id_offset ? *(const pid_t *)(pointer + ct_process->id_offset) : 0;
}

/* Takes no lock. While the table is being changed it may miss, and the caller then takes it. */
CT_INLINE struct ct_thread *ct_self(void) {
  struct ct_thread *thread;
  uintptr_t pointer;
  if (!ct_process)
    return 0;
  pointer = ct_thread_pointer();
  for (thread = *ct_bucket(pointer); thread; thread = thread->next_in_bucket)
    if (thread->pointer == pointer && thread->id_beside == ct_id_beside(pointer))
      break;
  return thread;
}

/* The kernel knows where the ID is, since it clears it when the thread ends. 0 if it does not tell.
   To a 32-bit program, a 64-bit kernel gives two words. */
static uintptr_t ct_find_id_offset(void) {
  enum { CT_CONTROL_BLOCK_WITHIN = 0x10000 };
  uintptr_t words[2], address;
  words[0] = words[1] = 0;
  CT_SYSTEM(prctl, PR_GET_TID_ADDRESS, words);
  address = words[0] | words[1];
  return ct_distance(address, ct_thread_pointer()) < CT_CONTROL_BLOCK_WITHIN
             ? address - ct_thread_pointer()
             : 0;
}

/* All that follows runs with the lock held. */

static void ct_forget_pointer(uintptr_t pointer) {
  struct ct_thread *volatile *link = ct_bucket(pointer);
  while (*link && (*link)->pointer != pointer)
    link = &(*link)->next_in_bucket;
  if (*link) {
    (*link)->pointer = 0;
    *link = (*link)->next_in_bucket;
  }
}

static int ct_watch(struct ct_thread *thread) {
  const struct ct_module *oldest = ct_process->modules;
  if (!ct_libc.setspecific || thread->ended)
    return 0;
  if (!ct_process->key_destructor) {
    void (*destructor)(void *) = ct_is_unloaded ? 0 : ct_thread_ends;
    for (; oldest; oldest = oldest->next) /* the likeliest to stay */
      destructor = oldest->thread_ends;
    if (!destructor || ct_libc.key_create(&ct_process->key, destructor))
      return 0;
    ct_process->key_destructor = destructor;
  }
  return ct_process->key < CT_KEYS_IN_PLACE && !ct_libc.setspecific(ct_process->key, thread);
}

static void ct_remember_self(struct ct_thread *thread) {
  uintptr_t pointer = ct_thread_pointer();
  ct_forget_pointer(thread->pointer);
  ct_forget_pointer(pointer);
  thread->watched = ct_watch(thread);
  if (!thread->watched && !ct_process->id_offset && thread->id != ct_process->id)
    return;
  thread->id_beside = ct_id_beside(pointer);
  thread->pointer = pointer;
  thread->next_in_bucket = *ct_bucket(pointer);
  *ct_bucket(pointer) = thread;
}

/* This module's code is about to go. Each thread's next event has it watched from another. */
static void ct_give_up_key(void) {
  struct ct_thread *thread;
  if (ct_process->key_destructor != ct_thread_ends || !ct_libc.key_delete)
    return;
  ct_libc.key_delete(ct_process->key);
  ct_process->key_destructor = 0;
  for (thread = ct_process->threads; thread; thread = thread->next) {
    thread->watched = 0;
    ct_forget_pointer(thread->pointer);
  }
}
