#include "analyzer/probe/FunctionEntries.h"
#include "formats/support/Diagnostic.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

std::string withoutSpaces(std::string Text) {
  std::erase(Text, ' ');
  return Text;
}

/// The function's own part of a C++ name: without the type of its result and its parameters.
std::string scopedName(StringRef Symbol) {
  ItaniumPartialDemangler Demangler;
  const std::string Mangled = Symbol.str();
  if (Demangler.partialDemangle(Mangled.c_str()))
    return "";
  const std::unique_ptr<char, void (*)(void *)> Name(Demangler.getFunctionName(nullptr, nullptr),
                                                     std::free);
  return Name ? Name.get() : "";
}

bool isNamed(StringRef Symbol, StringRef Name) {
  if (Symbol == Name || !Symbol.starts_with("_Z"))
    return Symbol == Name;
  const std::string Wanted = withoutSpaces(Name.str());
  const std::string Own = withoutSpaces(Name.contains('(') ? demangle(Symbol) : scopedName(Symbol));
  return Own == Wanted || StringRef(Own).ends_with("::" + Wanted);
}

DWARFDie plainTypeOf(DWARFDie Die) {
  constexpr unsigned MostLayers = 32;
  for (unsigned Layer = 0; Die && Layer < MostLayers; ++Layer) {
    const auto Type = Die.findRecursively(dwarf::DW_AT_type);
    Die = Type ? Die.getAttributeValueAsReferencedDie(*Type) : DWARFDie();
    if (!Die || !is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                               dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type},
                              Die.getTag()))
      return Die;
  }
  return {};
}

/// Only while each parameter takes one register is its number that of its register.
unsigned stringArgumentOf(DWARFDie Function, unsigned WordBytes) {
  unsigned Number = 0;
  for (const DWARFDie Child : Function.children()) {
    if (Child.getTag() != dwarf::DW_TAG_formal_parameter)
      continue;
    ++Number;
    DWARFDie Type = plainTypeOf(Child);
    if (!Type || Type.isNULL())
      break;
    if (Type.getTag() == dwarf::DW_TAG_pointer_type) {
      if (const DWARFDie Target = plainTypeOf(Type);
          Target && StringRef(Target.getShortName()) == "char")
        return Number;
    } else if (Type.getTag() != dwarf::DW_TAG_reference_type &&
               (Type.getTag() == dwarf::DW_TAG_structure_type ||
                Type.getTag() == dwarf::DW_TAG_class_type ||
                dwarf::toUnsigned(Type.find(dwarf::DW_AT_encoding)) == dwarf::DW_ATE_float ||
                Type.getTypeSize(WordBytes).value_or(UINT64_MAX) > WordBytes)) {
      break;
    }
  }
  return 0;
}

std::optional<uint64_t> startOf(DWARFDie Die) {
  if (const std::optional<uint64_t> Entry = dwarf::toAddress(Die.find(dwarf::DW_AT_entry_pc)))
    return Entry;
  const auto Ranges = expectedToOptional(Die.getAddressRanges());
  return Ranges && !Ranges->empty() ? std::optional(Ranges->front().LowPC) : std::nullopt;
}

/// The debug information of code that the linker dropped stays, at addresses from zero.
bool isInLinkedFunction(DWARFDie Die, const ProgramFile &Program, StringRef Inlined) {
  while (Die && !Die.isSubprogramDIE())
    Die = Die.getParent();
  const std::optional<uint64_t> Start = Die ? startOf(Die) : std::nullopt;
  const ProgramSymbol *Host = Start ? Program.functionAt(*Start) : nullptr;
  // The part that GCC splits off a function says that it has the whole inlined.
  return Host && *Start &&
         !(Host->Name.contains(".part") && Host->Name.split('.').first == Inlined);
}

void addFromDebugInformation(const ProgramFile &Program, StringRef Name,
                             std::map<uint64_t, FunctionEntry> &Entries) {
  const auto Dwarf = DWARFContext::create(*Program.Owner.getBinary(),
                                          DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
                                          "", consumeError, consumeError);
  for (const auto &Unit : Dwarf->compile_units())
    for (const DWARFDebugInfoEntry &Entry : Unit->dies()) {
      const DWARFDie Die(Unit.get(), &Entry);
      const std::optional<uint64_t> Start = Die.isSubroutineDIE() ? startOf(Die) : std::nullopt;
      if (!Start)
        continue;
      if (Die.isSubprogramDIE()) {
        if (const auto Known = Entries.find(*Start); Known != Entries.end()) {
          Known->second.StringArgument = stringArgumentOf(Die, Program.Data.Format.wordBytes());
          Known->second.HasDebugInformation = true;
        }
      } else if (const StringRef Own = Die.getName(DINameKind::LinkageName);
                 isNamed(Own, Name) && isInLinkedFunction(Die, Program, Own)) {
        Entries.try_emplace(
            *Start,
            FunctionEntry{.Address = *Start, .HasArguments = false, .HasDebugInformation = true});
      }
    }
}

std::string nearestName(const ProgramFile &Program, StringRef Name) {
  unsigned Least = 3;
  std::string Hint;
  for (const ProgramSymbol &Symbol : Program.Symbols)
    if (Symbol.IsFunction && Symbol.Name.edit_distance(Name) < Least) {
      Least = Symbol.Name.edit_distance(Name);
      Hint = ("; did you mean '" + Symbol.Name + "'?").str();
    }
  return Hint;
}

} // namespace

Expected<std::vector<FunctionEntry>> findEntries(const ProgramFile &Program, StringRef Name) {
  std::map<uint64_t, FunctionEntry> Entries;
  for (const ProgramSymbol &Symbol : Program.Symbols) {
    // Such as f.constprop.0, which stands for f, and f.part.0, which is the middle of it.
    const auto [Base, Suffix] = Symbol.Name.split('.');
    const bool IsMiddle = Suffix.contains("part") || Suffix.contains("cold");
    if (Symbol.IsFunction && (Symbol.Name == Name || (!IsMiddle && isNamed(Base, Name))))
      Entries[Symbol.Place.Address] = {Symbol.Place.Address,
                                       !Suffix.contains("isra") && !Suffix.contains("constprop")};
  }
  addFromDebugInformation(Program, Name, Entries);
  if (!Entries.empty())
    return std::vector(make_second_range(Entries).begin(), make_second_range(Entries).end());
  const std::string Hint = nearestName(Program, Name);
  return errorIn(Program.Path, "it has no function '" + Name + "'" +
                                   (Hint.empty() ? "; if that was inlined, build with -g, and if "
                                                   "nothing calls it, name another"
                                                 : Hint));
}

} // namespace ct
