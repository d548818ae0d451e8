// Gives a file's frames without those that a console log repeats.
#ifndef CT_FORMATS_CAPTURE_REPEATFILTER_H
#define CT_FORMATS_CAPTURE_REPEATFILTER_H

#include "formats/capture/FrameScanner.h"
#include "formats/capture/PageReleaser.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <map>

namespace ct {

/// A frame, and what lay between it and the one before.
struct Arrival {
  std::optional<Frame> Content; ///< None at the end of the file.
  FramePlace At;
  std::vector<FramePlace> Damage;
  bool AfterOtherBytes = false;
  std::optional<FramePlace> Repeat; ///< Where lines began that were passed over.
  /// It was seen before, and its run cannot be told from a repeat of an earlier one.
  bool MayBeRepeat = false;
};

/// The fewest frames that are missing between two frames of one run that have numbers.
unsigned framesBetween(const Frame &Earlier, const Frame &Later);

/// Scrollback that is saved twice, or a log that is printed again, repeats lines. A board that
/// restarts may send the same lines too, so a frame is doubted only where it does not follow on.
class RepeatFilter {
public:
  explicit RepeatFilter(llvm::MemoryBuffer &File) : Scanner(File.getBuffer()), Pages(File) {}

  Arrival next();

private:
  /// What has been let through of one run.
  struct Trail {
    std::optional<uint32_t> Id, LastDump, LastBlock;
    std::map<uint32_t, std::pair<uint32_t, uint32_t>> LastParts; ///< Block and offset, by core.
    bool InDump = false;
    bool MayBeSpliced = false;
    bool IsUnproven = false; ///< It may be an earlier run again, and that has not been said yet.
    llvm::DenseSet<uint64_t> Slots;

    bool isContinuedBy(const Frame &Next) const;
    bool hasHoleFor(const Frame &Next) const;
    void add(const Frame &Next);
  };
  enum class Verdict { Repeat, SameRun, NewRun, UnprovenRun };

  Arrival &peek(size_t Index);
  bool admit(Arrival &Next);
  Verdict judge(const Arrival &Next);
  Verdict judgeHostedDump(const Frame &Next, const ct_begin_frame &Begin);
  Verdict judgeFirstDump();
  bool followsOn(const Arrival &Next) const;
  bool wasSeen(const Frame &Next) const;
  bool fillsHole(const Frame &Next) const;
  bool differsFromOpenRun(const Frame &Before, const Frame &Next) const;
  bool accept(const Frame &Next, Verdict Found);

  FrameScanner Scanner;
  PageReleaser Pages;
  std::deque<Arrival> Ahead;
  std::vector<Trail> Trails;
  size_t Open = 0;                      ///< Index into Trails.
  std::map<uint32_t, size_t> TrailOfId; ///< Only a hosted program gives each run its own ID.
  /// By hash: the last trail in which the very next frame was seen after it.
  llvm::DenseMap<uint64_t, std::optional<size_t>> Seen;
  std::optional<Frame> LastAccepted, LastScanned;
  bool InRepeat = false; ///< Of more than the last line.
};

} // namespace ct

#endif
