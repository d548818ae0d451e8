#include "analyzer/plan/LinkedImage.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;

namespace ct {

/// Where the segments lie that start-up code copies from flash to RAM.
template <typename Format>
static bool isCopied(const ELFObjectFile<Format> &Elf, uint64_t Address) {
  const auto Segments = expectedToOptional(Elf.getELFFile().program_headers());
  return Segments && any_of(*Segments, [&](const auto &Segment) {
           return Segment.p_type == ELF::PT_LOAD && Segment.p_vaddr != Segment.p_paddr &&
                  Address - Segment.p_vaddr < Segment.p_memsz;
         });
}

static bool isInRam(const ELFObjectFileBase &Elf, ELFSectionRef Section) {
  const auto *Narrow = dyn_cast<ELF32LEObjectFile>(&Elf);
  const auto *Wide = dyn_cast<ELF64LEObjectFile>(&Elf);
  return (Section.getFlags() & (ELF::SHF_WRITE | ELF::SHF_EXECINSTR)) == ELF::SHF_WRITE ||
         (Narrow && isCopied(*Narrow, Section.getAddress())) ||
         (Wide && isCopied(*Wide, Section.getAddress()));
}

/// Scripts often give these all that is left, which would hide any growth.
static bool isHeapOrStack(ELFSectionRef Section) {
  const StringRef Name = expectedToOptional(Section.getName()).value_or("");
  return Name.contains_insensitive("heap") || Name.contains_insensitive("stack");
}

static void addSections(const ELFObjectFileBase &Elf, LinkedImage &Image) {
  uint64_t End = 0;
  for (const ELFSectionRef Section : Elf.sections()) {
    if (!(Section.getFlags() & ELF::SHF_ALLOC) || !Section.getSize())
      continue;
    const uint64_t Gap = Section.getAddress() - End;
    const auto Bytes = int64_t(Section.getSize());
    const int64_t Padded = Bytes + int64_t(Gap < Section.getAlignment().value() ? Gap : 0);
    End = Section.getAddress() + Section.getSize();
    if (Section.getType() != ELF::SHT_NOBITS) {
      Image.Sections.Flash += Bytes;
      Image.Padded.Flash += Padded;
    }
    if (isInRam(Elf, Section) && !isHeapOrStack(Section)) {
      Image.Sections.Ram += Bytes;
      Image.Padded.Ram += Padded;
    }
  }
}

Expected<LinkedImage> LinkedImage::read(StringRef Path) {
  const auto File = expectedToOptional(ObjectFile::createObjectFile(Path));
  const auto *Elf = File ? dyn_cast<ELFObjectFileBase>(File->getBinary()) : nullptr;
  if (!Elf)
    return createStringError("the link makes no ELF file");
  Expected<Descriptors> Found = readDescriptors(*Elf);
  if (!Found)
    return Found.takeError();
  LinkedImage Image{.Units = std::move(Found->Units)};
  addSections(*Elf, Image);
  Image.HasRuntime = Found->definesAny({"ct_output", "ct_recorder", "ct_history"});
  return Image;
}

Excess LinkedImage::over(const LinkedImage &Plain) const {
  return {(Sections - Plain.Sections).atLeast(Padded - Plain.Padded).atLeast({}), !Overflows};
}

const LinkedUnit *LinkedImage::find(const UnitRecord &Unit) const {
  const auto Found = find_if(Units, [&](const LinkedUnit &Linked) {
    return joinHalves(Linked.Fields.stamp_low, Linked.Fields.stamp_high) == Unit.Stamp;
  });
  return Found == Units.end() ? nullptr : &*Found;
}

} // namespace ct
