#include "analyzer/coverage/Git.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace ct {

/// Gives its output. Its own messages go to standard error.
static Expected<std::string> runGit(std::vector<StringRef> Arguments, const Twine &OnFailure) {
  const ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    return createStringError("--since needs git, which is not on PATH");
  SmallString<128> Output;
  if (const std::error_code Code = sys::fs::createTemporaryFile("ct-git", "txt", Output))
    return createStringError("cannot make a temporary file: " + Code.message());
  const FileRemover Remover(Output);
  Arguments.insert(Arguments.begin(), "git");
  if (sys::ExecuteAndWait(*Git, Arguments, std::nullopt, {"", StringRef(Output), std::nullopt}))
    return createStringError(OnFailure);
  return readFile(Output);
}

Expected<GitChanges> changesSince(StringRef Revision) {
  if (Revision.empty() || Revision.starts_with("-"))
    return createStringError("--since needs a revision, such as origin/main");
  std::string Top, Untracked;
  if (Error Failure = runGit({"rev-parse", "--show-toplevel"},
                             "--since: git finds no repository in the current folder")
                          .moveInto(Top))
    return Failure;
  Top = StringRef(Top).rtrim('\n').str();

  // The options undo what a user's settings may do to a diff.
  GitChanges Changes;
  if (Error Failure =
          runGit({"-C", Top, "diff", "--no-color", "--no-ext-diff", "--no-textconv", "--text",
                  "--ignore-submodules=none", "--find-renames", "--submodule=diff",
                  "--dst-prefix=" + Top + "/", "--merge-base", Revision, "--"},
                 "--since: git cannot compare with '" + Revision +
                     "'; in a shallow clone, fetch that revision and the history up to it")
              .moveInto(Changes.Diff))
    return Failure;
  if (Error Failure = runGit({"-C", Top, "ls-files", "--others", "--exclude-standard", "-z"},
                             "--since: git cannot list the files that it does not track")
                          .moveInto(Untracked))
    return Failure;
  for (StringRef Path : split(Untracked, '\0'))
    if (!Path.empty())
      Changes.Untracked.push_back(joinPath(Top, Path));
  return Changes;
}

} // namespace ct
