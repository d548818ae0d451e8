// Knows which tasks or objects cannot be told apart by their names.
#ifndef CT_ANALYZER_EVENTS_NAMESAKES_H
#define CT_ANALYZER_EVENTS_NAMESAKES_H

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ct {

/// Keeps `HasNamesake` true in just those rows that have the kind and name of one with another ID.
template <typename Row> class Namesakes {
public:
  explicit Namesakes(std::vector<Row> &Rows) : Rows(Rows) {}

  /// After the row was added, or its ID or name has changed.
  void update(uint32_t Index) {
    Places.resize(Rows.size());
    if (Places[Index])
      settle(Sorted.extract(*Places[Index]).value());
    Places[Index].reset();
    Row &Changed = Rows[Index];
    Changed.HasNamesake = false;
    if (Changed.Name.empty())
      return;
    Places[Index] = Sorted.insert({Changed.Kind, Changed.Name, Changed.Id, Index}).first;
    Changed.HasNamesake = settle(**Places[Index]);
  }

private:
  struct Entry {
    uint8_t Kind;
    std::string Name;
    uint64_t Id;
    uint32_t Index;

    auto operator<=>(const Entry &) const = default;
  };

  /// Returns whether those with this kind and name have several IDs.
  bool settle(const Entry &Like) {
    const auto First = Sorted.lower_bound({Like.Kind, Like.Name, 0, 0});
    const auto End = Sorted.upper_bound({Like.Kind, Like.Name, UINT64_MAX, UINT32_MAX});
    if (First == End)
      return false;
    const bool Several = First->Id != std::prev(End)->Id;
    // All but the one that has changed agree, so any other shows whether there is work to do.
    const auto Other = First->Index == Like.Index ? std::prev(End) : First;
    if (Rows[Other->Index].HasNamesake != Several)
      for (auto Each = First; Each != End; ++Each)
        Rows[Each->Index].HasNamesake = Several;
    return Several;
  }

  std::vector<Row> &Rows;
  std::set<Entry> Sorted;
  std::vector<std::optional<typename std::set<Entry>::iterator>> Places; ///< By row.
};

} // namespace ct

#endif
