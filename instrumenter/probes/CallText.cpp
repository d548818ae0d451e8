// Entry and exit events. A cleanup sends the exit, after the result is computed and on every way
// out. With a compiler that has none, each return sends it.
#include "instrumenter/probes/CounterText.h"
#include "instrumenter/probes/EditText.h"
#include "instrumenter/probes/Switchable.h"
#include "runtime/include/ct_tags.h"
#include "runtime/include/ct_totals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace ct {

static constexpr const char *Inlined =
    "static __inline__ __attribute__((__always_inline__,__unused__)) ";

static constexpr const char *Called = "static __inline__ __attribute__((__unused__)) ";

static std::string siteOf(const Spelling &S) {
  return S.R.site(*S.R.Plan.Record.Functions[S.E.In.Function].Tag);
}

///     static inline void ct_leave(unsigned long *ct_site) { ct_function_exit(*ct_site); }
static std::string cleanupFunction(const Rendering &R, const char *Storage, const std::string &Name,
                                   const std::string &Action,
                                   const std::string &Type = "unsigned long",
                                   const char *Known = "+*ct_site") {
  bool Constexpr = R.Plan.Target.CxxStandard >= 14;
  return R.unseen() + Storage + (Constexpr ? "constexpr " : "") + "void " + Name + "(" + Type +
         "*ct_site)" + R.noThrow() + "{(void)ct_site;" +
         atRunTime(Action, {.MayBeConstant = Constexpr, .MustFold = R.Plan.Folds}, Known) + ";}";
}

///     static inline int ct_resume(int result, int always, unsigned long tag, void *call) {
///       if (result || always) ct_call_event(tag, call); return result; }
static std::string jumpDefinitions(const Rendering &R) {
  bool Leaves = false, ComesBack = false;
  for (const Edit &E : R.Plan.Edits)
    if (const auto *Send = std::get_if<change::SendJump>(&E.What))
      (Send->How == change::SendJump::Jumps ? Leaves : ComesBack) = true;
  if (!Leaves && !ComesBack)
    return "";
  std::string Text = runtimeFunction(R, "ct_call_event(unsigned long,const volatile void*)");
  if (!ComesBack)
    return Text;
  return Text + R.unseen() +
         (R.can().Attributes ? "static __inline__ __attribute__((__unused__)) " : "static ") +
         "int ct_resume(int ct_result,int ct_always,unsigned long ct_tag,"
         "const volatile void*ct_call)" +
         R.noThrow() + "{if(ct_result||ct_always)ct_call_event(ct_tag,ct_call);return ct_result;}";
}

///     struct ct_timing { void *row; unsigned w[4]; }; static inline void ct_timed(...) {...}
static std::string totalsDefinitions(const Rendering &R) {
  if (R.Plan.Record.Totals.empty())
    return "";
  // A freestanding unit may be linked into a Linux program too.
  const CompilerFacts &Compiler = R.Request.Compiler;
  const bool MayBeHosted = Compiler.Hosted || llvm::StringRef(Compiler.Triple).contains("linux");
  std::string Text = llvm::formatv("struct ct_timing{{void*ct_row;{0} ct_words[{1}];};", R.word32(),
                                   MayBeHosted ? CT_HOSTED_CALL_WORDS : CT_CALL_WORDS);
  Text += runtimeFunction(R, "ct_totals_enter(void*,volatile void*)") +
          runtimeFunction(R, "ct_totals_exit(void*)");
  for (const auto &[Storage, Name] : {std::pair(Inlined, "ct_timed"), {Called, "ct_timed_by_call"}})
    Text += cleanupFunction(R, Storage, Name, "ct_totals_exit(ct_site)", "struct ct_timing",
                            "+ct_site->ct_words[0]");
  return Text;
}

///     struct ct_timing ct_frame __attribute__((cleanup(ct_timed)));
///     char ct_entered = (ct_totals_enter(&ct_frame, ct_c0 + 24), 0);
static std::string totalsFrame(const change::Body &Body, const Spelling &S) {
  const CounterLayout::Share &Own = S.R.Layout.Functions[S.E.In.Function];
  const NamedArray Rows = arrayNamed(S.R, Own.RowArray);
  const std::string Enter =
      llvm::formatv("ct_totals_enter(&ct_frame,{0}+{1})", Rows.Name, Own.RowOffset - Rows.Start);
  return llvm::formatv("struct ct_timing ct_frame __attribute__((__cleanup__({0}),__unused__)){1};"
                       "char ct_entered __attribute__((__unused__))=({2},0);",
                       Body.OtherTarget ? "ct_timed_by_call" : "ct_timed",
                       S.E.In.MayBeConstant ? "={}" : "", atRunTime(Enter, S.E.In));
}

static bool ticksClock(const Edit &E) {
  const auto *Body = std::get_if<change::Body>(&E.What);
  return Body && Body->TicksClock;
}

