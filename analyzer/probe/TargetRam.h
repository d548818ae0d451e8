// The runtime's variables in a halted target, and whether start-up has cleared them.
#ifndef CT_ANALYZER_PROBE_TARGETRAM_H
#define CT_ANALYZER_PROBE_TARGETRAM_H

#include "analyzer/postmortem/TargetData.h"
#include "analyzer/probe/HaltedCore.h"

namespace ct {

class TargetRam {
public:
  using Contents = std::vector<std::string>;

  TargetRam(GdbClient &Client, const ProgramFile &Program, HaltedCore &Core)
      : Client(Client), Program(Program), Core(Core) {}

  /// The bytes of each place. They are read twice, and the core must not have moved.
  llvm::Expected<Contents> read(llvm::ArrayRef<Variable> Places);
  /// Frees a core's blocks before this one, and says that so many of its bytes were taken too.
  llvm::Error setSent(uint32_t Core, uint32_t Block, uint32_t Bytes);
  /// Its clocks then stop with the cores.
  bool isEmulated() const { return Client.isQemu(); }
  /// Closes the newest block and frees them all, as ct_drain would. Returns whether it could.
  llvm::Expected<bool> freeEvents(const RecorderState &State);
  /// Empty unless there is some text at `Address`.
  llvm::Expected<std::string> readText(uint64_t Address);

  /// Why the counters cannot be believed as they stand; empty if they can.
  /// `InHaste`, once they were seen to be cleared, only the first and last guard are read.
  llvm::Expected<std::string> doubt(bool InHaste = false);
  /// At the reset entry. Nothing of an earlier run can then pass for this one's.
  llvm::Error markAsUncleared();
  /// Says that the core cannot pass the reset entry unseen.
  void watchResets() { SeesResets = true; }
  /// Whether the counters are meant to outlive a reset.
  bool keepsCounters() const;
  /// Zero unless ct_start has signed the RAM of this build.
  llvm::Expected<ct_signature> signature();

private:
  llvm::Error writeWord(uint64_t Address, uint32_t Value);
  llvm::Expected<std::string> doubtOfGuards(bool InHaste);
  llvm::Error unreadable() const;
  std::string encode(uint64_t Value, size_t Size) const;
  llvm::Expected<std::optional<Contents>> tryRead(llvm::ArrayRef<Variable> Places);
  /// Places that lie close together take one packet, with what is between them written back.
  llvm::Expected<bool> fill(llvm::ArrayRef<Variable> Places, char Byte);

  GdbClient &Client;
  const ProgramFile &Program;
  HaltedCore &Core;
  bool SeesResets = false;
  bool BeganClean = false; ///< We saw this run begin, and its counters were zero then.
  bool HasRun = false;     ///< We have seen it past its start-up.
};

} // namespace ct

#endif
