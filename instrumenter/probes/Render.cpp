#include "instrumenter/probes/Render.h"
#include "instrumenter/probes/CounterText.h"
#include "instrumenter/probes/EditText.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace ct {
namespace {

class Splicer {
public:
  explicit Splicer(StringRef Original) : Original(Original) {}

  void copyTo(size_t Offset) {
    assert(Offset <= Original.size());
    if (Offset > Copied)
      Text += Original.slice(std::exchange(Copied, Offset), Offset);
  }
  /// Drops the tokens up to `Offset`, and keeps the line breaks and directives among them.
  void skipTo(size_t Offset) {
    assert(Offset >= Copied && "no edit lies in a span that is replaced");
    StringRef Dropped = Original.slice(std::exchange(Copied, Offset), Offset);
    for (StringRef Line : llvm::drop_begin(llvm::split(Dropped, '\n')))
      Text += "\n" + (Line.starts_with("#") ? Line.str() : "");
  }
  void insert(StringRef Added) {
    // Or `else{` with a probe before the brace would run two words together.
    if (!Added.empty() && !Text.empty() && isWordCharacter(Text.back()) &&
        isWordCharacter(Added[0]))
      Text += ' ';
    Text += Added;
  }

  std::string Text;

private:
  static bool isWordCharacter(char C) {
    return llvm::isAlnum(C) || C == '_' || C == '$' || C & 0x80;
  }

  StringRef Original;
  size_t Copied = 0;
};

/// The first line marker names the unit and the next may name its folder, so they stay first.
/// Returns where the definitions go, and the marker to repeat after them.
std::pair<size_t, StringRef> placeForDefinitions(StringRef Text) {
  auto [First, Rest] = Text.split('\n');
  if (!First.starts_with("#") || !First.contains('"') || First.starts_with("#pragma"))
    return {0, "#line 1"};
  StringRef Second = Rest.split('\n').first;
  bool NamesFolder = Second.starts_with("#") && Second.rtrim().ends_with("//\"");
  return {std::min(Text.size(), First.size() + 1 + (NamesFolder ? Second.size() + 1 : 0)), First};
}

bool declaresState(const Edit &E) {
  const auto *Body = std::get_if<change::Body>(&E.What);
  return Body && !Body->States.empty();
}

std::vector<const Edit *> outermostFirst(const std::vector<Edit> &Edits) {
  std::vector<const Edit *> Order;
  for (const Edit &E : Edits)
    Order.push_back(&E);
  llvm::sort(Order, [](const Edit *A, const Edit *B) {
    return std::tuple(A->Where.Begin, B->Where.End, A->rank(), A) <
           std::tuple(B->Where.Begin, A->Where.End, B->rank(), B);
  });
  return Order;
}

} // namespace

std::string renderUnit(const Rendering &R) {
  StringRef Original = R.Request.Preprocessed;
  Splicer Out(Original);
  std::string Definitions = foldingDefinitions(R) + counterDefinitions(R) + probeFunctions(R) +
                            replayFunctions(R) + callDefinitions(R) + newAndDeleteDefinitions(R) +
                            blockingDefinitions(R);
  // An interrupt that enters a function with our state would overwrite another's locals.
  if (const std::string &Pragma = R.Request.Compiler.NoOverlayPragma;
      !Pragma.empty() && llvm::any_of(R.Plan.Edits, declaresState))
    Definitions += "\n" + Pragma;
  if (!Definitions.empty()) {
    auto [Offset, Marker] = placeForDefinitions(Original);
    Out.copyTo(Offset);
    Out.insert(Definitions + "\n" + Marker.str() + "\n");
  }

  std::vector<std::pair<unsigned, std::string>> Open;
  auto CloseUpTo = [&](size_t Offset) {
    for (; !Open.empty() && Open.back().first <= Offset; Open.pop_back()) {
      Out.copyTo(Open.back().first);
      Out.insert(Open.back().second);
    }
    Out.copyTo(Offset);
  };
  for (const Edit *E : outermostFirst(R.Plan.Edits)) {
    Wrapping Text = std::visit([&](const auto &What) { return spell(What, {R, *E}); }, E->What);
    CloseUpTo(E->Where.Begin);
    assert((Open.empty() || E->Where.End <= Open.back().first ||
            (Text.After.empty() && !Text.Replaces)) &&
           "edits nest");
    Out.insert(Text.Before);
    if (Text.Replaces)
      Out.skipTo(E->Where.End);
    if (!Text.After.empty())
      Open.emplace_back(E->Where.End, std::move(Text.After));
  }
  CloseUpTo(Original.size());
  return withoutMacroDefinitions(Out.Text);
}

} // namespace ct
