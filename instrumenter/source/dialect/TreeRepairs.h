// The part of reading a dialect that no text can do.
#ifndef CT_INSTRUMENTER_SOURCE_DIALECT_TREEREPAIRS_H
#define CT_INSTRUMENTER_SOURCE_DIALECT_TREEREPAIRS_H

#include "instrumenter/source/Dialect.h"
#include <memory>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace ct {

/// Makes the types that the preamble asks for, and gives functions their true names before `Reader`
/// gets the whole tree.
std::unique_ptr<clang::ASTConsumer> withTreeRepairs(const ReadableText &Unit,
                                                    std::unique_ptr<clang::ASTConsumer> Reader);

} // namespace ct

#endif
