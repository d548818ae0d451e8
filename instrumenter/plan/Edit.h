// The changes that a unit's text needs, as plain values. probes/ knows how each is spelled.
#ifndef CT_INSTRUMENTER_PLAN_EDIT_H
#define CT_INSTRUMENTER_PLAN_EDIT_H

#include "instrumenter/plan/Logic.h"
#include <optional>
#include <string>
#include <variant>

namespace ct {

/// Names a count of a CountGraph. A change that names a count with no probe leaves that probe out.
enum class CountId : uint32_t {};
constexpr CountId NoCount{UINT32_MAX};

/// The count that is `Steps` further on in a group.
constexpr CountId later(CountId First, uint32_t Steps) { return CountId(uint32_t(First) + Steps); }

/// Of two changes to the same span, the one of the lower rank goes around the other. At the same
/// rank, the one that was planned first does.
enum class Rank : uint8_t {
  Declaration = 10, ///< At file scope, as a definition is, which may use it.
  Definition = 11,
  Body = 20,
  Block = 21,
  Arm = 22, ///< Needs the whole arm, with its probe, in braces.
  AfterStatement = 23,
  BeforeStatement = 24,
  Statement = 25,
  Result = 30, ///< The exit event follows all that the returned expression does.
  BeforeExpression = 31,
  State = 32, ///< Holds the variable that a decision's probes use.
  Outcome = 33,
  Conditions = 34,
  Operand = 35,
  Value = 36,
  Repetition = 37,
  Argument = 38,
  Token = 40 ///< Drops or replaces the span, so nothing can be inside.
};

/// A function's type in pieces. Each type is split where a declared name would go.
struct Signature {
  struct Type {
    std::string Before, After;
  };
  Type Result;
  std::vector<Type> Parameters;
  bool ReturnsVoid = false;
  bool NoThrow = false;
};

/// The tag of a memory site.
struct MemoryTag {
  uint32_t Site = 0;
  uint8_t FunctionType = 0;
  bool Frees = false;
};

namespace change {

/// Declares an allocator's wrapper.
struct DeclareWrapper {
  static constexpr Rank Order = Rank::Declaration;
  std::string Name;
  Signature Type;
  bool CLinkage = true, Static = false;
};
/// Defines what stands in for an allocator whose address is taken, and a function that makes a
/// call through a pointer but hands the call's own site to the wrapper if it meets that stand-in.
struct DefineStandIn {
  static constexpr Rank Order = Rank::Definition;
  std::string Wrapper;
  Signature Type;
  MemoryTag Tag;
};

/// Defines a placement form of operator new or delete that takes a tag too, and calls the plain
/// one.
struct DefinePlacement {
  static constexpr Rank Order = Rank::Definition;
  std::string Operator;
  Signature Type;
  uint8_t FunctionType;
  bool Frees;
  std::vector<unsigned> Places; ///< The parameters that could be where the object goes.
  std::vector<unsigned> Moved;  ///< Those that are rvalue references.
};

/// In C, the function that a value passes through as its Bracket ends.
struct DefinePasser {
  static constexpr Rank Order = Rank::Definition;
  unsigned Id;
  Signature::Type Type;
  bool Resumes; ///< It is for a Bracket that lifts another.
};

/// A local that holds a decision's progress; an array if it has a size.
struct StateVariable {
  unsigned Id = 0;
  unsigned ArraySize = 0;
};
/// What lies between the braces of a function's body or of a handler of its try block.
struct Body {
  static constexpr Rank Order = Rank::Body;
  std::vector<StateVariable> States;
  CountId Entry = NoCount;
  bool SendsCalls = false;
  bool TicksClock = false;
  bool OtherTarget = false; ///< Has a target attribute, so nothing can be forced inline.
  /// Without a cleanup attribute, a returned value waits in a local of this type.
  std::optional<Signature::Type> Result;
};

struct Braces {
  static constexpr Rank Order = Rank::Block;
};
/// Gives the body of a switch the default that it lacks.
struct AddDefault {
  static constexpr Rank Order = Rank::Arm;
  CountId Probe;
};
/// Puts an else after the arm of an if.
struct AddElse {
  static constexpr Rank Order = Rank::Arm;
  CountId Probe;
};
/// After a loop; if `Broke` is given, only when no NoteBreak of that number was passed.
struct ProbeAfterLoop {
  static constexpr Rank Order = Rank::AfterStatement;
  CountId Probe;
  std::optional<unsigned> Broke;
};
struct ProbeBefore {
  static constexpr Rank Order = Rank::BeforeStatement;
  enum Place : uint8_t {
    InBlock,
    AmongDeclarations, ///< C89 allows no statement there.
    Alone              ///< As the whole body of an if, a loop or a switch.
  };
  CountId Probe;
  Place Where;
};
/// Case labels: the probe sees jumps to them, but not what falls through them.
struct ProbeJumpsOnly {
  static constexpr Rank Order = Rank::Statement;
  CountId Probe;
};
struct NoteBreak {
  static constexpr Rank Order = Rank::Statement;
  CountId Probe;
  unsigned Broke;
};
/// A return statement with no value, or the value of one, where no cleanup sends the exit.
struct SendExit {
  static constexpr Rank Order = Rank::Result;
  enum Form : uint8_t { Statement, Value, VoidValue };
  Form What;
};
struct ProbeBeforeExpression {
  static constexpr Rank Order = Rank::BeforeExpression;
  CountId Probe;
};

/// Makes an arm of `?:` touch a local, so that Clang does not evaluate it when it is not chosen.
struct KeepArmConditional {
  static constexpr Rank Order = Rank::State;
  unsigned State;
};
/// Gives a decision a state variable where no function's body can hold it.
struct InLambda {
  static constexpr Rank Order = Rank::State;
  StateVariable State;
  bool Captures = false, NoThrow = false;
};
/// Probes the two values of something that is only tested for truth.
struct Branch {
  static constexpr Rank Order = Rank::Outcome;
  CountId OnTrue = NoCount, OnFalse = NoCount;
};
/// The first operand of `a ?: b`, whose value is used too.
struct BranchKeepingValue {
  static constexpr Rank Order = Rank::Outcome;
  CountId OnTrue, OnFalse;
};
/// A decision whose conditions add up the number of its path; the probes follow `FirstPath`.
struct NumberPaths {
  static constexpr Rank Order = Rank::Conditions;
  unsigned State;
  CountId FirstPath;
};
struct AddToPathIfTrue {
  static constexpr Rank Order = Rank::Operand;
  unsigned State;
  CountId FirstPath;
  unsigned Step;
};
/// A decision whose operands' values are kept, and gone over again once it has an outcome.
struct ReplayValues {
  static constexpr Rank Order = Rank::Conditions;
  struct Probes {
    CountId True, False, TrueShown, FalseShown;
  };
  unsigned State;
  Logic Tree;
  std::vector<std::optional<bool>> Fixed; ///< By node; these values are not kept.
  std::vector<Probes> Conditions;
};
struct KeepValue {
  static constexpr Rank Order = Rank::Operand;
  unsigned State;
  uint32_t Node;
};
/// A wide decision. Its conditions' values are kept, and a function of its own goes over them.
struct ReplayInLoop {
  static constexpr Rank Order = Rank::Conditions;
  /// A condition or a constant. The two places after the last stand for false and true.
  struct Operand {
    uint32_t Next[2];          ///< By its value.
    std::optional<bool> Fixed; ///< Such a value is not kept, and has no probes.
  };
  unsigned State;
  /// Of four for each kept value: false, true, and the same where it was not masked.
  CountId FirstProbe;
  std::vector<Operand> Operands;
};
struct KeepCondition {
  static constexpr Rank Order = Rank::Operand;
  unsigned State;
  CountId FirstProbe;
  uint32_t Operand;
};

/// Probes once the expression has its value.
struct ProbeAfterExpression {
  static constexpr Rank Order = Rank::Value;
  CountId Probe;
  bool IsVoid;
};
/// Makes a constant expression of a number or address that the compiler can work out.
struct FoldValue {
  static constexpr Rank Order = Rank::Value;
  std::string Tokens; ///< Of the value, on one line.
};
/// A call after which control may go on elsewhere, or come back.
struct SendJump {
  static constexpr Rank Order = Rank::Value;
  enum Form : uint8_t {
    ReturnsAgainNonzero, ///< setjmp, vfork
    ReturnsAgain,        ///< getcontext
    Jumps,               ///< longjmp
    Switches             ///< swapcontext, setcontext
  };
  Form How;
  /// The call is announced once an argument that makes calls of its own has its value.
  enum Share : uint8_t { Whole, AfterArgument, OnlyReturn } Part = Whole;
};
/// A call that may block, whose site the kernel's events carry meanwhile.
struct Bracket {
  static constexpr Rank Order = Rank::Value;
  enum Form : uint8_t {
    NoValue,
    Value,
    Reference,
    InPlace ///< The result is not touched, and the bracket ends with the full expression.
  };
  uint32_t Site = 0;
  bool Lifts = false; ///< This is an operand of that call, and its events must not carry the site.
  Form Result = NoValue;
  unsigned Passer = 0;
};
struct Cast {
  static constexpr Rank Order = Rank::Value;
  Signature::Type To;
};
/// Repeats the expression as it was: joined by `||` or `&&`, or for constant evaluation.
struct AlsoAsWritten {
  static constexpr Rank Order = Rank::Repetition;
  enum Join : uint8_t { Or, And, WhenConstant };
  Join How;
};

/// The operand of a delete expression.
struct AnnounceDelete {
  static constexpr Rank Order = Rank::Argument;
  MemoryTag Tag;
  bool Polymorphic;
};
/// At the start of a program's own operator delete.
struct AnnounceForeignDelete {
  static constexpr Rank Order = Rank::Argument;
  std::string Pointer;
  uint8_t FunctionType;
};
/// At the start of a program's own operator new, which may go on to change its parameter.
struct KeepNewSize {
  static constexpr Rank Order = Rank::Argument;
  std::string Size;
};
/// What that operator returns.
struct AnnounceForeignNew {
  static constexpr Rank Order = Rank::Result;
  uint8_t FunctionType;
};
/// The callee of a call through a pointer; a Replace turns the parenthesis after it into a comma.
struct CallThroughStandIn {
  static constexpr Rank Order = Rank::Argument;
  std::string Wrapper;
};
/// Inserts a last argument.
struct PassTag {
  static constexpr Rank Order = Rank::Argument;
  enum Form : uint8_t { Word, OnlyWord, Struct, OnlyPlacement };
  MemoryTag Tag;
  Form As;
};
struct UseStandIn {
  static constexpr Rank Order = Rank::Token;
  std::string Wrapper;
};
struct Replace {
  static constexpr Rank Order = Rank::Token;
  std::string Text;
};

} // namespace change

using Change = std::variant<
    change::DeclareWrapper, change::DefineStandIn, change::DefinePlacement, change::Body,
    change::Braces, change::AddDefault, change::AddElse, change::ProbeAfterLoop,
    change::ProbeBefore, change::ProbeJumpsOnly, change::NoteBreak, change::SendExit,
    change::ProbeBeforeExpression, change::KeepArmConditional, change::InLambda, change::Branch,
    change::BranchKeepingValue, change::NumberPaths, change::AddToPathIfTrue, change::ReplayValues,
    change::KeepValue, change::ReplayInLoop, change::KeepCondition, change::ProbeAfterExpression,
    change::FoldValue, change::SendJump, change::Cast, change::AlsoAsWritten,
    change::AnnounceDelete, change::AnnounceForeignDelete, change::KeepNewSize,
    change::AnnounceForeignNew, change::CallThroughStandIn, change::PassTag, change::UseStandIn,
    change::Replace, change::DefinePasser, change::Bracket>;

/// What is true of the code around an edit.
struct Surroundings {
  bool allowsStatements() const { return !MayBeConstant && !OutsideBody; }
  /// A local variable has a value when the compiler works out the whole function, and not when it
  /// looks at one expression.
  bool foldsThroughLocal() const {
    return MustFold && (FoldedEarly || FoldedInParts) && !OutsideBody;
  }
  uint32_t Function = 0;      ///< Index into UnitPlan::Functions.
  bool MayBeConstant = false; ///< The compiler may evaluate it, and then no probe may run.
  bool OutsideBody = false;   ///< As a member initialiser is; no statement can stand there.
  bool MustFold = false; ///< Nor may a probe run when it merely tries to; see StaticInitialisers.h.
  /// It may end up in the initialiser of a lambda's local variable, which GCC 13 and later simplify
  /// as run-time code before they find that the lambda is constexpr.
  bool FoldedEarly = false;
  bool FoldedInParts = false; ///< The compiler works out each condition as it would a whole call.
  bool AvoidsCalls = false;   ///< It may run while flash cannot be read, or a call would harm it.
};

/// The spans of two edits are nested or apart.
struct Edit {
  Rank rank() const {
    return std::visit([](const auto &Kind) { return Kind.Order; }, What);
  }
  Span Where;
  Change What;
  Surroundings In;
};

} // namespace ct

#endif
