#include "instrumenter/sites/FindSites.h"
#include "instrumenter/sites/Allocators.h"
#include "instrumenter/sites/BlockingCalls.h"
#include "instrumenter/sites/Bodies.h"
#include "instrumenter/sites/InlineDefinitions.h"
#include "instrumenter/sites/StaticInitialisers.h"
#include "instrumenter/sites/UnreadCode.h"
#include "instrumenter/source/TokenHash.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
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
  SiteFinder(const ParsedUnit &Parsed, SiteContext &Unit)
      : Unit(Unit), Allocators(Unit), Blocking(Unit), Mangler(Unit.Ast), Unread(Parsed, Unit),
        Statics(Parsed, Unit) {}

  llvm::Error run() {
    std::map<unsigned, unsigned> Extents;
    for (const Definition &D : listDefinitions(Unit)) {
      if (isa<FunctionDecl>(D.Declared) && D.Outermost == D.Declared)
        Extents.emplace(D.Where.Begin, D.Where.End);
      // Counted here, as the level decides which of them get a record.
      if (const auto Outer = OuterFunctions.find(D.Outermost); Outer != OuterFunctions.end())
        ++Outer->second.Nested;
      find(D);
    }
    hashUnit(Unit.Request.Preprocessed, Unit.Map, Extents, Unit.Plan.Record);
    Unit.Callers.offerSums(Unit.Request.Preprocessed, Unit.Plan);
    for (const LostCode &Code : Unread.findLost())
      list(Code);
    llvm::append_range(Unit.Plan.Record.Omissions, llvm::make_second_range(Omissions));
    Blocking.finish();
    return Allocators.finish();
  }

