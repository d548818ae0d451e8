#include "instrumenter/driver/Verification.h"
#include "formats/support/Files.h"
#include "instrumenter/source/SourceMap.h"
#include "instrumenter/source/Tokens.h"
#include "instrumenter/verify/Differences.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

class Verifier {
public:
  Verifier(const UnitSteps &Steps, VerifiedSide Original, VerifiedSide Instrumented)
      : Steps(Steps), Original(std::move(Original)), Instrumented(std::move(Instrumented)) {}

  Error run(std::vector<Diagnostic> &Warnings);

private:
  /// Fails with LeftAlone if the text does not compile.
  Expected<ObjectSymbols> compile(StringRef Text, bool Optimised);
  std::vector<Difference> compare(const ObjectSymbols &Before, const ObjectSymbols &After,
                                  bool Optimised);
  std::vector<Difference> compareUnoptimised();
  Mention mentionOf(StringRef Word);

  const UnitSteps &Steps;
  const CompilerCommand &Command = Steps.command().Command;
  const bool WasAskedFor = Steps.setup().Settings.Verify.has_value();
  VerifiedSide Original, Instrumented;
  ScratchFolder Scratch;
  StringMap<Mention> Mentions;
};

Expected<ObjectSymbols> Verifier::compile(StringRef Text, bool Optimised) {
  Expected<std::string> File = Steps.writeText(withoutMacroDefinitions(Text), Scratch);
  if (!File)
    return File.takeError();
  std::string Object = withExtension(*File, Command.Tools->extension(Toolchain::Product::Object));
  Words Line = Command.Tools->comparisonLine(Command, Optimised);
  append(Line, {*File, "-o", Object});
  Expected<Finished> Done = runProcess(Line, Command.Directory, Streams::Captured);
  if (!Done)
    return Done.takeError();
  if (Done->Status != 0)
    return doesNotCompile(*Done);
  if (std::optional<ObjectSymbols> Symbols = Steps.symbolsOf(Object))
    return *Symbols;
  return errorIn(Steps.sourcePath(), "--verify cannot read the objects that '" + Command.Compiler +
                                         "' makes with these options");
}

Mention Verifier::mentionOf(StringRef Word) {
  if (Mentions.empty()) {
    const SourceMap Map(Original.Text, Steps.projectFiles(), {});
    for (const TextToken &Token : tokensOf(Original.Text))
      if (Token.Kind == TokenKind::Word) {
        Mention &Where = Mentions[Token.Text];
        if (Where != Mention::SystemHeader)
          Where = Map.inSystemHeader(Token.Offset) ? Mention::SystemHeader : Mention::Project;
      }
  }
  return Mentions.lookup(Word);
}

std::vector<Difference> Verifier::compare(const ObjectSymbols &Before, const ObjectSymbols &After,
                                          bool Optimised) {
  auto MentionOf = [this](StringRef Word) { return mentionOf(Word); };
  Expectations Known{Optimised, {}, MentionOf, Steps.facts().IsCxx};
  for (const WrapEntry &Entry : Steps.setup().Maps.Entries)
    Known.Wrappers.push_back(Entry.Wrapper);
  return findDifferences(Before, After, Known);
}

/// Some code compiles only with the optimiser. Its differences are then all put down to that.
std::vector<Difference> Verifier::compareUnoptimised() {
  auto Before = expectedToOptional(compile(Original.Text, /*Optimised=*/false));
  auto After =
      Before ? expectedToOptional(compile(Instrumented.Text, /*Optimised=*/false)) : Before;
  return After ? compare(*Before, *After, /*Optimised=*/false) : std::vector<Difference>();
}

Error Verifier::run(std::vector<Diagnostic> &Warnings) {
  if (!Original.Symbols)
    if (Error Failure = compile(Original.Text, /*Optimised=*/true).moveInto(Original.Symbols))
      return handleErrors(std::move(Failure), [&](const LeftAlone &) {
        Warnings.push_back({{Steps.sourcePath()},
                            Diagnostic::Warning,
                            "it is not verified, as no object can be made of it"});
      });
  if (!Instrumented.Symbols)
    if (Error Failure =
            compile(Instrumented.Text, /*Optimised=*/true).moveInto(Instrumented.Symbols))
      return Failure;

  const bool Optimised = Steps.facts().Optimises;
  std::optional<std::vector<Difference>> Unoptimised;
  auto IsError = [&](const Difference &Found) {
    // The link shows whether the symbol exists, and a build that passed must not fail unasked.
    if (Found.What == Difference::Need && (Optimised || Steps.facts().IsCxx))
      return WasAskedFor;
    if (!Optimised || Found.What == Difference::Definition)
      return true;
    if (!Unoptimised)
      Unoptimised = compareUnoptimised();
    return any_of(*Unoptimised, [&](const Difference &Other) {
      return Other.What == Found.What && Other.Symbol == Found.Symbol;
    });
  };

  Error Failures = Error::success();
  for (const Difference &Found : compare(*Original.Symbols, *Instrumented.Symbols, Optimised)) {
    const std::string Text = "once it is instrumented, " + Found.Text;
    if (IsError(Found))
      Failures = joinErrors(
          std::move(Failures),
          errorIn(Steps.sourcePath(),
                  Text +
                      "; exclude the code concerned in ct.yaml, or accept it with --verify=false"));
    else if (Found.AlwaysMatters)
      Warnings.push_back({{Steps.sourcePath()},
                          Diagnostic::Warning,
                          Text + ", as probes keep the optimiser from working some code out"});
  }
  return Failures;
}

} // namespace

Error verifyUnit(const UnitSteps &Steps, VerifiedSide Original, VerifiedSide Instrumented,
                 std::vector<Diagnostic> &Warnings) {
  return Verifier(Steps, std::move(Original), std::move(Instrumented)).run(Warnings);
}

} // namespace ct
