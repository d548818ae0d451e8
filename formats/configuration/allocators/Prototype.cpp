#include "formats/configuration/allocators/Prototype.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {
namespace {

bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

StringRef lastWord(StringRef Text) {
  size_t Start = Text.size();
  while (Start > 0 && isNameCharacter(Text[Start - 1]))
    --Start;
  return Text.substr(Start);
}

/// Empty if the declaration names nothing, as in "unsigned long", "size_t" or "struct pool".
StringRef declaredName(StringRef Declaration) {
  // Of "void (*done)(int)" and "char name[8]", what comes before the bracket.
  StringRef Head = Declaration.take_until([](char C) { return C == ')' || C == '['; }).rtrim();
  StringRef Name = lastWord(Head);
  StringRef Type = Head.drop_back(Name.size()).rtrim();
  bool IsTypeWord = is_contained({"char", "short", "int", "long", "signed", "unsigned", "float",
                                  "double", "const", "volatile", "restrict"},
                                 Name) ||
                    is_contained({"struct", "union", "enum"}, lastWord(Type));
  return Type.empty() || Type == "const" || IsTypeWord || !isIdentifier(Name) ? "" : Name;
}

std::vector<StringRef> splitParameters(StringRef List) {
  std::vector<StringRef> Parameters;
  if (List.empty() || List.equals_insensitive("void"))
    return Parameters;
  int Depth = 0;
  size_t Start = 0;
  for (size_t At = 0; At <= List.size(); ++At) {
    char C = At < List.size() ? List[At] : ',';
    Depth += (C == '(') - (C == ')');
    if (At == List.size() || (C == ',' && Depth == 0)) {
      Parameters.push_back(List.slice(Start, At).trim());
      Start = At + 1;
    }
  }
  return Parameters;
}

} // namespace

bool isIdentifier(StringRef Text) {
  return !Text.empty() && !isDigit(Text.front()) && all_of(Text, isNameCharacter);
}

Expected<Prototype> parsePrototype(StringRef Text) {
  SmallVector<StringRef> Parts;
  if (!Regex(R"(^(extern )?([^();]*[ *])([A-Za-z_][A-Za-z0-9_]*) ?\(([^;]*)\) ?;?$)")
           .match(Text, &Parts) ||
      Text.count('(') != Text.count(')'))
    return createStringError("expected a C prototype, such as: void *pool_get(size_t size)");

  StringRef ReturnType = Parts[2].rtrim();
  Prototype Result{(ReturnType + (ReturnType.ends_with("*") ? "" : " ")).str(), Parts[3].str()};
  for (StringRef Parameter : splitParameters(Parts[4].trim())) {
    if (Parameter == "...")
      return createStringError("a wrapper cannot pass variable arguments on; map the function "
                               "that this one calls");
    StringRef Name = declaredName(Parameter);
    if (Name.empty())
      return createStringError("the parameter '" + Parameter + "' has no name; give it one");
    if (Name == "result" || Name == "ct_tag" || is_contained(Result.ParameterNames, Name))
      return createStringError("the name '" + Name + "' is taken; give the parameter another");
    Result.Parameters.push_back(Parameter.str());
    Result.ParameterNames.push_back(Name.str());
  }
  return Result;
}

} // namespace ct
