#include "formats/database/Archive.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral Magic = "CTDB";
constexpr char Version = 2;

std::string checksumOf(StringRef Bytes) {
  std::string Sum(sizeof(uint64_t), 0);
  support::endian::write64le(Sum.data(), xxh3_64bits(Bytes));
  return Sum;
}

} // namespace

std::vector<std::string> Archive::allUnder(StringRef Folder) {
  std::vector<std::string> Paths = filesUnder(Folder);
  erase_if(Paths, [](StringRef Path) { return sys::path::has_extension(Path); });
  return Paths;
}

Error Archive::damaged(StringRef Path) {
  return errorIn(Path, "this file of the site database is damaged; delete the database and "
                       "build everything again");
}

std::string Archive::seal() const { return Magic.str() + Version + Output + checksumOf(Output); }

Error Archive::unseal(StringRef Bytes, StringRef Path) {
  if (!Bytes.consume_front(Magic) || Bytes.size() <= sizeof(uint64_t))
    return damaged(Path);
  if (Bytes.front() < 1 || Bytes.front() > Version)
    return errorIn(Path, "the site database has version " + Twine(unsigned(uint8_t(Bytes[0]))) +
                             ", and this release reads versions 1 to " + Twine(unsigned(Version)) +
                             "; use the release that wrote it, or delete it and build again");
  Reading = true;
  HasLengths = Bytes.front() > 1;
  Input = Bytes.drop_front().drop_back(sizeof(uint64_t));
  return Bytes.ends_with(checksumOf(Input)) ? Error::success() : damaged(Path);
}

uint64_t Archive::number(uint64_t Value) {
  if (!Reading) {
    uint8_t Bytes[10];
    unsigned Length = encodeULEB128(Value, Bytes);
    Output.append(reinterpret_cast<const char *>(Bytes), Length);
    return Value;
  }
  unsigned Length = 0;
  const char *Problem = nullptr;
  Value = decodeULEB128(Input.bytes_begin(), &Length, Input.bytes_end(), &Problem);
  Failed |= Problem != nullptr;
  Input = Input.substr(Length);
  return Value;
}

void Archive::record(function_ref<void()> TransferFields) {
  if (!Reading) {
    const size_t Start = Output.size();
    TransferFields();
    const std::string Fields = Output.substr(Start);
    Output.resize(Start);
    number(Fields.size());
    Output += Fields;
  } else if (!HasLengths) {
    TransferFields();
  } else {
    const uint64_t Length = number(0);
    Failed |= Length > Input.size();
    const StringRef After = Input.substr(Length);
    Input = Input.take_front(Length);
    TransferFields();
    Input = After;
  }
}

void Archive::field(std::string &Text) {
  uint64_t Length = number(Text.size());
  if (!Reading) {
    Output += Text;
    return;
  }
  Failed |= Length > Input.size();
  Text = Input.take_front(Length).str();
  Input = Input.substr(Length);
}

} // namespace ct
