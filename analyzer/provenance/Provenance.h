// What a report was made from. docs/provenance.md says what each part means.
#ifndef CT_ANALYZER_PROVENANCE_PROVENANCE_H
#define CT_ANALYZER_PROVENANCE_PROVENANCE_H

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace ct {

class Inputs;

struct HashedFile {
  std::string Path;
  std::string Sha256; ///< In lower-case hex; empty if it is not known.
  auto operator<=>(const HashedFile &) const = default;
};

/// One build of one source.
struct UnitProvenance {
  HashedFile Source;
  bool Known = false;    ///< If not, an earlier release built it, and the texts below are empty.
  bool Replaced = false; ///< By a later build.
  bool Captured = false; ///< A capture may be from it.
  /// How many builds in the list, with this one, no capture can tell apart.
  uint32_t Candidates = 1;
  std::string Instrumenter; ///< Its version.
  std::string Compiler, CompilerVersion;
  std::vector<std::string> Options;  ///< Of the compiler.
  std::vector<std::string> Settings; ///< In force, from ct.yaml and our options, as "--name=value".
  std::vector<HashedFile> SettingsFiles;
  std::vector<uint32_t> Sources; ///< It and its headers, as indexes into Provenance::Sources.
  auto operator<=>(const UnitProvenance &) const = default;
};

/// One link that ct-cc ran. No capture says which it is from.
struct LinkProvenance {
  std::string Program;
  bool Replaced = false; ///< By a later link of the program.
  std::string Linker, LinkerVersion;
  std::vector<std::string> Options;
  auto operator<=>(const LinkProvenance &) const = default;
};

struct Provenance {
  std::string Version;
  std::string View;                  ///< Such as "coverage".
  std::string Mcdc;                  ///< "masking" or "unique-cause".
  std::vector<std::string> Settings; ///< The report's options, as "--name=value".
  std::vector<HashedFile> SettingsFiles, Captures, Sources;
  std::vector<UnitProvenance> Units;
  std::vector<LinkProvenance> Links;
  std::string Time, Root;                   ///< Empty unless they were asked for.
  std::shared_ptr<const Provenance> Before; ///< Of the earlier side of a comparison.
};

/// After the captures have been read.
Provenance provenanceOf(Inputs &In);

/// Writes the attribute "provenance" of the object that is open.
void writeProvenanceJson(llvm::json::OStream &Json, const Provenance &From);

} // namespace ct

#endif
