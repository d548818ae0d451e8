#include "instrumenter/probes/EditText.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace ct {

static std::string tagValue(bool Frees, uint8_t Type, uint32_t Site) {
  return formatv("{0:x}UL", (Frees ? CT_TAG_FREE : CT_TAG_ALLOCATE) |
                                uint32_t(Type) << CT_TAG_TYPE_SHIFT | Site);
}

static std::string tagValue(MemoryTag Tag, const Rendering &R) {
  return tagValue(Tag.Frees, Tag.FunctionType, R.FirstTag + Tag.Site);
}

static std::string declare(const Signature::Type &Type, const std::string &Name) {
  return Type.Before + " " + Name + Type.After;
}

static std::vector<std::string> argumentNames(const Signature &Type) {
  std::vector<std::string> Names;
  for (size_t I = 0; I < Type.Parameters.size(); ++I)
    Names.push_back("ct_a" + std::to_string(I));
  return Names;
}

static std::vector<std::string> parameters(const Signature &Type) {
  std::vector<std::string> Declared = argumentNames(Type);
  for (size_t I = 0; I < Declared.size(); ++I)
    Declared[I] = declare(Type.Parameters[I], Declared[I]);
  return Declared;
}

static std::string declareFunction(const Signature &Type, const std::string &Name,
                                   const std::vector<std::string> &Parameters,
                                   const char *NoThrow) {
  return declare(Type.Result, Name + "(" +
                                  (Parameters.empty() ? "void" : llvm::join(Parameters, ",")) +
                                  ")" + (Type.NoThrow ? NoThrow : ""));
}

///     extern void *ct_malloc(unsigned long ct_a0, unsigned long ct_a1);
Wrapping spell(const change::DeclareWrapper &Wrapper, const Spelling &S) {
  const char *Linkage = Wrapper.Static                    ? "static "
                        : Wrapper.CLinkage && S.R.isCxx() ? "extern \"C\" "
                                                          : "extern ";
  return {Linkage +
              declareFunction(Wrapper.Type, Wrapper.Name, parameters(Wrapper.Type), S.R.noThrow()) +
              ";",
          ""};
}

///     void *ct_via_ct_malloc(size_t n) { return ct_malloc(n, TAG); }
///     static void *ct_call_ct_malloc(void *(*f)(size_t), size_t n, unsigned long tag) {
///       if (f == ct_via_ct_malloc) return ct_malloc(n, tag); else return f(n); }
Wrapping spell(const change::DefineStandIn &StandIn, const Spelling &S) {
  const Signature &Type = StandIn.Type;
  auto Return = [&](const std::string &Callee, const std::string &Tag) {
    std::vector<std::string> Arguments = argumentNames(Type);
    if (!Tag.empty())
      Arguments.push_back(Tag);
    return (Type.ReturnsVoid ? "" : "return (" + declare(Type.Result, "") + ")") + Callee + "(" +
           llvm::join(Arguments, ",") + ");";
  };
  // Weak, so that the program has one and pointers to it compare equal.
  std::string Via = "ct_via_" + StandIn.Wrapper, Text = "static ";
  if (S.R.can().Attributes)
    Text = std::string(S.R.isCxx() ? "extern \"C\" " : "") + "__attribute__((__weak__)) ";
  Text += S.R.unseen() + declareFunction(Type, Via, parameters(Type), S.R.noThrow()) + "{" +
          Return(StandIn.Wrapper, tagValue(StandIn.Tag, S.R)) + "}";

  std::vector<std::string> Parameters = parameters(Type);
  Parameters.insert(Parameters.begin(), declareFunction(Type, "(*ct_f)", Parameters, ""));
  Parameters.push_back("unsigned long ct_tag");
  Text += S.R.unseen() +
          (S.R.can().Attributes ? "static __inline__ __attribute__((__unused__)) " : "static ") +
          declareFunction(Type, "ct_call_" + StandIn.Wrapper, Parameters, "") + "{if(ct_f==" + Via +
          ")" + Return(StandIn.Wrapper, "ct_tag") + "else " + Return("ct_f", "") + "}";
  return {Text, ""};
}

///     ct_via_ct_malloc
Wrapping spell(const change::UseStandIn &Use, const Spelling &) {
  return {"ct_via_" + Use.Wrapper, "", true};
}

///     ct_call_ct_malloc(pointer, ...)
Wrapping spell(const change::CallThroughStandIn &Call, const Spelling &) {
  return {"ct_call_" + Call.Wrapper + "(", ""};
}

