#include "formats/configuration/AllocatorSpec.h"

#include "formats/configuration/allocators/Description.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {
namespace {

std::string grouped(StringRef Expression) {
  return isIdentifier(Expression) || Expression == "0" ? Expression.str()
                                                       : ("(" + Expression + ")").str();
}

std::string asTag(StringRef Expression) {
  return Expression == "0" ? "0" : "(_ct_tag_t)" + grouped(Expression);
}

std::string asPointer(StringRef Expression) {
  return Expression == "0" ? "0" : "(const void *)" + grouped(Expression);
}

std::string errorEvent(const AllocatorFunction &Function) {
  std::string Code = Function.ErrorCode.empty() ? "NOT_ENOUGH_MEMORY" : asTag(Function.ErrorCode);
  return formatv("ct_memory_error(ct_tag, {0}, {1}, {2});", Code, asPointer(Function.OldBlock),
                 asTag(Function.Size));
}

/// Once the call is made, another task may be given the block: so a free is sent first.
void writeBeforeCall(raw_ostream &Out, const AllocatorFunction &Function) {
  std::string Pool = asTag(Function.Pool), Block = asPointer(Function.OldBlock);
  switch (Function.Role) {
  case AllocatorRole::Allocate:
    return;
  case AllocatorRole::Reallocate:
    Out << formatv("  if ({0})\n    ct_freed(CT_TAG_FREE | (ct_tag & ~CT_TAG_CLASS_MASK), "
                   "{1}, {2});\n",
                   Function.OldBlock, Pool, Block);
    return;
  case AllocatorRole::Free:
    Out << formatv("  ct_freed(ct_tag, {0}, {1});\n", Pool, Block);
    return;
  case AllocatorRole::Destroy:
    Out << formatv("  (void)ct_tag;\n  ct_heap_end({0});\n", Pool);
    return;
  }
}

void writeAfterCall(raw_ostream &Out, const AllocatorFunction &Function) {
  if (!Function.Fails.empty())
    Out << formatv("  if ({0})\n    {1}\n", Function.Fails, errorEvent(Function));
  if (!Function.allocates())
    return;
  Out << formatv("  {0}\n    ct_allocated(ct_tag, {1}, {2}, {3});\n",
                 Function.Fails.empty() ? "if (" + Function.NewBlock + ")" : "else",
                 asTag(Function.Pool), asPointer(Function.NewBlock), asTag(Function.Size));
  // Null is a fair answer to a request for nothing.
  if (Function.Fails.empty())
    Out << formatv("  else if ({0} != 0)\n    {1}\n", grouped(Function.Size), errorEvent(Function));
}

void writeWrapper(raw_ostream &Out, const AllocatorFunction &Function) {
  const Prototype &Signature = Function.Signature;
  std::string Parameters = join(Signature.Parameters, ", ");
  std::string Head = formatv("{0}{1}({2}{3}_ct_tag_t ct_tag)", Signature.ReturnType,
                             Function.Wrapper, Parameters, Parameters.empty() ? "" : ", ");
  Out << "\n";
  if (!Function.Condition.empty())
    Out << "#if " << Function.Condition << "\n";
  // Declared again, so that the compiler holds the description against the header.
  Out << formatv("{0}({1})({2});\n", Signature.ReturnType, Signature.Name,
                 Parameters.empty() ? "void" : Parameters);
  if (Function.Optional)
    Out << "#pragma weak " << Signature.Name << "\n";
  Out << Head << ";\n" << Head << " {\n";
  if (Signature.returnsValue())
    Out << "  " << Signature.ReturnType << "result;\n";
  writeBeforeCall(Out, Function);
  Out << formatv("  {0}({1})({2});\n", Signature.returnsValue() ? "result = " : "", Signature.Name,
                 join(Signature.ParameterNames, ", "));
  writeAfterCall(Out, Function);
  Out << (Signature.returnsValue() ? "  return result;\n}\n" : "}\n");
  if (!Function.Condition.empty())
    Out << "#endif\n";
}

std::string wrappersText(const AllocatorDescription &Description, StringRef Notice) {
  std::string Text;
  raw_string_ostream Out(Text);
  Out << "/* " << Notice << " */\n/* clang-format off */\n";
  for (const std::string &Header : Description.Includes)
    Out << "#include " << Header << "\n";
  Out << "\n#include \"ct_hooks.h\"\n";
  for (const AllocatorFunction &Function : Description.Functions)
    writeWrapper(Out, Function);
  return Text;
}

} // namespace

Expected<GeneratedAllocators> generateAllocators(StringRef Yaml, StringRef Path) {
  Expected<AllocatorDescription> Description = readAllocatorDescription(Yaml, Path);
  if (!Description)
    return Description.takeError();

  std::string Notice = "Generated from ";
  raw_string_ostream(Notice).write_escaped(sys::path::filename(Path))
      << " by ct-instrument; edit that file instead.";

  GeneratedAllocators Generated{"# " + Notice + "\n", wrappersText(*Description, Notice), ""};
  StringSet<> Mapped;
  for (const AllocatorFunction &Function : Description->Functions)
    if (Mapped.insert(Function.Signature.Name).second)
      Generated.Map += formatv("{0}, {1}, {2}, {3}\n", Function.Signature.Name, Function.Wrapper,
                               Function.allocates() ? 3 : 4, Function.Type);
  for (const std::string &Name : Description->BlockingCalls)
    Generated.Map += Name + ", -, 5\n";
  if (!Description->Errors.empty())
    Generated.ErrorMap = "# " + Notice + "\n";
  for (const auto &[Number, Name] : Description->Errors)
    Generated.ErrorMap += Number + ", " + Name + "\n";
  return Generated;
}

} // namespace ct
