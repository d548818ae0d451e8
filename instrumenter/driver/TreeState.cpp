#include "instrumenter/driver/TreeState.h"
#include "formats/database/Archive.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static void transfer(Archive &IO, Diagnostic &D) {
  IO(D.At.Path, D.At.Line, D.At.Column, D.Level, D.Text);
}

static void transfer(Archive &IO, HeaderSearch &S) { IO(S.Read, S.Folders, S.Names, S.Beside); }

static void transfer(Archive &IO, OutputState &S) {
  IO(S.Source, S.Output, S.Name, S.Inputs, S.InputsHash, S.OutputIdentity, S.HasRecord, S.Stamp,
     S.FirstTag, S.Descriptor, S.Warnings, S.WrappersUsed);
}

TreeState::TreeState(const Setup &With, StringRef OutputFolder)
    : With(With),
      Folder(joinPath(With.Database.folder(), "outputs/" + hexName(xxh3_64bits(OutputFolder)))) {}

std::string TreeState::pathFor(StringRef Output) const {
  return joinPath(Folder, hexName(xxh3_64bits(Output)));
}

uint64_t TreeState::hashFile(StringRef Path) const {
  std::lock_guard Lock(Guard);
  auto [Entry, IsNew] = FileHashes.try_emplace(Path, 0);
  if (IsNew && sys::fs::is_regular_file(Path))
    if (std::optional<std::string> Bytes = expectedToOptional(readFile(Path)))
      Entry->second = xxh3_64bits(*Bytes);
  return Entry->second;
}

bool TreeState::exists(StringRef Path) const {
  std::lock_guard Lock(Guard);
  auto [Entry, IsNew] = Present.try_emplace(Path, false);
  if (IsNew)
    Entry->second = sys::fs::exists(Path);
  return Entry->second;
}

uint64_t TreeState::hashInputs(const TreeJob &Job, const HeaderSearch &Inputs) const {
  std::string Text = expectedToOptional(With.Asked->identity(Job.Command)).value_or("");
  Text += '\0' + Job.Command.Directory + '\0' + Job.Command.Compiler;
  for (const Argument &A : Job.Command.Arguments)
    Text += '\0' + A.Language + '\0' + join(A.Text, "\n");
  for (StringRef Variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Text += '\0' + sys::Process::GetEnv(Variable).value_or("");

  std::vector<uint64_t> Hashes = {With.Fingerprint, xxh3_64bits(Text)};
  for (const std::string &Input : Inputs.Read)
    Hashes.push_back(hashFile(Input));
  // A new header may answer a __has_include, or hide one that was found further along the path.
  for (const std::string &Path : Inputs.Beside)
    Hashes.push_back(exists(Path));
  for (const std::string &Include : Inputs.Folders)
    for (const std::string &Name : Inputs.Names)
      Hashes.push_back(exists(Include + "/" + Name));
  return xxh3_64bits({reinterpret_cast<const uint8_t *>(Hashes.data()), Hashes.size() * 8});
}

std::optional<OutputState> TreeState::findCurrent(const TreeJob &Job) const {
  auto State = expectedToOptional(Archive::load<OutputState>(pathFor(Job.Output)));
  if (!State || State->OutputIdentity != fileIdentity(Job.Output) ||
      State->InputsHash != hashInputs(Job, State->Inputs))
    return std::nullopt;
  if (State->HasRecord &&
      !With.Database.holds(State->Name, Job.Output, State->Stamp, State->FirstTag))
    return std::nullopt;
  return State;
}

Error TreeState::save(const OutputState &State) {
  return writeFile(pathFor(State.Output), Archive::encode(State));
}

void TreeState::forget(StringRef Output) { sys::fs::remove(pathFor(Output)); }

std::vector<OutputState> TreeState::allBut(ArrayRef<TreeJob> Jobs) const {
  StringSet<> Own;
  for (const TreeJob &Job : Jobs)
    Own.insert(pathFor(Job.Output));
  std::vector<OutputState> Others;
  for (const std::string &Path : filesUnder(Folder))
    if (!Own.contains(Path))
      if (auto State = expectedToOptional(Archive::load<OutputState>(Path)))
        Others.push_back(std::move(*State));
  return Others;
}

} // namespace ct
