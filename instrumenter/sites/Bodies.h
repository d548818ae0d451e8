// Finds the coverage sites of one definition, and plans its entry and exit events.
#ifndef CT_INSTRUMENTER_SITES_BODIES_H
#define CT_INSTRUMENTER_SITES_BODIES_H

#include "instrumenter/sites/Definitions.h"

namespace ct {

/// Why no probe may go into this function, or nothing.
std::string whyUntouchable(const clang::FunctionDecl &F, SiteContext &Unit, Span Where);

/// Whether the compiler may try to evaluate this code, or part of it, as a constant.
bool mayBeConstant(const Definition &D, const SiteContext &Unit);

void findInFunction(const clang::FunctionDecl &F, Scope &In);
void findInInitialiser(const Definition &D, Scope &In);

/// The block that is entered first: for a function try block, the one that is tried.
const clang::CompoundStmt &mainBlock(const clang::FunctionDecl &F);
/// Leaves out local labels and pragmas that must stay first in the block.
Span insideBraces(const clang::CompoundStmt &Block, UnitText &Text);

} // namespace ct

#endif
