#include "analyzer/symbols/LiveDwarf.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace ct {
namespace {

DWARFAddressRangesVector rangesOf(DWARFDie Entry) {
  return expectedToOptional(Entry.getAddressRanges()).value_or(DWARFAddressRangesVector());
}

bool holds(DWARFDie Entry, uint64_t Address) {
  return any_of(rangesOf(Entry), [&](const DWARFAddressRange &Range) {
    return Range.LowPC != 0 && Range.LowPC <= Address && Address < Range.HighPC;
  });
}

/// Appends the function under `Parent` that holds the address, then what is inlined there.
void findFunctions(DWARFDie Parent, uint64_t Address, SmallVectorImpl<DWARFDie> &Found) {
  size_t Before = Found.size();
  for (DWARFDie Child : Parent.children()) {
    if (!Child.isSubroutineDIE()) {
      findFunctions(Child, Address, Found);
    } else if (holds(Child, Address)) {
      Found.push_back(Child);
      findFunctions(Child, Address, Found);
    }
    if (Found.size() != Before)
      return;
  }
}

const DWARFDebugLine::Row *rowAt(const DWARFDebugLine::LineTable &Table, uint64_t Address) {
  const DWARFDebugLine::Row *Last = nullptr;
  for (const DWARFDebugLine::Sequence &Lines : Table.Sequences)
    if (Lines.LowPC != 0 && Lines.LowPC <= Address && Address < Lines.HighPC)
      for (unsigned I = Lines.FirstRowIndex; Table.Rows[I].Address.Address <= Address; ++I)
        Last = &Table.Rows[I];
  return Last;
}

} // namespace

uint64_t endOfDroppedCode(DWARFContext &Dwarf) {
  uint64_t End = 0;
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf.compile_units())
    for (const DWARFAddressRange &Range : rangesOf(Unit->getUnitDIE()))
      End = Range.LowPC == 0 ? std::max(End, Range.HighPC) : End;
  return End;
}

DIInliningInfo liveFramesAt(DWARFContext &Dwarf, uint64_t Address) {
  DIInliningInfo Frames;
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf.compile_units()) {
    const auto *Table =
        holds(Unit->getUnitDIE(), Address) ? Dwarf.getLineTableForUnit(Unit.get()) : nullptr;
    const DWARFDebugLine::Row *Row = Table ? rowAt(*Table, Address) : nullptr;
    if (!Row)
      continue;
    SmallVector<DWARFDie> Functions;
    findFunctions(Unit->getUnitDIE(/*ExtractUnitDIEOnly=*/false), Address, Functions);
    uint32_t File = Row->File, Line = Row->Line, Unused = 0;
    for (DWARFDie Function : reverse(Functions)) {
      DILineInfo Frame;
      if (const char *Name = Function.getSubroutineName(DINameKind::LinkageName))
        Frame.FunctionName = demangle(Name);
      Table->getFileNameByIndex(File, Unit->getCompilationDir(),
                                DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
                                Frame.FileName);
      Frame.Line = Line;
      Frames.addFrame(Frame);
      Function.getCallerFrame(File, Line, Unused, Unused);
    }
    break;
  }
  return Frames;
}

} // namespace ct
