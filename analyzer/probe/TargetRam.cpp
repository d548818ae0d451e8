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

static std::vector<Variable> placesIn(Variable Range, ArrayRef<Variable> Places) {
  std::vector<Variable> Inside;
  copy_if(Places, std::back_inserter(Inside),
          [&](Variable Place) { return Place && Place.Address - Range.Address < Range.Size; });
  return Inside;
}

Expected<std::optional<TargetRam::Contents>> TargetRam::tryRead(ArrayRef<Variable> Places) {
  MemoryImage Image;
  for (const Variable Range : joinPlaces(Places, Client.bytesInPacket() / 2)) {
    std::optional<std::string> Bytes;
    if (Error Failure = Client.read(Range.Address, Range.Size).moveInto(Bytes))
      return Failure;
    if (Bytes) {
      Image.addCopy(Range.Address, *Bytes);
      continue;
    }
    // With ECC, what lies between the places cannot be read until it has been written.
    for (const Variable Part : joinPlaces(placesIn(Range, Places), 0)) {
      if (Error Failure = Part == Range ? Error::success()
                                        : Client.read(Part.Address, Part.Size).moveInto(Bytes))
        return Failure;
      if (!Bytes)
        return std::nullopt;
      Image.addCopy(Part.Address, *Bytes);
    }
  }
  Contents Parts;
  for (const Variable Place : Places)
    Parts.push_back(Image.read(Place.Address, Place.Size).value_or(""));
  return Parts;
}

Error TargetRam::unreadable() const {
  return createStringError(Client.name() + " cannot read the target's RAM; see its own messages");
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
    return unreadable();
  if (*First != *Second)
    return targetMoved();
  return std::move(*First);
}

std::string TargetRam::encode(uint64_t Value, size_t Size) const {
  std::string Bytes(sizeof Value, 0);
  support::endian::write64(Bytes.data(), Value, Program.Data.Format.order());
  return Bytes.substr(Program.Data.Format.isBigEndian() ? sizeof Value - Size : 0, Size);
}

Expected<bool> TargetRam::freeEvents(const RecorderState &State) {
  const Firmware &Data = Program.Data;
  const uint64_t Word = Data.Format.wordBytes(), Ring = Data.Recorder.Address + Word;
  const uint64_t IsOpen = Ring + sizeof(ct_ring), IsSending = IsOpen + 1;
  if (!Data.ClockFacts)
    return false;
  // A send that is under way would put its own, lower, count of free blocks back.
  if (Data.cores() > 1) {
    Contents Turn;
    if (Error Failure = read(Data.Turn).moveInto(Turn))
      return Failure;
    if (StringRef Word = Turn.front(); Data.Format.take<uint32_t>(Word).value_or(0) % 2)
      return false;
    if (Error Failure = setSent(State.Core, State.Blocks - 1, State.NewestBytes))
      return Failure;
    return true;
  }
  Expected<Contents> Sending = read(Variable{IsSending, 1});
  if (!Sending || !areZero(*Sending))
    return Sending ? Expected<bool>(false) : Sending.takeError();
  std::vector<std::pair<uint64_t, std::string>> Writes;
  if (State.Blocks == State.Ring.opened && State.NewestBytes) {
    const uint64_t Block = Data.Buffer.Address + (State.Blocks - 1) %
                                                     (Data.Buffer.Size / CT_BLOCK_BYTES) *
                                                     CT_BLOCK_BYTES;
    Writes = {{Block + CT_BLOCK_ROOM, encode(State.NewestBytes, 1)},
              {IsOpen, encode(0, 1)},
              {Data.Recorder.Address + Data.Recorder.Size - Word,
               encode(Block + State.NewestBytes, Word)}};
  }
  if (State.LostAtEnd)
    Writes.emplace_back(Ring + offsetof(ct_ring, lost), encode(0, sizeof(uint32_t)));
  Writes.emplace_back(Ring + offsetof(ct_ring, sent), encode(State.Blocks, sizeof(uint32_t)));
  for (const auto &[Address, Bytes] : Writes)
    if (Expected<bool> IsDone = Client.write(Address, Bytes); !IsDone || !*IsDone)
      return IsDone;
  return true;
}

