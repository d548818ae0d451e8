// What each control tag means. The rows are in EventTable.def.
#ifndef CT_FORMATS_CAPTURE_EVENTTABLE_H
#define CT_FORMATS_CAPTURE_EVENTTABLE_H

#include "runtime/include/ct_tags.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>
#include <optional>

namespace ct {

/// A level takes in those with a lower number.
enum class Detail : uint8_t {
  Tasks = 0, ///< Tasks, interrupts, waits, marks and faults; none of these needs a site.
  Rtos = 1,  ///< Memory too.
  Function = 2,
  Source = 3
};

enum class EventKind : uint8_t {
#define CT_EVENT(Kind, ...) Kind,
#include "formats/capture/EventTable.def"
};

/// What the low 20 bits of a control tag are.
enum class TagOperand : uint8_t {
  NoTag,     ///< No target sends this event.
  None,      ///< Zero.
  OwnSite,   ///< A site of instrumented code.
  AnySite,   ///< The same, or CT_FOREIGN_SITE.
  TypedSite, ///< Any site, and in the four bits above it a function type.
  CallSite,  ///< That of a blocking call, or CT_FOREIGN_SITE.
  Number,
  Core,        ///< A number of 16 bits.
  Frames,      ///< How many addresses are sent.
  Task,        ///< CT_TAG_BY_ID or CT_TAG_BY_NAME, which say what is sent.
  Interrupt,   ///< The same, or its number.
  NamedObject, ///< As for a task.
  TypedObject, ///< The same, and in the four bits above it the object's kind.
};

/// `Subject` is the ID of the task that the event is about.
enum class EventField : uint8_t { Absent, Heap, Pointer, Size, Value, Code, Object, Subject };

struct EventSpec {
  EventKind Kind;
  llvm::StringLiteral Name;
  Detail Level;
  uint32_t Tag;
  TagOperand Operand;
  std::array<EventField, 3> Fields; ///< The data tags, in the order sent.

  /// Whether it says what became of a task or interrupt, and not what one did.
  bool isScheduling() const {
    return Operand == TagOperand::Task || Operand == TagOperand::Interrupt;
  }
  bool namesObject() const {
    return Operand == TagOperand::NamedObject || Operand == TagOperand::TypedObject;
  }
  /// Whether it stands for sixteen tags, which differ in a function's type or an object's kind.
  constexpr bool isTyped() const {
    return Operand == TagOperand::TypedSite || Operand == TagOperand::TypedObject;
  }
  /// How many data tags go with `Sent`; nothing if its low bits make no sense for this event.
  std::optional<size_t> dataTags(uint32_t Sent) const;
};

inline constexpr std::array EventTable = [] {
  using enum EventField;
  return std::array{
#define CT_EVENT(Kind, Name, Level, Tag, Operand, ...)                                             \
  EventSpec{EventKind::Kind, Name, Detail::Level, Tag, TagOperand::Operand, {__VA_ARGS__}},
#include "formats/capture/EventTable.def"
  };
}();

inline const EventSpec &specOf(EventKind Kind) { return EventTable[static_cast<size_t>(Kind)]; }

/// The event that has the top twelve bits of `Tag`, or null.
const EventSpec *findEvent(uint32_t Tag);

/// Whether `Tag` is among those that events have, or that later ones may be given.
inline bool isReservedTag(uint32_t Tag) { return Tag >= CT_TAG_FIRST && Tag <= CT_TAG_LAST; }

} // namespace ct

#endif
