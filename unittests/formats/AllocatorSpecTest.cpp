// What the generated wrappers do is tested by running them, in system/test_allocators.py.
#include "formats/configuration/AllocatorSpec.h"

#include "formats/configuration/allocators/Prototype.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>

using namespace ct;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

/// The map without its first line, or the error.
std::string mapOf(const std::string &Yaml) {
  llvm::Expected<GeneratedAllocators> Generated = generateAllocators(Yaml, "pools.yaml");
  return Generated ? llvm::StringRef(Generated->Map).split('\n').second.str()
                   : toString(Generated.takeError());
}

std::string mapOfFunction(const std::string &Lines) { return mapOf("functions:\n- " + Lines); }

std::string namesIn(llvm::StringRef Text) {
  llvm::Expected<Prototype> Parsed = parsePrototype(Text);
  return Parsed ? Parsed->Name + ":" + llvm::join(Parsed->ParameterNames, ",")
                : toString(Parsed.takeError());
}

TEST(Prototype, FindsTheNames) {
  EXPECT_EQ(namesIn("void *get(void)"), "get:");
  EXPECT_EQ(namesIn("extern unsigned long put (struct pool*p, void * const b);"), "put:p,b");
  EXPECT_EQ(namesIn("T f(void (*done)(int, int), char name[N + 1])"), "f:done,name");
}

TEST(Prototype, EveryParameterNeedsAName) {
  for (const char *Type : {"size_t", "unsigned long", "void *", "struct pool", "const T", ""})
    EXPECT_THAT(namesIn(std::string("void f(int a, ") + Type + ")"), HasSubstr("has no name"));
}

TEST(Prototype, RefusesWhatCannotBeWrapped) {
  EXPECT_THAT(namesIn("pool_get"), HasSubstr("expected a C prototype"));
  EXPECT_THAT(namesIn("void f(int a))"), HasSubstr("expected a C prototype"));
  EXPECT_THAT(namesIn("void f(int a, ...)"), HasSubstr("variable arguments"));
  EXPECT_THAT(namesIn("int f(void **result)"), HasSubstr("'result' is taken"));
}

TEST(AllocatorSpec, MapsEveryNameOnce) {
  EXPECT_EQ(mapOfFunction("{allocate: void *_mem_alloc(int n), size: n, also: [zero]}\n"
                          "- {free: void put(void *p), type: 13, if: NEW}\n"
                          "- {free: void put(void **p), block: '*p', type: 13, if: '!NEW'}"),
            "_mem_alloc, ct_rtos_mem_alloc, 3, 10\nzero, ct_rtos_zero, 3, 10\n"
            "put, ct_rtos_put, 4, 13\n");
}

TEST(AllocatorSpec, ReadsAFileAsWindowsSavesIt) {
  EXPECT_EQ(mapOf("\xef\xbb\xbf# F\xc3\xbcr\r\nfunctions:\r\n\r\n- free:\tvoid put(void *p)\r\n"),
            "put, ct_rtos_put, 4, 11\n");
}

TEST(AllocatorSpec, NoBreakSpacesAreSpaces) {
  EXPECT_EQ(mapOfFunction("free:\u00a0void\u00a0put(int\u00a0handle)"),
            "put, ct_rtos_put, 4, 11\n");
}

TEST(AllocatorSpec, NegationThatYamlWouldSwallowIsAnError) {
  for (const char *Fails : {"! result", "!result"})
    EXPECT_THAT(mapOfFunction(std::string("free: int f(void *p)\n  error: 1\n  fails: ") + Fails),
                StartsWith("pools.yaml:4:10: error: a value that starts with '!' needs quotes"));
}

TEST(AllocatorSpec, ErrorsGiveThePlaceAndTheCause) {
  const std::pair<const char *, const char *> Cases[] = {
      {"allocate: void *get(int n)", "2:3: error: get needs 'size'"},
      {"allocate: void *get(int n)\n  sise: n",
       "3:3: error: unknown key 'sise'; did you mean 'size'"},
      {"allocate: void *get(int n)\n  size:", "3:3: error: 'size' has no value"},
      {"allocate: void *get(int n)\n  size: n\n  size: 4", "4:3: error: 'size' is given twice"},
      {"allocate: int get(void **p)\n  size: 4\n  out: q", "4:8: error: 'q' is not a parameter"},
      {"allocate: int get(void **p)\n  size: 4\n  out: p", "2:3: error: get needs 'fails'"},
      {"free: void put(int pool, void *p)", "2:3: error: put needs 'block'"},
      {"free: void put(void *p)\n  type: 16", "3:9: error: the function type is out of range"},
      {"free: void put(void *p)\n  also: put", "3:9: error: put is described twice"},
      {"free: void put(void *p)\n  also: _put", "3:9: error: _put and put would both be wrapped"},
      {"free: void put(void *p)\nerrors: {FULL: 3}", "3:10: error: 'FULL' is not a number"},
      {"free: void put(void *p)\nversion: 2", "3:10: error: this release reads version 1"},
      {"size: 4", "2:3: error: a function starts with allocate"},
      {"[", "2:1: error: "},
  };
  for (const auto &[Lines, Message] : Cases)
    EXPECT_THAT(mapOfFunction(Lines), StartsWith(std::string("pools.yaml:") + Message));
  EXPECT_THAT(mapOf(""), StartsWith("pools.yaml: error: an allocator file needs"));
}

} // namespace
