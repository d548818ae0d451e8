#include "instrumenter/source/SourceMap.h"
#include "formats/support/Files.h"
#include "instrumenter/source/Alignment.h"
#include "instrumenter/source/Exemptions.h"
#include "instrumenter/source/LineMarkers.h"
#include "instrumenter/source/RemovedBranches.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

struct KnownFile {
  std::string Absolute, Relative; ///< With no link in them.
  std::string Reached;
  StringRef Charset;
  std::optional<OriginalFile> Content;
  std::optional<uint32_t> Number; ///< In files().

  const OriginalFile &content() { return Content ? *Content : Content.emplace(Absolute, Charset); }
};

struct MappedPassage : Passage {
  KnownFile *File = nullptr;
  bool FollowsLineDirective = false; ///< File is the one that it names, not the one it stands in.
  bool System = false;
  std::optional<std::vector<AlignedToken>> Tokens;
};

/// The first and last of some written tokens.
using WrittenRange = std::pair<unsigned, unsigned>;

/// What was written for `Part` of `All`, unless that would take in more or less than `Part`.
std::optional<WrittenRange> writtenTogether(ArrayRef<AlignedToken> All,
                                            ArrayRef<AlignedToken> Part) {
  std::vector<WrittenRange> Ranges;
  for (const AlignedToken &Token : Part) {
    if (!Token.From)
      return std::nullopt;
    Ranges.emplace_back(Token.From->First, Token.From->Last);
  }
  sort(Ranges);
  WrittenRange Whole = Ranges.front();
  for (const WrittenRange &Range : Ranges) {
    if (Range.first > Whole.second + 1)
      return std::nullopt;
    Whole.second = std::max(Whole.second, Range.second);
  }
  const auto Inside = [&](const AlignedToken &Token) {
    return Token.From && Token.From->First >= Whole.first && Token.From->Last <= Whole.second;
  };
  const AlignedToken *Begin = Part.begin(), *End = Part.end();
  // The parentheses around a macro's body do not make it another expression.
  for (; Begin != All.begin() && End != All.end(); --Begin, ++End)
    if (Begin[-1].Token.Text != "(" || End->Token.Text != ")" || !Inside(Begin[-1]))
      break;
  if ((Begin != All.begin() && Inside(Begin[-1])) || (End != All.end() && Inside(*End)))
    return std::nullopt;
  return Whole;
}

void appendToken(std::string &Line, StringRef Token, bool SpaceBefore) {
  if (SpaceBefore && !Line.empty())
    Line += ' ';
  for (StringRef Rest = Token; !Rest.empty();) {
    StringRef Piece = Rest.take_front(Rest.find_first_of("\r\n"));
    const bool Breaks = Piece.size() < Rest.size();
    Rest = Rest.drop_front(Piece.size()).ltrim("\r\n");
    const bool Spliced = Breaks && Piece.consume_back("\\");
    Line += Piece;
    if (Breaks && !Spliced)
      Line += ' ';
  }
}

} // namespace

struct SourceMap::State {
  StringRef Text;
  LineIndex Lines;
  ProjectFiles Project;
  std::vector<std::string> LeftOutMacros;
  std::vector<LineMarker> Markers;
  std::vector<unsigned> UncountedBreaks; ///< The offsets of line ends that start no new line.
  MacroTable Macros;
  StringMap<KnownFile> Files;
  StringMap<KnownFile *> Spellings;
  std::vector<KnownFile *> Located;
  std::vector<MappedPassage> Passages;

  void readDirective(ArrayRef<TextToken> Directive) {
    const StringRef Name = directiveName(Directive);
    if (Directive.size() > 2 && (Name == "define" || Name == "undef"))
      Macros.record(Directive[2].Text, Directive[0].Offset,
                    Name == "undef" ? "" : Text.slice(Directive[2].Offset, Directive.back().end()));
    else if (std::optional<LineMarker> Marker = parseLineMarker(Directive))
      Markers.push_back(std::move(*Marker));
  }

  /// Clang makes up for the lines of a raw string as if it had not printed them.
  void readToken(const TextToken &Token) {
    if (Token.Kind != TokenKind::Literal || !Token.Text.contains('\n') ||
        !Macros.find("__clang__", Token.Offset))
      return;
    for (unsigned At = Token.Offset; At < Token.end(); ++At)
      if (Text[At] == '\n')
        UncountedBreaks.push_back(At);
  }

