// Copies a live stream to a capture, and says how it is going.
#ifndef CT_ANALYZER_SERVER_RECEIVE_H
#define CT_ANALYZER_SERVER_RECEIVE_H

#include "analyzer/server/ByteSource.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

class LiveView;

/// From now on SIGINT, SIGTERM and SIGHUP only make `wasInterrupted` true.
void catchInterrupts();
bool wasInterrupted();

/// Runs until the stream ends, SIGINT, SIGTERM or SIGHUP arrives, or nothing has come for
/// `IdleSeconds` (0 for no limit). Bytes are written as they come; a file already at `Path` is
/// replaced only when the first one has. Fails if none did. `Live` may be null.
llvm::Error receive(ByteSource &Source, llvm::StringRef Path, double IdleSeconds,
                    llvm::raw_ostream &Status, LiveView *Live);

} // namespace ct

#endif
