#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

bool isClangsTrait(StringRef Name) {
  static const StringSet<> Traits = {
#define TYPE_TRAIT_1(Spelling, Name, Key) #Spelling,
#define TYPE_TRAIT_2(Spelling, Name, Key) #Spelling,
#define TYPE_TRAIT_N(Spelling, Name, Key) #Spelling,
#define ARRAY_TYPE_TRAIT(Spelling, Name, Key) #Spelling,
#define EXPRESSION_TRAIT(Spelling, Name, Key) #Spelling,
#include "clang/Basic/TokenKinds.def"
#define TRANSFORM_TYPE_TRAIT_DEF(Name, Trait) "__" #Trait,
#include "clang/Basic/TransformTypeTraits.def"
  };
  return Traits.contains(Name);
}

/// How the names start of the builtins that Clang lets nobody define.
constexpr StringLiteral BuiltinPrefixes[] = {
    "__builtin_",    "__sync_",        "__atomic_",   "__c11_atomic_", "__scoped_atomic_",
    "__clear_cache", "__rdtsc",        "_m_prefetch", "_mm_getcsr",    "_mm_setcsr",
    "_mm_prefetch",  "_mm_clflush",    "_mm_lfence",  "_mm_mfence",    "_mm_sfence",
    "_mm_pause",     "__warn_memset_", "__xray_",     "__dmb",         "__dsb",
    "__isb",         "__sev",          "__wfe",       "__wfi",         "__yield"};

/// Whether the word at `At` names a function that is being declared in the global scope.
/// The questions must come in the order of the text.
class GlobalDeclarators {
public:
  explicit GlobalDeclarators(const Respeller &Text) : Text(Text) {}

  bool declares(size_t At) {
    // `int (name)(void)` keeps a macro away.
    if (Text[At - 1] == "(" && Text[At + 1] == ")" && Text[At + 2] == "(")
      --At;
    else if (Text[At + 1] != "(")
      return false;
    if (!Text.isWord(At - 1) && !is_contained({"*", "&", ")", "]", ";", "}", ""}, Text[At - 1]))
      return false;
    for (; Next < At; ++Next) {
      const StringRef Token = Text[Next];
      const bool OpensLinkage = Token == "{" && Text[Next - 2] == "extern";
      if (is_contained({"(", "[", "{", "<%"}, Token) && !OpensLinkage)
        Next = Text.partner(Next);
      if (is_contained({";", "{", "}", "<%"}, Token))
        InExpression = false;
      else if (is_contained({"=", "requires", ":"}, Token))
        InExpression = true;
    }
    return Next == At && !InExpression;
  }

private:
  const Respeller &Text;
  size_t Next = 0;
  bool InExpression = false;
};

std::string freeName(StringRef Taken) { return ("_I" + Taken.drop_front(2)).str(); }

} // namespace

void respellTakenNames(Respeller &Text) {
  GlobalDeclarators Global(Text);
  StringSet<> Own;
  for (size_t At : Text.reservedWords()) {
    const StringRef Name = Text[At];
    // GCC takes a word for a trait only before '(', and libraries are older than Clang's traits.
    if (Text.Compiler.IsCxx && Text[At + 1] != "(" && isClangsTrait(Name))
      Text.respell(At, freeName(Name));
    if (none_of(BuiltinPrefixes, [&](StringRef Prefix) { return Name.starts_with(Prefix); }))
      continue;
    // Until it is declared, the name means the builtin.
    if (!Own.contains(Name) && Global.declares(At)) {
      Own.insert(Name);
      Text.Out.TrueNames[freeName(Name)] = Name;
    }
    if (Own.contains(Name))
      Text.respell(At, freeName(Name));
  }
}

} // namespace ct
