#include "analyzer/selfcheck/Document.h"
#include "analyzer/text/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct::selfcheck {

constexpr StringRef Scope =
    "This records how these cases behaved with one toolchain. It is evidence that tool "
    "qualification can start from. It is no certification, and does not show that the tools are "
    "free of faults.";

StringRef nameOf(Result State) {
  if (State == Result::NotRun)
    return "not run";
  return State == Result::Passed ? "passed" : "failed";
}

static StringRef definitionStateName(Result State) {
  return State == Result::NotRun ? "no case ran" : nameOf(State);
}

size_t Findings::count(Result State) const {
  return count_if(Verdicts, [&](const Verdict &Each) { return Each.State == State; });
}

std::vector<size_t> Findings::casesOf(const Definition &Subject) const {
  std::vector<size_t> Found;
  for (const auto &[Index, Each] : enumerate(Checked.Cases))
    if (is_contained(Each.Definitions, Subject.Id))
      Found.push_back(Index);
  return Found;
}

Result Findings::resultOf(const Definition &Subject) const {
  Result Highest = Result::NotRun;
  for (const size_t Index : casesOf(Subject))
    Highest = std::max(Highest, Verdicts[Index].State);
  return Highest;
}

Words Findings::summary() const {
  auto Definitions = [&](Result State) {
    return count_if(Checked.Definitions, [&](auto &Each) { return resultOf(Each) == State; });
  };
  const StringRef Failure = count(Result::Failed) ? "FAILED" : "FAILED, as no case ran";
  return {formatv("Cases: {0} passed, {1} failed, {2} not run", count(Result::Passed),
                  count(Result::Failed), count(Result::NotRun)),
          formatv("Definitions: {0} passed, {1} failed, {2} with no case that ran",
                  Definitions(Result::Passed), Definitions(Result::Failed),
                  Definitions(Result::NotRun)),
          formatv("The self-check {0}", passed() ? StringRef("passed") : Failure)};
}

