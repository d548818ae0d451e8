#include "instrumenter/driver/LinkOptions.h"
#include "formats/database/BuildFacts.h"
#include "formats/support/Files.h"
#include "formats/support/PortableText.h"
#include "formats/support/ResponseFiles.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/toolchain/Toolchain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {

static bool namesAnObject(StringRef Word) {
  return !Word.starts_with("-") && is_contained({".o", ".obj", ".rel"}, sys::path::extension(Word));
}

static Words withFilesReadIn(Words Line) {
  consumeError(expandResponseFiles(Line)); // The linker has read the same files.
  return Line;
}

/// What `-Wl,@file` stands for, but for objects. Any other word stands for itself.
static Words withLinkerFilesReadIn(StringRef Word) {
  if (!Word.starts_with("-Wl,") || !Word.contains(",@"))
    return {Word.str()};
  Words Parts, Options;
  for (StringRef Part : drop_begin(split(Word, ',')))
    Parts.push_back(Part.str());
  for (const std::string &Part : withFilesReadIn(Parts))
    if (!namesAnObject(Part))
      append(Options,
             StringRef(Part).contains(',') ? Words{"-Xlinker", Part} : Words{"-Wl," + Part});
  return Options;
}

FileVersion versionOfFile(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return std::nullopt;
  return std::tuple(Status.getUniqueID(), Status.getLastModificationTime(), Status.getSize());
}

static void keepLinkOf(const Setup &With, StringRef Output, std::string Version,
                       const Invocation &Given) {
  const std::string &Root = With.Database.root();
  const KnownFolders Folders{Root, buildFolder(realPath("."), Root, Root)};
  LinkFacts Facts{sys::path::filename(Output).str(),
                  std::move(Version),
                  Given,
                  {sys::path::filename(Given.Compiler).str()},
                  relativePath(realPath(Output), Root)};
  for (const std::string &Word : Given.Options)
    Facts.Portable.Options.push_back(withoutAbsolutePaths(Word, Folders));
  if (Error Failure = keepLinkFacts(With.Database.folder(), Facts))
    errs() << Output << ": warning: reports will lack the options of this link: "
           << toString(std::move(Failure)) << "\n";
}

void keepLinkOptions(const Setup &With, const CompilerCommand &Driver, bool IsCxx) {
  Invocation Given{Driver.Compiler};
  for (const Argument &A : Driver.Arguments)
    if (A.Use == Role::Input ? kindOf(A) == InputKind::Linked && !namesAnObject(A.Text[0])
                             : !is_contained({Role::Output, Role::Dependency}, A.Use))
      for (const std::string &Word : A.Text)
        append(Given.Options, withLinkerFilesReadIn(Word));
  keepLinkOf(With, Driver.Tools->programOf(Driver), With.Asked->version(Driver, IsCxx), Given);
}

void keepLinkOptions(const Setup &With, const LinkLine &OfLinker) {
  const Words Line = withFilesReadIn({OfLinker.Command.begin() + 1, OfLinker.Command.end()});
  Invocation Given{OfLinker.Command.front()};
  for (size_t At = 0; At < Line.size(); ++At) {
    const std::string &Word = Line[At];
    if (Word == "-o" || Word == "--output")
      ++At;
    else if (Word != "-o" + OfLinker.Output && Word != "--output=" + OfLinker.Output &&
             !namesAnObject(Word))
      Given.Options.push_back(Word);
  }
  keepLinkOf(With, OfLinker.Output, "", Given);
}

} // namespace ct