Error TargetRam::setSent(uint32_t Core, uint32_t Block, uint32_t Bytes) {
  const Firmware &Data = Program.Data;
  if (Data.Handovers)
    if (Error Failure = writeWord(
            Data.ofCore(Data.Handovers, Core).Address + offsetof(ct_handover, sent_bytes), Bytes))
      return Failure;
  const uint64_t Ring = Data.ofCore(Data.Recorder, Core).Address + Data.Format.wordBytes();
  return writeWord(Ring + offsetof(ct_ring, sent), Block);
}

Error TargetRam::writeWord(uint64_t Address, uint32_t Value) {
  Expected<bool> IsWritten = Client.write(Address, encode(Value, sizeof Value));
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

Expected<std::string> TargetRam::doubtOfGuards(bool InHaste) {
  std::vector<Variable> Guards = joinPlaces(Program.Data.Guards, 0);
  if (InHaste && HasRun && Guards.size() > 2)
    Guards = {Guards.front(), Guards.back()};
  // With ECC, RAM that was never written cannot be read.
  std::optional<Contents> Found;
  if (Error Failure = tryRead(Guards).moveInto(Found))
    return Failure;
  if (Found && areZero(*Found))
    return "";
  if (Error Failure = Core.checkUnmoved())
    return Failure;
  if (!Found && HasRun)
    return unreadable();
  auto IsClear = [](const std::string &Guard) { return areZero({Guard}); };
  if (!Found || none_of(*Found, IsClear))
    return "start-up has not cleared the counters, or the program has overwritten them";
  const uint64_t Address = Guards[find_if_not(*Found, IsClear) - Found->begin()].Address;
  return formatv("start-up has not cleared those at {0:x} in {1}, or the program has overwritten "
                 "them (if nothing clears that place, make start-up do so, move that file's .bss "
                 "in the linker script, or leave the file out with ct-cc --exclude)",
                 Address, Program.sectionNameAt(Address))
      .str();
}

Expected<std::string> TargetRam::doubt(bool InHaste) {
  const uint64_t Pc = Core.pc();
  const bool IsFollowed = BeganClean && SeesResets;
  bool IsStartingUp = Pc == Program.ResetEntry;
  if (!IsStartingUp && !IsFollowed && !(InHaste && HasRun))
    if (Error Failure = Core.isStartingUp().moveInto(IsStartingUp))
      return Failure;
  if (IsStartingUp)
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
  } else if (Expected<std::string> Doubt = doubtOfGuards(InHaste); !Doubt || !Doubt->empty()) {
    return Doubt;
  }
  HasRun = true;
  return "";
}

Expected<bool> TargetRam::fill(ArrayRef<Variable> Places, char Byte) {
  for (const Variable Range : joinPlaces(Places, Client.bytesInPacket() / 2)) {
    const std::vector<Variable> Parts = joinPlaces(placesIn(Range, Places), 0);
    std::optional<std::string> Old;
    if (Parts.size() > 1)
      if (Error Failure = Client.read(Range.Address, Range.Size).moveInto(Old))
        return Failure;
    std::vector<std::pair<uint64_t, std::string>> Writes;
    for (const Variable Part : Parts)
      if (Old)
        Old->replace(Part.Address - Range.Address, Part.Size, Part.Size, Byte);
      else
        Writes.emplace_back(Part.Address, std::string(Part.Size, Byte));
    if (Old)
      Writes.emplace_back(Range.Address, *Old);
    for (const auto &[Address, Bytes] : Writes)
      if (Expected<bool> IsDone = Client.write(Address, Bytes); !IsDone || !*IsDone)
        return IsDone;
  }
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
