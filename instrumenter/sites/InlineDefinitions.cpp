#include "instrumenter/sites/InlineDefinitions.h"
#include "instrumenter/source/Tokens.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace ct {

/// A static function has another address in each unit.
static bool isOnlyCalled(StringRef Name, const UnitText &Text) {
  StringRef All = Text.text({0, UINT_MAX});
  for (size_t At = All.find(Name); At != StringRef::npos; At = All.find(Name, At + 1)) {
    size_t End = At + Name.size();
    bool IsWord = !(At > 0 && isAsciiIdentifierContinue(All[At - 1])) &&
                  !(End < All.size() && isAsciiIdentifierContinue(All[End]));
    if (IsWord && !All.substr(Text.nextToken(End)).starts_with("("))
      return false;
  }
  return true;
}

static bool mayBecomeStatic(const Decl *D, const UnitText &Text) {
  const auto *Declared = dyn_cast<FunctionDecl>(D);
  const FunctionDecl *F = Declared ? Declared->getDefinition() : nullptr;
  return F && F->isExternallyVisible() &&
         llvm::all_of(F->redecls(), [](const FunctionDecl *R) { return R->isInlineSpecified(); }) &&
         !F->isInlineDefinitionExternallyVisible() && !F->hasAttr<NoInlineAttr>() &&
         !F->hasAttr<WeakAttr>() && isOnlyCalled(F->getName(), Text);
}

static bool needsDefinition(const Decl *D) {
  return D->isReferenced() && !D->getMostRecentDecl()->hasAttr<AlwaysInlineAttr>();
}

void keepInlineLinking(const FunctionDecl &F, SiteContext &Unit) {
  if (Unit.Ast.getLangOpts().CPlusPlus || !Unit.IsUnderstood || !needsDefinition(&F) ||
      !mayBecomeStatic(&F, Unit.Text))
    return;
  // Without the optimiser the original calls the external definition, which may be another.
  if (!Unit.Request.Compiler.Optimises &&
      !StringRef(Unit.Request.Preprocessed).contains("#pragma GCC optimize"))
    return;

  // Later declarations take the linkage of the first, which may declare several functions.
  const FunctionDecl &First = *F.getFirstDecl();
  const auto Together =
      llvm::make_filter_range(First.getLexicalDeclContext()->decls(), [&](const Decl *D) {
        return !D->isImplicit() && D->getBeginLoc() == First.getBeginLoc();
      });
  if (Together.empty() ||
      !llvm::all_of(Together, [&](const Decl *D) { return mayBecomeStatic(D, Unit.Text); }) ||
      *llvm::find_if(Together, needsDefinition) != &First)
    return;
  Span Head = {Unit.Text.begin(First.getBeginLoc()), Unit.Text.begin(First.getLocation())};
  for (const TextToken &Token : tokensOf(Unit.Text.text(Head))) {
    Span Where = {Head.Begin + Token.Offset, Head.Begin + Token.end()};
    if (Token.Text == "extern")
      Unit.Plan.Edits.push_back({Where, change::Replace{""}, {}});
    else if (Token.Text.trim('_') == "inline")
      Unit.Plan.Edits.push_back({Where, change::Replace{"static " + Token.Text.str()}, {}});
  }
}

} // namespace ct
