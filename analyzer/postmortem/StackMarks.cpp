#include "analyzer/postmortem/StackMarks.h"
#include "runtime/include/ct_hooks.h"
#include "runtime/src/ct_state.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

/// It reads piece by piece, since a debug probe is slow and the paint may end soon.
static std::optional<uint32_t> bytesUsed(const Firmware &Program, const ct_stack &Stack,
                                         function_ref<std::optional<std::string>(Variable)> Read) {
  constexpr uint64_t Word = sizeof(uint32_t), PieceBytes = 1024;
  const uint64_t End = Stack.lowest + Stack.bytes;
  uint64_t At = alignTo(Stack.lowest, Word);
  while (At + Word <= End) {
    const std::optional<std::string> Piece =
        Read({At, std::min(PieceBytes, alignDown(End - At, Word))});
    if (!Piece)
      return std::nullopt;
    for (StringRef Rest = *Piece; !Rest.empty(); At += Word)
      if (Program.Format.take<uint32_t>(Rest) !=
          Lo_32(Stack.paint == CT_PAINTED_WITH_ADDRESSES ? At : Stack.paint))
        return End - At;
  }
  return End - std::min(At, End);
}

void writeStacks(FrameWriter &Frames, const Firmware &Program,
                 function_ref<std::optional<std::string>(Variable)> Read) {
  if (!Program.Stacks)
    return;
  const std::optional<std::string> Table = Read(Program.Stacks);
  if (!Table)
    return Frames.write(CT_FRAME_CAVEAT, "the table of stacks cannot be read, so they lack marks");
  const unsigned Long = std::max<unsigned>(Program.Format.wordBytes(), sizeof(uint32_t));
  const DataExtractor Fields(*Table, !Program.Format.isBigEndian(), Long);
  const uint64_t EntryBytes = sizeof(ct_stack) / sizeof(ct_stack::bytes) * Long;
  for (uint64_t At = 0; At + EntryBytes <= Table->size();) {
    auto Next = [&] { return Fields.getAddress(&At); };
    const ct_stack Stack{Next(), Next(), Next(), Next(), Next()};
    if (!Stack.bytes)
      continue;
    std::optional<uint32_t> Used = CT_NO_MARK;
    if (Stack.paint != CT_NOT_PAINTED)
      Used = bytesUsed(Program, Stack, Read);
    if (!Used)
      Frames.write(
          CT_FRAME_CAVEAT,
          formatv("the stack at {0:x} cannot be read, so it has no mark", Stack.lowest).str());
    Frames.write(CT_FRAME_STACK,
                 ct_stack_frame{Lo_32(Stack.task), Hi_32(Stack.task), Lo_32(Stack.lowest),
                                Hi_32(Stack.lowest), Lo_32(Stack.bytes), Used.value_or(CT_NO_MARK)},
                 "");
  }
}

} // namespace ct
