// What the reports on events write alike.
#ifndef CT_ANALYZER_EVENTS_EVENTOUTPUT_H
#define CT_ANALYZER_EVENTS_EVENTOUTPUT_H

#include "analyzer/events/Recording.h"
#include "llvm/Support/JSON.h"

namespace ct {

/// Writes the parts of a recording into JSON. Users' text is made valid UTF-8.
class EventJson : public llvm::json::OStream {
public:
  EventJson(llvm::raw_ostream &Out, const Recording &Events, unsigned Indent = 2)
      : OStream(Out, Indent), Events(Events) {}

  void text(llvm::StringRef Key, llvm::StringRef Text);
  /// In ticks, or null without a clock.
  void ticks(llvm::StringRef Key, std::optional<uint64_t> Ticks);
  /// Min, mean and max, each key with `Suffix`; null if there were none.
  void spread(const Spread &Times, llvm::StringRef Suffix);
  /// The name under `Key`, and the ID under `Key` and "_id"; as of `At`, if that is given.
  void task(llvm::StringRef Key, ContextId Task, const Moment &At = {});
  void kernelObject(llvm::StringRef Key, ObjectId Object, const Moment &At = {});
  /// "kind", "name" and "id".
  void context(ContextId Who, const Moment &At = {});
  /// "file", "line", "column" and "function".
  void site(SiteId Id);
  /// "time", "position" and "run".
  void moment(const Moment &At);
  void chain(llvm::StringRef Key, const CallChain &Frames);
  /// "version", "clock", "duration", "event_count", "lost_events", "complete", "warnings", "gaps",
  /// "provenance".
  void recording();

  /// An array with an object for each item.
  template <typename Range, typename Fields>
  void objects(llvm::StringRef Key, const Range &Items, Fields WriteFields) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        object([&] { WriteFields(Item); });
    });
  }

private:
  const Recording &Events;
};

/// Such as "line 9: task 0x1 exits twice with no enter between [double-exit]; send an ...".
std::string describe(const StreamWarning &Warning, const Recording &Events);

/// Such as "task" or "interrupt".
llvm::StringRef roleName(const Context &Who);

/// For a cell of a spreadsheet: an ID, or empty.
std::string idCell(std::optional<uint64_t> Id);

/// For a cell of a spreadsheet: in ticks, or empty without a clock.
std::string ticksCell(const Recording &Events, std::optional<uint64_t> Ticks);

/// The same for the least, mean and greatest of some times.
std::vector<std::string> spreadCells(const Recording &Events, const Spread &Times);

/// One line for each frame.
void writeChain(llvm::raw_ostream &Out, const CallChain &Frames, unsigned Indent);

} // namespace ct

#endif
