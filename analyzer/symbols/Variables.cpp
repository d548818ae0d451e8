#include "analyzer/symbols/Variables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace ct {

/// A function's static `lock` is `lock.3` to GCC and `main.lock` to Clang, and LTO adds a suffix.
static StringRef nameInSource(StringRef Symbol) {
  StringRef Name = Symbol;
  for (const StringRef Part : split(Symbol, '.'))
    if (!Part.empty() && !isDigit(Part[0]) && Part != "lto_priv" && Part != "llvm")
      Name = Part;
  return Name;
}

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
      Names.try_emplace(*Address, demangle(nameInSource(*Name)));
  }
  return Names;
}

} // namespace ct
