#include "instrumenter/sites/FindSites.h"
#include "instrumenter/sites/Allocators.h"
#include "instrumenter/sites/Bodies.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace ct {
namespace {

TargetFacts describeTarget(const ASTContext &Ast) {
  const LangOptions &Language = Ast.getLangOpts();
  auto Bytes = [&](QualType Type) { return unsigned(Ast.getTypeSizeInChars(Type).getQuantity()); };
  return {Bytes(Ast.VoidPtrTy), Bytes(Ast.IntTy), Bytes(Ast.LongTy),
          Language.CPlusPlus20   ? 20U
          : Language.CPlusPlus17 ? 17U
          : Language.CPlusPlus14 ? 14U
          : Language.CPlusPlus11 ? 11U
          : Language.CPlusPlus   ? 3U
                                 : 0U};
}

class SiteFinder {
public:
  SiteFinder(const ParsedUnit &Parsed, SiteContext &Unit, unsigned TextEnd)
      : Parsed(Parsed), Unit(Unit), Allocators(Unit), Mangler(Unit.Ast),
        Unexplained(Parsed.Errors.begin(), Parsed.Errors.lower_bound(TextEnd)) {}

  llvm::Error run() {
    for (const Definition &D : listDefinitions(Unit))
      find(D);
    listUnreadCode();
    return Allocators.finish();
  }

private:
  void find(const Definition &D) {
    const auto *F = dyn_cast<FunctionDecl>(D.Declared);
    std::string Reason = whyUnread(D);
    bool Unread = !Reason.empty();
    FunctionSettings Settings = Unit.Request.SettingsFor(
        Unit.Map.pathAt(Unit.Text.begin(D.Code->getEndLoc())), qualifiedName(*D.Outermost));
    if (Settings.Excluded)
      return;
    if (!Unread)
      Allocators.find(D);
    if (Settings.Level == CoverageLevel::None && Settings.Calls == CallEvents::Off && !Unread)
      return;

    if (!Unread && F)
      Reason = whyUntouchable(*F, Unit, D.Where);
    // A naked function is assembly, which nobody expects to be measured.
    if (!Reason.empty() && !D.Declared->hasAttr<NakedAttr>())
      fail(D.Where.Begin, "'" + D.Name + "' is not instrumented: " + Reason);

    Scope In{Unit, {uint32_t(Unit.Plan.Functions.size()), mayBeConstant(D)}};
    PlannedFunction &Record = addFunction(D.Name, Settings, Reason);
    Record.IsInitialiser = !F;
    if (Reason.empty() && !F) {
      findInInitialiser(D, In);
      if (Record.Decisions.empty() && Record.Calls.empty() && Record.Statements.empty()) {
        Unit.Plan.Functions.pop_back();
        return Unit.Plan.Calls.pop_back();
      }
    } else if (Reason.empty()) {
      findInFunction(*F, In);
      if (isNeverEmitted(*F))
        Unit.Plan.Counts.ruleOut(In.In.Function);
    }
    bool IsLambda = F && isLambdaCallOperator(F);
    Record.At =
        Unit.Map.locate(IsLambda ? D.Where.Begin : Unit.Text.begin(D.Declared->getLocation()));
    Record.EndLine = Unit.Map.locate(Unit.Text.begin(D.Code->getEndLoc())).Line;
    Record.LinkageName = linkageName(D, Record.At);
    // Stable, so that of two at one place the outer stays first.
    llvm::stable_sort(Record.Decisions, [](const auto &A, const auto &B) { return A.At < B.At; });
  }

  /// A header's static inline function that this unit does not use.
  bool isNeverEmitted(const FunctionDecl &F) const {
    // An attribute can keep a function, and code that Clang did not read may call it.
    return F.isInlineSpecified() && F.getStorageClass() == SC_Static && !isa<CXXMethodDecl>(F) &&
           !F.isTemplated() && !F.isReferenced() && !F.isUsed() &&
           !Unit.Ast.DeclMustBeEmitted(&F) && F.isFirstDecl() && Parsed.Errors.empty();
  }