///     extern void ct_function_enter(unsigned long); static inline void ct_leave(...) {...}
std::string callDefinitions(const Rendering &R) {
  std::string Switchable;
  bool Plain = false;
  for (auto [F, Calls] : llvm::zip_equal(R.Plan.Record.Functions, R.Plan.Calls)) {
    Plain |= F.Tag && Calls == CallEvents::On;
    if (!F.Tag || Calls != CallEvents::Switchable)
      continue;
    std::string Id = std::to_string(*F.Tag);
    for (bool IsEntry : {true, false})
      Switchable += R.unseen() + Inlined + ((IsEntry ? "void ct_in" : "void ct_out") + Id) +
                    "(void)" + R.noThrow() +
                    switchableProbe(R.Request.Compiler, IsEntry, R.FirstTag + *F.Tag, F.Name);
    Switchable += cleanupFunction(R, Inlined, "ct_leave" + Id, "ct_out" + Id + "()");
  }
  std::string Text =
      Switchable.empty() ? "" : switchableDeclarations(R.Request.Compiler) + Switchable;
  if (llvm::any_of(R.Plan.Edits, ticksClock))
    Text += runtimeFunction(R, "ct_clock_tick(void)");
  Text += totalsDefinitions(R);
  if (!Plain)
    return Text;
  for (const char *Event : {"enter", "exit"})
    Text += runtimeFunction(R, "ct_function_" + std::string(Event) + "(unsigned long)");
  Text += jumpDefinitions(R);
  if (!R.can().Cleanups)
    return Text;
  return Text + cleanupFunction(R, Inlined, "ct_leave", "ct_function_exit(*ct_site)") +
         cleanupFunction(R, Called, "ct_leave_by_call", "ct_function_exit(*ct_site)");
}

///     unsigned long ct_frame __attribute__((cleanup(ct_leave))) = (ct_function_enter(7), 7); ...
///     int ct_result; char ct_frame = (ct_function_enter(7), 0); ... ct_function_exit(7);
Wrapping callFrame(const change::Body &Body, const Spelling &S) {
  if (S.R.Plan.Calls[S.E.In.Function] == CallEvents::Totals)
    return {totalsFrame(Body, S), ""};
  std::string Site = siteOf(S), Enter = "ct_function_enter(" + Site + ")";
  if (!S.R.can().Cleanups)
    return {(Body.Result ? Body.Result->Before + " ct_result" + Body.Result->After + ";" : "") +
                "char ct_frame=(" + Enter + ",0);",
            "ct_function_exit(" + Site + ");"};

  std::string Leave = Body.OtherTarget ? "ct_leave_by_call" : "ct_leave";
  if (S.R.Plan.Calls[S.E.In.Function] == CallEvents::Switchable) {
    std::string Id = std::to_string(*S.R.Plan.Record.Functions[S.E.In.Function].Tag);
    Enter = "ct_in" + Id + "()";
    Leave = "ct_leave" + Id;
  }
  return {"unsigned long ct_frame __attribute__((__cleanup__(" + Leave + "),__unused__))=(" +
              atRunTime(Enter, S.E.In) + "," + Site + ");",
          ""};
}

///     { ct_function_exit(7); return; }
///     return ((...), ct_function_exit(7));
///     return (ct_result = (...), ct_function_exit(7), ct_result);
Wrapping spell(const change::SendExit &Send, const Spelling &S) {
  std::string Exit = "ct_function_exit(" + siteOf(S) + ")";
  if (Send.What == change::SendExit::Statement)
    return {"{" + Exit + ";", "}"};
  if (Send.What == change::SendExit::VoidValue)
    return {"((", ")," + Exit + ")"};
  return {"(ct_result=(", ")," + Exit + ",ct_result)"};
}

/// The address of a local tells the calls of one function apart.
///     (ct_call_event(JUMPS | 7, &ct_frame), longjmp(...))
///     (ct_call_event(SAVED | 7, &ct_frame), ct_resume(setjmp(...), 0, RESUMED | 7, &ct_frame))
Wrapping spell(const change::SendJump &Send, const Spelling &S) {
  using enum change::SendJump::Form;
  auto Arguments = [&](uint32_t Class) {
    return llvm::formatv("{0:x}UL|{1},&ct_frame)", Class, siteOf(S)).str();
  };
  const std::string Announce =
      "ct_call_event(" + Arguments(Send.How == Jumps      ? CT_TAG_CALL_JUMPS
                                   : Send.How == Switches ? CT_TAG_CALL_SWITCHES
                                                          : CT_TAG_CALL_SAVED);
  if (Send.Part == change::SendJump::AfterArgument)
    return holdValue("ct_argument", Announce + ";", S.R);
  const std::string Before = Send.Part == change::SendJump::Whole ? "(" + Announce + "," : "(";
  if (Send.How == Jumps)
    return {Before, ")"};
  return {Before + "ct_resume(",
          (Send.How == ReturnsAgainNonzero ? ",0," : ",1,") + Arguments(CT_TAG_CALL_RESUMED) + ")"};
}

} // namespace ct