///     ct_malloc(..., TAG)
///     new (::ct_site_of(TAG)) ...
Wrapping spell(const change::PassTag &Pass, const Spelling &S) {
  std::string Tag = tagValue(Pass.Tag, S.R);
  switch (Pass.As) {
  case change::PassTag::Word:
    return {"," + Tag, ""};
  case change::PassTag::OnlyWord:
    return {Tag, ""};
  case change::PassTag::Struct:
    return {",::ct_site_of(" + Tag + ")", ""};
  case change::PassTag::OnlyPlacement:
    break;
  }
  return {"(::ct_site_of(" + Tag + "))", ""};
}

///     ((char *)...)
Wrapping spell(const change::Cast &Cast, const Spelling &) {
  return {"((" + declare(Cast.To, "") + ")", ")"};
}

/// The span's tokens without the line markers and line breaks between them.
static std::string onOneLine(const Spelling &S) {
  std::string Text;
  llvm::StringRef Written =
      llvm::StringRef(S.R.Request.Preprocessed).slice(S.E.Where.Begin, S.E.Where.End);
  for (llvm::StringRef Line : llvm::split(Written, '\n'))
    if (!Line.ltrim().starts_with("#"))
      Text += Line.rtrim('\r').str() + " ";
  return Text;
}

///     (f == ct_via_ct_malloc || f == malloc)
///     (__builtin_is_constant_evaluated() ? (new T) : (new (::ct_site_of(TAG)) T))
Wrapping spell(const change::AlsoAsWritten &Also, const Spelling &S) {
  if (Also.How == change::AlsoAsWritten::WhenConstant)
    return {"(" + isConstantEvaluation(S.E.In) + "?(" + onOneLine(S) + "):(", "))"};
  return {"(", (Also.How == change::AlsoAsWritten::Or ? "||" : "&&") + onOneLine(S) + ")"};
}

///     delete ::ct_deleting((...), TAG)
Wrapping spell(const change::AnnounceDelete &Delete, const Spelling &S) {
  return {Delete.Polymorphic ? " ::ct_deleting_whole((" : " ::ct_deleting((",
          ")," + tagValue(Delete.Tag, S.R) + ")"};
}

///     void operator delete(void *p) { ::ct_release(p, TAG); ... }
Wrapping spell(const change::AnnounceForeignDelete &Delete, const Spelling &) {
  return {"::ct_release(" + Delete.Pointer + "," +
              tagValue(true, Delete.FunctionType, CT_FOREIGN_SITE) + ");",
          ""};
}

///     void *operator new(size_t n) { const size_t ct_size = n; ... }
Wrapping spell(const change::KeepNewSize &Keep, const Spelling &) {
  return {"const __typeof__(sizeof 0) ct_size __attribute__((__unused__))=" + Keep.Size + ";", ""};
}

///     return ::ct_newed((...), ct_size, TAG);
Wrapping spell(const change::AnnounceForeignNew &New, const Spelling &) {
  return {" ::ct_newed((", "),ct_size," + tagValue(false, New.FunctionType, CT_FOREIGN_SITE) + ")"};
}

/// An object that goes where an argument points was not allocated.
///     inline void *operator new(size_t n, char *a, ct_site s) {
///       ct_making m = {n, s.tag}; ct_placing(s.tag);
///       m.p = ::operator new(n, a); if (m.p == a) m.tag = 0; return m.p; }
///     inline void operator delete(void *p, char *a, ct_site s) {
///       if (!(p == a)) ct_release(p, TAG); ::operator delete(p, a); }
Wrapping spell(const change::DefinePlacement &Form, const Spelling &S) {
  std::vector<std::string> Parameters = parameters(Form.Type), Arguments = argumentNames(Form.Type);
  std::string Object = Form.Frees ? Arguments[0] : "ct_m.p", InPlace = "false";
  for (unsigned Index : Form.Places)
    InPlace += "||" + Object + "==" + Arguments[Index];
  for (unsigned Index : Form.Moved)
    Arguments[Index] =
        "static_cast<" + declare(Form.Type.Parameters[Index], "") + ">(" + Arguments[Index] + ")";
  Parameters.emplace_back("ct_site ct_s");
  std::string Call = "::" + Form.Operator + "(" + llvm::join(Arguments, ",") + ");";
  std::string Head = S.R.unseen() + "inline " +
                     declareFunction(Form.Type, Form.Operator, Parameters, S.R.noThrow());
  auto When = [&](const char *Test) { return Form.Places.empty() ? "" : Test + InPlace + "))"; };
  if (Form.Frees)
    return {Head + "{" + When("if(!(") + "ct_release(ct_a0," +
                tagValue(true, Form.FunctionType, 0) +
                formatv("|(ct_s.tag&{0:x}UL));", CT_TAG_SITE_MASK).str() + Call + "}",
            ""};
  return {Head + "{ct_making ct_m={ct_a0,ct_s.tag," +
              (S.R.Plan.Target.CxxStandard >= 11 ? "nullptr" : "0") +
              "};ct_placing(ct_s.tag);ct_m.p=" + Call +
              (Form.Places.empty() ? "" : When("if((") + "ct_m.tag=0;") + "return ct_m.p;}",
          ""};
}

