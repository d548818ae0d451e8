/* What differs between one core and several; see docs/cores.md. With one, it all comes to nothing.

     CT_THIS_CORE;            declares `core`. Only under the lock, as a task may move
     CT_IS_STRAY(lock)        whether there is no room for that core; if so, it has unlocked
     CT_EACH_CORE, CT_OWN(v)  declare a variable that each core has, and name that of `core`
     CT_FIRST(v)              names that of core 0
     CT_ON(core, argument)    hands `core` on before another argument or parameter
     CT_FENCE()               what came before is seen by the other cores before what follows
     ct_lock_all()            the lock, and that for all cores. It nests. The recorder does without
 */
#ifndef CT_CORES_H
#define CT_CORES_H

#if CT_CORES == 1

#define CT_THIS_CORE enum { CT_ONLY_CORE }
#define CT_IS_STRAY(lock) 0
#define CT_EACH_CORE
#define CT_OWN(variable) variable
#define CT_FIRST(variable) variable
#define CT_ON(core, argument) argument
#define CT_FENCE() CT_BARRIER()
#define ct_lock_all() ct_port_lock()
#define ct_unlock_all(lock) ct_port_unlock(lock)

#else

#if CT_CORES < 1 || CT_CORES > CT_MOST_CORES
#error "CT_CORES must be from 1 to 32"
#endif
#if CT_SMALL_STACK
#error "CT_CORES must be 1 on this chip"
#endif
#if CT_TOTALS
#error "--calls=totals is for one core; with CT_CORES above 1, use --calls"
#endif
#if CT_SOFTWARE_PROBE && (CT_CLOCK == CT_CLOCK_CYCLES || CT_CLOCK == CT_CLOCK_SYSTICK)
#error "each core has its own cycle counter and SysTick; give CT_CLOCK_READ() a timer that all read"
#endif

#ifndef CT_CORE_ID
#ifdef CT_PORT_CORE_ID
#define CT_CORE_ID() CT_PORT_CORE_ID()
#else
#error                                                                                             \
    "CT_CORES is above 1, so define CT_CORE_ID() (core-id in ct.yaml) as the core's number, from 0"
#define CT_CORE_ID() 0
#endif
#endif

#ifndef CT_FENCE
#ifdef __ATOMIC_SEQ_CST
#define CT_FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#error "CT_CORES is above 1, so define CT_FENCE() as this compiler's full memory barrier"
#endif
#endif

/* Not a macro, in which the user's names could be taken for our locals. */
CT_INLINE unsigned ct_this_core(void) { return (unsigned)(CT_CORE_ID()); }

#define CT_THIS_CORE const unsigned core = ct_this_core()
#define CT_IS_STRAY(lock)                                                                          \
  (CT_UNLIKELY(core >= CT_CORES) && (ct_doubts |= CT_DOUBT_STRAY_CORE, ct_port_unlock(lock), 1))
#define CT_EACH_CORE [CT_CORES]
#define CT_OWN(variable) variable[core]
#define CT_FIRST(variable) variable[0]
#define CT_ON(core, argument) core, argument

/* A word that another core writes. */
#define CT_FRESH(word) (*(const volatile uint32_t *)&(word))

/* Counters are read and cleared a word at a time, since the lock does not stop the other cores. */
#ifdef __GNUC__
typedef unsigned long __attribute__((__may_alias__)) ct_counter_word;
#else
typedef unsigned long ct_counter_word;
#endif
#define CT_STARTS_WORD(at, left)                                                                   \
  ((left) >= sizeof(ct_counter_word) && (uintptr_t)(at) % sizeof(ct_counter_word) == 0)

ct_lock_t ct_lock_all(void);
void ct_unlock_all(ct_lock_t lock);

/* Odd while a dump or drain runs. One that sees it change has been taken for dead. */
extern volatile uint32_t ct_turn;
/* Returns the new ct_turn, or 0 if another has it and the caller does not wait. */
uint32_t ct_take_turn(int waits);
void ct_end_turn(uint32_t turn);

#endif

#endif
