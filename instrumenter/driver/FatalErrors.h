// What LLVM would abort on ends the tool with a message instead.
#ifndef CT_INSTRUMENTER_DRIVER_FATALERRORS_H
#define CT_INSTRUMENTER_DRIVER_FATALERRORS_H

namespace ct {

/// From now on, running out of memory or of threads exits with status 2.
void reportFatalErrorsAs(const char *Tool);

} // namespace ct

#endif
