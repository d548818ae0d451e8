#include "instrumenter/driver/Maps.h"
#include "formats/configuration/AllocatorSpec.h"
#include "formats/configuration/NameMap.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "instrumenter/driver/GeneratedText.h"
#include "instrumenter/driver/Places.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <map>
#include <set>

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral MapName = "ctrtosnamewrap.map", ErrorMapName = "cterror.map";
constexpr StringLiteral BuiltInName = "builtin";

std::string shippedMap(StringRef Name) {
  return joinPath(shippedPath("wrapmaps"), Name + "/" + MapName);
}

Expected<std::string> findMap(const MapChoice &Choice) {
  std::string Path = absolutePath(Choice.Name, Choice.Base);
  for (const std::string &Candidate :
       {Path, joinPath(Path, MapName), shippedMap(StringRef(Choice.Name).lower())})
    if (sys::fs::is_regular_file(Candidate))
      return Candidate;
  std::vector<std::string> Names;
  for (StringRef File : filesUnder(shippedPath("wrapmaps")))
    if (sys::path::filename(File) == MapName && File != shippedMap(BuiltInName))
      Names.push_back(sys::path::filename(sys::path::parent_path(File)).str());
  return errorIn(Choice.Name,
                 "there is no such map file, and the shipped maps are " + join(Names, ", "));
}

Expected<GeneratedAllocators> generate(StringRef Description) {
  Expected<std::string> Text = readTextFile(Description);
  if (!Text)
    return Text.takeError();
  return generateAllocators(*Text, Description);
}

struct MapTexts {
  std::string MapPath, Map, ErrorMapPath, ErrorMap;
};

Error addTexts(LoadedMaps &Loaded, const MapTexts &Texts) {
  Expected<WrapMap> Entries = parseWrapMap(Texts.Map, Texts.MapPath);
  if (!Entries)
    return Entries.takeError();
  Expected<NameMap> Errors = parseNameMap(Texts.ErrorMap, Texts.ErrorMapPath);
  if (!Errors)
    return Errors.takeError();
  std::set<uint8_t> Types;
  WrapMap Wrapped, Blocking;
  for (WrapEntry &Entry : *Entries) {
    Entry.BuiltIn = Texts.MapPath == shippedMap(BuiltInName);
    (Entry.Blocks ? Blocking : Wrapped).push_back(Entry);
    if (!Entry.Blocks)
      Types.insert(Entry.Type);
  }
  for (uint8_t Type : Types)
    for (const auto &[Code, Name] : *Errors)
      Loaded.ErrorNames.push_back({Code, Type, Name});
  Loaded.Texts += Texts.Map + '\0' + Texts.ErrorMap + '\0';
  return joinErrors(addEntries(Loaded.Entries, Wrapped),
                    addEntries(Loaded.BlockingCalls, Blocking));
}

Error addDescription(LoadedMaps &Loaded, const std::string &Path) {
  Expected<GeneratedAllocators> Generated = generate(Path);
  if (!Generated)
    return Generated.takeError();
  std::string Stem = sys::path::stem(Path).str();
  while (any_of(Loaded.GeneratedMaps, [&](auto &Map) { return Map.Name == Stem + ".map"; }))
    Stem += "_";
  Loaded.Wrappers.push_back({Stem + "_wrappers.c", markedAsGenerated(Generated->Wrappers)});
  Loaded.GeneratedMaps.push_back({Stem + ".map", Generated->Map});
  return addTexts(Loaded, {Path, Generated->Map, Path, Generated->ErrorMap});
}

Error addFile(LoadedMaps &Loaded, const std::string &Path) {
  if (is_contained({".yaml", ".yml"}, StringRef(sys::path::extension(Path).lower())))
    return addDescription(Loaded, Path);
  if (Path != shippedMap(BuiltInName))
    Loaded.Folders.push_back(sys::path::parent_path(Path).str());
  MapTexts Texts{Path, "", joinPath(sys::path::parent_path(Path), ErrorMapName), ""};
  if (Error Failure = readTextFile(Path).moveInto(Texts.Map))
    return Failure;
  if (sys::fs::exists(Texts.ErrorMapPath))
    if (Error Failure = readTextFile(Texts.ErrorMapPath).moveInto(Texts.ErrorMap))
      return Failure;
  return addTexts(Loaded, Texts);
}

} // namespace

Expected<LoadedMaps> loadMaps(const ProjectSettings &Settings) {
  LoadedMaps Loaded;
  if (!Settings.tracksMemory())
    return Loaded;
  std::vector<std::string> Paths = {shippedMap(BuiltInName)};
  for (const MapChoice &Choice : Settings.Maps) {
    Expected<std::string> Path = findMap(Choice);
    if (!Path)
      return Path.takeError();
    if (!is_contained(Paths, *Path))
      Paths.push_back(*Path);
  }
  for (const std::string &Path : Paths)
    if (Error Failure = addFile(Loaded, Path))
      return Failure;
  if (!Settings.Waits)
    Loaded.BlockingCalls.clear();
  return Loaded;
}

Error generatePort(StringRef Description, StringRef Folder) {
  Expected<GeneratedAllocators> Generated = generate(Description);
  if (!Generated)
    return Generated.takeError();
  for (const GeneratedFile &File : {GeneratedFile{MapName.str(), Generated->Map},
                                    {"ct_wrappers.c", Generated->Wrappers},
                                    {ErrorMapName.str(), Generated->ErrorMap}})
    if (!File.Text.empty())
      if (Error Failure = writeFile(joinPath(Folder, File.Name), File.Text))
        return Failure;
  return Error::success();
}

void noteUnusedEntries(const LoadedMaps &Maps, const StringSet<> &Used) {
  // A shipped map lists more than any one program calls, so it is noted only as a whole.
  std::map<std::string, bool> ShippedMapIsUsed;
  const std::string Shipped = shippedPath("wrapmaps");
  for (const WrapEntry &Entry : concat<const WrapEntry>(Maps.Entries, Maps.BlockingCalls)) {
    if (Entry.BuiltIn)
      continue;
    if (isWithin(Entry.MapFile, Shipped))
      ShippedMapIsUsed[Entry.MapFile] |= Used.contains(Entry.Function);
    else if (!Used.contains(Entry.Function))
      errs() << Entry.MapFile << ":" << Entry.Line << ": note: '" << Entry.Function
             << "' matches no call in the instrumented code\n";
  }
  for (const auto &[Path, IsUsed] : ShippedMapIsUsed)
    if (!IsUsed)
      errs() << Path << ": note: this map matches no call in the instrumented code\n";
}

} // namespace ct
