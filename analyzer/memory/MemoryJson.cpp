#include "analyzer/events/EventOutput.h"
#include "analyzer/memory/MemoryReport.h"

using namespace llvm;

namespace ct {
namespace {

class MemoryJson : EventJson {
public:
  MemoryJson(raw_ostream &Out, const Recording &Events) : EventJson(Out, Events), Events(Events) {}
  void write(const MemoryResult &Memory);

private:
  void allocator(SiteId Id) {
    site(Id);
    text("allocator", Events.Sites[Id].What);
  }
  void act(const MemoryAct &Act) {
    allocator(Act.Site);
    task("task", Act.Task);
    moment(Act.At);
  }
  void use(const MemoryUse &Use);
  void leak(const Leak &L);
  void allowance(const LeakAllowance &Entry);
  void growth(const Growth &G);
  void leaks(const MemoryResult &Memory);
  void error(const MemoryError &Error);
  void heap(const HeapUse &Heap);

  const Recording &Events;
};

void MemoryJson::use(const MemoryUse &Use) {
  attribute("allocations", Use.Allocations);
  attribute("frees", Use.Frees);
  attribute("failures", Use.Failures);
  attribute("bytes", Use.Bytes);
  attribute("peak_bytes", Use.PeakBytes);
  attribute("live_bytes", Use.LiveBytes);
  attribute("live_blocks", Use.LiveBlocks);
}

void MemoryJson::leak(const Leak &L) {
  allocator(L.Site);
  attribute("bytes", L.Bytes);
  attribute("blocks", L.Blocks);
  attribute("certain", !L.UncertainBlocks);
  attribute("uncertain_blocks", L.UncertainBlocks);
  if (L.Doubts)
    attribute("doubt", explain(L.Doubts));
  objects("origins", L.Origins, [&](const LeakOrigin &Origin) {
    task("task", Origin.Task);
    attribute("heap", Origin.Heap);
    attribute("bytes", Origin.Bytes);
    attribute("blocks", Origin.Blocks);
    attribute("pointer", hex(Origin.Pointer));
    moment(Origin.At);
    chain("call_chain", Origin.Chain);
  });
}

void MemoryJson::allowance(const LeakAllowance &Entry) {
  text("file", Entry.File);
  attribute("line", Entry.Line);
  text("reason", Entry.Reason);
  attribute("max_bytes", Entry.MostBytes);
  attribute("max_blocks", Entry.MostBlocks);
  attribute("bytes", Entry.Bytes);
  attribute("blocks", Entry.Blocks);
}

void MemoryJson::growth(const Growth &G) {
  allocator(G.Site);
  attribute("bytes", G.Bytes);
  attribute("duration", G.InTicks ? json::Value(G.Length) : nullptr);
  attribute("bytes_per_second", bytesPerSecond(G, Events));
  attribute("live_bytes", G.LiveBytes);
  attribute("run", G.Run + 1);
  attribute("accepted", G.Allowance.has_value());
  attribute("certain", !G.Doubts);
  if (G.Doubts)
    attribute("doubt", explain(G.Doubts));
}

void MemoryJson::leaks(const MemoryResult &Memory) {
  objects("leaks", Memory.Leaks, [&](const Leak &L) {
    leak(L);
    if (L.Allowance)
      attributeObject("over_limit_of", [&] { allowance(Memory.Allowances[*L.Allowance]); });
  });
  objects("growing", Memory.Growing, [&](const Growth &G) { growth(G); });
  objects("accepted_leaks", Memory.Accepted, [&](const Leak &L) {
    leak(L);
    text("reason", Memory.Allowances[*L.Allowance].Reason);
    attributeObject("accepted_by", [&] { allowance(Memory.Allowances[*L.Allowance]); });
  });
  if (const std::optional<BaselineUse> &Baseline = Memory.Baseline)
    attributeObject("baseline", [&] {
      text("name", Baseline->Name);
      moment(Baseline->At);
      attribute("bytes", Baseline->Bytes);
      attribute("blocks", Baseline->Blocks);
      attribute("runs_without", Baseline->RunsWithout);
      attribute("certain", !Baseline->MayBeLate);
    });
  if (Memory.wantsBaseline())
    attribute("advice", BaselineAdvice);
}

void MemoryJson::error(const MemoryError &Error) {
  attribute("kind", kindName(Error.Kind));
  act(Error.Act);
  text("message", Error.Message);
  attribute("count", Error.Count);
  attribute("certain", Error.Certain);
  if (Error.Doubts)
    attribute("doubt", explain(Error.Doubts));
  attribute("pointer", hex(Error.Pointer));
  attribute("size", Error.Size);
  if (Error.Code)
    attribute("code", *Error.Code);
  if (!Error.CodeName.empty())
    text("code_name", Error.CodeName);
  if (Error.Allocated)
    attributeObject("allocated", [&] { act(*Error.Allocated); });
  if (Error.FirstFreed)
    attributeObject("first_freed", [&] { act(*Error.FirstFreed); });
  chain("call_chain", Error.Chain);
}

void MemoryJson::heap(const HeapUse &Heap) {
  attribute("id", Heap.Id);
  use(Heap.Use);
  attributeObject("peak_at", [&] { moment(Heap.PeakAt); });
  objects("over_time", Heap.OverTime, [&](const HeapPoint &Point) {
    ticks("time", Point.Time);
    attribute("bytes", Point.Bytes);
    attribute("peak_bytes", Point.PeakBytes);
  });
}

void MemoryJson::write(const MemoryResult &Memory) {
  object([&] {
    recording();
    leaks(Memory);
    objects("errors", Memory.Errors, [&](const MemoryError &Error) { error(Error); });
    attribute("unchecked_frees", Memory.UncheckedFrees);
    attributeObject("instrumented", [&] { use(Memory.Instrumented); });
    attributeObject("not_instrumented", [&] { use(Memory.Foreign); });
    objects("sites", Memory.Sites, [&](const SiteUse &Row) {
      allocator(Row.Site);
      attribute("calls", Row.Calls);
      use(Row.Use);
      objects("handovers", Row.Handovers, [&](const Handover &H) {
        task("allocated_by", H.From);
        task("freed_by", H.To);
        attribute("blocks", H.Blocks);
      });
    });
    objects("tasks", Memory.Tasks, [&](const TaskUse &Row) {
      task("task", Row.Task);
      use(Row.Use);
    });
    objects("heaps", Memory.Heaps, [&](const HeapUse &Heap) { heap(Heap); });
  });
}

} // namespace

void writeMemoryJson(raw_ostream &Out, const MemoryResult &Memory, const Recording &Events) {
  MemoryJson(Out, Events).write(Memory);
  Out << '\n';
}

} // namespace ct
