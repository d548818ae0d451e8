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

void keepInlineLinking(const FunctionDecl &F, SiteContext &Unit) {
  // Without the optimiser the original calls the external definition, which may be another.
  if (Unit.Ast.getLangOpts().CPlusPlus || !Unit.Request.Compiler.Optimises || !Unit.IsUnderstood ||
      !F.isExternallyVisible() || !F.isReferenced() ||
      !llvm::all_of(F.redecls(), [](const FunctionDecl *D) { return D->isInlineSpecified(); }) ||
      F.isInlineDefinitionExternallyVisible() || F.hasAttr<AlwaysInlineAttr>() ||
      F.hasAttr<NoInlineAttr>() || F.hasAttr<WeakAttr>() || !isOnlyCalled(F.getName(), Unit.Text))
    return;

  // Later declarations take the linkage of the first.
  const FunctionDecl &First = *F.getFirstDecl();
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
