// What --by-test adds to a link: the glue for the test frameworks that the link holds.
#ifndef CT_INSTRUMENTER_DRIVER_TESTGLUE_H
#define CT_INSTRUMENTER_DRIVER_TESTGLUE_H

#include "formats/configuration/ProjectSettings.h"
#include "instrumenter/driver/board/LinkLine.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ct {

bool asksForTests(const RuntimeSettings &Settings);

/// Gives the object of a C file with this name and text.
using TextCompiler =
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef Name, llvm::StringRef Text)>;

/// The words to add to `Link`. If it is of a program and holds no framework, says so.
llvm::Expected<Words> testGlueArguments(const LinkLine &Link, bool IsHosted, TextCompiler Compile);

} // namespace ct

#endif
