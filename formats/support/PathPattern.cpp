#include "formats/support/PathPattern.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <fnmatch.h>

using namespace llvm;

namespace ct {

bool matchesName(const std::string &Pattern, StringRef Name) {
  return Pattern == Name || fnmatch(Pattern.c_str(), Name.str().c_str(), 0) == 0;
}

PathPattern::PathPattern(StringRef Pattern, StringRef Folder) {
  std::string Slashed = Pattern.trim().str();
  std::replace(Slashed.begin(), Slashed.end(), '\\', '/');
  StringRef Text = StringRef(Slashed).rtrim('/');
  Base = Slashed.starts_with('/') ? "/" : Folder.str();
  if (!Text.contains('/') && Text != ".." && Text != ".")
    Names.push_back("**");
  for (StringRef Name : split(Text, '/'))
    if (!Name.empty() && Name != ".")
      Names.push_back(Name.str());
}

bool PathPattern::matches(StringRef AbsolutePath) const {
  std::string Relative = relativePath(AbsolutePath, Base);
  SmallVector<StringRef> Parts(split(Relative, '/'));
  // Reached[N]: the names so far match the first N parts.
  SmallVector<bool> Reached(Parts.size() + 1, false);
  Reached[0] = true;
  for (const std::string &Name : Names) {
    if (Name == "**") {
      std::fill(find(Reached, true), Reached.end(), true);
      continue;
    }
    for (size_t N = Parts.size(); N > 0; --N)
      Reached[N] =
          Reached[N - 1] && (Parts[N - 1] == ".." ? Name == ".." : matchesName(Name, Parts[N - 1]));
    Reached[0] = false;
  }
  for (size_t N = 0; N < Parts.size(); ++N)
    if (Reached[N] && Parts[N] != "..")
      return true;
  return Reached.back();
}

bool PathPattern::pointsAt(StringRef AbsolutePath) const {
  const bool Floats = !Names.empty() && Names.front() == "**";
  return matches(AbsolutePath) && (!Floats || isWithin(AbsolutePath, Base));
}

bool matchesAny(ArrayRef<PathPattern> Patterns, const FileNames &File) {
  return any_of(Patterns, [&](const PathPattern &P) {
    return P.matches(File.Real) || (File.Reached != File.Real && P.matches(File.Reached));
  });
}

} // namespace ct
