#include "formats/capture/TagListing.h"
#include "formats/capture/ListingRows.h"
#include "formats/capture/PageReleaser.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

using namespace llvm;

namespace ct {
namespace {

constexpr size_t LongestPreamble = 64 << 10;
/// A serial line adds a few; a RAM dump has many.
constexpr size_t MostStrayZeros = 16;
constexpr unsigned MostWarnings = 20;
constexpr double PowersOfTen[FinestDecimals + 1] = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                    1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

/// How the listing's times become whole ticks, which only all of them together can tell.
struct TimeScale {
  std::optional<int> Unit; ///< Of the times that name none.
  int Decimals = 0;        ///< A tick is a second, or a plain number, over ten to this power.
  long double Earliest = 0;

  long double inBaseUnit(const WrittenTime &Time) const {
    return Time.Value / PowersOfTen[Time.Unit.value_or(Unit.value_or(0))];
  }
  uint64_t ticks(const WrittenTime &Time) const {
    long double Ticks = (inBaseUnit(Time) - Earliest) * PowersOfTen[Decimals];
    return static_cast<uint64_t>(std::round(std::clamp(Ticks, 0.0L, 0x1p63L)));
  }
};

std::optional<int> unitOfTitle(StringRef Title) {
  SmallVector<StringRef> Words;
  SplitString(Title, Words, " \t[]()_/");
  for (StringRef Word : Words)
    if (std::optional<int> Unit = parseTimeUnit(Word))
      return Unit;
  return std::nullopt;
}

/// Whether the cell is such as "1,250" or "12.000.000".
bool mayGroupThousands(StringRef Cell) {
  StringRef Head = Cell.take_while(isDigit), Groups = Cell.drop_front(Head.size());
  if (Head.empty() || Head.size() > 3 || Head.front() == '0' || Groups.empty() || Groups.size() % 4)
    return false;
  for (size_t I = 0; I < Groups.size(); ++I)
    if (I % 4 ? !isDigit(Groups[I]) : !StringRef(".,' ").contains(Groups[I]))
      return false;
  return true;
}

class ListingReader {
public:
  ListingReader(MemoryBuffer &File, StringRef Text, CaptureSink &Sink)
      : Path(File.getBufferIdentifier()), Text(Text), Pages(File), Sink(Sink) {}

  /// Settles the word size and the time scale.
  Error survey();
  void deliver();

private:
  void warn(const ListingRow &Row, const Twine &Cause);

