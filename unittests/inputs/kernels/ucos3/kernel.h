/* As much of uC/OS-III as the port meets. */
#ifndef KERNEL_H
#define KERNEL_H

#include <os_trace_events.h>

#define OS_CFG_PRIO_MAX 32
#define OS_CFG_MUTEX_EN 1
#define OS_CFG_Q_EN 1
enum { OS_OPT_TASK_STK_CLR = 2, OS_OPT_POST_ALL = 0x200 };
enum { OS_TASK_STATE_RDY, OS_TASK_STATE_DLY, OS_TASK_STATE_PEND, OS_TASK_STATE_SUSPENDED = 4 };
typedef enum { OS_ERR_NONE, OS_ERR_Q_EMPTY } OS_ERR;
typedef unsigned CPU_STK, CPU_STK_SIZE, OS_PRIO;

typedef struct os_tcb {
  const char *NamePtr;
  OS_PRIO Prio, BasePrio;
  unsigned TaskState, Opt, StkSize;
  CPU_STK *StkBasePtr;
  void *PendObjPtr;
  struct os_tcb *PendNextPtr;
} OS_TCB;

typedef struct os_mutex {
  OS_TCB *OwnerTCBPtr;
} OS_MUTEX;

typedef struct os_q {
  struct {
    OS_TCB *HeadPtr;
  } PendList;
  struct {
    unsigned NbrEntries, NbrEntriesSize;
  } MsgQ;
} OS_Q;

typedef struct {
  unsigned NbrFree, BlkSize;
} OS_MEM;

extern OS_TCB *OSTCBCurPtr, *OSTCBHighRdyPtr;
extern OS_MEM OSMsgPool;
extern unsigned OSIntNestingCtr;

#endif
