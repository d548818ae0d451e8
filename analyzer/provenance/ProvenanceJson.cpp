#include "analyzer/provenance/Provenance.h"
#include "analyzer/text/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace ct {
namespace {

json::Value textOrNull(StringRef Text) {
  return Text.empty() ? json::Value(nullptr) : validUtf8(Text);
}

json::Array wordsJson(ArrayRef<std::string> Words) {
  return json::Array(map_range(Words, validUtf8));
}

void writeHashedFiles(json::OStream &Json, StringRef Key, ArrayRef<HashedFile> Files) {
  Json.attributeArray(Key, [&] {
    for (const HashedFile &File : Files)
      Json.value(json::Object{{"path", validUtf8(File.Path)}, {"sha256", textOrNull(File.Sha256)}});
  });
}

void writeUnitFields(json::OStream &Json, const UnitProvenance &Unit) {
  Json.attribute("source", validUtf8(Unit.Source.Path));
  Json.attribute("sha256", textOrNull(Unit.Source.Sha256));
  Json.attribute("known", Unit.Known);
  Json.attribute("captured", Unit.Captured);
  Json.attribute("replaced", Unit.Replaced);
  Json.attribute("candidates", Unit.Candidates);
  Json.attribute("instrumenter_version", textOrNull(Unit.Instrumenter));
  Json.attribute("compiler", textOrNull(Unit.Compiler));
  Json.attribute("compiler_version", textOrNull(Unit.CompilerVersion));
  Json.attribute("options", Unit.Known ? json::Value(wordsJson(Unit.Options)) : nullptr);
  Json.attribute("settings", Unit.Known ? json::Value(wordsJson(Unit.Settings)) : nullptr);
  writeHashedFiles(Json, "settings_files", Unit.SettingsFiles);
  Json.attribute("sources", json::Array(Unit.Sources));
}

void writeLinkFields(json::OStream &Json, const LinkProvenance &Link) {
  Json.attribute("program", validUtf8(Link.Program));
  Json.attribute("replaced", Link.Replaced);
  Json.attribute("linker", validUtf8(Link.Linker));
  Json.attribute("linker_version", textOrNull(Link.LinkerVersion));
  Json.attribute("options", wordsJson(Link.Options));
}

void writeProvenanceAs(json::OStream &Json, StringRef Key, const Provenance &From) {
  Json.attributeObject(Key, [&] {
    Json.attribute("version", From.Version);
    if (!From.Time.empty())
      Json.attribute("time", From.Time);
    if (!From.Root.empty())
      Json.attribute("root", validUtf8(From.Root));
    Json.attribute("view", From.View);
    Json.attribute("mcdc", From.Mcdc);
    Json.attribute("settings", wordsJson(From.Settings));
    writeHashedFiles(Json, "settings_files", From.SettingsFiles);
    writeHashedFiles(Json, "captures", From.Captures);
    writeHashedFiles(Json, "sources", From.Sources);
    Json.attributeArray("units", [&] {
      for (const UnitProvenance &Unit : From.Units)
        Json.object([&] { writeUnitFields(Json, Unit); });
    });
    Json.attributeArray("links", [&] {
      for (const LinkProvenance &Link : From.Links)
        Json.object([&] { writeLinkFields(Json, Link); });
    });
    if (From.Before)
      writeProvenanceAs(Json, "before", *From.Before);
  });
}

} // namespace

void writeProvenanceJson(json::OStream &Json, const Provenance &From) {
  writeProvenanceAs(Json, "provenance", From);
}

} // namespace ct
