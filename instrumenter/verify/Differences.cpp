#include "instrumenter/verify/Differences.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace ct {
namespace {

StringRef sectionName(ObjectSymbol::Section Kind) {
  switch (Kind) {
  case ObjectSymbol::Undefined:
    return "no section";
  case ObjectSymbol::Code:
    return "code";
  case ObjectSymbol::ReadOnly:
    return "read-only data";
  case ObjectSymbol::Data:
    return "initialised data";
  case ObjectSymbol::Zeroed:
    return "zeroed data";
  case ObjectSymbol::ThreadData:
    return "initialised thread-local data";
  case ObjectSymbol::ThreadZeroed:
    return "zeroed thread-local data";
  case ObjectSymbol::Other:
    break;
  }
  return "another section";
}

std::string shown(StringRef Symbol) { return "'" + demangle(Symbol) + "'"; }

bool isOurs(StringRef Symbol, const Expectations &Known) {
  // In a mangled name, each identifier follows its length.
  for (size_t At = Symbol.find("ct_"); At != StringRef::npos; At = Symbol.find("ct_", At + 1))
    if (At == 0 || (Symbol.starts_with("_Z") && isDigit(Symbol[At - 1])) ||
        (Symbol.starts_with("_") && Symbol[At - 1] == '_'))
      return true;
  return any_of(Known.Wrappers, [&](const std::string &Wrapper) {
    return Symbol == Wrapper || Symbol.contains(utostr(Wrapper.size()) + Wrapper);
  });
}

/// The name in the text of a C symbol, or of a plain function outside any namespace; else nothing.
StringRef plainName(StringRef Symbol) {
  if (!Symbol.consume_front("_Z"))
    return Symbol;
  size_t Length = 0;
  if (Symbol.consumeInteger(10, Length) || Symbol.substr(Length).starts_with("I"))
    return "";
  return Symbol.take_front(Length);
}

/// What a compiler calls of its own accord: to unwind, to copy, or in place of another call.
bool isCompilersOwn(StringRef Symbol, bool Optimised) {
  if (Symbol.starts_with("_Z"))
    return Symbol == "_ZSt9terminatev";
  if (Symbol.starts_with("_") || is_contained({"memcpy", "memmove", "memset", "memcmp"}, Symbol))
    return true;
  return Optimised &&
         (clang::Builtin::Context::isBuiltinFunc(Symbol) ||
          is_contained({"puts", "putchar", "fputs", "fputc", "sincos", "sincosf", "sincosl"},
                       Symbol));
}

/// With probes in the way, the compiler works out less and so removes fewer calls. What a library
/// declares is there to be linked, and so are the members and templates of C++. A plain function
/// may be declared only so that a call which survives fails the link.
bool isNewNeed(StringRef Symbol, const Expectations &Known) {
  const StringRef Name = plainName(Symbol);
  const Mention Where = Name.empty() ? Mention::None : Known.MentionOf(Name);
  if (Where == Mention::Project && !clang::Builtin::Context::isBuiltinFunc(Symbol))
    return true;
  return !isCompilersOwn(Symbol, Known.Optimised) &&
         !(Known.foldsCalls() && (Name.empty() || Where == Mention::SystemHeader));
}

void compareDefinition(const std::string &Name, ObjectSymbol Before, ObjectSymbol After,
                       std::vector<Difference> &Found) {
  if (Before.IsFirm && !After.IsFirm)
    Found.push_back({Difference::Definition, Name, shown(Name) + " is no longer defined"});
  // A number tells local symbols of one name apart, and may be another in each object.
  else if (After.In != ObjectSymbol::Undefined && After.In != Before.In &&
           (Before.IsFirm || !StringRef(Name).contains('.')))
    Found.push_back({Difference::Place, Name,
                     shown(Name) + " has moved from " + sectionName(Before.In).str() + " to " +
                         sectionName(After.In).str(),
                     Before.In == ObjectSymbol::ReadOnly});
}

} // namespace

std::vector<Difference> findDifferences(const ObjectSymbols &Original,
                                        const ObjectSymbols &Instrumented,
                                        const Expectations &Known) {
  auto Find = [](const ObjectSymbols &Object, const std::string &Name) {
    auto Symbol = Object.Symbols.find(Name);
    return Symbol == Object.Symbols.end() ? ObjectSymbol() : Symbol->second;
  };
  std::vector<Difference> Found;
  for (const auto &[Name, Before] : Original.Symbols)
    if (Before.In != ObjectSymbol::Undefined)
      compareDefinition(Name, Before, Find(Instrumented, Name), Found);

  std::vector<std::string> NewCode;
  for (const auto &[Name, After] : Instrumented.Symbols) {
    const bool IsNew = !Original.Symbols.count(Name);
    if (isOurs(Name, Known))
      continue;
    if (After.IsFirm && !Find(Original, Name).IsFirm)
      Found.push_back({Difference::Definition, Name, shown(Name) + " is newly defined"});
    else if (IsNew && After.In == ObjectSymbol::Undefined && isNewNeed(Name, Known))
      Found.push_back({Difference::Need, Name, shown(Name) + " is a new undefined symbol"});
    else if (IsNew && Name.starts_with("_ZGV") && Original.Symbols.count("_Z" + Name.substr(4)))
      Found.push_back({Difference::StartUp, Name,
                       shown("_Z" + Name.substr(4)) + " now gets its value at run time", false});
    else if (IsNew && After.In == ObjectSymbol::Code)
      NewCode.insert(Name.starts_with("_GLOBAL__") ? NewCode.begin() : NewCode.end(), Name);
  }
  if (Instrumented.StartUpFunctions > Original.StartUpFunctions)
    Found.push_back(
        {Difference::StartUp, "",
         "there is new start-up code" + (NewCode.empty() ? "" : ", " + shown(NewCode[0])),
         Original.StartUpFunctions == 0});
  return Found;
}

} // namespace ct
