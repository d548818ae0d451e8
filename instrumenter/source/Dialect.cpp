#include "instrumenter/source/Dialect.h"
#include "instrumenter/source/Keywords.h"
#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

static constexpr StringLiteral CommonFlags[] = {"-undef",
                                                "-nostdinc",
                                                "-ferror-limit=0",
                                                "-fno-spell-checking",
                                                "-fheinous-gnu-extensions",
                                                "-flax-vector-conversions=all",
                                                "-fbracket-depth=100000",
                                                "-ftemplate-depth=4096",
                                                "-fconstexpr-depth=4096",
                                                "-fconstexpr-steps=100000000"};

ReadableText makeReadable(StringRef Preprocessed, const CompilerFacts &Compiler) {
  ReadableText Out;
  Out.Flags = {"-x", Compiler.IsCxx ? "c++" : "c"};
  if (!Compiler.Triple.empty())
    Out.Flags.push_back("--target=" + Compiler.Triple);
  for (StringRef Flag : CommonFlags)
    Out.Flags.push_back(Flag.str());
  append_range(Out.Flags, Compiler.ParseFlags);

  Respeller Text(Preprocessed, Compiler, Out);
  respellTakenNames(Text);
  if (!Compiler.Can.SpeakClangsDialect) {
    respellFloats(Text);
    respellExtensions(Text);
    declareArmVectors(Text);
    admitOldC(Text);
  }
  teachBuiltins(Text);
  respellKeywords(Compiler, Out);
  Out.PointerBytes = Compiler.PointerBytes;
  return Out;
}

} // namespace ct
