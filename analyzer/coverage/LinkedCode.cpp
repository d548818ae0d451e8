#include "analyzer/coverage/LinkedCode.h"
#include "analyzer/text/Table.h"
#include "formats/capture/Frame.h"
#include "formats/support/Files.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {

constexpr uint64_t MostPadding = 16;

Expected<LinkedCode> LinkedCode::read(const Project &Sites, ArrayRef<PlanTallies> Plans,
                                      const std::set<std::string> &Images,
                                      const std::set<uint64_t> &Captured) {
  LinkedCode Code;
  Code.Root = Sites.root();
  for (const PlanTallies &Plan : Plans) {
    Code.ByFileName[sys::path::filename(Plan.Unit->Source)].insert(Plan.Unit->Source);
    for (const SourceFile &File : Plan.Unit->Files)
      Code.ByFileName[sys::path::filename(File.Path)].insert(File.Path);
  }
  for (const std::string &Path : Images)
    if (Error Failure = Code.addImage(Path, Sites))
      return Failure;
  for (uint64_t Stamp : Captured)
    if (const UnitRecord &Unit = *Sites.findUnit(Stamp);
        !Code.Stamps.count(Unit.Stamp) && !Sites.isEarlier(Unit))
      return createStringError("--linked-only: " + Unit.Source +
                               " ran, and is in no program that can be found; name the one that "
                               "ran with --elf");
  // A build that was left with no probes has no descriptor.
  Code.Plans.insert(Sites.silentPlans().begin(), Sites.silentPlans().end());
  return Code;
}

void LinkedCode::addStamps(const object::ELFObjectFileBase &Elf, const Project &Sites) {
  const endianness Order = Elf.isLittleEndian() ? endianness::little : endianness::big;
  for (const object::SectionRef &Section : Elf.sections()) {
    const StringRef Bytes = Section.isDebugSection() || Section.isBSS()
                                ? ""
                                : expectedToOptional(Section.getContents()).value_or("");
    for (size_t At = 0; At + sizeof(uint64_t) <= Bytes.size(); ++At)
      if (const UnitRecord *Unit =
              Sites.findUnit(joinHalves(support::endian::read32(Bytes.data() + At, Order),
                                        support::endian::read32(Bytes.data() + At + 4, Order)))) {
        Stamps.insert(Unit->Stamp);
        Plans.insert(Unit->PlanStamp);
      }
  }
}

// The image may have been built in another folder, or with a prefix map, so the ends count.
std::vector<StringRef> LinkedCode::filesNamed(StringRef Path) const {
  const std::string Real = realPath(Path, Root);
  const auto Namesakes = ByFileName.find(sys::path::filename(Real));
  if (Namesakes == ByFileName.end())
    return {};
  std::map<std::pair<size_t, bool>, std::vector<StringRef>> ByCommonEnd;
  for (StringRef File : Namesakes->second) {
    const std::string Whole = absolutePath(File, Root);
    const auto Differs =
        std::mismatch(Real.rbegin(), Real.rend(), Whole.rbegin(), Whole.rend()).first;
    const size_t Names = std::count(Real.rbegin(), Differs, '/');
    ByCommonEnd[{Names, /*All that its path has.*/ Names > File.count('/')}].push_back(File);
  }
  return ByCommonEnd.rbegin()->second;
}

void LinkedCode::addUnit(DWARFUnit &Unit, const std::set<uint64_t> &LowEnds) {
  const DWARFDebugLine::LineTable *Table = Unit.getContext().getLineTableForUnit(&Unit);
  if (!Table)
    return;
  const StringRef Folder = Unit.getCompilationDir() ? Unit.getCompilationDir() : "";
  std::map<uint64_t, std::vector<StringRef>> Files;
  for (uint64_t Index = 0; Index <= Table->Prologue.FileNames.size(); ++Index)
    if (std::string Path; Table->getFileNameByIndex(
            Index, Folder, DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, Path))
      Files[Index] = filesNamed(Path);
  // With -gsplit-dwarf the unit's name is in another file.
  const char *Source = Unit.getUnitDIE().getShortName();
  for (StringRef File :
       Source ? filesNamed(absolutePath(Source, absolutePath(Folder, Root))) : Files[0])
    Described.insert(File);
  for (const DWARFDebugLine::Sequence &Code : Table->Sequences) {
    // What the linker has dropped stays in the table, at address 0, where real code may lie too.
    const auto End = LowEnds.lower_bound(Code.HighPC - std::min(Code.HighPC, MostPadding));
    if (!Code.LowPC && (End == LowEnds.end() || *End > Code.HighPC))
      continue;
    for (unsigned Row = Code.FirstRowIndex; Row < Code.LastRowIndex; ++Row)
      for (StringRef File : Files[Table->Rows[Row].File])
        Lines[File].insert(Table->Rows[Row].Line);
  }
}