  KnownFile &file(const std::string &Path) {
    KnownFile *&Spelled = Spellings[Path];
    if (Spelled)
      return *Spelled;
    const std::string Real = realPath(Path, Project.Directory);
    const auto [Entry, IsNew] = Files.try_emplace(Real);
    if (IsNew)
      Entry->second = {Real, relativePath(Real, Project.Root),
                       absolutePath(Path, Project.Directory), Project.Charset};
    return *(Spelled = &Entry->second);
  }

  static bool isUnder(const KnownFile &File, ArrayRef<std::string> Folders) {
    return any_of(Folders, [&](StringRef Folder) {
      return isWithin(File.Absolute, Folder) || isWithin(File.Reached, Folder);
    });
  }

  /// The pragma that CMake puts in a precompiled header marks all that it includes, and so does a
  /// library's header that includes the project's configuration.
  bool isLibraryHeader(const Passage &Found, const KnownFile &File, bool IncluderIsOne) const {
    if (!Found.EnteredAsSystem || !Found.IncludedBySystemText || Project.CompilerFolders.empty())
      return Found.EnteredAsSystem;
    return isUnder(File, Project.CompilerFolders) || isUnder(File, Project.SystemFolders) ||
           (IncluderIsOne && !isWithin(File.Absolute, Project.Root));
  }

  void mapPassages() {
    const bool MarksSystem = any_of(Markers, [](const LineMarker &M) { return M.System; });
    std::vector<bool> Libraries; // Of the files that are open.
    for (const Passage &Found : findPassages(Markers, Text.size())) {
      // `#line 7 "parser.y"` leads to that file, if it is there to be shown.
      const bool Renamed = Found.Path != Found.Reading;
      const bool Follow =
          Renamed && sys::fs::is_regular_file(absolutePath(Found.Path, Project.Directory));
      KnownFile &File = file(Follow ? Found.Path : Found.Reading);
      Libraries.resize(Found.Depth);
      Libraries.push_back(isLibraryHeader(Found, File, Found.Depth && Libraries.back()));
      bool System =
          Libraries.back() || (Found.HasSystemText && File.content().DeclaresSystemHeader);
      // Some compilers mark no header as a system header.
      System |= !MarksSystem && !isWithin(File.Absolute, Project.Root) &&
                (isWithin(File.Absolute, "/usr") || isUnder(File, Project.CompilerFolders));
      if (System && !isUnder(File, Project.CompilerFolders))
        System = !Project.IsAskedFor({File.Absolute, File.Reached});
      Passages.push_back({Found, &File, Follow, System});
    }
  }

  MappedPassage &passageAt(unsigned Offset) {
    const auto Begun = [&](const MappedPassage &P) { return P.Begin <= Offset; };
    return partition_point(Passages, Begun)[-1];
  }

  unsigned markedLine(unsigned Offset) const {
    const auto After =
        partition_point(Markers, [&](const LineMarker &M) { return M.Offset < Offset; });
    const auto Counted = [&](unsigned At) {
      return Lines.lineOf(At) -
             unsigned(lower_bound(UncountedBreaks, At) - UncountedBreaks.begin());
    };
    return After == Markers.begin()
               ? Counted(Offset)
               : After[-1].Line + Counted(Offset) - Counted(After[-1].Offset) - 1;
  }

  ArrayRef<AlignedToken> tokens(MappedPassage &In) {
    if (In.Tokens)
      return *In.Tokens;
    std::vector<AlignedToken> &Tokens = In.Tokens.emplace();
    unsigned Line = 0;
    const auto Add = [&](TextToken Token) {
      Token.Offset += In.Begin;
      const bool StartsLine =
          Tokens.empty() || Text.slice(Tokens.back().Token.end(), Token.Offset).contains('\n');
      if (StartsLine && In.FollowsLineDirective)
        Line = markedLine(Token.Offset);
      else if (StartsLine)
        Line = In.File->content().trueLine(In.Path, In.Reading, markedLine(Token.Offset), Line);
      Tokens.push_back({Token, Line, StartsLine, std::nullopt});
    };
    scanText(Text.slice(In.Begin, In.End), {.OnToken = Add});
    alignTokens(Tokens, In.File->content(), Macros, LeftOutMacros);
    return Tokens;
  }

