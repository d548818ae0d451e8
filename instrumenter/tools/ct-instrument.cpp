// Writes instrumented copies of C and C++ sources.
#include "formats/configuration/ProjectFile.h"
#include "formats/support/Files.h"
#include "formats/support/NumberOption.h"
#include "instrumenter/driver/FatalErrors.h"
#include "instrumenter/driver/Maps.h"
#include "instrumenter/driver/Options.h"
#include "instrumenter/driver/Tree.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ct;

static constexpr StringLiteral Overview = R"(writes instrumented copies of C and C++ sources

  ct-instrument [options] FILE|DIR... -o OUT [--cc COMPILER] [-p BUILD_DIR | -- FLAGS...]

  ct-instrument src -o out --map freertos --cc arm-none-eabi-gcc -- -mcpu=cortex-m3 -Iinclude
)";

static Error writeProjectFile() {
  if (sys::fs::exists(ProjectFileName))
    return errorIn(ProjectFileName, "it already exists; edit it, or move it away first");
  if (Error Failure = writeFile(ProjectFileName, projectFileTemplate()))
    return Failure;
  outs() << "ct-instrument: wrote " << ProjectFileName << "\n";
  return Error::success();
}

int main(int Count, char **Values) {
  reportFatalErrorsAs("ct-instrument");
  Options Given("ct-instrument");
  Given.hideLinkOptions();
  cl::cat Own(Given.Category);
  cl::list<std::string> Inputs(cl::Positional, cl::desc("FILE|DIR..."), Own);
  cl::opt<std::string> Output("o", cl::desc("Write into this folder"), cl::value_desc("folder"),
                              Own);
  cl::opt<std::string> Compiler("cc", cl::desc("Your compiler (default: cc)"),
                                cl::value_desc("compiler"), Own);
  cl::opt<std::string> Build("p", cl::desc("Take sources and flags from its compile_commands.json"),
                             cl::value_desc("folder"), Own);
  ct::NumberOption<unsigned> Threads("j", cl::desc("Units at a time (default: one for each core)"),
                                     cl::value_desc("n"), cl::Prefix, Own);
  cl::opt<bool> Init("init", cl::desc("Write a commented ct.yaml, and stop"), Own);
  cl::opt<std::string> Generate("generate",
                                cl::desc("Only write the map and wrappers of a YAML description"),
                                cl::value_desc("file"), Own);

  Words Arguments(Values, Values + Count);
  auto Dashes = find(Arguments, "--");
  if (!Given.parse({Arguments.begin(), Dashes}, Overview))
    return 2;
  TreeRequest Request{Inputs, absolutePath(Output), Build, Compiler};
  if (Dashes != Arguments.end())
    Request.Flags.assign(Dashes + 1, Arguments.end());
  if (Build.empty() && Inputs.size() == 1 && Inputs[0].ends_with(".json"))
    Request.CompileCommands = std::exchange(Request.Inputs, {})[0];

  auto Run = [&]() -> Error {
    if (Init)
      return writeProjectFile();
    if (Inputs.empty() && Build.empty() && Generate.empty())
      return createStringError("name sources, or a build folder with -p; --help has an example");
    if (Output.empty())
      return createStringError("name the output folder with -o");
    if (!Generate.empty())
      return generatePort(Generate, Output);
    return instrumentTree(Request, Given, Threads);
  };
  Error Failure = Run();
  return Failure ? reportError("ct-instrument", std::move(Failure)) : 0;
}
