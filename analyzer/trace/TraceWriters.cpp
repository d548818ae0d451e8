#include "analyzer/trace/TraceWriters.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace ct {

std::string describe(const Event &E, const EventReader &Reader) {
  const Site &Where = Reader.recording().Sites[E.Site];
  auto Call = [&](StringRef Otherwise) {
    return Where.What.empty() ? Otherwise.str() : Where.What;
  };
  std::string Heap = E.Heap ? " in heap " + hex(E.Heap) : "";
  const KernelObject &Object = Reader.recording().Objects[E.Object];
  switch (E.Kind) {
  case Event::ObjectCreate:
    return "creates " + Object.title(E.At);
  case Event::ObjectRename:
    return "names " + Object.title(E.At);
  case Event::ObjectDelete:
    return "deletes " + Object.title(E.At);
  case Event::ObjectLevel:
    return Object.title(E.At) + " holds " + utostr(E.Value) +
           (E.Size ? " of " + utostr(E.Size) : "");
  case Event::ObjectTake:
    return (Object.Kind == CT_QUEUE ? "takes from " : "takes ") + Object.title(E.At);
  case Event::ObjectGive:
    return (Object.Kind == CT_QUEUE ? "gives to " : "gives ") + Object.title(E.At);
  case Event::ObjectMiss:
    return "gives up on " + Object.title(E.At);
  case Event::TaskWait:
    return E.Object == NoObject ? "sleeps" : "waits for " + Object.title(E.At);
  case Event::TaskWaitForRoom:
    return "waits for room in " + Object.title(E.At);
  case Event::TaskReady:
    return "made ready by " + Reader.recording().Contexts[E.Sender].title(E.At);
  case Event::StillRunning:
    return "still running, at a dump";
  case Event::TaskTimeout:
    return "timed out";
  case Event::TaskSuspend:
    return "suspended";
  case Event::TaskPriority:
    return "has priority " + utostr(E.Value);
  case Event::TaskInherit:
    return "runs at priority " + utostr(E.Value);
  case Event::TaskStack:
    return "has a stack of " + plural(E.Size, "byte") + " at " + hex(E.Pointer);
  case Event::StackUsed:
    return "has used " + plural(E.Size, "byte") + " of its stack";
  case Event::StackPointer:
    return "stack pointer " + hex(E.Pointer);
  case Event::TaskCreate:
    return "created";
  case Event::TaskEnter:
    return "switched in";
  case Event::TaskDelete:
    return "deleted";
  case Event::TaskExit:
    return "switched out";
  case Event::TaskRename:
    return E.NewName->empty() ? "keeps its name" : "renamed to " + *E.NewName;
  case Event::InterruptEnter:
    return "entered";
  case Event::InterruptExit:
    return "exited";
  case Event::Mark:
    return "mark " + utostr(E.Number);
  case Event::MarkValue:
    return "mark " + utostr(E.Number) + " = " + utostr(E.Value) + " (" + hex(E.Value) + ")";
  case Event::Fault:
    return "FAULT";
  case Event::Lost:
    return "LOST " + (E.Value ? plural(E.Value, "event") : "events");
  case Event::Damage:
    return "UNREADABLE; see the warnings";
  case Event::Allocate:
    return Call("allocate") + " " + plural(E.Size, "byte") + " at " + hex(E.Pointer) + Heap;
  case Event::Free:
    return Call("free") + (Where.Frees || Where.What.empty() ? " " : " frees ") + hex(E.Pointer) +
           Heap;
  case Event::AllocatorError: {
    std::string Name = Reader.sites().errorName(E.Site, E.Value);
    return Call("allocator") + " FAILED" + (E.Size ? " for " + plural(E.Size, "byte") : "") + ": " +
           (Name.empty() ? "error " + itostr(E.Value) : Name);
  }
  case Event::HeapEnd:
    return "heap " + hex(E.Heap) + " deleted";
  case Event::FunctionEnter:
    return "-> " + Where.Function;
  case Event::FunctionExit:
    return "<- " + Where.Function;
  case Event::FunctionResume:
    return "jump to " + Where.Function;
  case Event::Probe:
    return Where.What.empty() ? "in " + Where.Function : Where.What;
  default:
    return E.spec().Name.str();
  }
}

namespace {

class TextTrace final : public TraceWriter {
public:
  TextTrace(raw_ostream &Out, const EventReader &Reader) : Out(Out), Reader(Reader) {}

