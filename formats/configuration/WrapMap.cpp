#include "formats/configuration/WrapMap.h"
#include "formats/configuration/MapLine.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

constexpr unsigned AllocatingSubtype = 3, FreeingSubtype = 4, BlockingSubtype = 5, LastType = 15;
constexpr StringLiteral LineForm = "a line is `function, wrapper, subtype, type[, prototype]`";
constexpr StringLiteral NoWrapper = "-", BlockingForm = "a blocking call is `function, -, 5`";

std::string withoutSpaces(StringRef Text) {
  std::string Result = Text.str();
  erase_if(Result, isSpace);
  return Result;
}

Expected<std::string> readName(MapLine &Line, StringRef Role) {
  std::string Name = Line.field();
  if (Name.empty())
    return Line.error("the " + Role + " is missing; " + LineForm);
  if (Name == "operator")
    return Line.error("a name with a space needs quotes, as in \"operator new\"");
  for (StringRef Operator :
       {"operator new", "operator new[]", "operator delete", "operator delete[]"})
    if (StringRef(Name).contains(' ') && withoutSpaces(Name) == withoutSpaces(Operator))
      return Operator.str();
  if (!all_of(split(Name, "::"), isCName) && !(Role == "wrapper" && Name == NoWrapper))
    return Line.error("'" + Name + "' is not the name of a function; " + LineForm);
  return Name;
}

Expected<unsigned> readNumber(MapLine &Line, StringRef Role) {
  std::string Field = Line.field();
  if (Field.empty())
    return Line.error("the " + Role + " is missing; " + LineForm);
  unsigned Value = 0;
  if (!parseNumberInto(Field, Value))
    return Line.error("'" + Field + "' is not a " + Role + "; " + LineForm +
                      ", and a comment starts with #");
  return Value;
}

Error readPrototype(MapLine &Line, WrapEntry &Entry) {
  if (Line.atEnd())
    return Error::success();
  Entry.Prototype = Line.rest();
  StringRef Text = Entry.Prototype;
  if (!Text.contains('(') || Text.count('(') != Text.count(')'))
    return Line.error("'" + Text + "' is not a prototype; write one such as `void *" +
                      Entry.Wrapper + "(unsigned long, _ct_tag_t);`, or start a comment with #");
  return Error::success();
}

Error finishBlockingCall(MapLine &Line, WrapEntry &Entry) {
  if (Entry.Wrapper != NoWrapper)
    return Line.error("subtype 5 takes no wrapper; " + BlockingForm);
  if (!Line.atEnd()) {
    Line.rest();
    return Line.error("nothing follows subtype 5; " + BlockingForm +
                      ", and a comment starts with #");
  }
  Entry.Wrapper.clear();
  Entry.Blocks = true;
  return Error::success();
}

Error readEntry(MapLine &Line, WrapEntry &Entry) {
  unsigned Subtype = 0, Type = 0;
  if (Error Failure = readName(Line, "function").moveInto(Entry.Function))
    return Failure;
  if (Error Failure = readName(Line, "wrapper").moveInto(Entry.Wrapper))
    return Failure;
  if (Error Failure = readNumber(Line, "subtype").moveInto(Subtype))
    return Failure;
  if (Subtype == BlockingSubtype)
    return finishBlockingCall(Line, Entry);
  if (Subtype != AllocatingSubtype && Subtype != FreeingSubtype)
    return Line.error("subtype " + Twine(Subtype) +
                      " is unknown; use 3 for a call that allocates, 4 for one that frees and 5 "
                      "for one that blocks");
  if (Entry.Wrapper == NoWrapper)
    return Line.error("subtype " + Twine(Subtype) + " needs a wrapper; " + BlockingForm);
  if (Error Failure = readNumber(Line, "function type").moveInto(Type))
    return Failure;
  if (Type < 1 || Type > LastType)
    return Line.error("function type " + Twine(Type) +
                      " is out of range; 1 to 9 are built in, and RTOS calls use 10 to 15");
  Entry.Frees = Subtype == FreeingSubtype;
  Entry.Type = Type;
  return readPrototype(Line, Entry);
}

bool agree(const WrapEntry &A, const WrapEntry &B) {
  auto Plain = [](StringRef Prototype) { return withoutSpaces(Prototype.rtrim("; \t")); };
  return A.Wrapper == B.Wrapper && A.Frees == B.Frees && A.Type == B.Type &&
         (A.Prototype.empty() || B.Prototype.empty() || Plain(A.Prototype) == Plain(B.Prototype));
}

} // namespace

Expected<WrapMap> parseWrapMap(StringRef Text, StringRef Path) {
  WrapMap Entries, Map;
  // Lines that were pasted from a manual may hold no-break spaces.
  const std::string Spaced = join(to_vector(split(Text, "\xc2\xa0")), " ");
  if (Error Failure = forEachMapLine(Spaced, Path, [&](MapLine &Line) {
        WrapEntry &Entry = Entries.emplace_back();
        Entry.MapFile = Path.str();
        Entry.Line = Line.number();
        return readEntry(Line, Entry);
      }))
    return Failure;
  if (Error Failure = addEntries(Map, Entries))
    return Failure;
  return Map;
}

Error addEntries(WrapMap &Map, const WrapMap &Entries) {
  std::map<std::pair<std::string, bool>, size_t> Positions;
  for (size_t I = 0; I < Map.size(); ++I)
    Positions[{Map[I].Function, Map[I].Blocks}] = I;
  for (const WrapEntry &Entry : Entries) {
    auto [Position, IsNew] = Positions.try_emplace({Entry.Function, Entry.Blocks}, Map.size());
    if (IsNew) {
      Map.push_back(Entry);
      continue;
    }
    WrapEntry &Old = Map[Position->second];
    if (!Old.BuiltIn && !agree(Old, Entry))
      return errorAt(Entry.MapFile, Entry.Line, 1,
                     "'" + Entry.Function + "' is already mapped in another way at " + Old.MapFile +
                         ":" + Twine(Old.Line) + "; keep one of the two lines");
    if (Old.BuiltIn || Old.Prototype.empty())
      Old = Entry;
  }
  return Error::success();
}

} // namespace ct
