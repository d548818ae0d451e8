// Probes hang on `&&` and `||`, never on `?:`. Clang evaluates both arms of a `?:` if they would
// be constants at compile time, and a probe that is guarded for constexpr code looks like one.
#include "instrumenter/probes/EditText.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace ct {
namespace {

using Node = Logic::Node;

std::string variable(unsigned Id) { return "ct_v" + std::to_string(Id); }

///     (FIRST, ((...) && (ON_TRUE, 1)) || (ON_FALSE, 0))
Wrapping branch(const std::string &OnTrue, const std::string &OnFalse, const Rendering &R,
                const std::string &First = "") {
  if (OnTrue.empty() && OnFalse.empty())
    return {};
  // The cast converts as a condition does, and keeps overloaded operators out of it.
  const char *InC = R.can().RefuseMixedOperands ? "(!!(" : "((";
  return {"(" + First + (R.isCxx() ? "(static_cast<bool>((" : InC),
          (R.isCxx() ? "))" : ")") +
              (OnTrue.empty() ? "" : "&&(" + OnTrue + "," + R.truth(true) + ")") + ")" +
              (OnFalse.empty() ? "" : "||(" + OnFalse + "," + R.truth(false) + ")") + ")"};
}

/// Writes the probes of a decision whose operands' values were kept. It reads only the values
/// that this evaluation wrote, so the array is never cleared.
class Replay {
public:
  Replay(const change::ReplayValues &Plan, const Spelling &S) : Plan(Plan), S(S) {}

  std::string probesFor(bool Outcome) {
    Text.clear();
    evaluated(Plan.Tree.root(), S.R.truth(Outcome));
    Text += ",";
    unmasked(Plan.Tree.root(), Outcome);
    return Text;
  }

private:
  /// The operands of a chain of one operator.
  void collect(uint32_t Index, Node::Operator Chain, std::vector<uint32_t> &Operands) const {
    const Node &N = Plan.Tree.Nodes[Index];
    if (N.Kind != Chain)
      return Operands.push_back(Index);
    collect(N.Left, Chain, Operands);
    collect(N.Right, Chain, Operands);
  }
  /// Those that hold a condition, up to a constant that cuts the chain short.
  std::vector<uint32_t> operandsOf(uint32_t Index) const {
    Node::Operator Chain = Plan.Tree.Nodes[Index].Kind;
    std::vector<uint32_t> All, Operands;
    collect(Index, Chain, All);
    for (uint32_t Operand : All) {
      if (!Plan.Fixed[Operand])
        Operands.push_back(Operand);
      else if (*Plan.Fixed[Operand] == (Chain == Node::Or))
        break;
    }
    return Operands;
  }
  std::string kept(uint32_t Index) const {
    return formatv("{0}[{1}]", variable(Plan.State), Index);
  }
  std::string probe(CountId Count) const {
    std::string Probe = S.probe(Count);
    return Probe.empty() ? "(void)0" : Probe;
  }

  void evaluated(uint32_t Index, const std::string &Value) {
    const Node &N = Plan.Tree.Nodes[Index];
    if (N.Kind == Node::Not)
      return evaluated(N.Left, "!" + Value);
    if (N.Kind == Node::Condition) {
      const auto &Probes = Plan.Conditions[N.Left];
      Text += "(void)((" + Value + "&&(" + probe(Probes.True) + ",1))||(" + probe(Probes.False) +
              ",0))";
      return;
    }
    const char *Between = "(void)((";
    for (uint32_t Operand : operandsOf(Index)) {
      Text += std::exchange(Between, N.Kind == Node::And ? ")&&(" : ")||(");
      evaluated(Operand, kept(Operand));
      Text += "," + kept(Operand);
    }
    Text += "))";
  }

  /// A chain that ran to its end owes its value to all operands; else to the one that cut it short.
  void unmasked(uint32_t Index, bool Value) {
    const Node &N = Plan.Tree.Nodes[Index];
    if (N.Kind == Node::Not)
      return unmasked(N.Left, !Value);
    if (N.Kind == Node::Condition) {
      const auto &Probes = Plan.Conditions[N.Left];
      Text += probe(Value ? Probes.TrueShown : Probes.FalseShown);
      return;
    }
    bool RanToEnd = Value == (N.Kind == Node::And);
    const char *Between = RanToEnd ? "((" : "(void)(("; // Not all compilers cast void to void.
    for (uint32_t Operand : operandsOf(Index)) {
      Text += std::exchange(Between, RanToEnd ? "),(" : ")||(");
      Text += RanToEnd ? "" : (Value ? "" : "!") + kept(Operand) + "&&(";
      unmasked(Operand, Value);
      Text += RanToEnd ? "" : ",1)";
    }
    Text += "))";
  }

