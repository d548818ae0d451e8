#include "analyzer/probe/ProgramFile.h"
#include "analyzer/symbols/VectorTable.h"
#include "formats/support/Diagnostic.h"
#include "runtime/include/ct_unit.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::object;

namespace ct {

static const ProgramSection *sectionAt(const ProgramFile &Program, uint64_t Address) {
  for (const ProgramSection &Section : Program.Sections)
    if (Address - Section.Address < Section.Bytes.size())
      return &Section;
  return nullptr;
}

const ProgramSymbol *ProgramFile::symbol(StringRef Name) const {
  const auto Found = find_if(Symbols, [&](const ProgramSymbol &S) { return S.Name == Name; });
  return Found == Symbols.end() ? nullptr : &*Found;
}

const ProgramSymbol *ProgramFile::firstFunction() const {
  // Zephyr and RIOT run `main` in a thread, long after their first events.
  return symbol(symbol("z_cstart")                                   ? "z_cstart"
                : symbol("main_trampoline") && symbol("kernel_init") ? "kernel_init"
                                                                     : "main");
}

const ProgramSymbol *ProgramFile::functionAt(uint64_t Address) const {
  const auto Found = find_if(Symbols, [&](const ProgramSymbol &S) {
    return S.IsFunction && Address - S.Place.Address < std::max<uint64_t>(S.Place.Size, 1);
  });
  return Found == Symbols.end() ? nullptr : &*Found;
}

StringRef ProgramFile::bytesAt(uint64_t Address) const {
  const ProgramSection *Section = sectionAt(*this, Address);
  return Section ? Section->Bytes.drop_front(Address - Section->Address) : "";
}

bool ProgramFile::isCode(uint64_t Address) const {
  const ProgramSection *Section = sectionAt(*this, Address);
  return Section && Section->IsCode;
}

StringRef ProgramFile::sectionNameAt(uint64_t Address) const {
  for (const ELFSectionRef Section : Owner.getBinary()->sections())
    if (Section.getFlags() & ELF::SHF_ALLOC && Address - Section.getAddress() < Section.getSize())
      return expectedToOptional(Section.getName()).value_or("");
  return "";
}

bool ProgramFile::isStartUp(uint64_t Address) const {
  const ProgramSymbol *Function = functionAt(Address);
  if (Address == ResetEntry || (Function && Function->Name == "SystemInit"))
    return true;
  // A jump to itself is where the entry function waits after main has returned.
  const StringRef Code = bytesAt(Address);
  const bool Spins = IsArm ? Code.starts_with("\xfe\xe7")
                           : Code.starts_with("\x01\xa0") || Code.starts_with({"\x6f\0\0\0", 4});
  return Function && Function->Place.Address == ResetEntry && firstFunction() && !Spins;
}

BreakpointPlace ProgramFile::breakpointAt(uint64_t Address) const {
  const ProgramSymbol *Function = functionAt(Address);
  const ProgramSection *Section = sectionAt(*this, Address);
  const bool IsShort = IsArm ? !Vectors.empty() || (Function && Function->IsThumb)
                             : Section && (bytesAt(Address).front() & 3) != 3;
  return {Address, IsShort ? 2U : 4U,
          Section && (Section->IsWritable || Section->Address != Section->LoadAddress)};
}

std::string ProgramFile::describe(uint64_t Address) const {
  const ProgramSymbol *Function = functionAt(Address);
  return formatv("{0:x}{1}", Address, Function ? " in " + demangle(Function->Name) : "");
}

template <typename Layout>
static std::optional<uint64_t> loadAddress(const ELFObjectFileBase &Elf, uint64_t Offset) {
  if (const auto *Typed = dyn_cast<ELFObjectFile<Layout>>(&Elf))
    if (auto Segments = expectedToOptional(Typed->getELFFile().program_headers()))
      for (const auto &Segment : *Segments)
        if (Segment.p_type == ELF::PT_LOAD && Offset - Segment.p_offset < Segment.p_filesz)
          return Segment.p_paddr + (Offset - Segment.p_offset);
  return std::nullopt;
}

/// One .init_array among the code makes lld flag it all as writable, in flash too. So code counts
/// as RAM only if variables lie right after it.
static bool liesInRam(const ELFObjectFileBase &Elf, ELFSectionRef Section) {
  constexpr uint64_t MostPadding = 4096;
  const uint64_t End = Section.getAddress() + Section.getSize();
  return Section.getFlags() & ELF::SHF_WRITE &&
         (!Section.isText() || any_of(Elf.sections(), [&](ELFSectionRef Next) {
           const bool HoldsVariables =
               Next.isBSS() || expectedToOptional(Next.getName()) == StringRef(".data");
           return HoldsVariables && Next.getSize() && Next.getAddress() - End <= MostPadding;
         }));
}

static void readLoadedSections(const ELFObjectFileBase &Elf, ProgramFile &Program) {
  for (const ELFSectionRef Section : Elf.sections()) {
    if (!(Section.getFlags() & ELF::SHF_ALLOC) || Section.isVirtual())
      continue;
    for (auto *Find :
         {loadAddress<ELF32LE>, loadAddress<ELF32BE>, loadAddress<ELF64LE>, loadAddress<ELF64BE>})
      if (const std::optional<uint64_t> Load = Find(Elf, Section.getOffset()))
        Program.Sections.push_back({expectedToOptional(Section.getName()).value_or(""),
                                    expectedToOptional(Section.getContents()).value_or(""),
                                    Section.getAddress(), *Load, Section.isText(),
                                    liesInRam(Elf, Section)});
  }
}

static void readProgramSymbols(const ELFObjectFileBase &Elf, ProgramFile &Program) {
  for (const ELFSymbolRef Symbol : Elf.symbols()) {
    const StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    const uint64_t Address = expectedToOptional(Symbol.getAddress()).value_or(0);
    const uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
    if (Name.empty() || Flags & (SymbolRef::SF_Undefined | SymbolRef::SF_FormatSpecific))
      continue;
    // Assembly often leaves its functions without a type.
    const bool IsFunction = Symbol.getELFType() == ELF::STT_FUNC ||
                            (Symbol.getELFType() == ELF::STT_NOTYPE && Program.isCode(Address));
    Program.Symbols.push_back(
        {Name, {Address, Symbol.getSize()}, IsFunction, (Flags & SymbolRef::SF_Thumb) != 0});
  }
  // Of several names for one address, those with a size say more.
  std::ranges::stable_partition(Program.Symbols, [](auto &Symbol) { return bool(Symbol.Place); });
}

static void findMappedSections(ProgramFile &Program) {
  const ProgramSection *First = sectionAt(Program, Program.ResetEntry);
  if (const uint64_t Shift = First ? First->Address - First->LoadAddress : 0)
    for (ProgramSection &Section : Program.Sections)
      Section.IsMapped = Section.Address - Section.LoadAddress == Shift;
}

Expected<ProgramFile> readProgramFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read " + Path + ": " + File.getError().message());
  ProgramFile Program{Path.str()};
  if (Error Failure = readFirmware(**File).moveInto(Program.Data))
    return Failure;
  Program.Owner = {cantFail(ObjectFile::createELFObjectFile(**File)), std::move(*File)};
  const auto &Elf = cast<ELFObjectFileBase>(*Program.Owner.getBinary());
  Program.IsArm = Elf.getEMachine() == ELF::EM_ARM;
  if (!(Program.IsArm && Elf.getBytesInAddress() == 4) && Elf.getEMachine() != ELF::EM_RISCV)
    return errorIn(Path, "--gdb knows only 32-bit Arm and RISC-V; for this target save its RAM "
                         "with a debugger, and give that to ct-report --elf");
  readLoadedSections(Elf, Program);
  readProgramSymbols(Elf, Program);
  if (none_of(Program.Symbols, [](const ProgramSymbol &Symbol) { return Symbol.IsFunction; }))
    return errorIn(Path, "it is stripped; give --elf the linker's output, with its symbols");
  if (Program.Data.Units.empty() && any_of(Program.Symbols, [](const ProgramSymbol &Symbol) {
        return Symbol.Name.starts_with("ct_c_");
      }))
    return errorIn(Path, "it has counters, but not the section " CT_DESCRIPTOR_SECTION
                         " that describes them; keep that out of the linker script's /DISCARD/ "
                         "with the line '" CT_DESCRIPTOR_SECTION " 0 : { *(" CT_DESCRIPTOR_SECTION
                         ") }' before it, and do not remove it with objcopy");
  if (Program.Data.Units.empty() && !Program.Data.Recorder)
    return errorIn(Path, "it holds nothing to measure; build it with ct-cc in front of the "
                         "compiler, and do not strip it");
  if (Program.IsArm)
    Program.Vectors = vectorTable(Elf);
  Program.ResetEntry =
      (Program.Vectors.empty() ? cantFail(Elf.getStartAddress()) : Program.Vectors[1]) & ~1ULL;
  findMappedSections(Program);
  return Program;
}

} // namespace ct
