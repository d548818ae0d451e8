#include "formats/configuration/ExemptionPlaces.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <optional>
#include <set>

using namespace llvm;

namespace ct {

std::string nameOfProjectFile(StringRef Path, StringRef Root) {
  return relativePath(joinPath(realPath(sys::path::parent_path(Path)), sys::path::filename(Path)),
                      realPath(Root));
}

std::string originOf(const ExemptionRule &Rule, StringRef Root) {
  return Place{nameOfProjectFile(Rule.Written.Path, Root), Rule.Written.Line}.text();
}

std::vector<const Function *> functionsNamedBy(const ExemptionRule &Rule,
                                               ArrayRef<const Function *> OfFile) {
  std::vector<const Function *> Named;
  copy_if(OfFile, std::back_inserter(Named), [&](const Function *F) {
    return !Rule.Where.Functions.empty() && Rule.Where.holdsFunction(F->Name);
  });
  return Named;
}

/// A record has no column for a function's end, and a macro puts all that it defines at one place.
static bool isPartOf(const Function &Inner, const Function &Outer) {
  StringRef Rest = Inner.Name;
  if (Rest.consume_front(Outer.Name) &&
      (Rest.empty() || Rest.starts_with("::") || Rest.starts_with("(")))
    return true;
  const bool MayBeDefaultArgument = Inner.IsInitialiser || Inner.Name.starts_with("lambda@");
  return Outer.At < Inner.At &&
         (Inner.At.Line < Outer.EndLine || (MayBeDefaultArgument && !Outer.Statements.empty() &&
                                            Inner.At < Outer.Statements.front().At));
}

std::vector<std::string> othersOnLines(LineSpan Lines, ArrayRef<const Function *> Own,
                                       ArrayRef<const Function *> OfFile) {
  std::set<std::string> Names;
  for (const Function *F : OfFile)
    if (!Own.empty() && F->At.Line <= Lines.second && Lines.first <= F->EndLine &&
        none_of(Own, [&](const Function *Outer) { return isPartOf(*F, *Outer); }))
      Names.insert(F->Name);
  return {Names.begin(), Names.end()};
}

std::vector<Exemption> placeEntry(const ExemptionRule &Rule, ArrayRef<const Function *> OfFile,
                                  const CodeText *Text, StringRef Root) {
  std::set<LineSpan> Scopes(Rule.Lines.begin(), Rule.Lines.end());
  const std::vector<const Function *> Named = functionsNamedBy(Rule, OfFile);
  for (const Function *F : Named)
    Scopes.emplace(F->At.Line, F->EndLine);
  if (Rule.Where.Functions.empty() && Scopes.empty())
    Scopes.emplace(1, UINT32_MAX);

  std::vector<Exemption> Found;
  const auto Add = [&](Exemption::Source From, LineSpan Lines) {
    Exemption &E = Found.emplace_back(Rule.Says);
    E.From = From;
    E.Origin = originOf(Rule, Root);
    std::tie(E.FirstLine, E.LastLine) = Lines;
    E.Spared = othersOnLines(Lines, Named, OfFile);
  };
  if (!Rule.needsText() || Scopes.empty()) {
    for (LineSpan Lines : Scopes)
      Add(Exemption::Entry, Lines);
    return Found;
  }

  std::set<LineSpan> Places;
  for (LineSpan Scope : Scopes) {
    if (!Rule.Fingerprint.empty() && Text->fingerprintOf(Scope) != Rule.Fingerprint)
      continue;
    if (Rule.Code.empty())
      Places.insert(Scope);
    for (LineSpan Lines : Text->find(CodeText(Rule.Code), CodeText(Rule.After), Scope))
      Places.insert(Lines);
  }
  if (Places.empty())
    Add(Exemption::ChangedEntry, {Rule.Where.Functions.empty() ? 0 : Scopes.begin()->first, 0});
  else if (Places.size() > 1)
    Add(Exemption::AmbiguousEntry, {Places.begin()->first, std::next(Places.begin())->first});
  else
    Add(Exemption::Entry, *Places.begin());
  return Found;
}

std::vector<Exemption> ProjectSettings::exemptionsOf(const UnitRecord &Unit, StringRef UnitRoot,
                                                     ArrayRef<std::string> ReachedAs) const {
  std::vector<Exemption> Result;
  for (uint32_t File = 0; !Exemptions.empty() && File < Unit.Files.size(); ++File) {
    const std::string Real = absolutePath(Unit.Files[File].Path, UnitRoot);
    std::vector<const Function *> OfFile;
    for (const Function &F : Unit.Functions)
      if (F.At.File == File)
        OfFile.push_back(&F);
    std::optional<CodeText> Text;
    for (const ExemptionRule &Rule : Exemptions) {
      if (!Rule.Where.holdsFile({Real, ReachedAs.empty() ? Real : ReachedAs[File]}))
        continue;
      if (Rule.needsText() && !Text) {
        const std::optional<std::string> Bytes = expectedToOptional(readFile(Real));
        if (!Bytes || xxh3_64bits(*Bytes) != Unit.Files[File].Hash)
          continue;
        Text.emplace(*Bytes);
      }
      for (const Exemption &E : placeEntry(Rule, OfFile, Text ? &*Text : nullptr, UnitRoot))
        Result.emplace_back(E).File = File;
    }
  }
  return Result;
}

} // namespace ct
