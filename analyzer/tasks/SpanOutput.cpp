#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Table.h"

using namespace llvm;

namespace ct {

void writeMoment(EventJson &Json, StringRef Key, const Moment &At) {
  Json.attributeObject(Key, [&] {
    Json.moment(At);
    Json.attribute("core", At.Core);
  });
}

void writeSpan(EventJson &Json, StringRef Key, const std::optional<TimeSpan> &Span) {
  if (!Span)
    return Json.attribute(Key, nullptr);
  Json.attributeObject(Key, [&] {
    writeMoment(Json, "begin", Span->Begin);
    writeMoment(Json, "end", Span->End);
  });
}

void writeSite(EventJson &Json, StringRef Key, SiteId Where) {
  if (Where == ForeignSite)
    Json.attribute(Key, nullptr);
  else
    Json.attributeObject(Key, [&] { Json.site(Where); });
}

void writeTimesTaken(EventJson &Json, StringRef Key, ArrayRef<TimeTaken> Parts,
                     const Moment &From) {
  Json.objects(Key, Parts, [&](const TimeTaken &Part) {
    Json.context(Part.By, From);
    Json.ticks("time", Part.Time);
    writeSite(Json, "longest_in", Part.Function);
    Json.ticks("time_in_function", Part.Function ? std::optional(Part.FunctionTime) : std::nullopt);
  });
}

std::string lengthInWords(uint64_t Ticks, const Recording &Events) {
  return Events.TicksPerSecond ? Events.formatDuration(Ticks) : plural(Ticks, "tick");
}

std::string atSite(SiteId Where, const Recording &Events) {
  if (Where == ForeignSite)
    return "";
  const Site &Place = Events.Sites[Where];
  return " at " + Place.place() + (Place.File.empty() ? "" : " in " + Place.Function);
}

std::string mostlyIn(const TimeTaken &Part, const Recording &Events) {
  if (Part.Function == ForeignSite || !Events.Timed)
    return "";
  const Site &Place = Events.Sites[Part.Function];
  return (Part.FunctionTime * 2 > Part.Time
              ? ", mostly"
              : ", " + lengthInWords(Part.FunctionTime, Events) + " of it") +
         " in " + Place.Function + (Place.File.empty() ? "" : " (" + Place.place() + ")");
}

} // namespace ct
