#include "analyzer/html/PageData.h"
#include "analyzer/memory/MemoryReport.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

Value useData(const MemoryUse &Use) {
  return Object{{"allocations", Use.Allocations}, {"frees", Use.Frees},
                {"failures", Use.Failures},       {"bytes", Use.Bytes},
                {"peakBytes", Use.PeakBytes},     {"liveBytes", Use.LiveBytes},
                {"liveBlocks", Use.LiveBlocks}};
}

Value actData(const MemoryAct &Act) {
  return Object{{"site", Act.Site}, {"task", Act.Task}, {"time", Act.At.Time}};
}

Value leakData(const Leak &L, StringRef Remark) {
  const auto Origin = [](const LeakOrigin &O) {
    return Object{{"task", O.Task},   {"time", O.At.Time},  {"heap", hex(O.Heap)},
                  {"bytes", O.Bytes}, {"blocks", O.Blocks}, {"chain", chainData(O.Chain)}};
  };
  return Object{{"site", L.Site},
                {"bytes", L.Bytes},
                {"blocks", L.Blocks},
                {"uncertainBlocks", L.UncertainBlocks},
                {"doubt", explain(L.Doubts)},
                {"remark", validUtf8(Remark)},
                {"origins", jsonList(L.Origins, Origin)}};
}

Value errorData(const MemoryError &E) {
  return Object{{"kind", kindName(E.Kind)},
                {"message", validUtf8(E.Message)},
                {"count", E.Count},
                {"certain", E.Certain},
                {"doubt", explain(E.Doubts)},
                {"act", actData(E.Act)},
                {"allocated", E.Allocated ? actData(*E.Allocated) : nullptr},
                {"firstFreed", E.FirstFreed ? actData(*E.FirstFreed) : nullptr},
                {"chain", chainData(E.Chain)}};
}

Value heapData(const HeapUse &Heap) {
  const auto Point = [](const HeapPoint &P) { return Array{P.Time, P.Bytes, P.PeakBytes}; };
  return Object{{"id", hex(Heap.Id)},
                {"use", useData(Heap.Use)},
                {"peakAt", Heap.PeakAt.Time},
                {"points", jsonList(Heap.OverTime, Point)}};
}

} // namespace

Value memoryData(const MemoryResult &Memory, const Recording &Events) {
  const auto Leaked = [&](const Leak &L) {
    return leakData(L, L.Allowance ? describeExcess(Memory.Allowances[*L.Allowance]) : "");
  };
  const auto Accepted = [&](const Leak &L) {
    return leakData(L, Memory.Allowances[*L.Allowance].Reason);
  };
  const auto Growing = [&](const Growth &G) {
    return Object{
        {"site", G.Site}, {"text", describe(G, Events)}, {"accepted", G.Allowance.has_value()}};
  };
  Value Baseline = nullptr;
  if (Memory.Baseline)
    Baseline = Object{{"time", Memory.Baseline->At.Time},
                      {"text", validUtf8(describe(*Memory.Baseline, Events))}};
  const auto BySite = [](const SiteUse &S) {
    return Object{{"site", S.Site}, {"calls", S.Calls}, {"use", useData(S.Use)}};
  };
  const auto ByTask = [](const TaskUse &T) {
    return Object{{"task", T.Task}, {"use", useData(T.Use)}};
  };
  return Object{{"leaks", jsonList(Memory.Leaks, Leaked)},
                {"accepted", jsonList(Memory.Accepted, Accepted)},
                {"growing", jsonList(Memory.Growing, Growing)},
                {"baseline", std::move(Baseline)},
                {"advice", Memory.wantsBaseline() ? BaselineAdvice.str() : ""},
                {"errors", jsonList(Memory.Errors, errorData)},
                {"heaps", jsonList(Memory.Heaps, heapData)},
                {"sites", jsonList(Memory.Sites, BySite)},
                {"tasks", jsonList(Memory.Tasks, ByTask)},
                {"foreign", useData(Memory.Foreign)}};
}

Value stackData(const StackResult &Stacks) {
  const auto Frame = [](const StackFrame &F) {
    return Object{{"name", validUtf8(F.Function)},
                  {"file", validUtf8(F.File)},
                  {"line", F.Line},
                  {"inDoubt", F.InDoubt}};
  };
  return jsonList(Stacks.Stacks, [&](const StackUse &S) {
    return Object{{"task", S.Task},
                  {"size", S.Size},
                  {"used", S.used()},
                  {"isMark", S.Mark.has_value()},
                  {"callBytes", S.CallBytes},
                  {"time", S.ChainAt.Time},
                  {"chain", jsonList(S.Chain, Frame)}};
  });
}

} // namespace ct
