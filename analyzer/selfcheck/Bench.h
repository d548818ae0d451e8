// Builds a case with the user's compiler, and runs it with the user's command.
#ifndef CT_ANALYZER_SELFCHECK_BENCH_H
#define CT_ANALYZER_SELFCHECK_BENCH_H

#include "analyzer/selfcheck/Answers.h"
#include "analyzer/selfcheck/Suite.h"
#include <array>

namespace ct::selfcheck {

/// As the user wrote them.
struct Setup {
  std::string C, Cxx, Link, Options, Runner;
  bool IsBoard = false;
  bool IsQuick = false; ///< The plain build is made only to explain a failure.
  unsigned Seconds = 0;
};

struct Folders {
  std::string Tools, Headers, Harness, Scratch;
};

enum class Build : uint8_t { Plain, Probed };

struct Behaviour {
  std::string Output, Errors;
  int Status = 0;
};

/// An error of these functions is one sentence about the case, and then what the command said.
class Bench {
public:
  Bench(Setup Given, Folders Where);

  /// Compiles what all cases share, and runs a program that any target can. After that, what goes
  /// wrong is down to a case.
  llvm::Error prepare();
  /// Runs that program again.
  llvm::Error runTrial() const;

  llvm::Error build(const Case &Subject, Build Kind) const;
  llvm::Expected<Behaviour> run(const Case &Subject, Build Kind) const;
  llvm::Expected<llvm::json::Value> report(const Case &Subject, View Source) const;

  /// What ct-cc is given for the case, apart from folders.
  Words optionsFor(const Case &Subject) const;
  /// The first line of `--version`.
  std::string versionOf(bool Cxx) const;
  /// Whether the runner reads the counters, so that the program dumps nothing.
  bool runnerCaptures() const;

  const Setup Given;

private:
  Case trial() const;
  Words compiler(bool Cxx) const;
  Words wrapper(const Case &Subject) const;
  std::string fileOf(const Case &Subject, Build Kind, const llvm::Twine &Name) const;
  std::string programOf(const Case &Subject, Build Kind) const;
  std::string captureOf(const Case &Subject, Build Kind) const;
  Words macros(const Case &Subject, Build Kind) const;
  llvm::Error compile(Words Line, llvm::StringRef Source, const std::string &Object) const;
  llvm::Error compileHarness(bool Cxx, Build Kind);
  llvm::Error failure(const llvm::Twine &What, const Finished &Done) const;

  Folders Where;
  std::string ObjectSuffix = ".o", ProgramSuffix;
  Words LinkWords;                                   ///< With objects in place of sources.
  std::array<std::array<std::string, 2>, 2> Harness; ///< By language and build.
};

} // namespace ct::selfcheck

#endif