  const change::ReplayValues &Plan;
  const Spelling &S;
  std::string Text;
};

std::string replayName(unsigned State) { return "ct_replay" + std::to_string(State); }

/// The first loop follows the evaluation, and puts 2 for each operand and outcome that it did not
/// reach. The second goes back, and leaves a 2 only where the other outcome can be reached without
/// joining the way that was taken. A condition is not masked if its other value leads to a 2.
std::string replayFunction(const change::ReplayInLoop &Plan, uint32_t Function,
                           const Rendering &R) {
  const Surroundings In{Function};
  const std::string Evaluated = probeText(R, Plan.FirstProbe, In, "p+v[i]");
  if (Evaluated.empty())
    return "";
  const size_t Size = Plan.Operands.size();
  // A row is where false and true lead, and the fixed value or else 2.
  std::string Rows;
  for (const auto &[Next, Fixed] : Plan.Operands)
    Rows += formatv("{{{0},{1},{2}},", Next[0], Next[1], Fixed ? int(*Fixed) : 2);
  const std::string Row = Size < 0xff     ? "unsigned char"
                          : Size < 0xffff ? "unsigned short"
                                          : R.word32();
  return R.unseen() + "static " +
         (R.can().Attributes ? "__attribute__((__noinline__,__unused__)) " : "") +
         formatv("void {0}(unsigned char*v){1}{2}"
                 "{{static const {3} ct_t[][3]={{{4}};unsigned i,at=0,p=0;"
                 "for(i=0;i<{5};++i){{"
                 "if(ct_t[i][2]==2)p+=4;else v[i]=(unsigned char)ct_t[i][2];"
                 "if(i==at)at=ct_t[i][v[i]];else v[i]=2;}"
                 "v[i]=v[i+1]=2;v[at]=0;"
                 "while(i--){{"
                 "if(ct_t[i][2]==2)p-=4;"
                 "if(v[i]==2){{if(v[ct_t[i][0]]!=2&&v[ct_t[i][1]]!=2)v[i]=0;}"
                 "else if(ct_t[i][2]==2){{{6};if(v[ct_t[i][!v[i]]]==2){7};}}}",
                 replayName(Plan.State), R.noThrow(), R.Request.Compiler.Reentrant, Row, Rows, Size,
                 Evaluated, probeText(R, Plan.FirstProbe, In, "p+2+v[i]"))
             .str();
}

} // namespace

///     ({ __auto_type ct_h0 = ((void)0, (...)); ACTION; ct_h0; })
Wrapping holdValue(const std::string &Held, const std::string &Action, const Rendering &R) {
  const char *Deduced = R.isCxx() ? "auto " : "__auto_type ";
  return {"__extension__({" + (Deduced + Held) + "=((void)0,(", "));" + Action + Held + ";})"};
}

///     unsigned ct_v0;
///     unsigned char ct_v0[5];
std::string declareState(const change::StateVariable &State, const Rendering &R) {
  // A constexpr function's locals must be initialised.
  if (State.ArraySize)
    return formatv("unsigned char {0}[{1}]{2};", variable(State.Id), State.ArraySize,
                   R.isCxx() ? "={}" : "");
  return "unsigned " + variable(State.Id) + (R.isCxx() ? "=0;" : ";");
}

///     (PROBE, ...)
Wrapping spell(const change::ProbeBeforeExpression &Before, const Spelling &S) {
  std::string Probe = S.probe(Before.Probe);
  return Probe.empty() ? Wrapping() : Wrapping{"(" + Probe + ",", ")"};
}

///     x ? ((void)(ct_v0 = 0), ...) : y
Wrapping spell(const change::KeepArmConditional &Keep, const Spelling &) {
  return {"((void)(" + variable(Keep.State) + "=0),", ")"};
}

///     (..., PROBE)
///     ({ __auto_type ct_h0 = ...; PROBE; ct_h0; })
Wrapping spell(const change::ProbeAfterExpression &After, const Spelling &S) {
  std::string Probe = S.probe(After.Probe);
  if (Probe.empty())
    return {};
  if (After.IsVoid)
    return {"(", "," + Probe + ")"};
  return holdValue("ct_h" + std::to_string(uint32_t(After.Probe)), Probe + ";", S.R);
}

