#include "formats/support/Text.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include <iconv.h>

using namespace llvm;

namespace ct {

StringRef withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  return Text;
}

StringRef decodeText(StringRef Bytes, std::string &Storage) {
  // Noise on a serial line makes the mark too, but not the zeros of ASCII in UTF-16.
  const ArrayRef<char> Units(Bytes.data(), Bytes.size() & ~size_t(1));
  if (hasUTF16ByteOrderMark(Units) && 8 * Bytes.count('\0') + 2 >= Units.size() &&
      convertUTF16ToUTF8String(Units, Storage))
    return Storage;
  return withoutByteOrderMark(Bytes);
}

std::optional<std::string> convertToUtf8(StringRef Bytes, StringRef Charset) {
  if (Charset.empty())
    return std::nullopt;
  iconv_t Converter = iconv_open("UTF-8", Charset.str().c_str());
  if (reinterpret_cast<intptr_t>(Converter) == -1)
    return std::nullopt;
  std::string Text(4 * Bytes.size(), '\0');
  char *From = const_cast<char *>(Bytes.data()), *To = Text.data();
  size_t Left = Bytes.size(), Room = Text.size();
  iconv(Converter, &From, &Left, &To, &Room);
  iconv_close(Converter);
  Text.resize(Text.size() - Room);
  return Left ? std::nullopt : std::optional(Text);
}

StringRef takeLine(StringRef &Rest) {
  const StringRef Line = Rest.take_until([](char C) { return C == '\r' || C == '\n'; });
  Rest = Rest.drop_front(Line.size());
  if (!Rest.consume_front("\r\n"))
    Rest = Rest.substr(1);
  return Line;
}

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  for (Text = withoutByteOrderMark(Text); !Text.empty();)
    Lines.push_back(takeLine(Text));
  return Lines;
}

bool isCName(StringRef Name) {
  return !Name.empty() && !isDigit(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_' || C == '$'; });
}

Expected<std::string> readTextFile(StringRef Path, size_t Limit) {
  uint64_t Size = 0;
  if (!sys::fs::file_size(Path, Size) && Size > Limit)
    return errorIn(Path, "it is larger than the limit of " + Twine(Limit >> 20) +
                             " MiB; is it the right file?");
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes;
  std::string Storage, Lines;
  StringRef Text = decodeText(*Bytes, Storage);
  if (Text.contains('\0'))
    return errorIn(Path, "it holds zero bytes, so it is not text; save it as UTF-8");
  while (!Text.empty())
    (Lines += takeLine(Text)) += '\n';
  return Lines;
}

} // namespace ct
