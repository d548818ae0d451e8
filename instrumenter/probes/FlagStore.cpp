#include "instrumenter/probes/FlagStore.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Triple.h"

namespace ct {

/// How many bytes one short store can reach from its base; 0 where there is no base.
static unsigned reachOf(const llvm::Triple &Target) {
  return Target.isARM() || Target.isThumb() ? 32 : Target.isRISCV() ? 2048 : 0;
}

void shareBases(CounterLayout &Layout, const CompilerFacts &Compiler) {
  const int64_t Reach = reachOf(llvm::Triple(Compiler.Triple));
  std::vector<CounterLayout::Share *> Order;
  for (CounterLayout::Share &Own : Layout.Functions)
    if (Reach && Own.FirstSlot != UINT32_MAX &&
        Layout.Arrays[Own.Array].Holds == CounterArray::Flags)
      Order.push_back(&Own);
  llvm::sort(Order, [](auto *A, auto *B) { return A->FirstSlot < B->FirstSlot; });
  int64_t Shared = 0;
  for (size_t I = 0; I < Order.size(); ++I) {
    CounterLayout::Share &Own = *Order[I];
    const CounterArray &Array = Layout.Arrays[Own.Array];
    const bool IsLast = I + 1 == Order.size() || Order[I + 1]->Array != Own.Array;
    const int64_t Last = (IsLast ? Array.Offset + Array.Size : Order[I + 1]->FirstSlot) - 1;
    int64_t Base = (int64_t(Own.FirstSlot) - 1) | 1;
    if (I && Order[I - 1]->Array == Own.Array && (Last - Shared) / Reach == (Last - Base) / Reach) {
      Base = Shared;
      Own.FirstSlot = std::max<int64_t>(Base, Array.Offset);
    }
    Shared = Base + (Last - Base) / Reach * Reach;
  }
}

///     __asm__ __volatile__("strb %0,[%0,#4]" :: "l"(ct_c.b + 1));
std::string flagInstruction(const CompilerFacts &Compiler, llvm::StringRef Bytes, unsigned Index,
                            unsigned First) {
  if (!Compiler.Can.InlineAssembly)
    return "";
  const llvm::Triple Target(Compiler.Triple);
  auto StoreBase = [&, Reach = reachOf(Target)](const char *Format, const char *Register) {
    int Base = (int(First) - 1) | 1;
    Base += int((Index - Base) / Reach * Reach);
    // No pointer may lie before its array.
    const std::string Address = Base < 0 ? ("(unsigned long)" + Bytes + "-1").str()
                                         : (Bytes + "+" + llvm::Twine(Base)).str();
    return llvm::formatv("__asm__ __volatile__(\"{0}\"::\"{1}\"({2}));",
                         llvm::formatv(Format, Index - Base).str(), Register, Address)
        .str();
  };
  if (Target.isARM() || Target.isThumb())
    return StoreBase("strb %0,[%0,#{0}]", "l");
  if (Target.isRISCV())
    return StoreBase("sb %0,{0}(%0)", "r");
  // As an input, the flag makes GCC forget nothing. Clang takes any asm to touch all memory.
  if (Target.isX86() && Compiler.Can.KeepValuesOverAssembly)
    return ("__asm__ __volatile__(\"mov{b $1,%0| %0,1}\"::\"m\"(" + Bytes + "[" +
            llvm::Twine(Index) + "]));")
        .str();
  return "";
}

llvm::Error checkBitBand(const CompilerFacts &Compiler) {
  llvm::Triple Target(Compiler.Triple);
  if (Compiler.Hosted || !(Target.isARM() || Target.isThumb()))
    return llvm::createStringError("--bit-band is for Cortex-M, and this unit is built for " +
                                   Compiler.Triple);
  return llvm::Error::success();
}

///     (((unsigned long)ct_c.b << 5) + 0x22000000UL + 4 * (3))
std::string bitBandAlias(llvm::StringRef Bytes, llvm::StringRef Index) {
  // The shift drops the start of the region, 0x20000000.
  return llvm::formatv("(((unsigned long){0}<<5)+0x22000000UL+4*({1}))", Bytes, Index);
}

///     __asm__ __volatile__("strb %0,[%0,#13]" :: "l"(ALIAS - 1));
std::string bitBandInstruction(llvm::StringRef Bytes, unsigned Index, unsigned First) {
  constexpr unsigned BitsInReach = 1024;
  unsigned Base = First + (Index - First) / BitsInReach * BitsInReach;
  return llvm::formatv("__asm__ __volatile__(\"strb %0,[%0,#{0}]\"::\"l\"({1}-1));",
                       4 * (Index - Base) + 1, bitBandAlias(Bytes, std::to_string(Base)));
}

} // namespace ct