  /// Those of the passage at `Begin` that overlap [Begin, End).
  ArrayRef<AlignedToken> tokens(unsigned Begin, unsigned End) {
    const ArrayRef<AlignedToken> All = tokens(passageAt(Begin));
    const auto *First = partition_point(All, [&](auto &T) { return T.Token.end() <= Begin; });
    const auto *Last = partition_point(All, [&](auto &T) { return T.Token.Offset < End; });
    return {First, std::max(First, Last)};
  }

  std::optional<WrittenRange> written(unsigned Begin, unsigned End) {
    MappedPassage &In = passageAt(Begin);
    const ArrayRef<AlignedToken> Part = tokens(Begin, End);
    return Part.empty() || End > In.End ? std::nullopt : writtenTogether(tokens(In), Part);
  }

  uint32_t number(KnownFile &File) {
    if (!File.Number) {
      File.Number = Located.size();
      Located.push_back(&File);
    }
    return *File.Number;
  }

  Location place(KnownFile &File, unsigned WrittenToken) {
    const OriginalFile &Content = File.content();
    const unsigned Offset = Content.Tokens[WrittenToken].Offset;
    return {number(File), Content.Lines.lineOf(Offset), Content.Lines.columnOf(Offset)};
  }
};

SourceMap::SourceMap(StringRef Text, ProjectFiles Project, ArrayRef<std::string> LeftOutMacros)
    : Self(new State{Text, LineIndex(Text), std::move(Project), LeftOutMacros}) {
  scanText(Text,
           {.OnToken = [&](const TextToken &Token) { Self->readToken(Token); },
            .OnDirective = [&](ArrayRef<TextToken> Directive) { Self->readDirective(Directive); },
            .SkipsPlainLines = true});
  Self->mapPassages();
}

SourceMap::~SourceMap() = default;

bool SourceMap::inSystemHeader(unsigned Offset) const { return Self->passageAt(Offset).System; }

StringRef SourceMap::pathAt(unsigned Offset) const {
  return Self->passageAt(Offset).File->Relative;
}

FileNames SourceMap::namesAt(unsigned Offset) const {
  const KnownFile &File = *Self->passageAt(Offset).File;
  return {File.Absolute, File.Reached};
}

std::pair<unsigned, unsigned> SourceMap::passageAround(unsigned Offset) const {
  const MappedPassage &Around = Self->passageAt(Offset);
  return {Around.Begin, Around.End};
}

std::vector<FileNames> SourceMap::ownFiles() const {
  std::vector<FileNames> Own;
  for (const MappedPassage &Each : Self->Passages)
    if (!Each.System && !Each.Reading.empty())
      Own.push_back({Each.File->Absolute, Each.File->Reached});
  return Own;
}

bool SourceMap::mayBeFileMacro(unsigned Offset, StringRef Path) const {
  const StringRef Name = sys::path::filename(Path);
  return Name == sys::path::filename(Self->passageAt(Offset).Path) ||
         (!Self->Markers.empty() && Name == sys::path::filename(Self->Markers.front().Path));
}

std::vector<SourceMap::FileRead> SourceMap::filesRead() const {
  MapVector<const KnownFile *, FileRead> Read;
  for (const auto [Index, Each] : enumerate(Self->Passages)) {
    const KnownFile &File = Self->file(Each.Reading);
    FileRead &Entry = Read[&File];
    Entry.Names = {File.Absolute, File.Reached};
    Entry.IsOwn |= !Each.System;
    Entry.Passages.push_back(Index);
    if (Each.File != &File) {
      FileRead &Named = Read[Each.File];
      Named.Names = {Each.File->Absolute, Each.File->Reached};
      Named.IsOwn |= !Each.System;
      Named.IsNamedByAnother = true;
    }
  }
  std::vector<FileRead> Files;
  for (auto &[File, Entry] : Read)
    if (Entry.IsOwn || !State::isUnder(*File, Self->Project.CompilerFolders))
      Files.push_back(std::move(Entry));
  return Files;
}

std::vector<PrintedLines> SourceMap::printedLines(const FileRead &File) const {
  std::vector<PrintedLines> All;
  for (size_t Index : File.Passages) {
    const Passage &In = Self->Passages[Index];
    const StringRef Text = Self->Text.slice(In.Begin, In.End);
    PrintedLines &Lines = All.emplace_back(PrintedLines{In.Path == In.Reading ? "" : In.Path});
    size_t LineEnd = 0;
    const auto Add = [&](const TextToken &Token) {
      if (Token.Offset < LineEnd)
        return;
      Lines.Numbers.push_back(Self->markedLine(In.Begin + Token.Offset));
      LineEnd = Text.find('\n', Token.Offset);
    };
    scanText(Text, {.OnToken = Add});
  }
  return All;
}

