// The brackets around blocking calls. A value passes through a function that closes the bracket,
// which takes no extension of C and ends no temporary's life.
#include "instrumenter/probes/EditText.h"

namespace ct {

static constexpr const char *CloseBracket = "ct_blocking_call_end()";

static std::string openBracket(const std::string &Site) { return "ct_blocking_call(" + Site + ")"; }

static std::string passerName(unsigned Id) { return "ct_passer" + std::to_string(Id); }

/// The destructor closes the bracket if an exception, or the form of the result, has left it open.
///     struct ct_bracket { ...; template <class T> T ct_value(unsigned long site, T v); };
static std::string bracketClass(const Rendering &R) {
  const std::string Member = R.unseen(), NoThrow = R.noThrow();
  const auto Passer = [&](const std::string &Type, const char *Name, const std::string &Result) {
    return "template<class ct_type>" + Member + Type + " " + Name + "(unsigned long ct_s," + Type +
           " ct_v)" + NoThrow + "{ct_leave(ct_s);return " + Result + ";}";
  };
  return "struct ct_bracket{bool ct_open;" + Member + "ct_bracket()" + NoThrow +
         ":ct_open(true){}" + Member + "~ct_bracket(){if(ct_open)" + CloseBracket + ";}" + Member +
         "void ct_leave(unsigned long ct_s)" + NoThrow + "{ct_open=false;if(ct_s)" +
         openBracket("ct_s") + ";else " + CloseBracket + ";}" +
         Passer("ct_type", "ct_value", "ct_v") + Passer("ct_type&", "ct_reference", "ct_v") + "};";
}

std::string blockingDefinitions(const Rendering &R) {
  if (R.Plan.Record.BlockingSites.empty())
    return "";
  // As ct_hooks.h declares them, which the unit may include.
  std::string Text;
  for (const std::string &Head : {openBracket("unsigned long"), {"ct_blocking_call_end(void)"}})
    Text += (R.isCxx() ? "extern \"C\" void " : "extern void ") + Head +
            R.Request.Compiler.Reentrant + ";";
  return R.isCxx() ? Text + bracketClass(R) : Text;
}

///     static int ct_passer0(int ct_v) { ct_blocking_call_end(); return ct_v; }
Wrapping spell(const change::DefinePasser &Passer, const Spelling &S) {
  const auto Declare = [&](const std::string &Name) {
    return Passer.Type.Before + " " + Name + Passer.Type.After;
  };
  const std::string Parameters = Declare("ct_v") + (Passer.Resumes ? ",unsigned long ct_s" : "");
  return {S.R.unseen() + "static " + (S.R.can().Attributes ? "__inline__ " : "") +
              Declare(passerName(Passer.Id) + "(" + Parameters + ")") + "{" +
              (Passer.Resumes ? openBracket("ct_s") : CloseBracket) + ";return ct_v;}",
          ""};
}

///     (ct_blocking_call(7), ..., ct_blocking_call_end())
///     ct_passer0((ct_blocking_call(7), ...))
///     (::ct_bracket().ct_value(0, (ct_blocking_call(7), ...)))
///     ((void)::ct_bracket(), ct_blocking_call(7), ...)
/// One that lifts the bracket has the two calls the other way round.
Wrapping spell(const change::Bracket &Bracket, const Spelling &S) {
  using enum change::Bracket::Form;
  const std::string Site = S.R.site(Bracket.Site), Open = openBracket(Site);
  const std::string First = "(" + (Bracket.Lifts ? CloseBracket : Open) + ",";
  if (!S.R.isCxx())
    return Bracket.Result == NoValue
               ? Wrapping{First, "," + (Bracket.Lifts ? Open : CloseBracket) + ")"}
               : Wrapping{passerName(Bracket.Passer) + "(" + First,
                          Bracket.Lifts ? ")," + Site + ")" : "))"};
  if (Bracket.Result == InPlace)
    return {"((void)::ct_bracket()," + Open + ",", ")"};
  const std::string Then = Bracket.Lifts ? Site : "0";
  if (Bracket.Result == NoValue)
    return {"(::ct_bracket().ct_leave(" + First, "," + Then + ")))"};
  return {"(::ct_bracket()." +
              std::string(Bracket.Result == Value ? "ct_value(" : "ct_reference(") + Then + "," +
              First,
          ")))"};
}

} // namespace ct
