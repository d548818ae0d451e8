#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

using namespace llvm;

namespace ct {

constexpr size_t MostNamesInALine = 8;
constexpr size_t MostExcludedInText = 20;
/// A comment on a pull request holds 65,536 characters on GitHub.
constexpr size_t MostGapsInMarkdown = 30;

constexpr std::pair<Figures, StringLiteral> FigureNames[] = {
    {figure::Function, "function"}, {figure::Statement, "statement"}, {figure::Line, "line"},
    {figure::Decision, "decision"}, {figure::Condition, "condition"}, {figure::MCDC, "mcdc"},
    {figure::Call, "call"},         {figure::Memory, "memory"},       {figure::Tasks, "tasks"},
    {figure::Profile, "profile"}};

static std::string joinParts(std::vector<std::string> Parts) {
  erase(Parts, "");
  return join(Parts, ": ");
}

std::string placeOf(const Gap &G) { return G.Line ? G.File + ":" + utostr(G.Line) : G.File; }

std::string reasonOf(const Gap &G) {
  if (G.Names.empty())
    return G.Reason;
  return G.Reason + " (" + join(ArrayRef(G.Names).take_front(MostNamesInALine), ", ") +
         (G.Names.size() > MostNamesInALine ? ", ...)" : ")");
}

static std::string sentenceOf(const Gap &G) {
  return joinParts({G.What, reasonOf(G)}) +
         (G.IsExempt && kindOf(G).Weighs != GapKind::AskedFor ? " (accepted)" : "");
}

std::string describe(const Gap &G) {
  return joinParts({placeOf(G), sentenceOf(G)}) + " [" + kindOf(G).Name.str() + "]";
}

ArrayRef<Gap> takeOneKind(ArrayRef<Gap> &Gaps) {
  const ArrayRef<Gap> Taken = Gaps.take_while([&](const Gap &G) { return G.Kind == Gaps[0].Kind; });
  Gaps = Gaps.drop_front(Taken.size());
  return Taken;
}

std::string summarise(ArrayRef<Gap> Gaps) {
  std::vector<std::string> Counts;
  while (!Gaps.empty()) {
    const GapKind &Kind = kindOf(Gaps[0]);
    uint64_t Count = 0;
    for (const Gap &G : takeOneKind(Gaps))
      Count += G.Count;
    Counts.push_back(plural(Count, Kind.Noun) + Kind.Rest.str());
  }
  return join(Counts, ", ");
}

/// Each once, with all its lines: a macro that is left out may be used hundreds of times.
static std::vector<std::string> itemsOf(ArrayRef<Gap> Gaps) {
  MapVector<std::string, std::vector<const Gap *>, StringMap<unsigned>> Alike;
  for (const Gap &G : Gaps)
    Alike[G.File + '\0' + sentenceOf(G)].push_back(&G);
  std::vector<std::string> Items;
  for (const auto &All : make_second_range(Alike)) {
    std::string &Item = Items.emplace_back(joinParts({placeOf(*All[0]), sentenceOf(*All[0])}));
    const auto LineOf = [](const Gap *G) { return utostr(G->Line); };
    if (All.size() > 1)
      Item += " (also at " + join(map_range(drop_begin(All), LineOf), ", ") + ")";
  }
  return Items;
}

/// One line for each folder and reason, with the folders as deep as few lines allow.
static std::vector<std::string> foldersOf(ArrayRef<Gap> Gaps) {
  using Groups = std::map<std::pair<StringRef, StringRef>, std::set<StringRef>>;
  const auto AtDepth = [&](size_t Depth) {
    Groups Files;
    for (const Gap &G : Gaps) {
      StringRef Rest = G.File;
      for (size_t Level = 0; Level < Depth && Rest.contains('/'); ++Level)
        Rest = Rest.split('/').second;
      Files[{StringRef(G.File).drop_back(Rest.size()), G.Reason}].insert(G.File);
    }
    return Files;
  };
  size_t Depth = 0;
  for (const Gap &G : Gaps)
    Depth = std::max(Depth, StringRef(G.File).count('/'));
  while (Depth > 1 && AtDepth(Depth).size() > MostExcludedInText)
    --Depth;
  std::vector<std::string> Items;
  for (const auto &[Key, Files] : AtDepth(Depth))
    Items.push_back(
        joinParts({Key.first.empty() ? "./" : Key.first.str(),
                   plural(Files.size(), "file") + ", in whole or in part", Key.second.str()}));
  Items.emplace_back("JSON and HTML list each file.");
  return Items;
}

/// An application that leaves out its kernel and libraries has hundreds of such files.
static std::vector<std::string> textItemsOf(ArrayRef<Gap> Gaps) {
  std::vector<Gap> OfFiles, Others;
  for (const Gap &G : Gaps)
    (G.Kind == Gap::Excluded && !G.Line && !G.File.empty() ? OfFiles : Others).push_back(G);
  if (OfFiles.size() <= MostExcludedInText)
    return itemsOf(Gaps);
  std::vector<std::string> Items = itemsOf(Others);
  append_range(Items, foldersOf(OfFiles));
  return Items;
}

void writeGapsText(raw_ostream &Out, ArrayRef<Gap> Gaps) {
  while (!Gaps.empty()) {
    Out << '\n' << kindOf(Gaps[0]).Title << ". " << kindOf(Gaps[0]).Meaning << '\n';
    for (const std::string &Item : textItemsOf(takeOneKind(Gaps)))
      Out << "  " << printable(Item) << '\n';
  }
}

void writeGapsMarkdown(raw_ostream &Out, ArrayRef<Gap> Gaps) {
  while (!Gaps.empty()) {
    Out << "\n### " << kindOf(Gaps[0]).Title << "\n\n" << kindOf(Gaps[0]).Meaning << "\n\n";
    const std::vector<std::string> Items = itemsOf(takeOneKind(Gaps));
    for (const std::string &Item : ArrayRef(Items).take_front(MostGapsInMarkdown))
      Out << "- " << escapeMarkdown(Item) << '\n';
    if (Items.size() > MostGapsInMarkdown)
      Out << "\nAnd " << Items.size() - MostGapsInMarkdown << " more; see the full report.\n";
  }
}

static void writeGapFields(json::OStream &Json, const Gap &G) {
  Json.attribute("kind", kindOf(G).Name);
  Json.attribute("file", validUtf8(G.File));
  Json.attribute("line", G.Line);
  Json.attribute("what", validUtf8(G.What));
  Json.attribute("reason", validUtf8(G.Reason));
  Json.attribute("count", G.Count);
  Json.attribute("names", json::Array(map_range(G.Names, validUtf8)));
  Json.attributeArray("affects", [&] {
    for (const auto &[Figure, Name] : FigureNames)
      if (G.Affects & Figure)
        Json.value(Name);
  });
  Json.attribute("accepted", weightOf(G) < GapKind::Unasked);
}

void writeGapsJson(json::OStream &Json, ArrayRef<Gap> Gaps) {
  Json.attributeArray("gaps", [&] {
    for (const Gap &G : Gaps)
      Json.object([&] { writeGapFields(Json, G); });
  });
}

void writeGapsXml(raw_ostream &Out, ArrayRef<Gap> Gaps) {
  for (const Gap &G : Gaps) {
    // A comment may not hold two hyphens in a row.
    std::string Text = escapeXml(describe(G));
    for (size_t At = Text.find("--"); At != std::string::npos; At = Text.find("--", At))
      Text.replace(At, 1, "&#45;");
    Out << "<!-- " << Text << " -->\n";
  }
}

} // namespace ct
