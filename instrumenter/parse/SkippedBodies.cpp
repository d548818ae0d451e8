#include "instrumenter/parse/SkippedBodies.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace ct {

SkippedBodies::SkippedBodies(StringRef Text, const SourceMap &Map, ArrayRef<std::string> Sought)
    : Text(Text), Map(Map) {
  for (StringRef Name : Sought)
    Names.insert(Name.substr(Name.rfind(':') + 1));
}

void SkippedBodies::note(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  auto OffsetOf = [&](const Decl &Declared) -> std::optional<unsigned> {
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Declared.getLocation());
    return File == Sources.getMainFileID() ? std::optional(Offset) : std::nullopt;
  };
  const auto *Space = dyn_cast<NamespaceDecl>(&D);
  // The standard library reaches the project's code through templates alone.
  if (Space && (Space->isStdNamespace() || Space->getName().starts_with("__")))
    return;
  if (Space || isa<LinkageSpecDecl>(D)) {
    for (const Decl *Member : cast<DeclContext>(D).decls())
      note(*Member);
    return;
  }
  // In C, all that matters is whether an inline function is used.
  const auto *F = dyn_cast<FunctionDecl>(&D);
  const bool IsCxx = D.getASTContext().getLangOpts().CPlusPlus;
  if (!IsCxx && !(F && F->isInlineSpecified()))
    return;
  const auto *Named = dyn_cast<NamedDecl>(&D);
  std::optional<unsigned> Offset = OffsetOf(D);
  if (Named && Named->getIdentifier() && Offset && concernsProject(*Offset))
    Names.insert(Named->getName());
}

bool SkippedBodies::concernsProject(unsigned Offset) {
  if (!Map.inSystemHeader(Offset))
    return true;
  auto [Begin, End] = Map.passageAround(Offset);
  if (Names.empty() || std::exchange(ScannedUntil, End) == End)
    return LastNamedOne;
  auto IsLetter = [](char C) { return isAsciiIdentifierContinue(C, true) || !isASCII(C); };
  for (StringRef Rest = Text.slice(Begin, End); !(Rest = Rest.drop_until(IsLetter)).empty();) {
    StringRef Word = Rest.take_while(IsLetter);
    if (Names.contains(Word))
      return LastNamedOne = true;
    Rest = Rest.drop_front(Word.size());
  }
  return LastNamedOne = false;
}

} // namespace ct
