#include "analyzer/trace/TraceListing.h"

namespace ct {

void TraceListing::write(const TraceLine &Line) {
  ++Written;
  Writer.write(Line);
}

void TraceListing::event(const Event &E) {
  bool Waiting = Window && Occurrences < Window->Occurrence;
  TraceLine Line{E, 0, Reader.calls().current(E.Task)};
  Line.IsTrigger = Waiting && Window->Fires(E) && ++Occurrences == Window->Occurrence;
  if (!Line.IsTrigger && !Filter.wants(E))
    return;
  if (Filter.level() >= Detail::Function && !E.spec().isScheduling()) {
    size_t Depth = Reader.calls().depth(E.Task);
    Line.Depth = Depth - (Depth && E.detail() == Detail::Function);
  }

  if (Line.IsTrigger) {
    for (const TraceLine &Earlier : Recent)
      write(Earlier);
    Recent.clear();
    write(Line);
  } else if (Waiting) {
    if (E.NewName) {
      Line.NewName = std::make_shared<std::string>(*E.NewName);
      Line.What.NewName = Line.NewName.get();
    }
    Recent.push_back(Line);
    if (Recent.size() > Window->Before)
      Recent.pop_front();
  } else if (!Window) {
    write(Line);
  } else if (Window->After) {
    --Window->After;
    write(Line);
  }
}

} // namespace ct
