// Why each column got its type, and which option would type a column that stayed STRING.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "widen/infer/resolve.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

struct Explanation {
  Path path;
  Type type;
  std::uint64_t nulls = 0;  ///< Absent values count.
  std::string reason;       ///< `STRING because of "N/A" at a.csv:40112; all other values are INT`
  std::string advice;       ///< `nullValue=N/A would make it INT`; often empty.
};

namespace detail {

inline std::string reason_for(const Node& node, const Type& type, const Options& options) {
  if (node.facts.empty()) return "undecided: it has only nulls";
  std::vector<Fact> facts = node.facts;
  std::sort(facts.begin(), facts.end(), [](const Fact& a, const Fact& b) { return a.first < b.first; });
  const auto cause = std::partition_point(facts.begin(), facts.end() - 1, [&](const Fact& fact) {
    return !type.is_nested() && first_type(shapes_of({facts.data(), &fact + 1}, ~Kinds{0}), options) != type.scalar;
  });
  const Place& place = cause->first;
  std::string reason = tree_label(type) + " because of " + cited(place.value) + " at " +
                       (place.file.empty() ? "line " : printable(place.file) + ":") + std::to_string(place.line);
  const Scalar others = first_type(shapes_of(facts, ~bits_of(Kind::text)), options);
  if (cause->shape.kind != Kind::text || others == string || others == void_type) return reason;
  if (node.texts > 1) reason += " and " + std::to_string(node.texts - 1) + " more";
  return reason + "; all other values are " + to_ddl(others);
}

inline std::string advice_for(const Node& node, const Options& options) {
  const Shapes typed = shapes_of(node.facts, ~bits_of(Kind::text));
  const Scalar others = first_type(typed, options);
  if (node.texts == 0 || others == string || std::popcount(node.markers) > 1 ||
      (node.markers != 0 && !options.null_value.empty())) {
    return {};
  }
  const std::string marker =
      node.markers == 0 ? "" : "nullValue=" + std::string(null_markers[lowest_bit(node.markers)]);
  if (node.common_spellings == all_spellings)
    return others == void_type ? "" : marker + " would make it " + to_ddl(others);

  const bool has_fractions = (node.kinds() & bits_of(Kind::fraction)) != 0;
  std::vector<std::string> choices;
  bool date_times = false;
  for (std::uint32_t left = node.common_spellings; left != 0 && choices.size() < 2; left &= left - 1) {
    const Spelling& spelling = spellings[lowest_bit(left)];
    date_times = spells_date_times(spelling);
    const bool suits_others =
        date_times ? is_temporal(others) : is_number(others) && !(has_fractions && spelling.form.point != '.');
    // A comma as the point reads the same whatever may group the thousands.
    const bool repeats_first =
        !date_times && spelling.form.point == ',' && !choices.empty() && (node.common_spellings & 1U) != 0;
    if ((others != void_type && !suits_others) || repeats_first) continue;
    const bool needs_quotes = spelling.value.find_first_of(" '") != std::string_view::npos;
    const std::string choice =
        std::string(spelling.option) + "=" + (needs_quotes ? cited(spelling.value) : std::string(spelling.value));
    const bool needs_timestamps =
        is_from(node, Syntax::json) && !options.infer_timestamp && spelling.option != "inferTimestamp";
    choices.push_back(choice + (needs_timestamps ? " with inferTimestamp=true" : ""));
  }
  if (choices.empty()) return {};
  return join_text(choices, " or ") + (marker.empty() ? "" : " with " + marker) + " would make it a " +
         (date_times ? "date or time" : "number");
}

inline Path folded(Path path) {
  for (std::string& name : path) name = fold_case(name);
  return path;
}

inline void collect_explanations(const std::vector<Field>& fields, std::map<Path, Explanation>& found, Path& path,
                                 std::vector<Explanation>& out) {
  for (const Field& field : fields) {
    const PathStep step(path, field.name);
    const Explanation& seen = found[folded(path)];
    out.push_back(
        {path, field.type, seen.nulls, field.declared ? "declared" : seen.reason, field.declared ? "" : seen.advice});
    collect_explanations(field.type.fields, found, path, out);
  }
}

}  // namespace detail

/// One entry for each field of the schema that `infer` gives, at all levels, parents first.
inline Result<std::vector<Explanation>> explain(const Profile& profile, const Options& options = Options::automatic()) {
  std::map<Path, Explanation> found;
  const auto note = [&](const Path& path, const detail::Node& node, const Type& type, std::uint64_t chances) {
    Explanation& row = found[detail::folded(path)];
    const std::uint64_t values = node.cells - node.nulls - (type == string ? 0 : node.blanks);
    row.nulls = chances - std::min(chances, values);
    if (!options.infer_column_types) return;
    row.reason = detail::reason_for(node, type, options);
    if (type == string) row.advice = detail::advice_for(node, options);
  };
  const Result<Inference> inference = detail::infer_with(profile, options, note);
  WIDEN_TRY(inference);
  if (profile.malformed() != 0) {
    found[{detail::fold_case(options.corrupt_record_column)}].nulls = profile.rows() - profile.malformed();
  }
  std::vector<Explanation> rows;
  Path path;
  detail::collect_explanations(inference->schema.fields, found, path, rows);
  return rows;
}

}}  // namespace widen
