// What the reports on tasks and on waits write alike.
#ifndef CT_ANALYZER_TASKS_SPANOUTPUT_H
#define CT_ANALYZER_TASKS_SPANOUTPUT_H

#include "analyzer/events/EventOutput.h"
#include "analyzer/tasks/TaskSpan.h"

namespace ct {

/// An object with "time", "position", "run" and "core".
void writeMoment(EventJson &Json, llvm::StringRef Key, const Moment &At);
/// An object with "begin" and "end", or null.
void writeSpan(EventJson &Json, llvm::StringRef Key, const std::optional<TimeSpan> &Span);
/// An object with the fields of a site, or null for code that was not instrumented.
void writeSite(EventJson &Json, llvm::StringRef Key, SiteId Where);
void writeTimesTaken(EventJson &Json, llvm::StringRef Key, llvm::ArrayRef<TimeTaken> Parts,
                     const Moment &From = {});

/// For a sentence: "1.250 ms" or "150 ticks". Needs a clock.
std::string lengthInWords(uint64_t Ticks, const Recording &Events);
/// Such as " at app.c:12 in poll", or nothing.
std::string atSite(SiteId Where, const Recording &Events);
/// Such as ", mostly in crc (app.c:40)", or nothing.
std::string mostlyIn(const TimeTaken &Part, const Recording &Events);

} // namespace ct

#endif
