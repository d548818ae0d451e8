#include "instrumenter/sites/OnlyCalls.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace clang;

namespace ct {

/// A range-based for or a structured binding may call it unseen, and so may code that the compiler
/// makes up: to copy a struct, to divide, or in place of another call of the library.
static bool mayBeCalledUnnamed(StringRef Name) {
  return Name.starts_with("_") || Builtin::Context::isBuiltinFunc(Name) ||
         llvm::is_contained({"begin", "end", "get", "atexit", "mcount", "puts", "putchar", "fputs",
                             "fputc", "sincos", "sincosf", "sincosl", "raise"},
                            Name);
}

/// Any other attribute may give it a way in, or let the compiler drop a call.
static bool hasOneWayIn(const FunctionDecl &F) {
  return F.getIdentifier() && !mayBeCalledUnnamed(F.getName()) && !F.isExternallyVisible() &&
         !isa<CXXMethodDecl>(F) && !F.isConstexpr() && !F.isTemplateInstantiation() &&
         llvm::all_of(F.getMostRecentDecl()->attrs(),
                      llvm::IsaPred<AlwaysInlineAttr, NoInlineAttr, UnusedAttr, NoThrowAttr,
                                    NonNullAttr, WarnUnusedResultAttr, FormatAttr>);
}

void OnlyCalls::noteCall(const CallExpr &Call, CountId Stretch, const CountGraph &Counts,
                         bool IsLean) {
  // Elsewhere than in a plain call, its name need not be written.
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Callee && Call.getStmtClass() == Stmt::CallExprClass && hasOneWayIn(*Callee))
    Calls[Callee->getCanonicalDecl()] = {Stretch, Counts.placingsOf(Stretch), IsLean};
}

void OnlyCalls::noteDefinition(const FunctionDecl &F, uint32_t Index, bool IsLean) {
  Bodies[F.getCanonicalDecl()] = {Index, IsLean};
}

void OnlyCalls::offerSums(StringRef Text, UnitPlan &Plan) const {
  if (Calls.empty())
    return;
  llvm::StringMap<size_t> Mentions;
  for (const FunctionDecl *Callee : llvm::make_first_range(Calls))
    Mentions[Callee->getName()] = 0;
  const auto IsLetter = [](char C) { return isAsciiIdentifierContinue(C); };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    const StringRef Word = Text.take_while(IsLetter);
    if (const auto Known = Mentions.find(Word); Known != Mentions.end())
      ++Known->second;
    Text = Text.drop_front(Word.size());
  }

  llvm::IntEqClasses Joined(Plan.Functions.size());
  for (const auto &[Callee, Only] : Calls) {
    const auto Found = Bodies.find(Callee);
    if (Found == Bodies.end() || (Found->second.IsLean && !Only.IsLean) ||
        Only.Placings != Plan.Counts.placingsOf(Only.Stretch) ||
        Mentions[Callee->getName()] != size_t(llvm::range_size(Callee->redecls())) + 1)
      continue;
    const uint32_t Caller = Plan.Counts.functionOf(Only.Stretch);
    const PlannedFunction &Called = Plan.Functions[Found->second.Index];
    // Functions that only call each other would make a sum of itself.
    if (Called.Entered == NoCount || Called.Probe != Plan.Functions[Caller].Probe ||
        Joined.findLeader(Caller) == Joined.findLeader(Found->second.Index))
      continue;
    Joined.join(Caller, Found->second.Index);
    Plan.Counts.offerSum(Only.Stretch, {Called.Entered});
  }
}

} // namespace ct
