#include "analyzer/views/CommandLine.h"
#include "analyzer/views/View.h"
#include "formats/support/ResponseFiles.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

static cl::opt<bool> TimeAndPaths("provenance-time-and-paths",
                                  cl::desc("Put the time and absolute paths into the provenance"),
                                  cl::sub(cl::SubCommand::getAll()), cl::cat(reportOptions()));

static ReportRequest &notedRequest() {
  static ReportRequest Noted;
  return Noted;
}

void noteCommandLine(cl::SubCommand &View, ArrayRef<const char *> Arguments) {
  std::vector<std::string> Words(Arguments.begin() + 1, Arguments.end());
  consumeError(expandResponseFiles(Words));
  std::vector<std::string> Settings;
  for (size_t I = 0; I < Words.size() && Words[I] != "--"; ++I) {
    const StringRef Word = Words[I];
    auto [Name, Value] = Word.ltrim('-').split('=');
    const cl::Option *Option = Word.starts_with("-") ? View.OptionsMap.lookup(Name) : nullptr;
    if (!Option)
      continue;
    if (!Word.contains('=') && Option->getValueExpectedFlag() == cl::ValueRequired &&
        I + 1 < Words.size())
      Value = Words[++I];
    // These say where things are and how they are written, and change no finding.
    if (!is_contained({"o", "db", "before-db", "format"}, Name))
      Settings.push_back(("--" + Name + (Value.empty() ? "" : "=") + Value).str());
  }
  stable_sort(Settings,
              [](StringRef A, StringRef B) { return A.split('=').first < B.split('=').first; });
  notedRequest() = {View.getName().str(), std::move(Settings),
                    isFormat("json") || View.getName() == "html", TimeAndPaths};
}

ReportRequest reportRequest() { return notedRequest(); }

} // namespace ct
