#include "analyzer/stacks/StackReport.h"
#include "analyzer/events/EventOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static Table stackTable(const StackResult &Result, const Recording &Events) {
  Table Rows({{"task"},
              {"size", Table::Right},
              {"most used", Table::Right},
              {"share", Table::Right},
              {"free", Table::Right},
              {""}});
  for (const StackUse &Use : Result.Stacks) {
    const bool IsWhole = Use.Mark && Use.Size;
    Rows.addRow({Events.Contexts[Use.Task].label(), Use.Size ? utostr(Use.Size) : "-",
                 Use.Mark     ? utostr(*Use.Mark)
                 : Use.used() ? "at least " + utostr(Use.used())
                              : "-",
                 IsWhole ? formatv("{0:p1}", Use.share()).str() : "-",
                 IsWhole ? utostr(Use.Size - std::min(Use.Size, *Use.Mark)) : "-",
                 Use.isFull() ? "FULL: it may have run over" : ""});
  }
  return Rows;
}

std::string introduceChain(const StackUse &Use, const Recording &Events) {
  std::string Text = "The deepest call seen on the stack of " + Events.Contexts[Use.Task].title() +
                     " stood at " + plural(Use.CallBytes, "byte") + ", at " +
                     Events.formatMoment(Use.ChainAt);
  if (Use.used() > Use.CallBytes)
    Text += "; " + utostr(Use.used() - Use.CallBytes) +
            " more went to probes, interrupts or code without function events";
  return Text + ":";
}

constexpr StringLiteral NoStackSeen =
    "No stack was seen. Build with --waits and the map of an RTOS whose port sends them.\n";

void writeStacksText(raw_ostream &Out, const StackResult &Result, const Recording &Events) {
  if (Result.Stacks.empty()) {
    Out << NoStackSeen;
    return;
  }
  stackTable(Result, Events)
      .writeText(Out << plural(Result.Stacks.size(), "stack") << ", in bytes\n\n");
  for (const StackUse &Use : Result.Stacks)
    if (!Use.Chain.empty())
      writeChain(Out << '\n' << printable(introduceChain(Use, Events)) << '\n', Use.Chain, 2);
}

void writeStacksMarkdown(raw_ostream &Out, const StackResult &Result, const Recording &Events) {
  Out << "## Stacks\n\n";
  if (Result.Stacks.empty())
    Out << NoStackSeen;
  else
    stackTable(Result, Events).writeMarkdown(Out);
}

void writeStacksCsv(raw_ostream &Out, const StackResult &Result, const Recording &Events) {
  writeCsvRow(Out, {"task", "size", "used", "deepest_call_bytes", "deepest_function", "task_id"});
  for (const StackUse &Use : Result.Stacks)
    writeCsvRow(Out,
                {Events.Contexts[Use.Task].plainLabel(), Use.Size ? utostr(Use.Size) : "",
                 Use.Mark ? utostr(*Use.Mark) : "", Use.Chain.empty() ? "" : utostr(Use.CallBytes),
                 Use.Chain.empty() ? "" : Use.Chain.front().Function,
                 idCell(Events.Contexts[Use.Task].id())});
}

void writeStacksJson(raw_ostream &Out, const StackResult &Result, const Recording &Events) {
  EventJson Json(Out, Events);
  Json.object([&] {
    Json.recording();
    Json.objects("stacks", Result.Stacks, [&](const StackUse &Use) {
      Json.task("task", Use.Task);
      Json.attribute("size", Use.Size ? json::Value(Use.Size) : nullptr);
      Json.attribute("used", Use.Mark);
      Json.attribute("full", Use.isFull());
      if (!Use.Chain.empty())
        Json.attributeObject("deepest_call", [&] {
          Json.attribute("bytes", Use.CallBytes);
          Json.moment(Use.ChainAt);
          Json.chain("chain", Use.Chain);
        });
    });
  });
  Out << '\n';
}

} // namespace ct
