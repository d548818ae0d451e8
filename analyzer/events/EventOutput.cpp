#include "analyzer/events/EventOutput.h"
#include "analyzer/events/WarningLog.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/provenance/Provenance.h"
#include "analyzer/text/Escape.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

constexpr int JsonVersion = 1;

void EventJson::text(StringRef Key, StringRef Text) { attribute(Key, validUtf8(Text)); }

void EventJson::ticks(StringRef Key, std::optional<uint64_t> Ticks) {
  attribute(Key, Events.Timed ? Ticks : std::nullopt);
}

void EventJson::spread(const Spread &Times, StringRef Suffix) {
  bool Known = Events.Timed && Times.Count;
  attribute(("min" + Suffix).str(), Known && Times.HasMin ? json::Value(Times.Min) : nullptr);
  attribute(("mean" + Suffix).str(), Known ? json::Value(Times.mean()) : nullptr);
  attribute(("max" + Suffix).str(), Known ? json::Value(Times.Max) : nullptr);
}

void EventJson::task(StringRef Key, ContextId Task, const Moment &At) {
  if (Task == NoTask)
    attribute(Key, nullptr);
  else
    text(Key, Events.Contexts[Task].plainLabel(At));
  attribute((Key + "_id").str(), Events.Contexts[Task].id(At));
}

void EventJson::kernelObject(StringRef Key, ObjectId Object, const Moment &At) {
  text(Key, Events.Objects[Object].plainLabel(At));
  attribute((Key + "_id").str(), Events.Objects[Object].id(At));
}

void EventJson::context(ContextId Who, const Moment &At) {
  attribute("kind", roleName(Events.Contexts[Who]));
  text("name", Events.Contexts[Who].plainLabel(At));
  attribute("id", Events.Contexts[Who].id(At));
}

void EventJson::site(SiteId Id) {
  const Site &Where = Events.Sites[Id];
  text("file", Where.File);
  attribute("line", Where.Line);
  attribute("column", Where.Column);
  text("function", Where.Function);
}

void EventJson::moment(const Moment &At) {
  ticks("time", At.Time);
  attribute("position", At.Position);
  attribute("run", At.Run + 1);
}

void EventJson::chain(StringRef Key, const CallChain &Frames) {
  objects(Key, Frames, [&](const StackFrame &Frame) {
    text("function", Frame.Function);
    text("file", Frame.File);
    attribute("line", Frame.Line);
    if (Frame.Address)
      attribute("address", hex(Frame.Address));
    if (Frame.Inlined)
      attribute("inlined", true);
    if (Frame.AtDefinition)
      attribute("line_is_definition", true);
    if (Frame.InDoubt)
      attribute("certain", false);
  });
}

void EventJson::recording() {
  attribute("version", JsonVersion);
  attributeObject("clock", [&] {
    attribute("running", Events.Timed);
    attribute("ticks_per_second",
              Events.TicksPerSecond ? json::Value(Events.TicksPerSecond) : nullptr);
  });
  ticks("duration", Events.duration());
  attribute("event_count", Events.Events);
  attribute("lost_events", Events.LostEvents);
  attribute("complete", Events.Complete);
  objects("warnings", Events.Warnings, [&](const StreamWarning &Warning) {
    attribute("kind", Warning.Kind);
    text("message", Warning.Message);
    text("advice", Warning.Advice);
    moment(Warning.At);
    attribute("more", Warning.More);
  });
  writeGapsJson(*this, Events.Gaps);
  if (Events.MadeFrom)
    writeProvenanceJson(*this, *Events.MadeFrom);
}

std::string describe(const StreamWarning &Warning, const Recording &Events) {
  std::string Text = Warning.Message;
  if (Warning.Kind != DamagedCapture)
    Text = Events.formatPosition(Warning.At) + ": " + Text;
  if (!Warning.Advice.empty())
    Text += "; " + Warning.Advice;
  Text += " [" + Warning.Kind + "]";
  return Warning.More ? Text + " (and " + std::to_string(Warning.More) + " more)" : Text;
}

StringRef roleName(const Context &Who) {
  static constexpr StringLiteral Names[] = {"outside", "task", "thread", "interrupt"};
  return Names[Who.Kind];
}

std::string idCell(std::optional<uint64_t> Id) { return Id ? std::to_string(*Id) : ""; }

std::string ticksCell(const Recording &Events, std::optional<uint64_t> Ticks) {
  return Events.Timed && Ticks ? std::to_string(*Ticks) : "";
}

std::vector<std::string> spreadCells(const Recording &Events, const Spread &Times) {
  if (!Events.Timed || !Times.Count)
    return {"", "", ""};
  return {Times.HasMin ? std::to_string(Times.Min) : "", formatv("{0:f1}", Times.mean()),
          std::to_string(Times.Max)};
}

void writeChain(raw_ostream &Out, const CallChain &Frames, unsigned Indent) {
  for (size_t I = 0; I < Frames.size(); ++I)
    Out.indent(Indent) << '#' << I << ' ' << printable(describe(Frames[I])) << '\n';
}

} // namespace ct
