#include "analyzer/coverage/ReadyEntry.h"
#include "analyzer/coverage/FileCode.h"
#include "analyzer/coverage/ProjectEntries.h"
#include "formats/configuration/ExemptionPlaces.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace ct {
namespace {

std::string asYamlValue(StringRef Text) {
  const auto IsPlain = [](char C) { return isAlnum(C) || StringRef("_./- ").contains(C); };
  if (all_of(Text, IsPlain) && isAlpha(Text.front()) && !Text.equals_insensitive("null"))
    return Text.str();
  if (all_of(Text, isPrint))
    return "'" + join(split(Text, '\''), "''") + "'";
  return "\"" + yaml::escape(Text, /*EscapePrintable=*/false) + "\"";
}

/// One that fits no other file of the project.
std::string patternFor(const SourceFile &File, const Project &Sites) {
  const auto *Holder = find_if(Sites.units(), [&](const UnitRecord *Unit) {
    return any_of(Unit->Files, [&](const SourceFile &Held) { return Held.Path == File.Path; });
  });
  const std::string ProjectFile = absolutePath(ProjectEntries().fileOf(**Holder), Sites.root());
  const std::string Path =
      relativePath(absolutePath(File.Path, Sites.root()), sys::path::parent_path(ProjectFile));
  const auto HasNamesake = [&](const UnitRecord *Unit) {
    return any_of(Unit->Files, [&](const SourceFile &Other) {
      return Other.Path != File.Path && sys::path::filename(Other.Path) == Path;
    });
  };
  return any_of(Sites.units(), HasNamesake) ? "./" + Path : Path;
}

/// Where the code before `Line` starts to say something: braces and `else` fit too many places.
uint32_t startOfContext(const CodeText &Text, uint32_t Line, LineSpan Scope) {
  for (const CodeText::Token &T : reverse(Text.tokensOn({Scope.first, Line - 1})))
    if (T.Text != "{" && T.Text != "}" && T.Text != "else")
      return T.Line;
  return Line;
}

/// Makes `Rule` mean `Lines` and nothing else.
Error anchorRule(ExemptionRule &Rule, const FileCode &Code, const EntryRequest &Request,
                 const Place &At) {
  const CodeText &Text = *Code.text();
  LineSpan Lines = Request.Lines, Scope = {1, UINT32_MAX};
  // The first is the outermost, and a lambda has no name to go by.
  const auto *Holder = find_if(Code.functions(), [&](const Function *F) {
    return !F->IsInitialiser && F->At.Line <= Lines.first && Lines.second <= F->EndLine;
  });
  if (Holder != Code.functions().end() && othersOnLines(Lines, *Holder, Code.functions()).empty()) {
    Scope = {(*Holder)->At.Line, (*Holder)->EndLine};
    Rule.Where.Functions = {(*Holder)->Name};
  } else if (Request.Pins) {
    return errorAt(At, "--pin needs lines that lie within one function");
  }
  const bool IsWhole = !Rule.Where.Functions.empty() && !isForOnePart(Request.Says) &&
                       (Lines == Scope || Lines == LineSpan(Scope.first, Scope.first));
  if (IsWhole || Request.Pins)
    Rule.Fingerprint = Text.fingerprintOf(Scope);
  if (!IsWhole)
    Rule.Code = Text.textOn(Lines);
  if (!Rule.needsText())
    return errorAt(At, "there is no code here");

  // Even code that stands once needs `after`, or the same text in a new place would inherit it.
  for (uint32_t From = IsWhole ? Lines.first : startOfContext(Text, Lines.first, Scope);; --From) {
    Rule.After = Text.textOn({From, Lines.first - 1});
    const std::vector<Exemption> Placed = placeEntry(Rule, Code.functions(), &Text, "/");
    if (Placed.size() == 1 && Placed[0].From == Exemption::Entry)
      return Error::success();
    if (IsWhole || From == Scope.first)
      return errorAt(At, "no text tells this from another place; exempt it with a comment");
  }
}

Error checkMeansCode(const FileCode &Code, const Exemption &E, StringRef Path, const Place &At) {
  if (!isForOnePart(E))
    return Code.hasSitesFor(E)
               ? Error::success()
               : errorAt(At, E.OnlyDecisions ? "no decision starts here"
                                             : "no code that is measured starts here");
  const std::vector<PartMatch> Matches = Code.partsMeantBy(E);
  if (Matches.empty())
    return errorAt(At, "no such decision, condition or outcome is here; `ct-report coverage "
                       "--format source` lists them");
  return Matches.size() == 1 ? Error::success()
                             : errorAt(At, "this could mean " + describeRivals(Matches, Path));
}

std::string writeRule(const ExemptionRule &Rule, const Exemption &E) {
  const std::pair<StringRef, std::string> Keys[] = {
      {"id", E.Id},
      {"reviewer", E.Reviewer},
      {"path", Rule.PathText},
      {"function", join(Rule.Where.Functions, "")},
      {"fingerprint", Rule.Fingerprint},
      {"after", Rule.After},
      {"code", Rule.Code},
      {"decisions-only", E.OnlyDecisions && !isForOnePart(E) ? "true" : ""},
      {"decision", E.Decision},
      {"condition", E.Condition},
      {"outcome", E.Outcome},
      {"reason", E.Reason}};
  std::string Text;
  for (const auto &[Key, Value] : Keys)
    if (!Value.empty())
      Text += (Text.empty() ? "  - " : "    ") + Key.str() + ": " + asYamlValue(Value) + "\n";
  return E.Reason.empty() ? Text + "    reason: # Say why no test can reach it.\n" : Text;
}

} // namespace

Expected<std::string> writeReadyEntry(const Project &Sites, const EntryRequest &Request) {
  const CollectedTallies Tallies = CoverageCollector(Sites).finish();
  MergedSites Merged = mergeSites(Tallies.Plans);
  const std::vector<FileCode> Code = FileCode::ofEach(Merged, Sites);
  std::string Path = relativePath(realPath(Request.Path), realPath(Sites.root()));
  const auto HasPath = [&](const SourceFile &File) { return File.Path == Path; };
  if (none_of(Merged.Files, HasPath))
    Path = Request.Path;
  if (none_of(Merged.Files, HasPath))
    return errorIn(Path, "no unit of the site database has code of this file");

  const Place At{Request.Path, Request.Lines.first};
  for (uint32_t File = 0; File < Code.size(); ++File) {
    if (!HasPath(Merged.Files[File]) || !Code[File].text())
      continue;
    Exemption E = Request.Says;
    E.File = File;
    std::tie(E.FirstLine, E.LastLine) = Request.Lines;
    ExemptionRule Rule{.PathText = patternFor(Merged.Files[File], Sites)};
    if (Error Failure = anchorRule(Rule, Code[File], Request, At))
      return Failure;
    E.LastLine = placeEntry(Rule, Code[File].functions(), Code[File].text(), "/")[0].LastLine;
    if (Error Failure = checkMeansCode(Code[File], E, Path, At))
      return Failure;
    // A number would come to mean another one if a condition were added on a later line.
    if (!E.Condition.empty()) {
      Exemption ByText = E;
      ByText.Condition = Code[File].partsMeantBy(E)[0].Condition;
      if (Code[File].partsMeantBy(ByText).size() == 1)
        E = ByText;
    }
    return writeRule(Rule, E);
  }
  return errorIn(Request.Path, "this file has changed since it was built, or is gone; build again");
}

} // namespace ct