Error LinkedCode::addImage(StringRef Path, const Project &Sites) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return errorIn(Path, "cannot read it as a program: " + toString(File.takeError()));
  const auto *Elf = dyn_cast<object::ELFObjectFileBase>(File->getBinary());
  if (!Elf || Elf->isRelocatableObject())
    return errorIn(Path, "it is not a linked ELF file");
  addStamps(*Elf, Sites);
  std::set<uint64_t> Ends;
  bool HasCodeAtZero = false;
  for (const object::ELFSymbolRef Symbol : Elf->symbols()) {
    const uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
    if (Symbol.getELFType() != ELF::STT_FUNC || Flags & object::SymbolRef::SF_Undefined)
      continue;
    // Code that is shared with a twin is known only by its symbol.
    if (Flags & object::SymbolRef::SF_Global)
      Symbols.insert(expectedToOptional(Symbol.getName()).value_or(""));
    const uint64_t Address = expectedToOptional(Symbol.getValue()).value_or(0);
    HasCodeAtZero |= !Address;
    Ends.insert(Address + Symbol.getSize());
  }
  if (!HasCodeAtZero)
    Ends.clear();
  const std::unique_ptr<DWARFContext> Dwarf = DWARFContext::create(*Elf);
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf->compile_units())
    addUnit(*Unit, Ends);
  return Error::success();
}

bool LinkedCode::lacks(const PlanTallies &Plan) const {
  const UnitRecord &Unit = *Plan.Unit;
  return !Plan.Ran && Unit.CounterBytes + Unit.TagCount > 0 && !Plans.count(Unit.PlanStamp) &&
         !Described.contains(Unit.Source);
}

bool LinkedCode::mayHold(const MergedFunction &F, StringRef Path,
                         std::set<std::string> &Unknown) const {
  const auto Ran = [](const auto &Site) { return Site.second.happened(); };
  if (F.Entered.happened() || any_of(F.Statements, Ran) || !F.Holders[0]->Unit->LeftAlone.empty())
    return true;
  if (all_of(F.Holders, [&](const PlanTallies *Plan) { return lacks(*Plan); }))
    return false;
  if (const auto Code = Lines.find(Path); Code != Lines.end())
    if (const auto Line = Code->second.lower_bound(F.Site->At.Line);
        Line != Code->second.end() && *Line <= F.Site->EndLine)
      return true;
  // An initialiser's code may be given to the line that uses it.
  if (F.Site->IsInitialiser || Symbols.contains(F.Site->LinkageName))
    return true;
  bool IsUnknown = false;
  for (const PlanTallies *Plan : F.Holders)
    if (!Described.contains(Plan->Unit->Source) && !lacks(*Plan)) {
      Unknown.insert(Plan->Unit->Source);
      IsUnknown = true;
    }
  return IsUnknown;
}

std::vector<Gap> LinkedCode::dropOthers(MergedSites &Sites) const {
  std::set<std::string> Unknown;
  std::map<uint32_t, std::vector<std::string>> Names;
  std::map<Location, uint32_t> Ends;
  std::erase_if(Sites.Functions, [&](const auto &Entry) {
    const auto &[Key, F] = Entry;
    if (mayHold(F, Sites.Files[Key.At.File].Path, Unknown))
      return false;
    if (!F.Site->IsInitialiser)
      Names[Key.At.File].push_back(F.Site->Name);
    Ends[{Key.At.File, Key.At.Line}] = F.Site->EndLine;
    return true;
  });
  erase_if(Sites.Skips, [&](const Skip &S) {
    auto After = Ends.upper_bound(S.At);
    return After != Ends.begin() && (--After)->first.File == S.At.File &&
           S.At.Line <= After->second;
  });

  std::vector<Gap> Gaps;
  for (const auto &[File, All] : Names)
    Gaps.push_back({Gap::NotLinked, figure::Coverage, Sites.Files[File].Path, 0,
                    plural(All.size(), "function"), "no image has their code", All.size(), false,
                    All});
  for (const std::string &Source : Unknown)
    Gaps.push_back({Gap::Remark, figure::Coverage, Source, 0, "",
                    "no image has debug information for it, so --linked-only keeps all its "
                    "functions; compile it with -g"});
  return Gaps;
}

} // namespace ct
