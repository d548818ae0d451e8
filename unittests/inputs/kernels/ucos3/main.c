/* Passes the kernel's trace points in the order, and with the state, that its services do. */
#include "kernel.h"

OS_TCB *OSTCBCurPtr, *OSTCBHighRdyPtr;
OS_MEM OSMsgPool;
unsigned OSIntNestingCtr;

static CPU_STK stack[4] = {0, 0, 0, 1};
static OS_TCB low = {.NamePtr = "low", .Prio = 20, .Opt = OS_OPT_TASK_STK_CLR};
static OS_TCB high = {.NamePtr = "high", .Prio = 5};
static OS_MUTEX bus = {&low};
static OS_Q jobs = {.MsgQ = {0, 2}};

static void run(OS_TCB *task) {
  OSTCBHighRdyPtr = task;
  OS_TRACE_TASK_SWITCHED_IN(task);
  OSTCBCurPtr = task;
}

int main(void) {
  OS_ERR error = OS_ERR_Q_EMPTY, *p_err = &error;
  unsigned opt = 0;
  low.StkBasePtr = stack, low.StkSize = 4;
  OS_TRACE_MUTEX_CREATE(&bus, "bus");
  OS_TRACE_Q_CREATE(&jobs, "jobs");
  OS_TRACE_TASK_CREATE(&low);
  OS_TRACE_TASK_CREATE(&high);

  run(&high);
  high.TaskState = OS_TASK_STATE_PEND;
  OS_TRACE_TASK_SUSPENDED(&high);
  high.PendObjPtr = &jobs, jobs.PendList.HeadPtr = &high;
  OS_TRACE_ISR_ENTER();
  OS_TRACE_ISR_EXIT();

  run(&low);
  OS_TRACE_MUTEX_PEND(&bus);
  OS_TRACE_MUTEX_PEND_FAILED(&bus);
  OS_TRACE_Q_POST(&jobs);
  OS_TRACE_TASK_READY(&high);
  run(&high);
  OS_TRACE_Q_PEND(&jobs);
  OS_TRACE_MUTEX_PEND_FAILED(&bus);
  return 0;
}
