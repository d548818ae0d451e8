#include "analyzer/html/HtmlReport.h"
#include "analyzer/html/PageData.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral Page =
#include "ReportPage.inc"
    ;

/// The script unpacks a block when it is first needed. In base 64, no name can end the element.
void streamBlock(raw_ostream &Out, const Twine &Name, function_ref<void(json::OStream &)> Write) {
  std::string Json;
  raw_string_ostream Text(Json);
  json::OStream Stream(Text);
  Write(Stream);
  SmallVector<uint8_t, 0> Packed;
  compression::zlib::compress(arrayRefFromStringRef(Json), Packed);
  Out << R"(<script type="application/octet-stream" id="data-)" << Name << "\">"
      << encodeBase64(Packed) << "</script>\n";
}

void writeBlock(raw_ostream &Out, const Twine &Name, const json::Value &Data) {
  streamBlock(Out, Name, [&](json::OStream &Json) { Json.value(Data); });
}

} // namespace

void writeHtmlReport(raw_ostream &Out, const HtmlContent &Content) {
  const auto [Head, Tail] = Page.split("<!-- data -->");
  const auto FileName = [](StringRef Path) { return validUtf8(sys::path::filename(Path)); };
  Out << Head;
  writeBlock(Out, "report",
             json::Object{{"title", validUtf8(Content.Title)},
                          {"version", CT_VERSION},
                          {"captures", jsonList(Content.Captures, FileName)},
                          {"gaps", gapData(Content.Gaps)},
                          {"coverage", coverageData(Content.Covered)},
                          {"events", eventData(Content.Found)}});
  streamBlock(Out, "provenance", [&](json::OStream &Json) {
    Json.object([&] { writeProvenanceJson(Json, Content.MadeFrom); });
  });
  for (size_t Index = 0; Index < Content.Covered.Files.size(); ++Index)
    writeBlock(Out, "source-" + Twine(Index), sourceData(Content.Covered.Files[Index]));
  Out << Tail;
}

} // namespace ct
