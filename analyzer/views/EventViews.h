// What the views on events share.
#ifndef CT_ANALYZER_VIEWS_EVENTVIEWS_H
#define CT_ANALYZER_VIEWS_EVENTVIEWS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/gaps/EventGaps.h"
#include "analyzer/input/Inputs.h"
#include "analyzer/views/SharedOptions.h"
#include "analyzer/views/View.h"
#include "llvm/ADT/STLExtras.h"
#include <memory>

namespace ct {

template <typename Writer> struct Format {
  llvm::StringLiteral Name;
  Writer *Write;
};

/// That of the format which --format asks for; the first is the default.
template <typename Writer, size_t Count>
llvm::Expected<Writer *> chooseWriter(const Format<Writer> (&Formats)[Count]) {
  std::vector<llvm::StringRef> Names;
  for (const Format<Writer> &F : Formats)
    Names.push_back(F.Name);
  llvm::Expected<llvm::StringRef> Name = chooseFormat(Names);
  if (!Name)
    return Name.takeError();
  return Formats[llvm::find(Names, *Name) - Names.begin()].Write;
}

/// A reader that is set up as --elf and --rtos-map say.
llvm::Expected<std::unique_ptr<EventReader>> makeEventReader(const Inputs &In);

/// All that the figures `Shown` leave out, with `More` that their analyses have found.
std::vector<Gap> gatherEventGaps(const Inputs &In, const Recording &Events, Figures Shown,
                                 const FileChoice &Files, std::vector<Gap> More);

/// The inputs of a view that needs only events, and can do without a database.
class EventInputs {
public:
  explicit EventInputs(Figures Shown, const FileOptions *Choice = nullptr)
      : Shown(Shown), Choice(Choice) {}

  llvm::Error open();
  const Inputs &inputs() const { return *In; }
  const FileChoice &files() const { return Files; }
  /// Analyses join it between open() and read().
  EventReader &reader() { return *Reader; }
  llvm::Error read() { return In->read({Reader.get()}); }
  void warn(const llvm::Twine &Message) { In->warn(Message); }

  /// After read(), and before a writer ends.
  void gatherGaps(std::vector<Gap> More = {});
  llvm::ArrayRef<Gap> gaps() const { return Reader->recording().Gaps; }
  /// For a format that has no place for them.
  void warnOfGaps();
  /// On standard error, after the report, where a long one does not push them out of sight.
  void printWarnings() const;

  /// All the steps, for a view that runs one analysis and writes its result as --format says.
  template <typename AnalysisType, typename Writer, size_t Count, typename Result>
  llvm::Error report(const Format<Writer> (&Formats)[Count], Result &Found) {
    llvm::Expected<Writer *> Write = chooseWriter(Formats);
    if (!Write)
      return Write.takeError();
    if (llvm::Error Failure = open())
      return Failure;
    AnalysisType Analyse(*Reader);
    if (llvm::Error Failure = read())
      return Failure;
    Found = Analyse.finish();
    return write(*Write, Found, gapsOf(Found, Reader->recording()));
  }

  /// The last of those steps. `More` are the gaps of the result itself.
  template <typename Writer, typename Result>
  llvm::Error write(Writer *Write, const Result &Found, std::vector<Gap> More) {
    gatherGaps(std::move(More));
    llvm::Error Failure = writeReport([&](llvm::raw_ostream &Out) {
      Write(Out, Found, Reader->recording());
      writeGaps(Out);
      return llvm::Error::success();
    });
    printWarnings();
    return Failure;
  }

private:
  void writeGaps(llvm::raw_ostream &Out);

  Figures Shown;
  const FileOptions *Choice;
  FileChoice Files;
  std::optional<Inputs> In;
  std::unique_ptr<EventReader> Reader;
};

} // namespace ct

#endif
