// The short records of waits, and the site that goes with them.
#include "unittests/formats/CaptureTesting.h"

using namespace testing;

namespace ct::test {
namespace {

constexpr uint32_t TaskEnterById = CT_TAG_TASK_ENTER | CT_TAG_BY_ID;

TEST(WaitRecords, EachHookArrivesWithItsId) {
  Delivered Got =
      deliver(runScript("enter 70000\ntake 70004\ngive 9\nmiss 18446744073709551615\n"
                        "ready 70000\nwait 0\nwait-for-room 9\ntake 0\ngive 9\ndump\n"));
  EXPECT_THAT(Got.Events,
              ElementsAre(SentEvent{TaskEnterById, {70000}}, SentEvent{CT_TAG_OBJECT_TAKE, {70004}},
                          SentEvent{CT_TAG_OBJECT_GIVE, {9}},
                          SentEvent{CT_TAG_OBJECT_MISS, {UINT64_MAX}},
                          SentEvent{CT_TAG_TASK_READY, {70000}}, SentEvent{CT_TAG_TASK_WAIT, {0}},
                          SentEvent{CT_TAG_TASK_WAIT_FOR_ROOM, {9}},
                          SentEvent{CT_TAG_OBJECT_TAKE, {0}}, SentEvent{CT_TAG_OBJECT_GIVE, {9}}));
}

TEST(WaitRecords, CallThatDoesNotBlockSendsNoEventOfItsOwn) {
  Delivered Got =
      deliver(runScript("enter 1\nblocking-call 300\ngive 9\nblocking-call-end\ngive 9\ndump\n"));
  EXPECT_THAT(Got.Events,
              ElementsAre(SentEvent{TaskEnterById, {1}}, SentEvent{CT_TAG_OBJECT_GIVE | 300, {9}},
                          SentEvent{CT_TAG_OBJECT_GIVE, {9}}));
}

TEST(WaitRecords, SiteOfAPreemptedCallIsNotAnotherTasks) {
  Delivered Got = deliver(runScript("enter 1\nblocking-call 5\nenter 2\ntake 8\nblocking-call 6\n"
                                    "wait 8\nenter 1\ntake 9\nblocking-call-end\ndump\n"));
  EXPECT_THAT(Got.Events,
              ElementsAre(SentEvent{TaskEnterById, {1}}, SentEvent{TaskEnterById, {2}},
                          SentEvent{CT_TAG_OBJECT_TAKE, {8}},
                          SentEvent{CT_TAG_BLOCKING_CALL_OF | 5, {1}},
                          SentEvent{CT_TAG_TASK_WAIT | 6, {8}}, SentEvent{TaskEnterById, {1}},
                          SentEvent{CT_TAG_OBJECT_TAKE, {9}}, SentEvent{CT_TAG_BLOCKING_CALL}));
}

} // namespace
} // namespace ct::test
