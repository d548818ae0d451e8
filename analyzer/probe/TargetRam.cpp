#include "analyzer/probe/TargetRam.h"
#include "analyzer/postmortem/MemoryImage.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static bool areZero(const TargetRam::Contents &Parts) {
  return all_of(Parts, [](StringRef Part) { return Part.find_first_not_of('\0') == Part.npos; });
}

/// Joins the places that are at most `Gap` apart.
static std::vector<Variable> joinPlaces(std::vector<Variable> Places, uint64_t Gap) {
  sort(Places, [](Variable A, Variable B) { return A.Address < B.Address; });
  std::vector<Variable> Joined;
  for (const Variable Next : Places) {
    Variable *Last = Joined.empty() ? nullptr : &Joined.back();
    if (Next && Last && Next.Address <= Last->Address + Last->Size + Gap)
      Last->Size = std::max(Last->Size, Next.Address + Next.Size - Last->Address);
    else if (Next)
      Joined.push_back(Next);
  }
  return Joined;
}

Expected<std::optional<TargetRam::Contents>> TargetRam::tryRead(ArrayRef<Variable> Places) {
  constexpr uint64_t CheaperThanRequest = 64;
  MemoryImage Image;
  for (const Variable Range : joinPlaces(Places, CheaperThanRequest)) {
    std::optional<std::string> Bytes;
    if (Error Failure = Client.read(Range.Address, Range.Size).moveInto(Bytes))
      return Failure;
    if (!Bytes)
      return std::nullopt;
    Image.addCopy(Range.Address, *Bytes);
  }
  Contents Parts;
  for (const Variable Place : Places)
    Parts.push_back(Image.read(Place.Address, Place.Size).value_or(""));
  return Parts;
}

Expected<TargetRam::Contents> TargetRam::read(ArrayRef<Variable> Places) {
  std::optional<Contents> First, Second;
  if (Error Failure = tryRead(Places).moveInto(First))
    return Failure;
  if (Error Failure = tryRead(Places).moveInto(Second))
    return Failure;
  if (Error Failure = Core.checkUnmoved())
    return Failure;
  if (!First || !Second)
    return createStringError(Client.name() + " cannot read the target's RAM; see its own messages");
  if (*First != *Second)
    return targetMoved();
  return std::move(*First);
}

Error TargetRam::writeWord(uint64_t Address, uint32_t Value) {
  char Bytes[sizeof Value];
  support::endian::write32(Bytes, Value, Program.Data.Format.order());
  Expected<bool> IsWritten = Client.write(Address, {Bytes, sizeof Bytes});
  if (!IsWritten || *IsWritten)
    return IsWritten.takeError();
  return createStringError(
      formatv("{0} cannot write to {1:x}; use --no-drain", Client.name(), Address));
}

Expected<std::string> TargetRam::readText(uint64_t Address) {
  constexpr size_t Longest = 256, Step = 32;
  std::string Text;
  while (Address && Text.size() < Longest && !StringRef(Text).contains('\0')) {
    std::optional<std::string> Part;
    const uint64_t At = Address + Text.size();
    if (Error Failure = Client.read(At, Step - At % Step).moveInto(Part))
      return Failure;
    if (!Part)
      return "";
    Text += *Part;
  }
  const StringRef Name = StringRef(Text).split('\0').first;
  return any_of(Name, [](uint8_t Letter) { return Letter < ' '; }) ? "" : Name.str();
}

bool TargetRam::keepsCounters() const {
  return !Program.Data.UnclearedSection.empty() && Program.Data.Signature;
}

Expected<ct_signature> TargetRam::signature() {
  std::optional<Contents> Found;
  if (Error Failure = tryRead(Program.Data.Signature).moveInto(Found))
    return Failure;
  StringRef Bytes = Found ? StringRef(Found->front()) : "";
  const ct_signature Fields =
      Program.Data.Format.take<ct_signature>(Bytes).value_or(ct_signature());
  const bool IsOurs = Fields.magic[0] == CT_SIGNATURE_FIRST &&
                      Fields.magic[1] == CT_SIGNATURE_SECOND && Fields.build == Program.Data.Build;
  return IsOurs ? Fields : ct_signature();
}

bool TargetRam::isStartingUp() const {
  const ProgramSymbol *Function = Program.functionAt(Core.pc());
  const StringRef Name = Function ? Function->Name : "";
  const bool FillsRam =
      Name.contains("memset") || Name.contains("memclr") || Name.contains("memcpy");
  return Program.isStartUp(FillsRam ? Core.returnAddress() : Core.pc());
}

Expected<std::string> TargetRam::doubt() {
  const uint64_t Pc = Core.pc();
  const bool IsFollowed = BeganClean && SeesResets;
  if (Pc == Program.ResetEntry || (!IsFollowed && isStartingUp()))
    return "the core is in its start-up code, at " + Program.describe(Pc);
  if (!IsFollowed && !HasRun && !Program.isCode(Pc))
    return "the core is outside the program, at " + Program.describe(Pc);

  if (keepsCounters() || (Program.Data.Guards.empty() && !IsFollowed)) {
    ct_signature Signature = {};
    if (Error Failure = signature().moveInto(Signature))
      return Failure;
    if (!Signature.magic[0])
      return "ct_start has not run, and nothing else shows that the RAM was cleared";
    if (keepsCounters() && !(Signature.flags & CT_RUN_KEEPS_COUNTERS))
      return "nothing clears " + Program.Data.UnclearedSection +
             ", since the runtime was compiled without CT_NOINIT_SECTION";
  } else {
    // With ECC, RAM that was never written cannot be read.
    std::optional<Contents> Guards;
    if (Error Failure = tryRead(Program.Data.Guards).moveInto(Guards))
      return Failure;
    if (!Guards || !areZero(*Guards))
      return "start-up has not cleared the counters, or the program has overwritten them";
  }
  HasRun = true;
  return "";
}

Expected<bool> TargetRam::fill(ArrayRef<Variable> Places, char Byte) {
  for (const Variable Range : joinPlaces(Places, 0))
    if (Expected<bool> IsDone = Client.write(Range.Address, std::string(Range.Size, Byte));
        !IsDone || !*IsDone)
      return IsDone;
  return true;
}

Error TargetRam::markAsUncleared() {
  const Firmware &Data = Program.Data;
  std::vector<Variable> Stale = keepsCounters() ? std::vector<Variable>() : counterPlaces(Data);
  append_range(Stale, ArrayRef{Data.Signature, Data.Recorder});
  std::vector<Variable> All = Stale;
  append_range(All, Data.Guards);
  std::optional<Contents> Found;
  if (Error Failure = tryRead(All).moveInto(Found))
    return Failure;
  HasRun = false;
  // An emulator's program may count on RAM that starts as zeros, and never clear it.
  BeganClean = Found && areZero(*Found);
  if (BeganClean)
    return Error::success();
  if (!keepsCounters())
    if (Error Failure = fill(Data.Guards, '\xa5').takeError())
      return Failure;
  return fill(Stale, 0).moveInto(BeganClean);
}

} // namespace ct