  StringRef Path, Text;
  PageReleaser Pages;
  CaptureSink &Sink;
  RunInfo Info;
  TimeScale Scale;
  std::optional<ListingRow> AssumedSeconds;
  uint64_t Warnings = 0;
};

Error ListingReader::survey() {
  ListingRows Rows(Text);
  std::optional<ListingRow> Unreadable, Grouped, Fraction;
  bool HasTags = false, HasDecimalMark = false;
  long double Latest = 0;
  while (std::optional<ListingRow> Row = Rows.next()) {
    Pages.read(Row->Text.size());
    if (Row->Kind == ListingRow::Other || !Row->Value)
      continue;
    if (!std::exchange(HasTags, true))
      Scale.Unit = unitOfTitle(Rows.timeTitle());
    if (!isUInt<32>(*Row->Value))
      Info.WordBytes = 8;
    if (Row->Kind != ListingRow::Control || Row->Time.empty())
      continue;
    std::optional<WrittenTime> Time = parseTime(Row->Time.trim("[]: "));
    if (!mayGroupThousands(Row->Time))
      HasDecimalMark |= Time && Row->Time.find_first_of(".,") != StringRef::npos;
    else if (!Grouped)
      Grouped = Row;
    if (!Time) {
      Unreadable = Unreadable ? Unreadable : Row;
      continue;
    }
    Info.HasTimes = true;
    if (Time->Decimals && !Time->Unit && !Scale.Unit && !Fraction)
      Fraction = Row;
    Info.TicksPerSecond = Info.TicksPerSecond || Time->Unit || Scale.Unit || Fraction;
    Scale.Decimals =
        std::max(Scale.Decimals, Time->Decimals + Time->Unit.value_or(Scale.Unit.value_or(0)));
    Scale.Earliest = std::min(Scale.Earliest, Scale.inBaseUnit(*Time));
    Latest = std::max(Latest, Scale.inBaseUnit(*Time));
  }

  if (!HasTags)
    return errorIn(Path, "it holds no tag; each line of a tag listing needs C or D and a hex "
                         "value, such as 'C 0x2a500001'");
  if (Grouped && !HasDecimalMark && !(Scale.Unit && Grouped->Time.contains('.') && !Unreadable))
    return errorAt(
        Path, Grouped->Line, 0,
        "the time '" + Grouped->Time +
            "' may have a decimal mark or a thousands separator; save the times as "
            "plain whole numbers, or with a decimal point and a header like 'time [ms]'");
  if (Unreadable && !Info.HasTimes)
    return errorAt(Path, Unreadable->Line, 0,
                   "'" + Unreadable->Time + "' is no time; give a number, such as 150 or 1.5e-6");
  Scale.Decimals = std::min(Scale.Decimals, FinestDecimals);
  while (Scale.Decimals && (Latest - Scale.Earliest) * PowersOfTen[Scale.Decimals] > 0x1p63L)
    --Scale.Decimals;
  Info.TicksPerSecond *= PowersOfTen[Scale.Decimals];
  Info.HasStamps = false;
  AssumedSeconds = Fraction;
  return Error::success();
}

void ListingReader::warn(const ListingRow &Row, const Twine &Cause) {
  if (++Warnings <= MostWarnings)
    Sink.warning((Path + ":" + Twine(Row.Line) + ": " + Cause).str());
}

void ListingReader::deliver() {
  Sink.beginRun(Info);
  if (AssumedSeconds)
    warn(*AssumedSeconds, "times with a fraction are read as seconds; if they are not, name their "
                          "unit in a header, such as 'time [ms]'");
  ListingRows Rows(Text);
  uint64_t Ticks = 0;
  while (std::optional<ListingRow> Row = Rows.next()) {
    Pages.read(Row->Text.size());
    bool IsControl = Row->Kind == ListingRow::Control;
    if (Row->Kind == ListingRow::Other || !Row->Value || (IsControl && !isUInt<32>(*Row->Value))) {
      warn(*Row, "'" + Row->Text.take_front(60) +
                     "' is left out; a line holds C or D and a hex value, after an optional time");
      continue;
    }
    if (!IsControl) {
      Sink.dataTag(*Row->Value);
      continue;
    }
    if (std::optional<WrittenTime> Time =
            Info.HasTimes ? parseTime(Row->Time.trim("[]: ")) : std::nullopt)
      Ticks = Scale.ticks(*Time);
    else if (Info.HasTimes)
      warn(*Row, "'" + Row->Time.take_front(60) + "' is no time, so the one before is taken");
    Sink.controlTag(*Row->Value, Ticks, Row->Line);
  }
  if (Warnings > MostWarnings)
    Sink.warning((Path + ": " + Twine(Warnings - MostWarnings) + " more such lines").str());
  Sink.endRun();
}

} // namespace

bool looksLikeTagListing(StringRef Text) {
  std::string Storage;
  StringRef Start = decodeText(Text.take_front(LongestPreamble), Storage);
  if (Start.count('\0') > MostStrayZeros)
    return false;
  ListingRows Rows(Start);
  while (std::optional<ListingRow> Row = Rows.next())
    if (Row->Kind != ListingRow::Other && Row->Value)
      return true;
  return Rows.hasPortColumn();
}

Error readTagListing(MemoryBuffer &Listing, CaptureSink &Sink) {
  std::string Storage;
  ListingReader Reader(Listing, decodeText(Listing.getBuffer(), Storage), Sink);
  if (Error Failure = Reader.survey())
    return Failure;
  Reader.deliver();
  return Error::success();
}

} // namespace ct
