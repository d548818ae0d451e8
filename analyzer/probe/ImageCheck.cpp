#include "analyzer/probe/ImageCheck.h"
#include "formats/support/Diagnostic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

Expected<std::vector<Variable>> findPatched(const ProgramFile &Program,
                                            ArrayRef<std::string> Names) {
  std::vector<Variable> Places;
  for (const std::string &Name : Names) {
    const size_t Before = Places.size();
    const ProgramSymbol *Symbol = Program.symbol(Name);
    for (const ProgramSection &Section : Program.Sections) {
      if (Section.Name == Name)
        Places.push_back({Section.LoadAddress, Section.Bytes.size()});
      else if (Symbol && Symbol->Place.Address - Section.Address < Section.Bytes.size())
        Places.push_back(
            {Symbol->Place.Address - Section.Address + Section.LoadAddress, Symbol->Place.Size});
    }
    if (Places.size() == Before)
      return errorIn(Program.Path, "it loads no section or variable '" + Name + "' for --patched");
  }
  return Places;
}

/// In RAM, variables may share a section with code, and labels without a size may be theirs.
static bool isInFunction(const ProgramFile &Program, uint64_t Address) {
  const ProgramSymbol *Function = Program.functionAt(Address);
  return Function && Function->Place;
}

/// NXP's flashing tools put a checksum into the first of the vector table's reserved words.
static bool isVectorChecksum(const ProgramFile &Program, uint64_t Address) {
  constexpr uint64_t Offset = 7 * sizeof(uint32_t);
  StringRef Table = Program.bytesAt(alignDown(Address, 4) - Offset);
  const auto Start = Program.Data.Format.take<std::array<uint32_t, 4>>(Table);
  return Start && !Program.Vectors.empty() &&
         equal(*Start, ArrayRef(Program.Vectors).take_front(4));
}

static bool isConstant(const ProgramSection &Section) {
  return !Section.IsWritable || (Section.LoadAddress != Section.Address && !Section.IsMapped);
}

/// Once the program runs, an MMU may hide the addresses that it was loaded at.
static uint64_t placeInTarget(const ProgramFile &Program, const ProgramSection &Section,
                              uint64_t Pc) {
  return Section.IsMapped && Program.isCode(Pc) ? Section.Address : Section.LoadAddress;
}

static Error compareWithTarget(GdbClient &Client, const ProgramFile &Program,
                               const ProgramSection &Section, uint64_t Start, uint64_t Offset,
                               StringRef Wanted, ArrayRef<Variable> Patched) {
  std::optional<std::string> Found;
  if (Error Failure = Client.read(Start + Offset, Wanted.size()).moveInto(Found))
    return Failure;
  if (!Found)
    return createStringError(formatv("the target does not seem to run {0}: its {1} at {2:x} cannot "
                                     "be read; check the chip, and that its flash is not protected",
                                     Program.Path, Section.Name, Start + Offset));
  for (size_t At = 0; At < Wanted.size(); ++At) {
    const uint64_t Load = Section.LoadAddress + Offset + At, Own = Section.Address + Offset + At;
    if (Wanted[At] != (*Found)[At] && !isVectorChecksum(Program, Own) &&
        (isConstant(Section) || isInFunction(Program, Own)) &&
        none_of(Patched, [&](Variable Place) { return Load - Place.Address < Place.Size; }))
      return createStringError(formatv(
          "the target runs another image than {0}: {1} differs at {2}; flash that file, or name "
          "what is changed after the link with --patched",
          Program.Path, Section.Name, Program.describe(Own)));
  }
  return Error::success();
}

Error checkImage(GdbClient &Client, const ProgramFile &Program, uint64_t Pc,
                 ArrayRef<Variable> Patched, function_ref<bool()> IsCancelled) {
  constexpr size_t Step = 1024;
  if (none_of(Program.Sections, [](const ProgramSection &Section) { return Section.IsCode; }))
    return errorIn(Program.Path, "it loads no code that could be compared with the target's; give "
                                 "--elf the linker's output, and not a file of debug information");
  auto IsBuildId = [](const ProgramSection &Section) {
    return Section.Name == ".note.gnu.build-id" && !Section.Bytes.empty();
  };
  // A linker script that does not know the note may leave it where no tool flashes it.
  bool HasSameId = false;
  if (const auto Id = find_if(Program.Sections, IsBuildId); Id != Program.Sections.end()) {
    Expected<std::optional<std::string>> Found =
        Client.read(placeInTarget(Program, *Id, Pc), Id->Bytes.size());
    if (!Found)
      return Found.takeError();
    HasSameId = *Found == Id->Bytes;
  }
  for (const ProgramSection &Section : Program.Sections) {
    if (!(isConstant(Section) || Section.IsCode) || IsBuildId(Section))
      continue;
    const StringRef Bytes = HasSameId ? Section.Bytes.take_front(Step) : Section.Bytes;
    for (size_t At = 0; At < Bytes.size(); At += Step) {
      if (IsCancelled())
        return createStringError("interrupted before anything was read");
      if (Error Failure =
              compareWithTarget(Client, Program, Section, placeInTarget(Program, Section, Pc), At,
                                Bytes.substr(At, Step), Patched))
        return Failure;
    }
  }
  return Error::success();
}

} // namespace ct
