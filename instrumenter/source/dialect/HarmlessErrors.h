// Tells which of Clang's errors say nothing about its tree.
#ifndef CT_INSTRUMENTER_SOURCE_DIALECT_HARMLESSERRORS_H
#define CT_INSTRUMENTER_SOURCE_DIALECT_HARMLESSERRORS_H

namespace ct {

/// Whether another compiler accepts what draws this diagnostic, and Clang's tree is whole despite
/// it.
bool isHarmlessError(unsigned DiagnosticId);

} // namespace ct

#endif
