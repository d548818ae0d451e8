#include "analyzer/selfcheck/Answers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;

namespace ct::selfcheck {
namespace {

/// A part of a report. What it lacks reads as empty, and so differs from any answer.
class Item {
public:
  explicit Item(const json::Value *Value) : Value(Value) {}

  Item operator[](StringRef Key) const {
    return Item(Value && Value->getAsObject() ? Value->getAsObject()->get(Key) : nullptr);
  }
  std::vector<Item> items() const {
    std::vector<Item> All;
    if (Value && Value->getAsArray())
      for (const json::Value &Each : *Value->getAsArray())
        All.emplace_back(&Each);
    return All;
  }
  int64_t number() const { return Value ? Value->getAsInteger().value_or(-1) : -1; }
  bool isTrue() const { return Value && Value->getAsBoolean().value_or(false); }
  std::string text() const {
    return number() >= 0 ? itostr(number())
                         : (Value ? Value->getAsString().value_or("") : "").str();
  }

private:
  const json::Value *Value;
};

template <typename Function> std::string joinEach(Item List, StringRef Between, Function Describe) {
  Words Parts;
  for (const Item Each : List.items())
    if (std::string Part = Describe(Each); !Part.empty())
      Parts.push_back(std::move(Part));
  return join(Parts, Between);
}

std::string countOf(Item Site) { return Site["count"].text(); }

std::string outcomesOf(Item Decision) { return joinEach(Decision["outcomes"], "/", countOf); }

std::string valuesOf(Item Decision) {
  return joinEach(Decision["conditions"], " ", [](Item Condition) {
    return countOf(Condition["true"]) + "/" + countOf(Condition["false"]);
  });
}

std::string shownOf(Item Decision) {
  const std::vector<Item> All = Decision["conditions"].items();
  return itostr(count_if(All, [](Item Each) { return Each["shown"].isTrue(); })) + "/" +
         utostr(All.size());
}

std::string vectorsOf(Item Decision) {
  return joinEach(Decision["conditions"], " ", [](Item Condition) {
    return joinEach(Condition["needed"], "+", [](Item Vector) { return Vector["values"].text(); });
  });
}

std::string stateOf(Item Line) {
  return Line["partial"].isTrue() ? "partial" : Line["status"].text();
}

std::string figureOf(Item Function) {
  const Item Statements = Function["totals"]["statement"];
  return Statements["covered"].text() + "/" + Statements["total"].text();
}

std::string testsOf(Item Line) {
  return joinEach(Line["tests"], "+", [](Item Name) { return Name.text(); });
}

std::string leakOf(Item Leak) { return Leak["bytes"].text() + " in " + Leak["blocks"].text(); }

std::string errorOf(Item Error) { return Error["kind"].text(); }

struct AnswerKind {
  StringRef Keyword;
  StringRef Pattern; ///< Of one item's answer.
  View Source;
  StringRef List;
  std::string (*Describe)(Item);
  bool IsCount = false;
};

constexpr StringRef NoItem = "none";

constexpr AnswerKind AnswerKinds[] = {
    {"HITS", "[0-9]+", View::Coverage, "lines", countOf, true},
    {"ENTERED", "[0-9]+", View::Coverage, "functions", countOf, true},
    {"STATEMENTS", "[0-9]+", View::Coverage, "statements", countOf, true},
    {"CALLS", "[0-9]+", View::Coverage, "calls", countOf, true},
    {"OUTCOMES", "[0-9]+/[0-9]+", View::Coverage, "decisions", outcomesOf, true},
    {"ARMS", "[0-9][0-9/]*", View::Coverage, "switches", outcomesOf, true},
    {"VALUES", "[0-9]+/[0-9]+", View::Coverage, "decisions", valuesOf, true},
    {"MCDC", "[0-9]+/[0-9]+", View::Coverage, "decisions", shownOf},
    {"UNIQUE", "[0-9]+/[0-9]+", View::UniqueCause, "decisions", shownOf},
    {"NEEDS", "[-TF+]{2,}", View::Coverage, "decisions", vectorsOf},
    {"STATE", "covered|partial|missed|unmeasured|exempt", View::Coverage, "lines", stateOf},
    {"FIGURE", "[0-9]+/[0-9]+", View::Coverage, "functions", figureOf},
    {"TESTS", "[a-z_+]+", View::Coverage, "lines", testsOf},
    {"LEAK", "[0-9]+ in [0-9]+", View::Memory, "leaks", leakOf},
    {"ERROR", "[a-z-]+", View::Memory, "errors", errorOf},
};

std::map<unsigned, std::string> reportedLines(const Case &Subject, const AnswerKind &Kind,
                                              Item Report) {
  std::vector<Item> Items = Report[Kind.List].items();
  for (const Item File : Report["files"].items())
    if (sys::path::filename(File["path"].text()) == sys::path::filename(Subject.Path))
      append_range(Items, File[Kind.List].items());
  std::map<unsigned, std::string> Lines;
  for (const Item Each : Items)
    if (const std::string Text = Kind.Describe(Each); !Text.empty()) {
      std::string &Line = Lines[Each["line"].number()];
      Line += (Line.empty() ? "" : " ") + Text;
    }
  return Lines;
}

std::string asFlags(StringRef Counts) {
  std::string Flags;
  while (!Counts.empty()) {
    if (uint64_t Count = 0; !Counts.consumeInteger(10, Count)) {
      Flags += Count ? '1' : '0';
    } else {
      Flags += Counts.front();
      Counts = Counts.drop_front();
    }
  }
  return Flags;
}

} // namespace

Error readAnswers(StringRef Line, const Place &At, std::vector<Answer> &Into) {
  for (const AnswerKind &Kind : AnswerKinds) {
    const size_t Start = Line.find((Kind.Keyword + ":").str());
    if (Start == StringRef::npos)
      continue;
    const std::string One = ("(" + Kind.Pattern + ")").str();
    SmallVector<StringRef> Parts;
    if (!Regex("^ +(" + NoItem.str() + "|" + One + "( " + One + ")*)([^0-9A-Za-z/]|$)")
             .match(Line.substr(Start + Kind.Keyword.size() + 1), &Parts))
      return errorAt(At, "cannot read the answer after " + Kind.Keyword +
                             "; the README of the cases has its form");
    Into.push_back({At.Line, Kind.Keyword.str(), Parts[1].str()});
  }
  return Error::success();
}

bool hasAnswersIn(const Case &Subject, View Source) {
  return any_of(AnswerKinds, [&](const AnswerKind &Kind) {
    return Kind.Source == Source && any_of(Subject.Answers, [&](const Answer &Each) {
             return Each.Keyword == Kind.Keyword;
           });
  });
}

std::vector<Comparison> compareAnswers(const Case &Subject, View Source, const json::Value &Report,
                                       Counting Counts) {
  std::vector<Comparison> All;
  for (const AnswerKind &Kind : AnswerKinds) {
    if (Kind.Source != Source)
      continue;
    std::map<unsigned, std::string> Lines = reportedLines(Subject, Kind, Item(&Report));
    for (const Answer &Each : Subject.Answers) {
      if (Each.Keyword != Kind.Keyword)
        continue;
      const auto Found = Lines.extract(Each.Line);
      Comparison Own{Each.Keyword, Each.Line, Each.Value, Found ? Found.mapped() : NoItem.str()};
      if (Kind.IsCount && Counts != Counting::Exact)
        Own.Expected = asFlags(Own.Expected);
      if (Kind.IsCount && Counts == Counting::Lossy)
        Own.Reported = asFlags(Own.Reported);
      All.push_back(std::move(Own));
    }
    // A program that dies leaves blocks that it would have freed.
    if (Source == View::Memory && !(Subject.MayDie && Kind.Keyword == "LEAK"))
      for (const auto &[Line, Text] : Lines)
        All.push_back({Kind.Keyword.str(), Line, NoItem.str(), Text});
  }
  return All;
}

} // namespace ct::selfcheck
