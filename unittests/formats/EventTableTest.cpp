// The runtime and the docs against the table of events, and what lets the format grow.
#include "formats/capture/EventTable.h"
#include "formats/capture/Frame.h"
#include "unittests/formats/CaptureTesting.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace ct::test {
namespace {

/// The row of docs/formats.md, up to its explanation.
std::string documentedRow(const EventSpec &Spec) {
  using enum TagOperand;
  using enum EventField;
  const std::map<TagOperand, std::string> Endings = {
      {None, ""},        {OwnSite, "sssss"},  {AnySite, "sssss"},     {TypedSite, "tsssss"},
      {Number, "nnnnn"}, {Frames, "nnnnn"},   {Task, "ynnnn"},        {Interrupt, "ynnnn"},
      {Core, "nnnn"},    {CallSite, "sssss"}, {NamedObject, "ynnnn"}, {TypedObject, "kynnnn"}};
  const std::map<Detail, std::string> Levels = {{Detail::Tasks, "any"},
                                                {Detail::Rtos, "rtos"},
                                                {Detail::Function, "function"},
                                                {Detail::Source, "source"}};
  const std::map<EventField, std::string> Names = {
      {Heap, "heap ID"}, {Pointer, "pointer"},  {Size, "size"},      {Value, "value"},
      {Code, "code"},    {Object, "object ID"}, {Subject, "task ID"}};
  std::vector<std::string> Data;
  for (EventField Field : Spec.Fields)
    if (Field != Absent)
      Data.push_back(Names.at(Field));
  if (Data.empty())
    Data.emplace_back(Spec.isScheduling() || Spec.namesObject() ? "by y"
                      : Spec.Operand == Frames                  ? "n addresses"
                                                                : "none");
  const std::string &Ending = Endings.at(Spec.Operand);
  return "| `0x" + utohexstr(Spec.Tag, true).substr(0, 8 - Ending.size()) + Ending + "` | `" +
         Spec.Name.str() + "` | " + Levels.at(Spec.Level) + " | " + join(Data, ", ") + " |";
}

TEST(EventTable, DocsListEveryEventAndNoOther) {
  std::string Docs = cantFail(readFile(CT_TESTS_DIR "/../docs/formats.md"));
  std::vector<std::string> Rows;
  for (StringRef Line : split(Docs, '\n'))
    if (Line.starts_with("| `0x"))
      Rows.push_back(Line.str());
  std::vector<Matcher<std::string>> Wanted;
  for (const EventSpec &Spec : EventTable)
    if (Spec.Operand != TagOperand::NoTag)
      Wanted.push_back(StartsWith(documentedRow(Spec)));
  EXPECT_THAT(Rows, UnorderedElementsAreArray(Wanted));
}

TEST(EventTable, RuntimeTakesEachEventsDataTags) {
  std::string Script;
  std::vector<SentEvent> Expected;
  for (const EventSpec &Spec : EventTable) {
    size_t Forms = 0;
    for (uint32_t Low : {0x0, 0x3, 0x10000, 0x20002, 0x200003}) {
      uint32_t Tag = Spec.Tag | Low;
      if (findEvent(Tag) != &Spec || Spec.dataTags(Tag).value_or(SIZE_MAX) > 8)
        continue;
      ++Forms;
      Expected.push_back({Tag, std::vector<uint64_t>(*Spec.dataTags(Tag), 0)});
      // The first data tag is another event's, which must find it still there.
      Script += "data 7\n";
      for (size_t I = 0; I < Expected.back().Data.size(); ++I)
        Script += "data 0\n";
      Script += "control " + utostr(Tag) + "\ncontrol " + utostr(CT_TAG_HEAP_END) + "\ndrain\n";
      Expected.push_back({CT_TAG_HEAP_END, {7}});
    }
    EXPECT_EQ(Forms == 0, Spec.Operand == TagOperand::NoTag) << Spec.Name.str();
  }
  EXPECT_EQ(deliver(runScript(Script + "dump\n")).Events, Expected);
}

TEST(EventTable, RecordOfALaterKindCostsNothingAroundIt) {
  const uint8_t Records[] = {CT_OP_OTHER, CT_OTHER_SYNC, 0, 0, 0, CT_OP_PROBE, 5,
                             // Two ticks later: kind 9, with two numbers.
                             2 << CT_OP_BITS | CT_OP_OTHER, CT_OTHER_EXTRA,
                             9 << CT_EXTRA_COUNT_BITS | 2, 0x81, 1, 3, CT_OP_PROBE, 1};
  std::string Capture;
  raw_string_ostream Out(Capture);
  FrameWriter Frames(Out, WireFormat::of(4, false));
  Frames.write(CT_FRAME_BEGIN, ct_begin_frame{}, "");
  Frames.write(CT_FRAME_CORE, ct_core_frame{1, 3}, "");
  Frames.write(CT_FRAME_EVENTS, ct_events_frame{1, 0}, toStringRef(ArrayRef(Records)));
  Frames.write(CT_FRAME_END);
  Delivered Got = deliver(Capture);
  EXPECT_THAT(Got.Events, ElementsAre(SentEvent{CT_TAG_CORE | 3}, SentEvent{CT_TAG_PROBE | 5},
                                      SentEvent{CT_TAG_EXTRA | 9, {129, 3}, 2},
                                      SentEvent{CT_TAG_PROBE | 4, {}, 2}));
  EXPECT_EQ(findEvent(CT_TAG_EXTRA | 9), nullptr);
  EXPECT_THAT(Got.Warnings, IsEmpty());
  EXPECT_THAT(Got.LostBefore, IsEmpty());
}

} // namespace
} // namespace ct::test