namespace {

struct Setting {
  StringRef Key, Title;
  std::string Value;
};

std::vector<Setting> settingsOf(const Findings &All) {
  const Setup &Given = All.Given;
  return {{"tool_version", "ct-instrument", CT_VERSION},
          {"cc", "C compiler", Given.C},
          {"cc_version", "Its version", All.CVersion},
          {"cxx", "C++ compiler", Given.Cxx},
          {"cxx_version", "Its version", All.CxxVersion},
          {"link", "Added to each link", Given.Link},
          {"options", "Options of ct-cc", Given.Options},
          {"target", "Target", Given.IsBoard ? "board" : "linux"},
          {"runner", "Runner", Given.Runner},
          {"timeout", "Seconds for a run", utostr(Given.Seconds)},
          {"plain_builds", "Built without probes", Given.IsQuick ? "failed cases" : "every case"}};
}

constexpr StringRef Style = R"(
body { font: 10pt/1.4 sans-serif; color: #000; background: #fff; max-width: 62em; margin: 2em auto }
@media screen { body { padding: 0 1em } }
table { border-collapse: collapse; width: 100% }
th, td { border: 1px solid #999; padding: .3em .5em; text-align: left; vertical-align: top }
tr { break-inside: avoid }
h2, h3 { break-after: avoid }
a { color: inherit }
pre, code { font-size: 8.5pt; white-space: pre-wrap; overflow-wrap: anywhere; margin: 0 }
.passed, .failed, .open { white-space: nowrap }
.failed { color: #b00020; font-weight: bold }
.open { font-style: italic }
@media print { body { margin: 0; max-width: none } a { text-decoration: none } }
)";

std::string marked(Result State, StringRef Name) {
  return formatv("<span class={0}>{1}</span>", State == Result::NotRun ? "open" : nameOf(State),
                 Name);
}

std::string codeOf(StringRef Text) { return "<code>" + escapeXml(Text) + "</code>"; }

std::string withCode(StringRef Text) {
  std::string Html;
  bool IsCode = false;
  for (const StringRef Part : split(Text, '`'))
    Html += std::exchange(IsCode, !IsCode) ? codeOf(Part) : escapeXml(Part);
  return Html;
}

void writeHashes(ArrayRef<HashedFile> Files, raw_ostream &Out) {
  for (const HashedFile &File : Files)
    Out << "<pre>" << File.Sha256 << "  " << escapeXml(File.Name) << "</pre>";
}

void writeDefinitions(const Findings &All, raw_ostream &Out) {
  Out << "<h2>Definitions</h2>\n<p>These are the definitions that coverage.md marks. One has "
         "passed if a case of it passed and none failed.</p>\n"
         "<table><thead><tr><th>Definition<th>Result<th>Cases</thead>\n";
  for (const Definition &Each : All.Checked.Definitions) {
    const Result State = All.resultOf(Each);
    Out << formatv("<tr><td><b>{0}</b> ({1})<br>{2}<td>{3}<td>", escapeXml(Each.Id),
                   escapeXml(Each.Section), withCode(Each.Text),
                   marked(State, definitionStateName(State)));
    for (const size_t Index : All.casesOf(Each)) {
      const Result Own = All.Verdicts[Index].State;
      Out << formatv("<div><a href=\"#{0}\">{0}</a>: {1}</div>",
                     escapeXml(All.Checked.Cases[Index].Name), marked(Own, nameOf(Own)));
    }
    Out << "\n";
  }
  Out << "</table>\n";
}

void writeCases(const Findings &All, raw_ostream &Out) {
  Out << "<h2>Cases</h2>\n<p>A case has passed if, with probes, it printed what it must, ended "
         "with status 0, and its report gave each answer. One that corrupts the heap need only "
         "give the answers. A case that does not work without probes is not run.</p>\n"
         "<table><thead><tr><th>Case, with the SHA-256 of its files<th>Result</thead>\n";
  for (const auto &[Subject, Found] : zip(All.Checked.Cases, All.Verdicts)) {
    Out << formatv("<tr id=\"{0}\"><td><b>{0}</b><br>{1}", escapeXml(Subject.Name),
                   escapeXml(Subject.Summary));
    writeHashes(Subject.Files, Out);
    if (Found.State != Result::NotRun) {
      Out << "<div>Built with " << codeOf(join(Found.Options, " "));
      if (!Subject.Flags.empty())
        Out << " and " << codeOf(join(Subject.Flags, " "));
      Words Answers;
      for (const Comparison &Each : Found.Answers)
        Answers.push_back(formatv("{0}: {1} {2}", Each.Line, Each.Keyword, Each.Reported));
      Out << "</div><div>Reported, by line: "
          << (Answers.empty() ? "nothing was compared" : codeOf(join(Answers, "; "))) << "</div>";
    }
    const auto [Sentence, Details] = StringRef(Found.Reason).split('\n');
    if (!Sentence.empty())
      Out << "<div><b>Reason:</b> " << escapeXml(Sentence) << "</div>";
    for (const StringRef Line : split(Details, '\n'))
      Out << "<pre>" << escapeXml(Line) << "</pre>";
    Out << "<td>" << marked(Found.State, nameOf(Found.State)) << "\n";
  }
  Out << "</table>\n";
}

void writeFilesJson(ArrayRef<HashedFile> Files, json::OStream &J) {
  J.attributeObject("sha256", [&] {
    for (const HashedFile &File : Files)
      J.attribute(validUtf8(File.Name), File.Sha256);
  });
}

void writeCaseJson(const Case &Subject, const Verdict &Found, json::OStream &J) {
  J.attribute("name", validUtf8(Subject.Name));
  J.attribute("summary", validUtf8(Subject.Summary));
  J.attribute("result", nameOf(Found.State));
  J.attribute("reason", validUtf8(Found.Reason));
  J.attribute("options", validUtf8(join(Found.Options, " ")));
  J.attribute("flags", validUtf8(join(Subject.Flags, " ")));
  writeFilesJson(Subject.Files, J);
  J.attributeArray("answers", [&] {
    for (const Comparison &Each : Found.Answers)
      J.object([&] {
        J.attribute("line", Each.Line);
        J.attribute("kind", Each.Keyword);
        J.attribute("expected", Each.Expected);
        J.attribute("reported", Each.Reported);
      });
  });
}

} // namespace

void writeHtml(const Findings &All, raw_ostream &Out) {
  const Words Summary = All.summary();
  Out << "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>"
         "<title>Self-check of ct-instrument</title><style>"
      << Style << "</style>\n<h1>Self-check of ct-instrument</h1>\n"
      << formatv("<p><b>{0}.</b><br>{1}.<br>{2}.</p>\n<p>{3}</p>\n", Summary[2], Summary[0],
                 Summary[1], Scope)
      << "<h2>What was checked</h2>\n<table>\n";
  for (const Setting &Each : settingsOf(All))
    if (!Each.Value.empty())
      Out << "<tr><th>" << Each.Title << "<td>" << codeOf(Each.Value) << "\n";
  Out << "<tr><th>SHA-256<td>";
  writeHashes(All.Checked.Files, Out);
  Out << "\n</table>\n";
  writeDefinitions(All, Out);
  writeCases(All, Out);
}

void writeJson(const Findings &All, raw_ostream &Out) {
  json::OStream J(Out, 1);
  J.object([&] {
    J.attribute("version", 1);
    J.attribute("passed", All.passed());
    J.attribute("scope", Scope);
    J.attributeObject("setup", [&] {
      for (const Setting &Each : settingsOf(All))
        J.attribute(Each.Key, validUtf8(Each.Value));
    });
    writeFilesJson(All.Checked.Files, J);
    J.attributeObject("totals", [&] {
      J.attribute("passed", All.count(Result::Passed));
      J.attribute("failed", All.count(Result::Failed));
      J.attribute("not_run", All.count(Result::NotRun));
    });
    J.attributeArray("definitions", [&] {
      for (const Definition &Each : All.Checked.Definitions)
        J.object([&] {
          J.attribute("id", validUtf8(Each.Id));
          J.attribute("section", validUtf8(Each.Section));
          J.attribute("text", validUtf8(Each.Text));
          J.attribute("result", definitionStateName(All.resultOf(Each)));
          J.attributeArray("cases", [&] {
            for (const size_t Index : All.casesOf(Each))
              J.value(validUtf8(All.Checked.Cases[Index].Name));
          });
        });
    });
    J.attributeArray("cases", [&] {
      for (size_t I = 0; I < All.Verdicts.size(); ++I)
        J.object([&] { writeCaseJson(All.Checked.Cases[I], All.Verdicts[I], J); });
    });
  });
  Out << '\n';
}

} // namespace ct::selfcheck
