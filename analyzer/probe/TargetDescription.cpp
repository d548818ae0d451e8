#include "analyzer/probe/TargetDescription.h"
#include "formats/support/Numbers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {
namespace {

StringRef attributeOf(StringRef Tag, StringRef Name) {
  SmallVector<StringRef> Match;
  Regex(("[[:space:]]" + Name + " *= *[\"']([-+._a-zA-Z0-9]*)[\"']").str()).match(Tag, &Match);
  return Match.empty() ? "" : Match[1];
}

struct DescriptionReader {
  Error read(StringRef File) {
    constexpr size_t MostFiles = 64;
    std::string Text;
    if (File.empty() || Seen.size() == MostFiles || !Seen.insert(File).second)
      return Error::success();
    if (Error Failure = Files(File).moveInto(Text))
      return Failure;
    for (StringRef Rest = StringRef(Text).split('<').second; !Rest.empty();
         Rest = Rest.split(Rest.starts_with("!--") ? "-->" : ">").second.split('<').second) {
      const StringRef Tag = Rest.split('>').first, Element = Tag.take_until(isSpace);
      if (Element == "reg") {
        parseNumberInto(attributeOf(Tag, "regnum"), Next);
        Numbers.try_emplace(attributeOf(Tag, "name").lower(), Next++);
      } else if (Element == "xi:include") {
        if (Error Failure = read(attributeOf(Tag, "href")))
          return Failure;
      }
    }
    return Error::success();
  }

  DescriptionFiles Files;
  StringMap<unsigned> Numbers;
  StringSet<> Seen;
  unsigned Next = 0;
};

} // namespace

Expected<StringMap<unsigned>> readRegisterNumbers(DescriptionFiles Files) {
  DescriptionReader Reader{Files};
  if (Error Failure = Reader.read("target.xml"))
    return Failure;
  return std::move(Reader.Numbers);
}

} // namespace ct
