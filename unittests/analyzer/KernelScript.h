// Plays the hooks of a kernel. Each task and object has one letter for its name and its ID.
#ifndef CT_UNITTESTS_ANALYZER_KERNELSCRIPT_H
#define CT_UNITTESTS_ANALYZER_KERNELSCRIPT_H

#include "analyzer/tasks/TaskAnalysis.h"
#include "analyzer/waits/WaitAnalysis.h"
#include "unittests/analyzer/TagScript.h"

namespace ct {

/// Events come at the time `Now`, which pass() moves on.
class KernelScript : public TagScript {
public:
  explicit KernelScript(double TicksPerSecond = 0) { begin(false, 1, TicksPerSecond); }

  void pass(uint64_t Ticks) { Now += Ticks; }
  void send(uint32_t Tag, std::initializer_list<uint64_t> Data = {}) { at(Now, Tag, Data); }
  void about(uint32_t Tag, char Who) { send(Tag, {uint64_t(Who)}); }
  void core(uint32_t Number) { send(CT_TAG_CORE | Number); }

  void create(char Task, unsigned Priority) {
    task(Now, CT_TAG_TASK_CREATE, Task, Task);
    priority(Task, Priority);
  }
  void object(char Name, uint32_t Kind = CT_MUTEX) {
    task(Now, CT_TAG_OBJECT_CREATE | Kind << CT_TAG_TYPE_SHIFT, Name, Name);
  }
  void priority(char Task, unsigned To) { send(CT_TAG_TASK_PRIORITY, {uint64_t(Task), To}); }
  void inherit(char Task, unsigned To) { send(CT_TAG_TASK_INHERIT, {uint64_t(Task), To}); }
  void enter(char Task) { task(Now, CT_TAG_TASK_ENTER, Task); }
  void leave(char Task) { task(Now, CT_TAG_TASK_EXIT, Task); }
  void take(char Object, uint32_t Line = 0) { about(CT_TAG_OBJECT_TAKE | Line, Object); }
  void give(char Object) { about(CT_TAG_OBJECT_GIVE, Object); }
  void wait(char Object, uint32_t Line = 0) { about(CT_TAG_TASK_WAIT | Line, Object); }
  void sleep() { wait(0); }
  void ready(char Task) { about(CT_TAG_TASK_READY, Task); }
  void lose() { send(CT_TAG_LOST, {3}); }
  /// Interrupt 5 takes so long, and then makes the task ready, if one is named.
  void interrupt(uint64_t Ticks, char Woken = 0) {
    send(CT_TAG_ISR_ENTER | 5);
    pass(Ticks);
    if (Woken)
      ready(Woken);
    send(CT_TAG_ISR_EXIT | 5);
  }

  void finish() {
    send(CT_TAG_MARK);
    Reader.endRun();
    Waits = WaitsSoFar.finish();
    Tasks = TasksSoFar.finish();
  }

  std::string objectName(ObjectId Id) const { return Reader.recording().Objects[Id].label(); }
  const TaskStats &statsOf(char Task) const {
    return *llvm::find_if(Tasks.Tasks, [&](auto &Row) { return label(Row.Task)[0] == Task; });
  }
  /// Such as "deadlock BA xy": the kind, the tasks and the objects.
  std::vector<std::string> findings() const {
    std::vector<std::string> Lines;
    for (const WaitFinding &Found : Waits.Findings) {
      std::string &Line = Lines.emplace_back(kindName(Found.Kind).str() + " ");
      for (ContextId Id : Found.Tasks)
        Line += label(Id);
      Line += Found.Objects.empty() ? "" : " ";
      for (ObjectId Id : Found.Objects)
        Line += objectName(Id);
    }
    return Lines;
  }

  WaitAnalysis WaitsSoFar{Reader};
  TaskAnalysis TasksSoFar{Reader};
  WaitResult Waits;
  TaskResult Tasks;
};

} // namespace ct

#endif
