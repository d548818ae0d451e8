/* The layout of control tags, for the target and the host tools alike.
   An event is its data tags, in the order listed, then one control tag. */
#ifndef CT_TAGS_H
#define CT_TAGS_H

/* All control tags lie between these two, those of later versions too. */
#define CT_TAG_FIRST 0x20000000UL
#define CT_TAG_LAST 0x3fffffffUL

#define CT_TAG_CLASS_MASK 0xff000000UL
#define CT_TAG_TYPE_SHIFT 20
#define CT_TAG_SITE_MASK 0x000fffffUL

/* No site has this number: it stands for code that was not instrumented. */
#define CT_FOREIGN_SITE 0UL

/* Class | site, with no data. */
#define CT_TAG_FUNCTION_ENTER 0x21000000UL
#define CT_TAG_FUNCTION_EXIT 0x22000000UL
#define CT_TAG_FUNCTION_RESUME 0x23000000UL /* setjmp returned: deeper calls are over */
#define CT_TAG_PROBE 0x24000000UL

/* Class | site. The data tag is an address that stands for the running call of that function. */
#define CT_TAG_CALL_SAVED 0x23100000UL    /* before setjmp or its kin: control may come back */
#define CT_TAG_CALL_RESUMED 0x23200000UL  /* it has come back */
#define CT_TAG_CALL_JUMPS 0x23300000UL    /* before longjmp */
#define CT_TAG_CALL_SWITCHES 0x23400000UL /* before swapcontext: saved, and another stack runs */

/* Class | mark number. */
#define CT_TAG_MARK 0x25000000UL       /* no data */
#define CT_TAG_MARK_VALUE 0x25100000UL /* value */

/* Class | number of frames: return addresses, innermost first. A backtrace belongs to the next
   allocation or mark of its task; that of a fault stands alone and starts with the faulting pc. */
#define CT_TAG_BACKTRACE 0x26000000UL
#define CT_TAG_FAULT 0x26100000UL

/* The form of a fault whose stack could not be read. Its last data tag is the stack pointer. */
#define CT_FAULT_NO_STACK 0x00010000UL     /* the pc is known, and no stack holds that address */
#define CT_FAULT_NO_REGISTERS 0x00020000UL /* the core could not save them there */
#define CT_FAULT_OTHER_STATE 0x00030000UL  /* they were saved for TrustZone's other state */

/* Class | function type << CT_TAG_TYPE_SHIFT | site. */
#define CT_TAG_ALLOCATE 0x27000000UL     /* heap ID, pointer, size */
#define CT_TAG_FREE 0x28000000UL         /* heap ID, pointer */
#define CT_TAG_MEMORY_ERROR 0x29f00000UL /* error code, pointer, size */

/* Function types. 10 to 15 are for the RTOS. */
#define CT_TYPE_OTHER_LIBC 1
#define CT_TYPE_MALLOC 2
#define CT_TYPE_CALLOC 3
#define CT_TYPE_REALLOC 4
#define CT_TYPE_NEW 5
#define CT_TYPE_FREE 6
#define CT_TYPE_DELETE 7
#define CT_TYPE_NEW_ARRAY 8
#define CT_TYPE_DELETE_ARRAY 9

/* Event | form | ISR number, zero, or name words - 1. */
#define CT_TAG_TASK_CREATE 0x2a100000UL
#define CT_TAG_TASK_ENTER 0x2a200000UL
#define CT_TAG_TASK_DELETE 0x2a300000UL
#define CT_TAG_TASK_EXIT 0x2a400000UL
#define CT_TAG_ISR_ENTER 0x2a500000UL
#define CT_TAG_ISR_EXIT 0x2a600000UL
#define CT_TAG_TASK_RENAME 0x2a700000UL
#define CT_TAG_FORM_MASK 0x000f0000UL
#define CT_TAG_BY_ID 0x00010000UL   /* task ID */
#define CT_TAG_BY_NAME 0x00020000UL /* name words, last first; task ID */

/* Kernel objects, in the same forms. */
#define CT_TAG_OBJECT_CREATE 0x2d000000UL /* | kind << CT_TAG_TYPE_SHIFT */
#define CT_TAG_OBJECT_RENAME 0x2a800000UL
#define CT_TAG_OBJECT_DELETE 0x2a900000UL

/* Their kinds. Only a mutex has a holder, and its takes nest. */
#define CT_OTHER_OBJECT 0
#define CT_MUTEX 1
#define CT_SEMAPHORE 2
#define CT_QUEUE 3
#define CT_EVENT_FLAGS 4
#define CT_POOL 5
#define CT_CONDITION 6
#define CT_STREAM 7
#define CT_NOTIFICATION 8
#define CT_LAST_OBJECT_KIND 15

/* Class | the site of the blocking call in which it happened, if the tag says. */
#define CT_TAG_OBJECT_TAKE 0x2e000000UL        /* object ID */
#define CT_TAG_OBJECT_GIVE 0x2e100000UL        /* object ID */
#define CT_TAG_OBJECT_MISS 0x2e200000UL        /* object ID */
#define CT_TAG_TASK_READY 0x2e300000UL         /* task ID */
#define CT_TAG_TASK_WAIT 0x2e400000UL          /* object ID, or 0 */
#define CT_TAG_TASK_WAIT_FOR_ROOM 0x2e500000UL /* object ID */

/* Class | site: the sender is in that blocking call from here on; with CT_FOREIGN_SITE, in none.
   A wait that has a site says the same. */
#define CT_TAG_BLOCKING_CALL 0x24100000UL    /* no data */
#define CT_TAG_BLOCKING_CALL_OF 0x2e800000UL /* task ID: the same of that task */

#define CT_TAG_TASK_TIMEOUT 0x2e600000UL    /* task ID */
#define CT_TAG_TASK_SUSPEND 0x2e700000UL    /* task ID */
#define CT_TAG_OBJECT_TAKE_FOR 0x2f000000UL /* object ID, task ID */
#define CT_TAG_OBJECT_GIVE_FOR 0x2f100000UL /* object ID, task ID */
#define CT_TAG_TASK_PRIORITY 0x2f200000UL   /* task ID, priority */
#define CT_TAG_TASK_INHERIT 0x2f300000UL    /* task ID, priority */
#define CT_TAG_OBJECT_LEVEL 0x29000000UL    /* object ID, count, capacity */

#define CT_TAG_TASK_STACK 0x29100000UL    /* task ID, lowest address, size */
#define CT_TAG_STACK_USED 0x2f400000UL    /* task ID, the most bytes so far */
#define CT_TAG_STACK_POINTER 0x2e900000UL /* where it stands in the call entered next */

/* No data: a dump is made, or the program ends. What is open has lasted at least until now. */
#define CT_TAG_STILL_RUNNING 0x2aa00000UL

/* Class | core: the tags that follow are from this core. Until one is sent, they are from core 0.
 */
#define CT_TAG_CORE 0x2af00000UL

/* Class | kind: how a reader hands on a CT_OTHER_EXTRA record that it does not know. */
#define CT_TAG_EXTRA 0x3ff00000UL

#define CT_TAG_LOST 0x2b000000UL     /* number of events dropped here */
#define CT_TAG_HEAP_END 0x2c000000UL /* heap ID: the pool was deleted, and its blocks with it */

#endif
