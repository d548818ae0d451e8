#include "analyzer/symbols/Variables.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace ct {

VariableNames variableNames(StringRef Program) {
  auto Owner = expectedToOptional(object::ObjectFile::createObjectFile(Program));
  const auto *File = Owner ? dyn_cast<object::ELFObjectFileBase>(Owner->getBinary()) : nullptr;
  if (!File || File->getEType() != ELF::ET_EXEC)
    return {};
  VariableNames Names;
  for (const object::ELFSymbolRef &Symbol : File->symbols()) {
    const auto Section = expectedToOptional(Symbol.getSection()).value_or(File->section_end());
    const std::optional<uint64_t> Address = expectedToOptional(Symbol.getAddress());
    const std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
    if (Symbol.getELFType() == ELF::STT_OBJECT && Symbol.getSize() && Address && Name &&
        Section != File->section_end() &&
        object::ELFSectionRef(*Section).getFlags() & ELF::SHF_WRITE)
      // GCC numbers a function's static variables, as in `lock.3`.
      Names.try_emplace(*Address, demangle(Name->split('.').first));
  }
  return Names;
}

} // namespace ct
