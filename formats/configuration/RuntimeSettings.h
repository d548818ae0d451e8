// How ct-cc is to build the runtime for a board.
#ifndef CT_FORMATS_CONFIGURATION_RUNTIMESETTINGS_H
#define CT_FORMATS_CONFIGURATION_RUNTIMESETTINGS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace ct {

/// The setters take a value as the user wrote it, and their errors name no place.
struct RuntimeSettings {
  /// The macros of runtime/src/ct_config.h. A name may end in its parameters.
  std::map<std::string, std::string> Macros;
  std::vector<std::string> Headers;
  std::string Port;       ///< A shipped port's name, or the absolute path of a folder.
  std::string TicksClock; ///< The function that is to start with ct_clock_tick().

  llvm::Error setClock(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setClockRate(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setClockBits(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setClockTick(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setBufferBytes(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setFlightRecorder(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setCores(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setCoreId(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error setPort(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error addMacro(llvm::StringRef Value, llvm::StringRef Base);
  llvm::Error addHeader(llvm::StringRef Value, llvm::StringRef Base);

  /// Takes what is not set here.
  void fillFrom(const RuntimeSettings &Other);
  /// Whether the program is meant to call ct_clock_tick.
  bool needsTicks() const;
  auto operator<=>(const RuntimeSettings &) const = default;
};

} // namespace ct

#endif
