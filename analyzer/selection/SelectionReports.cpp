#include "analyzer/gaps/GapOutput.h"
#include "analyzer/selection/Selection.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace ct {

static void writeTests(const TestChoice &Result, bool ChosenTest::*Field, bool Value,
                       StringRef Title, raw_ostream &Out) {
  Table Tests({{"Test"}, {"Items", Table::Right}, {"Only its own", Table::Right}});
  size_t Count = 0;
  for (const ChosenTest &Test : Result.Tests)
    if (Test.*Field == Value) {
      Tests.addRow({Test.Name, utostr(Test.Covers), utostr(Test.CoversAlone)});
      ++Count;
    }
  Out << Title << ": " << Count << " of " << plural(Result.Tests.size(), "test") << '\n';
  if (Count)
    Tests.writeText(Out, 2);
}

void writeSelectionText(const TestChoice &Result, raw_ostream &Out) {
  if (Result.HasDiff) {
    writeTests(Result, &ChosenTest::IsAffected, true, "Worth running again", Out);
    if (Result.SelectsAll)
      Out << "Run every test, also those that the captures do not name.\n";
    Table Causes({{"Change"}, {"Function"}, {"Tests", Table::Right}, {"Why"}});
    for (const SelectionCause &Cause : Result.Causes)
      Causes.addRow({Place{Cause.Path, Cause.Line}.text(), Cause.Function,
                     Cause.SelectsAll ? "all" : utostr(Cause.Tests.size()), Cause.Reason});
    if (Causes.empty())
      Out << "\nThe diff changes nothing that counts.\n";
    else
      Causes.writeText(Out << '\n');
  } else {
    writeTests(Result, &ChosenTest::InSmallSet, true, "The same coverage as all", Out);
    writeTests(Result, &ChosenTest::InSmallSet, false, "Adding none to those", Out << '\n');
  }
  writeGapsText(Out, Result.Gaps);
}

void writeSelectionJson(const TestChoice &Result, const Provenance &From, raw_ostream &Out) {
  json::OStream Json(Out);
  const auto Names = [&](StringRef Key, bool ChosenTest::*Field, bool Value) {
    Json.attributeArray(Key, [&] {
      for (const ChosenTest &Test : Result.Tests)
        if (Test.*Field == Value)
          Json.value(validUtf8(Test.Name));
    });
  };
  const auto NamesOf = [&](ArrayRef<uint32_t> Indexes) {
    json::Array Tests;
    for (const uint32_t Test : Indexes)
      Tests.push_back(validUtf8(Result.Tests[Test].Name));
    return Tests;
  };
  const auto WriteCause = [&](const SelectionCause &Cause) {
    Json.value(json::Object{{"file", validUtf8(Cause.Path)},
                            {"line", Cause.Line},
                            {"function", validUtf8(Cause.Function)},
                            {"reason", Cause.Reason},
                            {"selects_all", Cause.SelectsAll},
                            {"tests", NamesOf(Cause.Tests)}});
  };
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("items", Result.Items);
    Json.attribute("items_of_no_test", Result.ItemsOfNoTest);
    Json.attributeArray("tests", [&] {
      for (const ChosenTest &Test : Result.Tests)
        Json.value(json::Object{{"name", validUtf8(Test.Name)},
                                {"items", Test.Covers},
                                {"own_items", Test.CoversAlone},
                                {"within", NamesOf(Test.Outer)},
                                {"doubt", Test.Doubt.empty() ? json::Value(nullptr) : Test.Doubt}});
    });
    Names("small_set", &ChosenTest::InSmallSet, true);
    Names("redundant", &ChosenTest::InSmallSet, false);
    if (Result.HasDiff) {
      Json.attribute("selects_all", Result.SelectsAll);
      Names("affected", &ChosenTest::IsAffected, true);
      Json.attributeArray("changes", [&] { for_each(Result.Causes, WriteCause); });
    }
    writeGapsJson(Json, Result.Gaps);
    writeProvenanceJson(Json, From);
  });
  Out << '\n';
}

} // namespace ct
