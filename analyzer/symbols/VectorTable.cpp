#include "analyzer/symbols/VectorTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

enum Exception : unsigned { ResetVector = 1, HardFault = 3, SvCall = 11, SysTick = 15 };
constexpr size_t MostVectors = 512;
constexpr uint64_t TableAlignment = 128;

/// By address, with the bit that marks Thumb code.
using HandlerSymbols = std::map<uint64_t, StringRef>;

HandlerSymbols thumbFunctions(const object::ELFObjectFileBase &File) {
  HandlerSymbols Functions;
  for (const object::ELFSymbolRef &Symbol : File.symbols()) {
    std::optional<uint64_t> Address = expectedToOptional(Symbol.getAddress());
    std::optional<StringRef> Name = expectedToOptional(Symbol.getName());
    if (Symbol.getELFType() != ELF::STT_FUNC || !Address || !Name)
      continue;
    // Of a function's names, the weak ones are those of handlers that were not written.
    if (StringRef &Known = Functions[*Address | 1];
        Known.empty() || Symbol.getBinding() == ELF::STB_GLOBAL)
      Known = *Name;
  }
  return Functions;
}

/// The table that starts at `Bytes`; empty if none does.
std::vector<uint32_t> vectorsAt(StringRef Bytes, endianness Order,
                                const HandlerSymbols &Functions) {
  std::vector<uint32_t> Vectors;
  for (; Bytes.size() >= 4 && Vectors.size() < MostVectors; Bytes = Bytes.drop_front(4)) {
    uint32_t Word = support::endian::read32(Bytes.data(), Order);
    // Vendors keep checksums and the like in the reserved words before SysTick's.
    if (Vectors.size() >= SysTick && Word && Word % 2 == 0)
      break;
    Vectors.push_back(Word);
    if (Vectors.size() == ResetVector + 1 &&
        (!Vectors[0] || Vectors[0] % 4 || !Functions.contains(Word)))
      return {};
  }
  if (Vectors.size() <= SysTick || (Vectors[HardFault] && Vectors[HardFault] % 2 == 0))
    return {};
  return Vectors;
}

/// Tables have no one name or section, so they are known by their shape: a stack pointer, then
/// handlers. The one that starts the program counts, or else the first.
std::vector<uint32_t> findVectors(const object::ELFObjectFileBase &File,
                                  const HandlerSymbols &Functions) {
  const endianness Order = File.isLittleEndian() ? endianness::little : endianness::big;
  const uint64_t Entry = expectedToOptional(File.getStartAddress()).value_or(0) | 1;
  std::vector<uint32_t> First;
  for (const object::ELFSectionRef Section : File.sections()) {
    if (!(Section.getFlags() & ELF::SHF_ALLOC) || Section.isVirtual())
      continue;
    const StringRef Bytes = expectedToOptional(Section.getContents()).value_or("");
    for (uint64_t At = -Section.getAddress() % TableAlignment; At < Bytes.size();
         At += TableAlignment) {
      std::vector<uint32_t> Vectors = vectorsAt(Bytes.substr(At), Order, Functions);
      if (!Vectors.empty() && Vectors[ResetVector] == Entry)
        return Vectors;
      if (First.empty() && !At)
        First = std::move(Vectors);
    }
  }
  return First;
}

} // namespace

std::vector<uint32_t> vectorTable(const object::ELFObjectFileBase &File) {
  return findVectors(File, thumbFunctions(File));
}

std::vector<std::string> handlerNames(StringRef Program) {
  auto Owner = expectedToOptional(object::ObjectFile::createObjectFile(Program));
  const auto *File = Owner ? dyn_cast<object::ELFObjectFileBase>(Owner->getBinary()) : nullptr;
  if (!File || File->getEMachine() != ELF::EM_ARM)
    return {};
  const HandlerSymbols Functions = thumbFunctions(*File);
  const std::vector<uint32_t> Vectors = findVectors(*File, Functions);
  std::vector<std::string> Names(Vectors.size());
  // Before SVCall come the faults. A hook that sends such a number means an IRQ by it.
  for (size_t Number = SvCall; Number < Vectors.size(); ++Number)
    if (auto Found = Functions.find(Vectors[Number]);
        Found != Functions.end() && count(Vectors, Vectors[Number]) == 1)
      Names[Number] = demangle(Found->second);
  return Names;
}

} // namespace ct
