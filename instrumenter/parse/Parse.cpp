#include "instrumenter/parse/Parse.h"
#include "instrumenter/parse/SkippedBodies.h"
#include "instrumenter/plan/LeftAlone.h"
#include "instrumenter/source/dialect/HarmlessErrors.h"
#include "instrumenter/source/dialect/TreeRepairs.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace ct {
namespace {

constexpr const char *UnitName = "/unit", *PreambleName = "/preamble";

std::optional<unsigned> offsetInUnit(const SourceManager &Sources, SourceLocation Where) {
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
  return File == Sources.getMainFileID() ? std::optional(Offset) : std::nullopt;
}

struct ParseError {
  unsigned Offset;
  std::string Message;
};

class ErrorCollector : public DiagnosticConsumer {
public:
  void HandleDiagnostic(DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || isHarmlessError(Info.getID()))
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    std::optional<unsigned> Offset;
    if (Info.hasSourceManager() && Info.getLocation().isValid())
      Offset = offsetInUnit(Info.getSourceManager(), Info.getLocation());
    if (Offset)
      Errors.emplace(*Offset, Message);
    HasErrorElsewhere |= !Offset;
    // After a fatal error Clang reports no others, so nothing that follows could be trusted.
    if (!Fatal && (Level == DiagnosticsEngine::Fatal || Info.getLocation().isInvalid()))
      Fatal = ParseError{Offset.value_or(0), std::string(Message)};
  }

  std::map<unsigned, std::string> Errors;
  bool HasErrorElsewhere = false;
  std::optional<ParseError> Fatal;
};

struct MadeFromTemplates {
  std::vector<const Decl *> Users, All;
};

struct Reading {
  const ReadableText &Unit;
  const SourceMap &Map;
  ArrayRef<std::string> Sought;
  std::function<void(ASTContext &, MadeFromTemplates)> Done;
};

class Reader : public ASTConsumer {
public:
  explicit Reader(const Reading &Job) : Job(Job), Bodies(Job.Unit.Text, Job.Map, Job.Sought) {}

  // A library's templates are read, since they may instantiate the user's.
  bool shouldSkipFunctionBody(Decl *D) override {
    std::optional<unsigned> Offset =
        offsetInUnit(D->getASTContext().getSourceManager(), D->getLocation());
    return !D->isTemplated() && !(Offset && Bodies.concernsProject(*Offset));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group) {
      const auto *F = dyn_cast<FunctionDecl>(D);
      if (!F || !F->isTemplateInstantiation()) {
        Bodies.note(*D);
        continue;
      }
      Made.All.push_back(F);
      if (const Stmt *Body = F->getBody(); Body && isUsers(*F, Body->getBeginLoc()))
        Made.Users.push_back(F);
    }
    return true;
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
        Class && Class->getTemplateInstantiationPattern() && isUsers(*Class))
      Made.Users.push_back(Class);
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    Made.All.push_back(Variable);
    if (isUsers(*Variable))
      Made.Users.push_back(Variable);
  }

  void HandleTranslationUnit(ASTContext &Context) override { Job.Done(Context, std::move(Made)); }

private:
  bool isUsers(const Decl &D) const { return isUsers(D, D.getLocation()); }
  bool isUsers(const Decl &D, SourceLocation Where) const {
    std::optional<unsigned> Offset = offsetInUnit(D.getASTContext().getSourceManager(), Where);
    return Offset && !Job.Map.inSystemHeader(*Offset);
  }

  const Reading &Job;
  SkippedBodies Bodies;
  MadeFromTemplates Made;
};

class ReadAction : public ASTFrontendAction {
public:
  explicit ReadAction(const Reading &Job) : Job(Job) {}

  // This also silences what Clang alone makes an error by default, such as implicit int. As
  // -Wno-everything it would be done twice, and each time takes as long as parsing a small unit.
  bool BeginInvocation(CompilerInstance &Clang) override {
    Clang.getDiagnostics().setSeverityForAll(diag::Flavor::WarningOrError, diag::Severity::Ignored);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang, StringRef) override {
    Clang.getFrontendOpts().SkipFunctionBodies = true;
    Clang.getDiagnosticOpts().ShowCarets = false;
    if (Job.Unit.PointerBytes)
      Clang.getTarget().PointerWidth = 8 * Job.Unit.PointerBytes;
    return withTreeRepairs(Job.Unit, std::make_unique<Reader>(Job));
  }

private:
  const Reading &Job;
};

} // namespace

llvm::Error parseUnit(const ReadableText &Unit, unsigned UnitEnd, SourceMap &Map,
                      llvm::function_ref<llvm::Error(const ParsedUnit &)> Use,
                      ArrayRef<std::string> Sought) {
  auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Disk->addFile(UnitName, 0, llvm::MemoryBuffer::getMemBuffer(Unit.Text));
  Disk->addFile(PreambleName, 0, llvm::MemoryBuffer::getMemBuffer(Unit.Preamble));
  for (const auto &[Path, Bytes] : Unit.Embedded)
    Disk->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Bytes));
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);

  std::vector<std::string> Command = {"clang", "-fsyntax-only"};
  llvm::append_range(Command, Unit.Flags);
  Command.insert(Command.end(), {"-include", PreambleName, UnitName});

  ErrorCollector Collector;
  std::optional<llvm::Error> Result;
  auto Done = [&](ASTContext &Context, MadeFromTemplates Made) {
    if (Collector.Fatal)
      return;
    Collector.Errors.erase(Collector.Errors.upper_bound(UnitEnd), Collector.Errors.end());
    Result = Use({Context, Unit.Text, Collector.Errors,
                  Collector.Errors.empty() && !Collector.HasErrorElsewhere, std::move(Made.Users),
                  std::move(Made.All)});
  };
  Reading Job{Unit, Map, Sought, Done};
  tooling::ToolInvocation Invocation(Command, std::make_unique<ReadAction>(Job), Files.get());
  Invocation.setDiagnosticConsumer(&Collector);
  Invocation.run();
  if (Result)
    return std::move(*Result);

  ParseError Cause = Collector.Fatal.value_or(ParseError{0, "Clang did not start"});
  return llvm::make_error<LeftAlone>("Clang gave up at " + Map.describe(Cause.Offset) + ": " +
                                     Cause.Message);
}

} // namespace ct
