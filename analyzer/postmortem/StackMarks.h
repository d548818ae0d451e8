// Finds in a halted target's RAM what ct_write_stacks would have sent.
#ifndef CT_ANALYZER_POSTMORTEM_STACKMARKS_H
#define CT_ANALYZER_POSTMORTEM_STACKMARKS_H

#include "analyzer/postmortem/Firmware.h"

namespace ct {

/// `Read` gives nothing for a place that cannot be read. That stack has no mark, and a caveat.
void writeStacks(FrameWriter &Frames, const Firmware &Program,
                 llvm::function_ref<std::optional<std::string>(Variable)> Read);

} // namespace ct

#endif
