#include "analyzer/symbols/Symbolizer.h"
#include "analyzer/symbols/LiveDwarf.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

struct Module {
  std::string Path;
  uint64_t LoadBias = 0;
  bool IsArm = false;
  std::vector<std::pair<uint64_t, uint64_t>> Code; ///< Start and size of each code section.
  object::OwningBinary<object::ObjectFile> File;
  std::unique_ptr<DWARFContext> Dwarf;
  uint64_t DroppedCodeEnd = 0;

  /// Bit 0 marks Thumb code, and a return address is already past the call.
  uint64_t inside(uint64_t Address, bool IsReturn) const {
    return (IsArm ? Address & ~uint64_t(1) : Address) - IsReturn;
  }
  bool holds(uint64_t Address) const {
    return any_of(Code,
                  [&](auto Range) { return Address - LoadBias - Range.first < Range.second; });
  }
};

std::string known(const std::string &Name) { return Name == DILineInfo::BadString ? "" : Name; }

/// The runtime's functions, the wrappers, and C++ operators that take a ct_site.
bool isOurs(const StackFrame &Frame) {
  StringRef Name = Frame.Function;
  return Name.starts_with("ct_") || Name.contains("ct_site") || Name == "ctTag";
}

} // namespace

std::string describe(const StackFrame &Frame) {
  std::string Text =
      Frame.Function.empty() ? formatv("{0:x}", Frame.Address).str() : Frame.Function;
  if (!Frame.File.empty())
    Text +=
        formatv("{0} at {1}:{2}", Frame.AtDefinition ? ", defined" : "", Frame.File, Frame.Line);
  if (Frame.InDoubt)
    Text += " (not certain)";
  return Frame.Inlined ? Text + " (inlined)" : Text;
}

struct Symbolizer::State {
  symbolize::LLVMSymbolizer Lookup;
  std::vector<Module> Modules;

  void appendFrames(uint64_t Address, bool IsReturn, std::vector<StackFrame> &Frames);
};

void Symbolizer::State::appendFrames(uint64_t Address, bool IsReturn,
                                     std::vector<StackFrame> &Frames) {
  for (const Module &M : reverse(Modules)) {
    uint64_t Inside = M.inside(Address, IsReturn);
    if (!M.holds(Inside))
      continue;
    std::optional<DIInliningInfo> Found = expectedToOptional(Lookup.symbolizeInlinedCode(
        M.Path, {Inside - M.LoadBias, object::SectionedAddress::UndefSection}));
    if (!Found || Found->getNumberOfFrames() == 0)
      break;
    if (Inside - M.LoadBias < M.DroppedCodeEnd) {
      DILineInfo FromSymbol;
      FromSymbol.FunctionName = Found->getFrame(Found->getNumberOfFrames() - 1).FunctionName;
      Found = liveFramesAt(*M.Dwarf, Inside - M.LoadBias);
      if (Found->getNumberOfFrames() == 0)
        Found->addFrame(FromSymbol);
    }
    for (uint32_t I = 0, Count = Found->getNumberOfFrames(); I != Count; ++I) {
      const DILineInfo &Info = Found->getFrame(I);
      Frames.push_back({Address, known(Info.FunctionName), Info.Line ? known(Info.FileName) : "",
                        Info.Line, I + 1 != Count});
    }
    return;
  }
  Frames.push_back({Address});
}

Symbolizer::Symbolizer() : Self(std::make_unique<State>()) {}
Symbolizer::Symbolizer(Symbolizer &&) = default;
Symbolizer &Symbolizer::operator=(Symbolizer &&) = default;
Symbolizer::~Symbolizer() = default;

Error Symbolizer::addModule(StringRef Path, uint64_t LoadBias) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return createFileError(Path, File.takeError());
  const object::ObjectFile &Object = *File->getBinary();
  Module Added{Path.str(), LoadBias, Object.getArch() == Triple::arm};
  for (const object::SectionRef &Section : Object.sections())
    if (Section.isText())
      Added.Code.emplace_back(Section.getAddress(), Section.getSize());
  Added.Dwarf = DWARFContext::create(Object);
  Added.DroppedCodeEnd = endOfDroppedCode(*Added.Dwarf);
  Added.File = std::move(*File);
  Self->Modules.push_back(std::move(Added));
  return Error::success();
}

bool Symbolizer::hasCode() const { return !Self->Modules.empty(); }

bool Symbolizer::returnsToCode(uint64_t Address) const {
  return any_of(Self->Modules,
                [&](const Module &M) { return M.holds(M.inside(Address, /*IsReturn=*/true)); });
}

std::vector<StackFrame> Symbolizer::frames(ArrayRef<uint64_t> Addresses, bool IsFault) {
  std::vector<StackFrame> Frames;
  for (size_t I = 0; I != Addresses.size(); ++I)
    Self->appendFrames(Addresses[I], I != 0 || !IsFault, Frames);
  if (!IsFault)
    Frames.erase(Frames.begin(), find_if_not(Frames, isOurs));
  return Frames;
}

} // namespace ct
