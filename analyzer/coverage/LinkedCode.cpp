#include "analyzer/coverage/LinkedCode.h"
#include "analyzer/text/Table.h"
#include "formats/support/Files.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {

LinkedCode::LinkedCode(const Project &Sites, ArrayRef<PlanTallies> Plans, bool AreWhole)
    : Root(Sites.root()), AreWhole(AreWhole) {
  for (const PlanTallies &Plan : Plans) {
    ByFileName[sys::path::filename(Plan.Unit->Source)].insert(Plan.Unit->Source);
    for (const SourceFile &File : Plan.Unit->Files)
      ByFileName[sys::path::filename(File.Path)].insert(File.Path);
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

void LinkedCode::addUnit(DWARFUnit &Unit) {
  const DWARFDebugLine::LineTable *Table = Unit.getContext().getLineTableForUnit(&Unit);
  if (!Table)
    return;
  const StringRef Folder = Unit.getCompilationDir() ? Unit.getCompilationDir() : "";
  std::map<uint64_t, std::vector<StringRef>> Files;
  for (uint64_t Index = 0; Index <= Table->Prologue.FileNames.size(); ++Index)
    if (std::string Path; Table->getFileNameByIndex(
            Index, Folder, DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, Path))
      Files[Index] = filesNamed(Path);
  if (const char *Source = Unit.getUnitDIE().getShortName())
    for (StringRef File : filesNamed(absolutePath(Source, absolutePath(Folder, Root))))
      Described.insert(File);
  // What the linker has dropped stays in the table, at address 0.
  for (const DWARFDebugLine::Sequence &Code : Table->Sequences)
    for (unsigned Row = Code.FirstRowIndex; Code.LowPC && Row < Code.LastRowIndex; ++Row)
      for (StringRef File : Files[Table->Rows[Row].File])
        Lines[File].insert(Table->Rows[Row].Line);
}

Error LinkedCode::addImage(StringRef Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return errorIn(Path, "cannot read it as a program: " + toString(File.takeError()));
  const auto *Elf = dyn_cast<object::ELFObjectFileBase>(File->getBinary());
  if (!Elf || Elf->isRelocatableObject())
    return errorIn(Path, "it is not a linked ELF file");
  // Code that is shared with a twin, or that really lies at 0, is known only by its symbol.
  for (const object::ELFSymbolRef Symbol : Elf->symbols()) {
    const uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
    if (Symbol.getELFType() == ELF::STT_FUNC && !(Flags & object::SymbolRef::SF_Undefined) &&
        (Flags & object::SymbolRef::SF_Global || expectedToOptional(Symbol.getValue()) == 0U))
      Symbols.insert(expectedToOptional(Symbol.getName()).value_or(""));
  }
  const std::unique_ptr<DWARFContext> Dwarf = DWARFContext::create(*Elf);
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf->compile_units())
    addUnit(*Unit);
  return Error::success();
}

bool LinkedCode::lacks(const PlanTallies &Plan) const {
  const auto IsOmitted = [](const Tally &T) { return T.Kind == Tally::Omitted; };
  const UnitRecord &Unit = *Plan.Unit;
  return AreWhole && !Plan.Ran && Unit.CounterBytes + Unit.TagCount > 0 &&
         none_of(Unit.Tallies, IsOmitted) && !Described.contains(Unit.Source) &&
         (!Described.empty() || none_of(Unit.Functions, [&](const Function &F) {
           return Symbols.contains(F.LinkageName);
         }));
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
