// What ct-instrument was asked for, as one job for each source and configuration.
#ifndef CT_INSTRUMENTER_DRIVER_TREEJOBS_H
#define CT_INSTRUMENTER_DRIVER_TREEJOBS_H

#include "instrumenter/driver/Compilers.h"

namespace ct {

class Options;

constexpr llvm::StringLiteral CompileCommandsName = "compile_commands.json";

struct TreeRequest {
  Words Inputs;             ///< Files and folders.
  std::string OutputFolder; ///< Absolute.
  std::string CompileCommands, Compiler;
  Words Flags;
};

struct TreeJob {
  Words Line;
  CompilerCommand Command; ///< Has one input.
  std::string Source;      ///< Absolute.
  std::string Output;      ///< Empty if the source is not C or C++.
};

struct TreePlan {
  std::vector<TreeJob> Jobs;   ///< Sorted by source.
  std::string SourceFolder;    ///< The innermost that holds all sources.
  bool IsWholeProgram = false; ///< Of a compile_commands.json, so what is not here is out of it.
};

llvm::Expected<TreePlan> findJobs(const TreeRequest &Request, const Options &Given,
                                  Compilers &Asked);

/// Gives each source the same path under the output folder as it has under `Root`, or under the
/// plan's SourceFolder if it is not within Root. Fails if that would overwrite a file of the
/// user's.
llvm::Error placeOutputs(TreePlan &Plan, llvm::StringRef Root, llvm::StringRef OutputFolder);

} // namespace ct

#endif
