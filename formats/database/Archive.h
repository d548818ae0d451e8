// The binary form of the site database's files: a magic word, a version, the fields as LEB128
// numbers and counted sequences, and a checksum.
//
// A type is stored by the fields that an overload `transfer(Archive &, Type &)` lists, so one
// list serves reading and writing. Since version 2 each such record starts with its length, so it
// can gain fields: an older reader passes over them, and in an older file they keep their defaults.
//     void transfer(Archive &IO, Skip &S) { IO(S.At, S.What, S.Reason); IO.added(S.Kind); }
#ifndef CT_FORMATS_DATABASE_ARCHIVE_H
#define CT_FORMATS_DATABASE_ARCHIVE_H

#include "formats/support/Files.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace ct {

class Archive {
public:
  template <typename T> static std::string encode(const T &Value) {
    Archive Writer;
    Writer(const_cast<T &>(Value)); // Writing changes nothing.
    return Writer.seal();
  }

  template <typename T>
  static llvm::Expected<T> decode(llvm::StringRef Bytes, llvm::StringRef Path) {
    Archive Reader;
    if (llvm::Error Failure = Reader.unseal(Bytes, Path))
      return Failure;
    T Value{};
    Reader(Value);
    if (Reader.Failed || !Reader.Input.empty())
      return damaged(Path);
    return Value;
  }

  template <typename T> static llvm::Expected<T> load(llvm::StringRef Path) {
    llvm::Expected<std::string> Bytes = readFile(Path);
    if (!Bytes)
      return Bytes.takeError();
    return decode<T>(*Bytes, Path);
  }

  static llvm::Error damaged(llvm::StringRef Path);

  /// The files under a folder whose archives are named by a hash, without those being written.
  static std::vector<std::string> allUnder(llvm::StringRef Folder);

  template <typename... Fields> void operator()(Fields &...Values) { (field(Values), ...); }

  /// Fields that version 1 lacks. A new one goes after all the others.
  template <typename... Fields> void added(Fields &...Values) {
    ((Reading && (!HasLengths || Input.empty()) ? void() : field(Values)), ...);
  }

private:
  std::string seal() const;
  llvm::Error unseal(llvm::StringRef Bytes, llvm::StringRef Path);
  /// Writes and returns `Value`, or reads a number.
  uint64_t number(uint64_t Value);
  void field(std::string &Text);
  void record(llvm::function_ref<void()> TransferFields);

  template <typename T> void field(T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      uint64_t Number = number(uint64_t(Value));
      if (Reading)
        Value = T(Number);
    } else {
      record([&] { transfer(*this, Value); });
    }
  }

  template <typename T> void field(std::optional<T> &Value) {
    if (number(Value.has_value()))
      field(Reading ? Value.emplace() : *Value);
  }

  // The vector grows with what is really there, never by a length that the file claims.
  template <typename T> void field(std::vector<T> &Values) {
    uint64_t Count = number(Values.size());
    for (uint64_t I = 0; I < Count && !Failed; ++I)
      field(Reading ? Values.emplace_back() : Values[I]);
  }

  bool Reading = false, Failed = false, HasLengths = true;
  llvm::StringRef Input;
  std::string Output;
};

} // namespace ct

#endif
