#include "formats/configuration/allocators/Description.h"

#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "formats/support/Text.h"
#include "formats/support/Yaml.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace ct {
namespace {

constexpr size_t FileSizeLimit = 1 << 20;
constexpr size_t FunctionLimit = 1000;

struct RoleKeys {
  StringRef Key;
  AllocatorRole Role;
  std::vector<StringRef> Keys;
};

const RoleKeys Roles[] = {
    {"allocate", AllocatorRole::Allocate, {"size", "out"}},
    {"reallocate", AllocatorRole::Reallocate, {"size", "out", "block"}},
    {"free", AllocatorRole::Free, {"block"}},
    {"destroy", AllocatorRole::Destroy, {}},
};
const StringRef CommonKeys[] = {"pool", "fails", "error", "type", "if", "optional", "also"};

void checkEntries(const YAML::Node &Map, ArrayRef<StringRef> Known) {
  checkKeys(Map, Known);
  for (const auto &Entry : Map)
    if (Entry.second.IsNull())
      failAt(Entry.first,
             "'" + Entry.first.Scalar() + "' has no value; give one or remove the key");
}

class Reader {
public:
  explicit Reader(StringRef Yaml) : Yaml(Yaml) {}

  AllocatorDescription read(const YAML::Node &Root) {
    if (!Root.IsMap() || !(Root["functions"] || Root["blocking"]))
      failAt(Root,
             "an allocator file needs the key 'functions' or 'blocking'; see docs/porting.md");
    checkEntries(Root, {"version", "include", "functions", "blocking", "errors"});
    if (Root["version"] && text(Root["version"]) != "1")
      failAt(Root["version"], "this release reads version 1 only");
    for (const YAML::Node &Header : oneOrMany(Root["include"]))
      readInclude(Header);
    if (Root["errors"])
      readErrors(Root["errors"]);
    for (const YAML::Node &Function : oneOrMany(Root["functions"]))
      readFunction(Function);
    for (const YAML::Node &Name : oneOrMany(Root["blocking"]))
      readBlockingCall(Name);
    return std::move(Result);
  }

private:
  /// A value on one line, with single spaces.
  std::string text(const YAML::Node &Node) const {
    // YAML takes a leading ! or & for itself, which would turn "! ok" into "ok".
    StringRef Spelled = Yaml.substr(Node.Mark().pos);
    if (Spelled.starts_with("!") || Spelled.starts_with("&"))
      failAt(Node, "a value that starts with '" + Spelled.take_front() + "' needs quotes in YAML");
    SmallVector<StringRef> Words;
    SplitString(Node.Scalar(), Words);
    if (Words.empty())
      failAt(Node, "expected one value, as text");
    return join(Words, " ");
  }

  void readInclude(const YAML::Node &Node) {
    std::string Header = text(Node);
    bool Angled = Header.front() == '<' && Header.back() == '>';
    if (!Angled && StringRef(Header).find_first_of("\"<>") != StringRef::npos)
      failAt(Node, "expected a header's name, such as pool.h or <sys/pool.h>");
    Result.Includes.push_back(Angled ? Header : '"' + Header + '"');
  }

  void readBlockingCall(const YAML::Node &Node) {
    const std::string Name = Node.IsScalar() ? text(Node) : "";
    if (!all_of(split(Name, "::"), isCName) || Name.empty())
      failAt(Node, "'blocking' lists only the names of functions, as in [mutex_lock, task_sleep]");
    Result.BlockingCalls.push_back(Name);
  }

  void readErrors(const YAML::Node &Errors) {
    if (!Errors.IsMap())
      failAt(Errors, "'errors' holds lines of the form 'number: name'");
    StringSet<> Seen;
    for (const auto &Entry : Errors) {
      std::string Number = text(Entry.first), Name = text(Entry.second);
      const std::optional<uint64_t> Code = parseSignedNumber(Number);
      if (!Code)
        failAt(Entry.first, "'" + Number + "' is not a number; write 'number: name'");
      const auto Value = static_cast<int64_t>(*Code);
      if (!Seen.insert(itostr(Value)).second)
        failAt(Entry.first, "error " + Number + " is named twice; keep one");
      if (StringRef(Name).contains('"'))
        failAt(Entry.second, "an error's name cannot hold a double quote");
      Result.Errors.emplace_back(itostr(Value), isIdentifier(Name) ? Name : '"' + Name + '"');
    }
  }

  static const RoleKeys &roleOf(const YAML::Node &Node) {
    for (const RoleKeys &Role : Roles)
      if (Node.IsMap() && Node[Role.Key.str()])
        return Role;
    failAt(Node, "a function starts with allocate, reallocate, free or destroy, and its prototype");
  }

