#include "instrumenter/source/Exemptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

enum class Extent { Line, Begin, End };

struct MarkerKind {
  StringLiteral Name;
  Extent Covers;
  bool OnlyDecisions = false;
  StringLiteral Closer = ""; ///< Of a region that it begins.
};

constexpr StringLiteral OwnPrefix = "ct-exempt";

constexpr MarkerKind MarkerKinds[] = {
    {"ct-exempt", Extent::Line},
    {"ct-exempt-begin", Extent::Begin, false, "ct-exempt-end"},
    {"ct-exempt-end", Extent::End},
    {"ct-exempt-decision", Extent::Line, true},
    {"LCOV_EXCL_LINE", Extent::Line},
    {"LCOV_EXCL_START", Extent::Begin, false, "LCOV_EXCL_STOP"},
    {"LCOV_EXCL_STOP", Extent::End},
    {"LCOV_EXCL_BR_LINE", Extent::Line, true},
    {"LCOV_EXCL_BR_START", Extent::Begin, true, "LCOV_EXCL_BR_STOP"},
    {"LCOV_EXCL_BR_STOP", Extent::End},
};

/// gcovr reads the same markers under three prefixes.
constexpr StringLiteral ForeignPrefixes[] = {"LCOV_EXCL_", "GCOVR_EXCL_", "GCOV_EXCL_"};

bool isMarkerLetter(char C) { return isAlnum(C) || C == '_' || C == '-'; }

/// The rest of a comment as one line, without the stars that frame it.
std::string reasonIn(StringRef Rest) {
  Rest.consume_back("*/");
  SmallVector<StringRef> Words;
  for (StringRef Line : split(Rest.ltrim(" \t:-"), '\n'))
    SplitString(Line.trim(" \t\r*"), Words);
  return join(Words, " ");
}

class ExemptionReader {
public:
  ExemptionReader(const OriginalFile &File, StringRef Path, std::vector<Diagnostic> &Warnings)
      : File(File), Path(Path), Warnings(Warnings) {}

  std::vector<Exemption> read() {
    for (const OriginalFile::Comment &Comment : File.Comments)
      if (Comment.Text.contains("_EXCL_") || Comment.Text.contains_insensitive("exempt"))
        readComment(Comment);
    for (const auto &[Closer, Region] : Regions)
      warn(Region, formatv("is never closed, so it exempts nothing; add {0}", Closer));
    return std::move(Found);
  }

private:
  struct Marker {
    StringRef Word;
    unsigned Offset;
    std::string Reason;
  };

  void readComment(const OriginalFile::Comment &Comment) {
    StringRef Rest = Comment.Text;
    while (!(Rest = Rest.drop_until(isMarkerLetter)).empty()) {
      const StringRef Word = Rest.take_while(isMarkerLetter);
      Rest = Rest.drop_front(Word.size());
      const unsigned Offset = Comment.Offset + (Word.data() - Comment.Text.data());
      std::string Name = Word.lower();
      std::replace(Name.begin(), Name.end(), '_', '-');
      if (StringRef(Name).starts_with(OwnPrefix))
        readMarker(Name, {Word, Offset, reasonIn(Rest)}, Comment);
      for (StringRef Prefix : ForeignPrefixes) {
        StringRef Suffix = Word.take_until([](char C) { return C == '-'; });
        // Exceptions make no outcomes here, so the markers for them have nothing to exempt.
        if (!Suffix.consume_front(Prefix) || Suffix.starts_with("EXCEPTION_BR_"))
          continue;
        const std::string Reason = reasonIn(Rest);
        readMarker((ForeignPrefixes[0] + Suffix).str(),
                   {Word, Offset, Reason.empty() ? Word.str() : Reason}, Comment);
      }
    }
  }

  void readMarker(StringRef Name, const Marker &Mark, const OriginalFile::Comment &Comment) {
    const auto *Kind = find_if(MarkerKinds, [&](const MarkerKind &K) { return K.Name == Name; });
    if (Kind == std::end(MarkerKinds))
      return warn(Mark, "is not a known marker and exempts nothing; use ct-exempt, "
                        "ct-exempt-decision, or ct-exempt-begin and ct-exempt-end");
    if (Kind->Covers == Extent::End)
      return closeRegion(Kind->Name, Mark);
    if (Mark.Reason.empty())
      warn(Mark, formatv("gives no reason, so it exempts nothing; write '{0}: why'", Name));
    if (Kind->Covers == Extent::Begin) {
      if (!Regions.emplace(Kind->Closer, Mark).second)
        warn(Mark, formatv("is inside another region and is ignored; close that one with {0}",
                           Kind->Closer));
      return;
    }
    const unsigned Line =
        Name.starts_with(OwnPrefix) ? lineMeantBy(Comment) : File.Lines.lineOf(Mark.Offset);
    add(Line, Line, Kind->OnlyDecisions, Mark);
  }

  void closeRegion(StringRef Closer, const Marker &Mark) {
    const auto Region = Regions.find(Closer);
    if (Region == Regions.end())
      return warn(Mark, "closes no region; remove it, or mark where the region begins");
    const auto *Kind =
        find_if(MarkerKinds, [&](const MarkerKind &K) { return K.Closer == Closer; });
    const unsigned First = File.Lines.lineOf(Region->second.Offset);
    unsigned Last = File.Lines.lineOf(Mark.Offset);
    // For lcov, the line that closes a region is not part of it.
    if (!Closer.starts_with(OwnPrefix) && Last > First)
      --Last;
    add(First, Last, Kind->OnlyDecisions, Region->second);
    Regions.erase(Region);
  }

  /// The line of the code beside a comment or, if it stands alone, of the code after it.
  unsigned lineMeantBy(const OriginalFile::Comment &Comment) const {
    const unsigned Line = File.Lines.lineOf(Comment.Offset);
    const unsigned Token = File.firstTokenFrom(Line);
    return Token < File.Tokens.size() ? File.lineOfToken(Token) : Line;
  }

  void add(unsigned First, unsigned Last, bool OnlyDecisions, const Marker &Mark) {
    if (!Mark.Reason.empty())
      Found.push_back({0, First, Last, OnlyDecisions, Mark.Reason});
  }

  void warn(const Marker &Mark, const std::string &Text) {
    Place At{Path.str(), File.Lines.lineOf(Mark.Offset), File.Lines.columnOf(Mark.Offset)};
    Warnings.push_back({std::move(At), Diagnostic::Warning, Mark.Word.str() + " " + Text});
  }

  const OriginalFile &File;
  StringRef Path;
  std::vector<Diagnostic> &Warnings;
  std::map<StringRef, Marker> Regions; ///< That are open, by the marker that closes them.
  std::vector<Exemption> Found;
};

} // namespace

std::vector<Exemption> findExemptions(const OriginalFile &File, StringRef Path,
                                      std::vector<Diagnostic> &Warnings) {
  return ExemptionReader(File, Path, Warnings).read();
}

} // namespace ct
