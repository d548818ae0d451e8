#include "instrumenter/source/Exemptions.h"
#include "instrumenter/source/ExemptionFields.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

enum class Extent { Line, Begin, End };

struct MarkerKind {
  StringRef Name;
  Extent Covers;
  bool OnlyDecisions = false;
  StringRef Closer = ""; ///< Of a region that it begins.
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

/// Where `Marker` stands in `Text`, and is not part of a longer word.
size_t findWholeMarker(StringRef Text, StringRef Marker) {
  const auto Joins = [](StringRef Left, StringRef Right) {
    return !Left.empty() && !Right.empty() && isMarkerLetter(Left.back()) &&
           isMarkerLetter(Right[0]);
  };
  size_t At = Text.find(Marker);
  while (At != StringRef::npos &&
         (Joins(Text.take_front(At), Marker) || Joins(Marker, Text.substr(At + Marker.size()))))
    At = Text.find(Marker, At + 1);
  return At;
}

class ExemptionReader {
public:
  ExemptionReader(const OriginalFile &File, StringRef Path, ArrayRef<ExemptionMarker> Markers,
                  std::vector<Diagnostic> &Warnings)
      : File(File), Path(Path), Warnings(Warnings) {
    for (const ExemptionMarker &M : Markers) {
      ProjectKinds.push_back(
          {M.Text, M.Closer.empty() ? Extent::Line : Extent::Begin, M.OnlyDecisions, M.Closer});
      if (!M.Closer.empty())
        ProjectKinds.push_back({M.Closer, Extent::End});
    }
  }

  std::vector<Exemption> read() {
    for (const OriginalFile::Comment &Comment : File.Comments) {
      if (Comment.Text.contains("_EXCL_") || Comment.Text.contains_insensitive("exempt"))
        readComment(Comment);
      readProjectMarker(Comment);
    }
    for (const auto &[Closer, Region] : Regions)
      warn(Region, formatv("is never closed, so it exempts nothing; add {0}", Closer));
    return std::move(Found);
  }

private:
  struct Marker {
    StringRef Word; ///< Within its comment.
    Exemption::Source From = Exemption::Comment;
    bool NeedsReason = false;
    unsigned Offset = 0;
    Exemption Says; ///< Without a reason if it has a mistake.
  };

  void readComment(const OriginalFile::Comment &Comment) {
    StringRef Rest = Comment.Text;
    while (!(Rest = Rest.drop_until(isMarkerLetter)).empty()) {
      const StringRef Word = Rest.take_while(isMarkerLetter);
      Rest = Rest.drop_front(Word.size());
      std::string Name = Word.lower();
      std::replace(Name.begin(), Name.end(), '_', '-');
      if (StringRef(Name).starts_with(OwnPrefix))
        readMarker(kindNamed(Name), {Word, Exemption::Comment, /*NeedsReason=*/true}, Comment);
      for (StringRef Prefix : ForeignPrefixes) {
        StringRef Suffix = Word.take_until([](char C) { return C == '-'; });
        // Exceptions make no outcomes here, so the markers for them have nothing to exempt.
        if (Suffix.consume_front(Prefix) && !Suffix.starts_with("EXCEPTION_BR_"))
          readMarker(kindNamed((ForeignPrefixes[0] + Suffix).str()), {Word, Exemption::LcovComment},
                     Comment);
      }
    }
  }

  /// The longest, since "NO COVERAGE END" holds "NO COVERAGE".
  void readProjectMarker(const OriginalFile::Comment &Comment) {
    const MarkerKind *Longest = nullptr;
    StringRef Word;
    for (const MarkerKind &Kind : ProjectKinds) {
      const size_t At = findWholeMarker(Comment.Text, Kind.Name);
      if (At != StringRef::npos && Kind.Name.size() > Word.size()) {
        Longest = &Kind;
        Word = Comment.Text.substr(At, Kind.Name.size());
      }
    }
    if (Longest)
      readMarker(Longest, {Word}, Comment);
  }