  void readFunction(const YAML::Node &Node) {
    const RoleKeys &Role = roleOf(Node);
    checkEntries(Node,
                 to_vector(concat<const StringRef>(ArrayRef(Role.Key), Role.Keys, CommonKeys)));

    AllocatorFunction Function{Role.Role};
    const YAML::Node Declared = Node[Role.Key.str()];
    Expected<Prototype> Signature = parsePrototype(text(Declared));
    if (!Signature)
      failAt(Declared, toString(Signature.takeError()));
    Function.Signature = std::move(*Signature);
    readExpressions(Node, Function);

    Function.Type = Function.allocates() ? 10 : 11;
    if (Node["type"] && (!parseNumberInto(text(Node["type"]), Function.Type) || Function.Type < 1 ||
                         Function.Type > 15))
      failAt(Node["type"], "the function type is out of range; RTOS calls use 10 to 15");
    if (Node["optional"] && !YAML::convert<bool>::decode(Node["optional"], Function.Optional))
      failAt(Node["optional"], "'optional' is true or false");
    add(Declared, Function);
    readOtherNames(Node["also"], Function);
  }

  void readExpressions(const YAML::Node &Node, AllocatorFunction &Function) const {
    auto Read = [&](const char *Key, std::string &Value, bool Needed, StringRef Meaning = "") {
      if (Node[Key])
        Value = text(Node[Key]);
      else if (Needed)
        failAt(Node, Function.Signature.Name + " needs '" + Key + "': " + Meaning);
    };
    const std::vector<std::string> &Names = Function.Signature.ParameterNames;
    bool FreesSoleArgument = Function.Role == AllocatorRole::Free && Names.size() == 1;
    if (FreesSoleArgument)
      Function.OldBlock = Names.front();

    std::string Out;
    Read("out", Out, Function.allocates() && !Function.Signature.returnsValue(),
         "the parameter through which the block is given");
    if (!Out.empty()) {
      if (!is_contained(Names, Out))
        failAt(Node["out"], "'" + Out + "' is not a parameter; there are " + join(Names, ", "));
      Function.NewBlock = "*" + Out;
    }
    Read("size", Function.Size, Function.allocates(), "the size of the block, in bytes");
    Read("pool", Function.Pool, Function.Role == AllocatorRole::Destroy, "the pool that ends");
    Read("block", Function.OldBlock,
         Function.Role == AllocatorRole::Reallocate ||
             (Function.Role == AllocatorRole::Free && !FreesSoleArgument),
         "the block that is given back");
    Read("fails", Function.Fails,
         (!Out.empty() && Function.Signature.returnsValue()) ||
             (!Function.allocates() && Node["error"]),
         "what means failure, such as result != 0");
    Read("error", Function.ErrorCode, !Function.allocates() && Node["fails"],
         "the code to report, such as result");
    Read("if", Function.Condition, false);
  }

  /// A list of names, or a mapping from each name to its own 'if'.
  void readOtherNames(const YAML::Node &Also, AllocatorFunction Function) {
    auto AddAs = [&](const YAML::Node &Name) {
      Function.Signature.Name = text(Name);
      if (!isIdentifier(Function.Signature.Name))
        failAt(Name, "expected the name of a function");
      add(Name, Function);
    };
    if (!Also || !Also.IsMap()) {
      for_each(oneOrMany(Also), AddAs);
      return;
    }
    for (const auto &Entry : Also) {
      Function.Condition = text(Entry.second);
      AddAs(Entry.first);
    }
  }

  void add(const YAML::Node &Where, AllocatorFunction Function) {
    StringRef Name = Function.Signature.Name;
    Function.Wrapper = ((Name.starts_with("_") ? "ct_rtos" : "ct_rtos_") + Name).str();
    auto [Known, IsNew] = ByWrapper.try_emplace(Function.Wrapper, Result.Functions.size());
    if (!IsNew) {
      const AllocatorFunction &First = Result.Functions[Known->second];
      if (First.Signature.Name != Name)
        failAt(Where, Name + " and " + First.Signature.Name + " would both be wrapped by " +
                          Function.Wrapper + "; map only the one that calls the other");
      if (First.Condition.empty() || Function.Condition.empty() || First.Role != Function.Role ||
          First.Type != Function.Type)
        failAt(Where,
               Name + " is described twice; keep one, or give each the same type and an 'if'");
    }
    if (Result.Functions.size() == FunctionLimit)
      failAt(Where, "more than " + Twine(FunctionLimit) + " functions; split the file");
    Result.Functions.push_back(std::move(Function));
  }

  StringRef Yaml;
  AllocatorDescription Result;
  StringMap<size_t> ByWrapper;
};

} // namespace

Expected<AllocatorDescription> readAllocatorDescription(StringRef Yaml, StringRef Path) {
  // yaml-cpp counts positions from after a byte order mark.
  Yaml = withoutByteOrderMark(Yaml);
  if (Yaml.size() > FileSizeLimit)
    return errorIn(Path, "an allocator file may hold 1 MiB; split it");
  // Text that was pasted from a manual may hold no-break spaces, which neither YAML nor C takes.
  std::string Text = join(to_vector(split(Yaml, "\xc2\xa0")), " ");
  AllocatorDescription Description;
  if (Error Failure = readYaml(
          Text, Path, [&](const YAML::Node &Root) { Description = Reader(Text).read(Root); }))
    return Failure;
  return Description;
}

} // namespace ct
