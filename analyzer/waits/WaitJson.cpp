#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/waits/WaitReport.h"

using namespace llvm;

namespace ct {
namespace {

class WaitJson : public EventJson {
public:
  WaitJson(raw_ostream &Out, const Recording &Events) : EventJson(Out, Events), Events(Events) {}

  void wait(const WaitStats &Row) {
    subject(Row.Task, Row.Object, Row.ForRoom, Row.Site);
    attribute("count", Row.Times.Count);
    ticks("total_time", Row.Times.Sum);
    spread(Row.Times, "_time");
    writeSpan(*this, "longest", Row.Longest);
    attribute("timeouts", Row.Timeouts);
    attribute("still_open", Row.StillOpen);
    objects("woken_by", Row.Wakers, [&](const Waker &By) {
      context(By.Task);
      attribute("count", By.Count);
    });
  }

  void openWait(const TaskSpan &Wait) {
    subject(Wait.Task, Wait.Object, Wait.ForRoom, Wait.Site, Wait.Begin);
    writeMoment(*this, "since", Wait.Begin);
    ticks("time", Wait.length());
  }

  void queue(const QueueFill &Queue) {
    kernelObject("object", Queue.Object);
    attribute("highest_fill", Queue.Highest);
    attribute("exact", Queue.Exact);
    attribute("capacity", Queue.Capacity ? json::Value(Queue.Capacity) : nullptr);
    writeMoment(*this, "at", Queue.At);
    task("by", Queue.By);
    writeSite(*this, "site", Queue.Site);
  }

  void finding(const WaitFinding &Found) {
    attribute("kind", kindName(Found.Kind));
    parties("task", Found.Tasks, Events.Contexts,
            [&](ContextId Id) { return Found.momentOfTask(Id); });
    parties("object", Found.Objects, Events.Objects,
            [&](ObjectId Id) { return Found.momentOfObject(Id); });
    attribute("certain", Found.Certain);
    attribute("count", Found.Count);
    texts("explanation", explain(Found, Events), [](StringRef Line) { return Line; });
    writeMoment(*this, "begin", Found.When.Begin);
    writeMoment(*this, "end", Found.When.End);
    attribute("still_open", Found.StillOpen);
    objects("steps", Found.Steps, [&](const LockStep &Step) { step(Step); });
    writeTimesTaken(*this, "ran_instead", Found.RanInstead, Found.When.Begin);
    ticks("time_lost", Found.RanInstead.empty() ? std::nullopt : std::optional(Found.TimeLost));
    task("broken_by", Found.BrokenBy.value_or(NoTask), Found.When.Begin);
    attribute("broken_by_timeout", Found.BrokenByTimeout);
  }

private:
  template <typename Range, typename Namer>
  void texts(StringRef Key, const Range &Items, Namer Name) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        value(validUtf8(Name(Item)));
    });
  }

  /// Such as "tasks", which has their names, and "task_ids".
  template <typename Row, typename Dater>
  void parties(const std::string &Noun, ArrayRef<uint32_t> Ids, const std::vector<Row> &Rows,
               Dater MomentOf) {
    texts(Noun + "s", Ids, [&](uint32_t Id) { return Rows[Id].plainLabel(MomentOf(Id)); });
    attributeArray(Noun + "_ids", [&] {
      for (uint32_t Id : Ids)
        value(Rows[Id].id(MomentOf(Id)));
    });
  }

  void subject(ContextId Task, ObjectId Object, bool ForRoom, SiteId Where, const Moment &At = {}) {
    task("task", Task, At);
    kernelObject("object", Object, At);
    attribute("object_kind", Object == NoObject ? "sleep" : Events.Objects[Object].kindName());
    attribute("for_room", ForRoom);
    site(Where);
  }

  void step(const LockStep &Step) {
    task("task", Step.Task, Step.WantedSince);
    kernelObject("wanted", Step.Wanted, Step.WantedSince);
    writeSite(*this, "wanted_at", Step.WantedAt);
    writeMoment(*this, "wanted_since", Step.WantedSince);
    task("holder", Step.Holder, Step.HeldSince);
    kernelObject("held", Step.Held, Step.WantedSince);
    writeSite(*this, "held_at", Step.HeldAt);
    writeMoment(*this, "held_since", Step.HeldSince);
  }

  const Recording &Events;
};

} // namespace

void writeWaitsJson(raw_ostream &Out, const WaitResult &Waits, const Recording &Events) {
  WaitJson Json(Out, Events);
  Json.object([&] {
    Json.recording();
    Json.attribute("has_wait_events", Waits.SawWaits);
    Json.objects("findings", Waits.Findings, [&](const WaitFinding &F) { Json.finding(F); });
    Json.objects("waits", Waits.Waits, [&](const WaitStats &Row) { Json.wait(Row); });
    Json.objects("open_waits", Waits.OpenWaits, [&](const TaskSpan &W) { Json.openWait(W); });
    Json.objects("queues", Waits.Queues, [&](const QueueFill &Queue) { Json.queue(Queue); });
  });
  Out << '\n';
}

} // namespace ct
