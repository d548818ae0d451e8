#include "instrumenter/parse/Parse.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Basic/DiagnosticSema.h"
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
    // GCC lets a jump pass a cleanup variable, and Clang's tree is whole despite its complaint.
    if (Level < DiagnosticsEngine::Error || Info.getID() == diag::err_goto_into_protected_scope ||
        Info.getID() == diag::err_switch_into_protected_scope ||
        Info.getID() == diag::err_indirect_goto_in_protected_scope)
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    std::optional<unsigned> Offset;
    if (Info.hasSourceManager() && Info.getLocation().isValid())
      Offset = offsetInUnit(Info.getSourceManager(), Info.getLocation());
    if (Offset)
      Errors.emplace(*Offset, Message);
    // After a fatal error Clang reports no others, so nothing that follows could be trusted.
    if (!Fatal && (Level == DiagnosticsEngine::Fatal || Info.getLocation().isInvalid()))
      Fatal = ParseError{Offset.value_or(0), std::string(Message)};
  }

  std::map<unsigned, std::string> Errors;
  std::optional<ParseError> Fatal;
};

struct Reading {
  const SourceMap &Map;
  std::function<void(ASTContext &, std::vector<const Decl *>)> Done;
};

class Reader : public ASTConsumer {
public:
  explicit Reader(const Reading &Job) : Job(Job) {}

  // A library's templates are read, since they may instantiate the user's.
  bool shouldSkipFunctionBody(Decl *D) override { return !D->isTemplated() && !isUsers(*D); }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group)
      if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->isTemplateInstantiation())
        if (const Stmt *Body = F->getBody(); Body && isUsers(*F, Body->getBeginLoc()))
          Instantiations.push_back(F);
    return true;
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
        Class && Class->getTemplateInstantiationPattern() && isUsers(*Class))
      Instantiations.push_back(Class);
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    if (isUsers(*Variable))
      Instantiations.push_back(Variable);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    Job.Done(Context, std::move(Instantiations));
  }

private:
  bool isUsers(const Decl &D) const { return isUsers(D, D.getLocation()); }
  bool isUsers(const Decl &D, SourceLocation Where) const {
    std::optional<unsigned> Offset = offsetInUnit(D.getASTContext().getSourceManager(), Where);
    return Offset && !Job.Map.inSystemHeader(*Offset);
  }

  const Reading &Job;
  std::vector<const Decl *> Instantiations;
};

class ReadAction : public ASTFrontendAction {
public:
  explicit ReadAction(const Reading &Job) : Job(Job) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang, StringRef) override {
    Clang.getFrontendOpts().SkipFunctionBodies = true;
    Clang.getDiagnosticOpts().ShowCarets = false;
    return std::make_unique<Reader>(Job);
  }

private:
  const Reading &Job;
};

} // namespace

llvm::Error parseUnit(const ReadableText &Unit, SourceMap &Map,
                      llvm::function_ref<llvm::Error(const ParsedUnit &)> Use) {
  auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Disk->addFile(UnitName, 0, llvm::MemoryBuffer::getMemBuffer(Unit.Text));
  Disk->addFile(PreambleName, 0, llvm::MemoryBuffer::getMemBuffer(Unit.Preamble));
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);

  std::vector<std::string> Command = {"clang", "-fsyntax-only"};
  llvm::append_range(Command, Unit.Flags);
  Command.insert(Command.end(), {"-include", PreambleName, UnitName});

  ErrorCollector Collector;
  std::optional<llvm::Error> Result;
  Reading Job{Map, [&](ASTContext &Context, std::vector<const Decl *> Instantiations) {
                if (Collector.Fatal)
                  return;
                Result = Use({Context, Unit.Text, Collector.Errors, std::move(Instantiations)});
              }};
  tooling::ToolInvocation Invocation(Command, std::make_unique<ReadAction>(Job), Files.get());
  Invocation.setDiagnosticConsumer(&Collector);
  Invocation.run();
  if (Result)
    return std::move(*Result);

  ParseError Cause = Collector.Fatal.value_or(ParseError{0, "Clang did not start"});
  return errorAt(Map.placeOf(Cause.Offset),
                 "cannot instrument this unit: " + Cause.Message + "; exclude it in ct.yaml");
}

} // namespace ct