  PlannedFunction &addFunction(std::string Name, const FunctionSettings &Settings,
                               std::string Reason) {
    Unit.Plan.Calls.push_back(Settings.Calls);
    PlannedFunction &Record = Unit.Plan.Functions.emplace_back();
    Record.Name = std::move(Name);
    Record.Level = Settings.Level;
    Record.Probe = Settings.Probe;
    Record.NotInstrumented = std::move(Reason);
    Record.Entered = NoCount;
    return Record;
  }

  std::string whyUnread(const Definition &D) {
    auto First = Parsed.Errors.lower_bound(D.Where.Begin);
    if (First == Parsed.Errors.end() || First->first >= D.Where.End)
      return D.Declared->isInvalidDecl() || !Unit.Text.isReadWhole(*D.Code)
                 ? "it uses a declaration that Clang cannot parse"
                 : "";
    Unexplained.erase(Unexplained.lower_bound(D.Where.Begin), Unexplained.lower_bound(D.Where.End));
    return llvm::formatv("Clang cannot parse line {0}: {1}", Unit.Map.locate(First->first).Line,
                         First->second);
  }

  /// An error outside every function may have cost a whole definition, which must not vanish.
  void listUnreadCode() {
    size_t ListedUntil = 0;
    for (const auto &[Offset, Message] : Unexplained) {
      if (Offset < ListedUntil || Unit.Map.inSystemHeader(Offset))
        continue;
      FunctionSettings Settings = Unit.Request.SettingsFor(Unit.Map.pathAt(Offset), "");
      if (Settings.Excluded)
        continue;
      ListedUntil = Parsed.Text.find(';', Offset);
      StringRef Rest = Parsed.Text.slice(Offset, ListedUntil);
      std::string Reason = "Clang cannot parse it: " + Message;
      if (!Rest.contains('{')) {
        Unit.skip(Offset, "declaration", Reason);
        continue;
      }
      fail(Offset, "this code is not instrumented: " + Reason);
      Location At = Unit.Map.locate(Offset);
      PlannedFunction &Record =
          addFunction("code at line " + std::to_string(At.Line), Settings, Reason);
      Record.LinkageName = "line." + std::to_string(At.Line);
      Record.At = At;
      Record.EndLine = At.Line;
    }
  }

  std::string linkageName(const Definition &D, Location At) {
    const auto *F = dyn_cast<FunctionDecl>(D.Declared);
    if (F && !Unit.Ast.getLangOpts().CPlusPlus)
      return D.Name;
    if (F && !F->isInvalidDecl() && !F->isTemplated() && !isLambdaCallOperator(F) &&
        D.Outermost == F)
      return Mangler.getName(F);
    // What has no one mangled name is told apart by its place.
    std::string Name = llvm::formatv("{0}.{1}.{2}", D.Name, At.Line, At.Column);
    std::replace(Name.begin(), Name.end(), ',', ';');
    return Name;
  }

  /// Of the function that is added next.
  void fail(unsigned Offset, const std::string &Text) {
    Unit.Plan.Failures.push_back(Unit.Plan.Functions.size());
    Unit.Plan.Warnings.push_back({Unit.Map.placeOf(Offset), Diagnostic::Warning, Text});
  }

  const ParsedUnit &Parsed;
  SiteContext &Unit;
  AllocatorFinder Allocators;
  ASTNameGenerator Mangler;
  std::map<unsigned, std::string> Unexplained;
};

} // namespace

llvm::Expected<UnitPlan> findSites(const UnitRequest &Request, SourceMap &Map) {
  ReadableText Readable = makeReadable(Request.Preprocessed, Request.Compiler);
  Readable.Text += prototypesToParse(Request.Wrappers, Request.Compiler.IsCxx);
  UnitPlan Plan;
  if (llvm::Error Failure = parseUnit(Readable, Map, [&](const ParsedUnit &Parsed) {
        Plan.Target = describeTarget(Parsed.Context);
        SiteContext Unit(Parsed, Request, Map, Plan);
        return SiteFinder(Parsed, Unit, Request.Preprocessed.size()).run();
      }))
    return Failure;
  return Plan;
}

} // namespace ct