private:
  void find(const Definition &D) {
    const auto *F = dyn_cast<FunctionDecl>(D.Declared);
    std::string Reason = Unread.whyUnread(D);
    bool IsRead = Reason.empty();
    FunctionSettings Settings = Unit.Request.SettingsFor(
        Unit.Map.namesAt(Unit.Text.begin(D.Code->getEndLoc())), qualifiedName(*D.Outermost));
    // Even with no probes of its own, it may take in a callee's.
    if (F && IsRead)
      keepInlineLinking(*F, Unit);
    if (IsRead && !Settings.Excluded)
      Allocators.find(D);
    Blocking.add(D, IsRead && !Settings.Excluded);
    if (Settings.Excluded ||
        (Settings.Level == CoverageLevel::None && Settings.Calls == CallEvents::Off && IsRead)) {
      if (F && D.Outermost == F)
        omit(D.Name, Unit.Text.begin(D.Code->getEndLoc()), Settings);
      return;
    }

    if (IsRead && F)
      Reason = whyUntouchable(*F, Unit, D.Where);
    bool AvoidsCalls = F && F->hasAttr<SectionAttr>();
    if (const auto &Why = Unit.Request.Compiler.WhyUntouchable; Reason.empty() && F && Why) {
      StringRef Text = Unit.Request.Preprocessed;
      auto WhyNot = [&](bool GetsCalls) {
        return Why({D.Name, Text.slice(D.Where.Begin, D.Where.End), Text.take_front(D.Where.Begin),
                    GetsCalls});
      };
      AvoidsCalls = !WhyNot(true).empty();
      if (AvoidsCalls)
        Reason = WhyNot(Settings.Probe != ProbeKind::Flag || Settings.Calls != CallEvents::Off);
    }
    // A naked function is assembly, which nobody expects to be measured.
    if (!Reason.empty() && !D.Declared->hasAttr<NakedAttr>())
      fail(D.Where.Begin, "'" + D.Name + "' is not instrumented: " + Reason);

    Scope In{Unit, {uint32_t(Unit.Plan.Functions.size()), mayBeConstant(D, Unit)}};
    Unit.Plan.Folds |= In.In.MustFold = Statics.mustFold(D);
    In.In.AvoidsCalls = AvoidsCalls;
    // It runs once, and in firmware it ends in a call that never returns.
    In.IsLean = Settings.Lean && D.Name != "main";
    In.In.FoldedInParts = !Unit.Can.TellFolding;
    const bool IsLambda = F && isLambdaCallOperator(F);
    Unit.Plan.FoldsEarly |= In.In.FoldedEarly = In.In.MayBeConstant && (IsLambda || !F) &&
                                                Unit.Can.TellFolding &&
                                                Unit.Ast.getLangOpts().CPlusPlus17;
    PlannedFunction &Record = addFunction(D.Name, Settings, Reason);
    Record.IsInitialiser = !F;
    Record.Dead = Unit.Dead.at(D.Where.Begin);
    if (Reason.empty() && In.measures(CoverageLevel::Function))
      Unit.Dead.find(*D.Code);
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
      else if (!In.In.MayBeConstant && !In.IsCoroutine)
        Unit.Callers.noteDefinition(*F, In.In.Function, In.IsLean);
      if (In.In.MustFold)
        Unit.skip(Unit.Text.begin(F->getLocation()), "calls of " + D.Name + " with constants",
                  "the compiler must be able to work it out, for a variable's first value");
    }
    Record.At =
        Unit.Map.locate(IsLambda ? D.Where.Begin : Unit.Text.begin(D.Declared->getLocation()));
    Record.EndLine = Unit.Map.locate(Unit.Text.begin(D.Code->getEndLoc())).Line;
    Record.LinkageName = linkageName(D, Record.At);
    Record.TokenHash = tokenHash(D);
    // Stable, so that of two at one place the outer stays first.
    llvm::stable_sort(Record.Decisions, [](const auto &A, const auto &B) { return A.At < B.At; });
  }

  uint64_t tokenHash(const Definition &D) {
    if (D.Outermost != D.Declared)
      if (const auto Outer = OuterFunctions.find(D.Outermost); Outer != OuterFunctions.end())
        return hashOfNested(Outer->second.Hash, Outer->second.Nested);
    Span Where = D.Where;
    if (const TemplateDecl *Template = D.Declared->getDescribedTemplate();
        Template && Unit.Text.isWritten(Template->getBeginLoc()))
      Where.Begin = std::min(Where.Begin, Unit.Text.begin(Template->getBeginLoc()));
    return OuterFunctions[D.Declared].Hash =
               hashTokens(StringRef(Unit.Request.Preprocessed).slice(Where.Begin, Where.End));
  }

  void omit(const std::string &Name, unsigned Offset, const FunctionSettings &Settings) {
    if (Settings.IsOurs)
      return;
    const std::string Path = Unit.Map.pathAt(Offset).str();
    Omission &Left = Omissions[{Path, Settings.Excluded}];
    Left.Path = Path;
    Left.IsExcluded = Settings.Excluded;
    if (++Left.Count <= Omission::MostNames)
      Left.FirstNames.push_back(Name);
  }

  /// A header's static inline function that this unit does not use.
  bool isNeverEmitted(const FunctionDecl &F) const {
    // An attribute can keep a function, and code that Clang did not read may call it.
    return F.isInlineSpecified() && F.getStorageClass() == SC_Static && !isa<CXXMethodDecl>(F) &&
           !F.isTemplated() && !F.isReferenced() && !F.isUsed() &&
           !Unit.Ast.DeclMustBeEmitted(&F) && F.isFirstDecl() && Unit.IsUnderstood;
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

  void list(const LostCode &Code) {
    FunctionSettings Settings = Unit.Request.SettingsFor(Unit.Map.namesAt(Code.Begin), Code.Name);
    if (Settings.Excluded)
      return Code.HasBody ? omit(Code.Name, Code.Begin, Settings) : void();
    if (!Code.HasBody)
      return Unit.skip(Code.Begin, "declaration", Code.Reason);
    Location At = Unit.Map.locate(Code.Begin);
    std::string Name = Code.Name.empty() ? "code at line " + std::to_string(At.Line) : Code.Name;
    fail(Code.Begin, "'" + Name + "' is not instrumented: " + Code.Reason);
    PlannedFunction &Record = addFunction(Name, Settings, Code.Reason);
    Record.LinkageName = nameByPlace(Code.Name.empty() ? "line" : Name, At);
    Record.At = At;
    Record.EndLine = std::max(At.Line, Unit.Map.locate(Code.End).Line);
  }

  /// What has no one mangled name is told apart by its place.
  static std::string nameByPlace(StringRef Written, Location At) {
    std::string Name = llvm::formatv("{0}.{1}.{2}", Written, At.Line, At.Column);
    std::replace(Name.begin(), Name.end(), ',', ';');
    return Name;
  }

  std::string linkageName(const Definition &D, Location At) {
    const auto *F = dyn_cast<FunctionDecl>(D.Declared);
    if (F && !Unit.Ast.getLangOpts().CPlusPlus)
      return D.Name;
    if (F && !F->isInvalidDecl() && !F->isTemplated() && !isLambdaCallOperator(F) &&
        D.Outermost == F)
      return Mangler.getName(F);
    return nameByPlace(D.Name, At);
  }

  /// Of the function that is added next.
  void fail(unsigned Offset, const std::string &Text) {
    Unit.Plan.Failures.push_back(Unit.Plan.Functions.size());
    Unit.Plan.Warnings.push_back({Unit.Map.placeOf(Offset), Diagnostic::Warning, Text});
  }

  SiteContext &Unit;
  AllocatorFinder Allocators;
  BlockingCallFinder Blocking;
  ASTNameGenerator Mangler;
  UnreadCode Unread;
  StaticInitialisers Statics;
  std::map<std::pair<std::string, bool>, Omission> Omissions;
  struct OuterFunction {
    uint64_t Hash = 0;
    uint32_t Nested = 0; ///< The definitions in it so far.
  };
  std::map<const NamedDecl *, OuterFunction> OuterFunctions;
};

} // namespace

llvm::Expected<UnitPlan> findSites(const UnitRequest &Request, SourceMap &Map) {
  ReadableText Readable = makeReadable(Request.Preprocessed, Request.Compiler);
  Readable.Text += prototypesToParse(Request.Wrappers, Request.Compiler.IsCxx);
  std::vector<std::string> Blocking;
  for (const WrapEntry &Entry : Request.BlockingCalls)
    Blocking.push_back(Entry.Function);
  UnitPlan Plan;
  const auto Find = [&](const ParsedUnit &Parsed) {
    Plan.Target = describeTarget(Parsed.Context);
    SiteContext Unit(Parsed, Request, Map, Plan);
    return SiteFinder(Parsed, Unit).run();
  };
  if (llvm::Error Failure = parseUnit(Readable, Request.Preprocessed.size(), Map, Find, Blocking))
    return Failure;
  return Plan;
}

} // namespace ct
