#include "instrumenter/driver/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral SkipCovered = "--skip-covered";

/// The shared LLVM library registers thousands of options, which users could set by mistake.
void dropLibraryOptions() {
  auto &Registered = cl::getRegisteredOptions();
  cl::Option *Help = Registered["help"], *Version = Registered["version"];
  Registered.clear();
  Registered["help"] = Help;
  Registered["version"] = Version;
  Help->setDescription("Show these options");
}

/// `--skip-covered *.ctc` names several captures.
bool continuesCaptures(const Words &Arguments, size_t Index) {
  auto IsCapture = [&](size_t I) { return Arguments[I].ends_with(".ctc"); };
  size_t First = Index;
  while (First > 1 && IsCapture(First) && !Arguments[First].starts_with('-'))
    --First;
  return First < Index && StringRef(Arguments[First]).starts_with(SkipCovered) &&
         (Arguments[First] != SkipCovered || First + 1 < Index);
}

} // namespace

Options::Options(StringRef Tool) {
  dropLibraryOptions();
  Config = std::make_unique<cl::opt<std::string>>(
      "config", cl::desc("Read this file instead of the nearest ct.yaml"), cl::value_desc("file"),
      cl::cat(Category));
  cl::SetVersionPrinter([Tool](raw_ostream &Out) { Out << Tool << " " CT_VERSION "\n"; });
  for (const Setting &S : allSettings())
    Values.push_back(std::make_unique<cl::list<std::string>>(
        StringRef(S.Option), cl::desc(S.Help), cl::cat(Category),
        cl::value_desc(S.ValueName.empty() ? "value" : S.ValueName.data()),
        S.ValueName.empty() ? cl::ValueOptional : cl::ValueRequired));
}

void Options::hideLinkOptions() {
  for (const auto &Option : ArrayRef(Values).take_back(linkSettings().size()))
    Option->setHiddenFlag(cl::ReallyHidden);
}

bool Options::parse(const Words &Arguments, StringRef Overview) {
  std::vector<const char *> Pointers;
  for (size_t I = 0; I < Arguments.size(); ++I) {
    if (continuesCaptures(Arguments, I))
      Pointers.push_back(SkipCovered.data());
    Pointers.push_back(Arguments[I].c_str());
  }
  return cl::ParseCommandLineOptions(Pointers.size(), Pointers.data(), Overview, &errs());
}

size_t Options::commandStart(const Words &Arguments) const {
  size_t I = 1;
  while (I < Arguments.size() &&
         (Arguments[I].starts_with('-') || continuesCaptures(Arguments, I))) {
    if (Arguments[I] == "--")
      return I + 1;
    cl::Option *Option = cl::getRegisteredOptions().lookup(StringRef(Arguments[I]).ltrim('-'));
    I += Option && Option->getValueExpectedFlag() == cl::ValueRequired ? 2 : 1;
  }
  return std::min(I, Arguments.size());
}

Error Options::applyTo(ProjectSettings &Settings, StringRef Here) const {
  for (auto [S, Given] : zip(allSettings(), Values))
    for (StringRef Value : *Given) {
      if (Value.empty() && !S.ValueName.empty())
        return createStringError("--" + S.Option + " needs a value");
      if (Error Failure = S.Apply(Settings, Value.empty() ? "true" : Value, Here))
        return createStringError("--" + S.Option + ": " + toString(std::move(Failure)));
    }
  return Error::success();
}

Words Options::words() const {
  Words All;
  if (!projectFile().empty())
    All.push_back("--config=" + projectFile());
  for (const auto &Given : Values)
    for (const std::string &Value : *Given)
      All.push_back("--" + Given->ArgStr.str() + (Value.empty() ? "" : "=") + Value);
  return All;
}

} // namespace ct
