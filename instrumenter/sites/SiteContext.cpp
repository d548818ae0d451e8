#include "instrumenter/sites/SiteContext.h"

using namespace clang;

namespace ct {

std::optional<Signature::Type> SiteContext::spell(QualType Type) const {
  // A typedef may be local or in a namespace, but it is the only name of an unnamed struct.
  for (QualType Form : {Type.getCanonicalType(), Type}) {
    std::string Declaration = "@";
    Form.getUnqualifiedType().getAsStringInternal(Declaration, Ast.getPrintingPolicy());
    auto [Before, After] = StringRef(Declaration).split('@');
    if (!Before.contains("(unnamed") && !Before.contains("(anonymous"))
      return Signature::Type{Before.str(), After.str()};
  }
  return std::nullopt;
}

bool Scope::isLeftOut(Span Where) {
  if (Unit.Request.LeftOutMacros.empty())
    return false;
  StringRef Macro = Unit.Map.leftOutMacro(Where.Begin, Where.End);
  if (!Macro.empty() && Where.Begin >= LeftOutUntil) {
    Unit.skip(Where.Begin, ("macro " + Macro).str(), "left out by name");
    LeftOutUntil = Where.End;
  }
  return !Macro.empty();
}

} // namespace ct