///     (__builtin_constant_p(0) ? (...) : (__typeof__(...))0)
Wrapping spell(const change::FoldValue &Value, const Spelling &) {
  return {"(__builtin_constant_p(0)?(", "):(__typeof__(" + Value.Tokens + "))0)"};
}

///     ([&]() -> bool { unsigned ct_v0 = 0; return ...; }())
Wrapping spell(const change::InLambda &Lambda, const Spelling &S) {
  return {formatv("([{0}](){1}->bool", Lambda.Captures ? "&" : "", Lambda.NoThrow ? "noexcept" : "")
                  .str() +
              "{" + declareState(Lambda.State, S.R) + "return ",
          ";}())"};
}

///     ((...) && (PROBE, 1)) || (PROBE, 0)
Wrapping spell(const change::Branch &Branch, const Spelling &S) {
  return branch(S.probe(Branch.OnTrue), S.probe(Branch.OnFalse), S.R);
}

///     ({ __auto_type ct_h0 = ...; if (ct_h0) { PROBE; } else { PROBE; } ct_h0; }) ?: y
Wrapping spell(const change::BranchKeepingValue &Branch, const Spelling &S) {
  std::string OnTrue = S.probe(Branch.OnTrue), OnFalse = S.probe(Branch.OnFalse);
  if (OnTrue.empty() && OnFalse.empty())
    return {};
  std::string Held = "ct_h" + std::to_string(uint32_t(Branch.OnTrue));
  return holdValue(Held, "if(" + Held + "){" + OnTrue + ";}else{" + OnFalse + ";}", S.R);
}

///     (ct_v0 = 0, ((...) && (PROBES[ct_v0], 1)) || (PROBES[ct_v0], 0))
Wrapping spell(const change::NumberPaths &Number, const Spelling &S) {
  std::string Probe = S.probe(Number.FirstPath, variable(Number.State));
  return branch(Probe, Probe, S.R, "(void)(" + variable(Number.State) + "=0),");
}

///     (...) && (ct_v0 += 2, 1)
Wrapping spell(const change::AddToPathIfTrue &Add, const Spelling &S) {
  if (S.probe(Add.FirstPath).empty())
    return {};
  return branch(formatv("(void)({0}+={1})", variable(Add.State), Add.Step), "", S.R);
}

///     ((...) && (REPLAY, 1)) || (REPLAY, 0)
///     with a REPLAY of (ct_v0[0] && (PROBE, 1)) || (PROBE, 0), and so on for each operand
Wrapping spell(const change::ReplayValues &Values, const Spelling &S) {
  Replay Writer(Values, S);
  std::string OnTrue = Writer.probesFor(true);
  return branch(OnTrue, Writer.probesFor(false), S.R);
}

///     ((...) && (ct_v0[3] = 1, 1)) || (ct_v0[3] = 0, 0)
Wrapping spell(const change::KeepValue &Keep, const Spelling &S) {
  std::string Set = formatv("(void)({0}[{1}]=", variable(Keep.State), Keep.Node);
  return branch(Set + "1)", Set + "0)", S.R);
}

std::string replayFunctions(const Rendering &R) {
  std::string Text;
  for (const Edit &E : R.Plan.Edits)
    if (const auto *Plan = std::get_if<change::ReplayInLoop>(&E.What))
      Text += replayFunction(*Plan, E.In.Function, R);
  return Text;
}

///     ((...) && (ct_replay0(ct_v0), 1)) || (ct_replay0(ct_v0), 0)
Wrapping spell(const change::ReplayInLoop &Plan, const Spelling &S) {
  if (S.probe(Plan.FirstProbe).empty())
    return {};
  const std::string Call =
      atRunTime(replayName(Plan.State) + "(" + variable(Plan.State) + ")", S.E.In);
  return branch(Call, Call, S.R);
}

///     (ct_v0[3] = !!(...))
Wrapping spell(const change::KeepCondition &Keep, const Spelling &S) {
  if (S.probe(Keep.FirstProbe).empty())
    return {};
  // With no branch of its own, it leaves the optimiser no jumps to thread.
  const std::string Set = formatv("({0}[{1}]=", variable(Keep.State), Keep.Operand);
  if (S.R.isCxx())
    return {"(!!" + Set + "static_cast<bool>((", "))))"};
  return {"(!!" + Set + "!!(", ")))"};
}

} // namespace ct