/// A ct_making reports on the way out, so that an exception counts as a failure.
///     struct ct_making { size_t n; unsigned long tag; void *p; ~ct_making() { ct_obtained(...); }
///     }; static void *ct_newed(void *p, size_t n, unsigned long t) { ct_obtained(p, n, t); return
///     p; }
static std::string ownOperatorDefinitions(const Rendering &R) {
  auto Needs = [](const Edit &E) {
    return std::holds_alternative<change::DefinePlacement>(E.What) ||
           std::holds_alternative<change::AnnounceForeignNew>(E.What);
  };
  if (llvm::none_of(R.Plan.Edits, Needs))
    return "";
  return runtimeFunction(R, "ct_placing(unsigned long)") +
         runtimeFunction(R, "ct_obtained(void*,__typeof__(sizeof 0),unsigned long)") +
         "struct ct_making{__typeof__(sizeof 0) n;unsigned long tag;void*p;" + R.unseen() +
         "~ct_making(){if(tag)ct_obtained(p,n,tag);}};" + R.unseen() +
         "static inline __attribute__((__unused__)) void*ct_newed(void*p,__typeof__(sizeof 0) n,"
         "unsigned long t)" +
         R.noThrow() + "{if(p)ct_obtained(p,n,t);return p;}";
}

/// Declares what ct_mem.cxx defines.
///     void *operator new(size_t, ct_site); void operator delete(void *, ct_site) noexcept;
static std::string taggedOperators(const Rendering &R) {
  bool Aligned = R.Plan.Target.CxxStandard >= 11;
  std::string Size = "__typeof__(sizeof 0)";
  std::string Text = "namespace std{struct nothrow_t;" +
                     (Aligned ? "enum class align_val_t:" + Size + ";" : "") + "}";
  for (const char *Array : {"", "[]"})
    for (llvm::StringRef Alignment : {"", "std::align_val_t,"}) {
      if (!Alignment.empty() && !Aligned)
        continue;
      Text += formatv("void*operator new{0}({1},{2}ct_site);"
                      "void*operator new{0}({1},{2}const std::nothrow_t&,ct_site){3};"
                      "void operator delete{0}(void*,{2}ct_site){3};"
                      "void operator delete{0}(void*,{1},{2}ct_site){3};"
                      "void operator delete{0}(void*,{2}const std::nothrow_t&,ct_site){3};",
                      Array, Size, Alignment, R.noThrow());
    }
  return Text;
}

///     struct ct_site { unsigned long tag; };
///     template <class T> T *ct_deleting(T *p, unsigned long t) { ct_release(p, t); return p; }
std::string newAndDeleteDefinitions(const Rendering &R) {
  if (!R.Plan.TracksNew)
    return "";
  bool Constexpr = R.Plan.Target.CxxStandard >= 20;
  std::string NoThrow = R.noThrow();
  auto Deleting = [&](const std::string &Name, const std::string &Announce) {
    return "template<class T>" + R.unseen() + "static " + (Constexpr ? "constexpr" : "inline") +
           " T*" + Name + "(T*p,unsigned long t)" + NoThrow + "{" +
           atRunTime(Announce + "(p,t)", {0, Constexpr}) + ";return p;}";
  };
  // Deleting through a base class frees the whole object, which may start at another address.
  // The pointer as given goes first, since looking for the whole of a freed object can crash.
  return "struct ct_site{unsigned long tag;};" + R.unseen() +
         "static inline ct_site ct_site_of(unsigned long t)" + NoThrow +
         "{ct_site s={t};return s;}" + taggedOperators(R) + ownOperatorDefinitions(R) +
         runtimeFunction(R, "ct_release(const volatile void*,unsigned long)") +
         "template<bool>struct ct_whole{" + R.unseen() +
         "static void release(const volatile void*p,unsigned long t)"
         "{ct_release(p,t);}};"
         "template<>struct ct_whole<true>{template<class T>" +
         R.unseen() +
         "static void release(T*p,unsigned long t)"
         "{ct_release(p,t);const volatile void*w=dynamic_cast<const volatile void*>(p);"
         "if(w!=p)ct_release(w,t);}};" +
         Deleting("ct_deleting", "ct_release") +
         Deleting("ct_deleting_whole", "ct_whole<__has_virtual_destructor(T)>::release");
}

} // namespace ct