  void write(const TraceLine &Line) override {
    const Recording &Events = Reader.recording();
    const Event &E = Line.What;
    std::string Task = printable(Events.Contexts[E.Task].label(E.At));
    TaskWidth = std::max<unsigned>(TaskWidth, Task.size());
    const std::string Core =
        Reader.processors().cores().size() > 1 ? "  core " + utostr(E.At.Core) : "";
    Out << (Line.IsTrigger ? '>' : ' ') << right_justify(Events.formatMoment(E.At), TimeWidth)
        << Core << "  " << left_justify(Task, TaskWidth) << "  ";
    Out.indent(2 * std::min(Line.Depth, DeepestIndent)) << printable(describe(E, Reader));
    if (E.Site != ForeignSite && E.detail() != Detail::Function)
      Out << "  (" << printable(Events.Sites[E.Site].place()) << ')';
    Out << '\n';
    unsigned Margin = TimeWidth + Core.size() + TaskWidth + 7;
    writeChain(Out, Events.Backtraces[E.Backtrace], Margin);
    if (E.Kind == Event::Fault && Line.Path != CallStacks::NoPath) {
      Out.indent(Margin) << "open calls:\n";
      writeChain(Out, Reader.calls().chain(Line.Path, Events), Margin);
    }
  }

private:
  static constexpr unsigned TimeWidth = 14;
  static constexpr size_t DeepestIndent = 40;
  raw_ostream &Out;
  const EventReader &Reader;
  unsigned TaskWidth = 14;
};

class JsonTrace final : public TraceWriter {
public:
  JsonTrace(raw_ostream &Out, const EventReader &Reader)
      : Out(Out), Reader(Reader), Json(Out, Reader.recording(), /*Indent=*/0) {
    Json.objectBegin();
    Json.attributeBegin("events");
    Json.arrayBegin();
  }

  void write(const TraceLine &Line) override {
    Json.object([&] { writeFields(Line); });
  }

  void finish() override {
    Json.arrayEnd();
    Json.attributeEnd();
    Json.recording();
    Json.objectEnd();
    Out << '\n';
  }

private:
  void writeFields(const TraceLine &Line) {
    const Recording &Events = Reader.recording();
    const Event &E = Line.What;
    Json.attribute("kind", E.spec().Name);
    Json.moment(E.At);
    Json.attribute("core", E.At.Core);
    Json.task("task", E.Task, E.At);
    Json.attribute("depth", Line.Depth);
    Json.text("text", describe(E, Reader));
    if (E.Site != ForeignSite)
      Json.site(E.Site);
    if (E.Kind == Event::Mark || E.Kind == Event::MarkValue)
      Json.attribute("mark", E.Number);
    if (E.Kind == Event::MarkValue || E.Kind == Event::Lost)
      Json.attribute("value", E.Value);
    if (E.Kind == Event::TaskRename)
      Json.text("name", *E.NewName);
    if (E.Object != NoObject)
      Json.kernelObject("object", E.Object, E.At);
    if (E.Kind == Event::TaskPriority || E.Kind == Event::TaskInherit)
      Json.attribute("priority", E.Value);
    if (E.Kind == Event::TaskReady)
      Json.task("by", E.Sender, E.At);
    if (E.Kind == Event::AllocatorError)
      Json.attribute("code", static_cast<int64_t>(E.Value));
    if (E.detail() == Detail::Rtos) {
      Json.attribute("heap", E.Heap);
      Json.attribute("pointer", hex(E.Pointer));
      Json.attribute("size", E.Size);
    }
    if (E.Backtrace != NoBacktrace)
      Json.chain("backtrace", Events.Backtraces[E.Backtrace]);
    if (E.Kind == Event::Fault)
      Json.chain("open_calls", Reader.calls().chain(Line.Path, Events));
    if (Line.IsTrigger)
      Json.attribute("trigger", true);
  }

  raw_ostream &Out;
  const EventReader &Reader;
  EventJson Json;
};

class CsvTrace final : public TraceWriter {
public:
  CsvTrace(raw_ostream &Out, const EventReader &Reader) : Out(Out), Reader(Reader) {
    writeCsvRow(Out, {"time", "position", "task", "kind", "depth", "function", "file", "line",
                      "text", "core"});
  }

  void write(const TraceLine &Line) override {
    const Recording &Events = Reader.recording();
    const Event &E = Line.What;
    const Site &Where = Events.Sites[E.Site];
    writeCsvRow(Out,
                {ticksCell(Events, E.At.Time), utostr(E.At.Position),
                 Events.Contexts[E.Task].plainLabel(E.At), E.spec().Name.str(), utostr(Line.Depth),
                 E.Site == ForeignSite ? "" : Where.Function, Where.File,
                 Where.Line ? utostr(Where.Line) : "",
                 E.detail() == Detail::Function ? "" : describe(E, Reader), utostr(E.At.Core)});
  }

private:
  raw_ostream &Out;
  const EventReader &Reader;
};

} // namespace

std::unique_ptr<TraceWriter> makeTextTrace(raw_ostream &Out, const EventReader &Reader) {
  return std::make_unique<TextTrace>(Out, Reader);
}

std::unique_ptr<TraceWriter> makeJsonTrace(raw_ostream &Out, const EventReader &Reader) {
  return std::make_unique<JsonTrace>(Out, Reader);
}

std::unique_ptr<TraceWriter> makeCsvTrace(raw_ostream &Out, const EventReader &Reader) {
  return std::make_unique<CsvTrace>(Out, Reader);
}

} // namespace ct
