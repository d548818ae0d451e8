#include "analyzer/probe/CallGraph.h"
#include "llvm/Support/Endian.h"
#include <deque>

using namespace llvm;

namespace ct {
namespace {

struct DecodedInstruction {
  unsigned Size = 2;
  std::optional<int64_t> JumpsBy; ///< From its own address.
};

/// Moves `Count` bits from the position `From` to `To`.
uint32_t bitsOf(uint32_t Code, unsigned From, unsigned Count, unsigned To) {
  return (Code >> From & maskTrailingOnes<uint32_t>(Count)) << To;
}

/// B, B.W and BL.
DecodedInstruction decodeThumb(uint64_t Code) {
  const uint32_t First = uint16_t(Code), Second = uint16_t(Code >> 16);
  if (First >> 11 == 0x1c)
    return {2, 4 + SignExtend64<12>(First << 1)};
  if (First >> 11 < 0x1c)
    return {2, std::nullopt};
  if (First >> 11 != 0x1e || (Second & 0x9000) != 0x9000)
    return {4, std::nullopt};
  const uint32_t High = First & 0x400 ? Second : ~Second;
  return {4, 4 + SignExtend64<25>(bitsOf(First, 10, 1, 24) | bitsOf(High, 13, 1, 23) |
                                  bitsOf(High, 11, 1, 22) | bitsOf(First, 0, 10, 12) |
                                  bitsOf(Second, 0, 11, 1))};
}

/// C.J, C.JAL, JAL, and AUIPC with its JALR.
DecodedInstruction decodeRiscV(uint64_t Code, bool Is32Bit) {
  const uint32_t Own = Lo_32(Code), Next = Hi_32(Code);
  if ((Own & 0xe003) == 0xa001 || (Is32Bit && (Own & 0xe003) == 0x2001))
    return {2,
            SignExtend64<12>(bitsOf(Own, 12, 1, 11) | bitsOf(Own, 11, 1, 4) | bitsOf(Own, 9, 2, 8) |
                             bitsOf(Own, 8, 1, 10) | bitsOf(Own, 7, 1, 6) | bitsOf(Own, 6, 1, 7) |
                             bitsOf(Own, 3, 3, 1) | bitsOf(Own, 2, 1, 5))};
  if ((Own & 3) != 3)
    return {2, std::nullopt};
  if ((Own & 0x7f) == 0x6f)
    return {4, SignExtend64<21>(bitsOf(Own, 31, 1, 20) | bitsOf(Own, 21, 10, 1) |
                                bitsOf(Own, 20, 1, 11) | bitsOf(Own, 12, 8, 12))};
  if ((Own & 0x7f) == 0x17 && (Next & 0x7f) == 0x67)
    return {8, SignExtend64<32>(Own & 0xfffff000) + SignExtend64<12>(Next >> 20)};
  return {4, std::nullopt};
}

} // namespace

CallGraph::CallGraph(const ProgramFile &Program) : Program(Program) {
  // Those with a size come first, so a label inside one of them starts no function.
  for (const ProgramSymbol &Symbol : Program.Symbols)
    if (Symbol.IsFunction && (Symbol.Place || !startOf(Symbol.Place.Address)))
      Sizes.try_emplace(Symbol.Place.Address, Symbol.Place.Size);
  for (auto At = Sizes.begin(); At != Sizes.end(); ++At)
    if (!At->second && std::next(At) != Sizes.end())
      At->second = std::next(At)->first - At->first;

  const ProgramSymbol *Main = Program.firstFunction();
  const auto Ways = waysFrom(Program.ResetEntry);
  for (auto Way = Main ? Ways.find(Main->Place.Address) : Ways.end();
       Way != Ways.end() && Way->first != Program.ResetEntry;) {
    const uint64_t Return = Way->second.Return, Caller = startOf(Return - 1).value_or(0);
    WayToMain.push_back({Caller, Return - Caller});
    copy_if(callsOf(Caller), std::back_inserter(BeforeMain),
            [&](const Call &Other) { return Other.Return < Return; });
    Way = Ways.find(Caller);
  }
}

std::optional<uint64_t> CallGraph::startOf(uint64_t Address) const {
  auto After = Sizes.upper_bound(Address);
  if (After == Sizes.begin())
    return std::nullopt;
  const auto [Start, Size] = *--After;
  return Address - Start < Size ? std::optional(Start) : std::nullopt;
}

std::vector<CallGraph::Call> CallGraph::callsOf(uint64_t Function) const {
  const auto Size = Sizes.find(Function);
  const StringRef Bytes =
      Program.bytesAt(Function).take_front(Size == Sizes.end() ? 0 : Size->second);
  std::vector<Call> Calls;
  if (Program.IsArm && Program.Vectors.empty())
    return Calls;
  for (uint64_t At = 0; At < Bytes.size();) {
    std::array<char, sizeof(uint64_t)> Window = {};
    copy(Bytes.substr(At, Window.size()), Window.begin());
    const uint64_t Code = support::endian::read64le(Window.data());
    const DecodedInstruction Next =
        Program.IsArm ? decodeThumb(Code) : decodeRiscV(Code, Program.Data.Format.wordBytes() == 4);
    const uint64_t Target = Function + At + Next.JumpsBy.value_or(0);
    At += Next.Size;
    if (Next.JumpsBy && Target != Function && At <= Bytes.size() && Sizes.contains(Target))
      Calls.push_back({Function + At, Target});
  }
  return Calls;
}

std::map<uint64_t, CallGraph::Call> CallGraph::waysFrom(uint64_t From) const {
  std::map<uint64_t, Call> Ways = {{From, {}}};
  for (std::deque Waiting = {From}; !Waiting.empty(); Waiting.pop_front())
    for (const Call &Next : callsOf(Waiting.front()))
      if (Ways.try_emplace(Next.Callee, Next).second)
        Waiting.push_back(Next.Callee);
  return Ways;
}

bool CallGraph::leadsTo(uint64_t From, uint64_t Address) const {
  const std::optional<uint64_t> Start = startOf(From), Goal = startOf(Address);
  return Start && Goal && waysFrom(*Start).contains(*Goal);
}

bool CallGraph::mayBeEntered(uint64_t Function) const {
  if (Function == Program.ResetEntry || (Program.IsArm && Program.Vectors.empty()))
    return true;
  std::array<char, sizeof(uint32_t)> Pointer;
  support::endian::write32(Pointer.data(), Function | Program.IsArm, Program.Data.Format.order());
  const auto PointsToIt = [&](const ProgramSection &Section) {
    return Section.Bytes.contains({Pointer.data(), Pointer.size()});
  };
  const auto CallsIt = [&](uint64_t Caller) {
    return any_of(callsOf(Caller), [&](const Call &Next) { return Next.Callee == Function; });
  };
  return any_of(Program.Sections, PointsToIt) || any_of(make_first_range(Sizes), CallsIt);
}

bool CallGraph::isOnWayToMain(uint64_t Address) const {
  return any_of(WayToMain, [&](Variable Part) { return Address - Part.Address < Part.Size; });
}

} // namespace ct
