#include "instrumenter/toolchain/ObjectSymbols.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;

namespace ct {

static ObjectSymbol::Section sectionKind(const ELFSectionRef &Section) {
  const uint64_t Flags = Section.getFlags();
  const bool IsZeroed = Section.getType() == ELF::SHT_NOBITS;
  if (!(Flags & ELF::SHF_ALLOC))
    return ObjectSymbol::Other;
  if (Flags & ELF::SHF_TLS)
    return IsZeroed ? ObjectSymbol::ThreadZeroed : ObjectSymbol::ThreadData;
  if (Flags & ELF::SHF_EXECINSTR)
    return ObjectSymbol::Code;
  if (!(Flags & ELF::SHF_WRITE) ||
      expectedToOptional(Section.getName()).value_or("").starts_with(".data.rel.ro"))
    return ObjectSymbol::ReadOnly;
  return IsZeroed ? ObjectSymbol::Zeroed : ObjectSymbol::Data;
}

/// Priorities up to 100 are the compiler's own. A sanitizer uses one to register our counters.
static bool listsStartUpCode(StringRef Name) {
  if (unsigned Priority; Name.consume_front(".init_array"))
    return Name.drop_front(!Name.empty()).getAsInteger(10, Priority) || Priority > 100;
  return Name.starts_with(".ctors") || Name == ".preinit_array";
}

std::optional<ObjectSymbols> readElfObject(StringRef Bytes) {
  if (!Bytes.starts_with(ELF::ElfMagic))
    return std::nullopt;
  auto File = expectedToOptional(ObjectFile::createELFObjectFile({Bytes, ""}));
  if (!File)
    return std::nullopt;
  const auto &Elf = cast<ELFObjectFileBase>(**File);

  ObjectSymbols Found;
  for (const SectionRef &Section : Elf.sections())
    if (listsStartUpCode(expectedToOptional(Section.getName()).value_or("")))
      Found.StartUpFunctions += divideCeil(Section.getSize(), Elf.getBytesInAddress());
  for (const ELFSymbolRef &Symbol : Elf.symbols()) {
    auto Name = expectedToOptional(Symbol.getName());
    auto Flags = expectedToOptional(Symbol.getFlags());
    auto Section = expectedToOptional(Symbol.getSection());
    if (!Name || !Flags || !Section || *Name == "__gnu_lto_slim")
      return std::nullopt;
    if (*Flags & SymbolRef::SF_FormatSpecific)
      continue;
    const bool HasSection = *Section != Elf.section_end();
    ObjectSymbol &Made = Found.Symbols[Name->str()];
    Made.In = HasSection                         ? sectionKind(**Section)
              : *Flags & SymbolRef::SF_Undefined ? ObjectSymbol::Undefined
              : *Flags & SymbolRef::SF_Common    ? ObjectSymbol::Zeroed
                                                 : ObjectSymbol::Other;
    Made.IsFirm = Made.In != ObjectSymbol::Undefined && (*Flags & SymbolRef::SF_Global) &&
                  !(HasSection && (ELFSectionRef(**Section).getFlags() & ELF::SHF_GROUP));
  }
  return Found;
}

} // namespace ct