  static const MarkerKind *kindNamed(StringRef Name) {
    const auto *Kind = find_if(MarkerKinds, [&](const MarkerKind &K) { return K.Name == Name; });
    return Kind == std::end(MarkerKinds) ? nullptr : Kind;
  }

  void readMarker(const MarkerKind *Kind, Marker Mark, const OriginalFile::Comment &Comment) {
    const size_t Start = Mark.Word.data() - Comment.Text.data();
    Mark.Offset = Comment.Offset + Start;
    if (!Kind)
      return warn(Mark, "is not a known marker and exempts nothing; use ct-exempt, "
                        "ct-exempt-decision, or ct-exempt-begin and ct-exempt-end");
    if (Kind->Covers == Extent::End)
      return closeRegion(Kind->Name, Mark);
    if (Error Failure =
            readExemptionFields(Comment.Text.substr(Start + Mark.Word.size())).moveInto(Mark.Says))
      warn(Mark, "exempts nothing, as it " + toString(std::move(Failure)));
    else if (Mark.Says.Reason.empty() && Mark.NeedsReason)
      warn(Mark, formatv("gives no reason, so it exempts nothing; write '{0}: why'", Kind->Name));
    else if (Mark.Says.Reason.empty())
      Mark.Says.Reason = Mark.Word;
    Mark.Says.OnlyDecisions |= Kind->OnlyDecisions;
    if (Kind->Covers == Extent::Begin) {
      if (!Regions.emplace(Kind->Closer, Mark).second)
        warn(Mark, formatv("is inside another region and is ignored; close that one with {0}",
                           Kind->Closer));
      return;
    }
    const unsigned Line =
        Mark.From == Exemption::Comment ? lineMeantBy(Comment) : File.Lines.lineOf(Mark.Offset);
    add(Line, Line, Mark);
  }

  void closeRegion(StringRef Closer, const Marker &Mark) {
    const auto Region = Regions.find(Closer);
    if (Region == Regions.end())
      return warn(Mark, "closes no region; remove it, or mark where the region begins");
    const unsigned First = File.Lines.lineOf(Region->second.Offset);
    unsigned Last = File.Lines.lineOf(Mark.Offset);
    // For lcov, the line that closes a region is not part of it.
    if (Mark.From == Exemption::LcovComment && Last > First)
      --Last;
    add(First, Last, Region->second);
    Regions.erase(Region);
  }

  /// The line of the code beside a comment or, if it stands alone, of the code after it.
  unsigned lineMeantBy(const OriginalFile::Comment &Comment) const {
    const unsigned Line = File.Lines.lineOf(Comment.Offset);
    const unsigned Token = File.firstTokenFrom(Line);
    return Token < File.Tokens.size() ? File.lineOfToken(Token) : Line;
  }

  void add(unsigned First, unsigned Last, const Marker &Mark) {
    if (Mark.Says.Reason.empty())
      return;
    Exemption &E = Found.emplace_back(Mark.Says);
    E.FirstLine = First;
    E.LastLine = Last;
    E.From = Mark.From;
  }

  void warn(const Marker &Mark, const std::string &Text) {
    Place At{Path.str(), File.Lines.lineOf(Mark.Offset), File.Lines.columnOf(Mark.Offset)};
    Warnings.push_back({std::move(At), Diagnostic::Warning, Mark.Word.str() + " " + Text});
  }

  const OriginalFile &File;
  StringRef Path;
  std::vector<Diagnostic> &Warnings;
  std::vector<MarkerKind> ProjectKinds;
  std::map<StringRef, Marker> Regions; ///< That are open, by the marker that closes them.
  std::vector<Exemption> Found;
};

} // namespace

std::vector<Exemption> findExemptions(const OriginalFile &File, StringRef Path,
                                      ArrayRef<ExemptionMarker> Markers,
                                      std::vector<Diagnostic> &Warnings) {
  return ExemptionReader(File, Path, Markers, Warnings).read();
}

} // namespace ct