MacroTable &SourceMap::macros() { return Self->Macros; }

std::string SourceMap::describe(unsigned Offset) const {
  return Place{pathAt(Offset).str(), Self->markedLine(Offset)}.text();
}

Location SourceMap::locate(unsigned Offset) {
  KnownFile &File = *Self->passageAt(Offset).File;
  const ArrayRef<AlignedToken> Token = Self->tokens(Offset, Offset + 1);
  if (!Token.empty() && Token.front().From)
    return Self->place(File, Token.front().From->First);
  const unsigned Line = Token.empty() ? Self->markedLine(Offset) : Token.front().Line;
  return {Self->number(File), std::max(1U, Line), 1};
}

Place SourceMap::placeOf(unsigned Offset) {
  const Location At = locate(Offset);
  return {pathAt(Offset).str(), At.Line, At.Column};
}

Location SourceMap::locate(unsigned Begin, unsigned End) {
  if (const std::optional<WrittenRange> Written = Self->written(Begin, End))
    return Self->place(*Self->passageAt(Begin).File, Written->first);
  return locate(Begin);
}

std::string SourceMap::spelling(unsigned Begin, unsigned End) {
  std::string Line;
  if (const std::optional<WrittenRange> Written = Self->written(Begin, End)) {
    const std::vector<TextToken> &Tokens = Self->passageAt(Begin).File->content().Tokens;
    for (unsigned I = Written->first; I <= Written->second; ++I)
      appendToken(Line, Tokens[I].Text, Tokens[I].SpaceBefore);
    return Line;
  }
  End = std::min<size_t>(End, Self->Text.size());
  for (unsigned At = Begin; At < End; At = Self->passageAt(At).End)
    for (const AlignedToken &Token : Self->tokens(At, End))
      appendToken(Line, Token.Token.Text,
                  Token.From ? Token.From->SpaceBefore : Token.Token.SpaceBefore);
  return Line;
}

StringRef SourceMap::macroAround(unsigned Begin, unsigned End) {
  if (End > Self->passageAt(Begin).End || Self->written(Begin, End))
    return {};
  const ArrayRef<AlignedToken> Part = Self->tokens(Begin, End);
  if (Part.empty() || !Part.front().From || !Part.back().From ||
      Part.front().From->First != Part.back().From->First)
    return {};
  return Self->passageAt(Begin).File->content().Tokens[Part.front().From->First].Text;
}

StringRef SourceMap::leftOutMacro(unsigned Begin, unsigned End) {
  if (Self->LeftOutMacros.empty() || End > Self->passageAt(Begin).End)
    return {};
  ArrayRef<AlignedToken> Part = Self->tokens(Begin, End);
  if (Part.size() > 1 && Part.back().Token.Text == ";")
    Part = Part.drop_back();
  if (Part.empty() || !Part.front().From || !Part.front().From->LeftOutMacro)
    return {};
  const Origin &First = *Part.front().From;
  const auto SameUse = [&](const AlignedToken &Token) {
    return Token.From && Token.From->LeftOutUse == First.LeftOutUse;
  };
  return all_of(Part, SameUse) ? Self->LeftOutMacros[First.LeftOutMacro - 1] : StringRef();
}

std::vector<SourceFile> SourceMap::files() const {
  std::vector<SourceFile> Files;
  for (KnownFile *File : Self->Located)
    Files.push_back({File->Relative, File->content().Hash});
  return Files;
}

std::vector<std::string> SourceMap::reachedNames() const {
  std::vector<std::string> Names;
  for (KnownFile *File : Self->Located)
    Names.push_back(File->Reached);
  return Names;
}

std::vector<Exemption> SourceMap::exemptions(std::vector<Diagnostic> &Warnings,
                                             ArrayRef<ExemptionMarker> Markers) const {
  std::vector<Exemption> All;
  for (KnownFile *File : Self->Located)
    for (Exemption &Found : findExemptions(File->content(), File->Relative, Markers, Warnings)) {
      Found.File = *File->Number;
      All.push_back(std::move(Found));
    }
  return All;
}

} // namespace ct
