// The definitions of explain.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "widen/infer/resolver.hpp"
#include "widen/sniff/explain.hpp"
#include "widen/sniff/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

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

inline Path folded(Path path) {
  for (std::string& name : path) name = fold_case(name);
  return path;
}

inline void collect_explanations(const std::vector<Field>& fields, std::map<Path, Explanation>& found, Path& path,
                                 std::vector<Explanation>& out) {
  for (const Field& field : fields) {
    const PathStep step(path, field.name);
    const Explanation& seen = found[folded(path)];
    out.push_back({path, field.type, seen.nulls, field.declared ? "declared" : seen.reason, seen.advice});
    collect_explanations(field.type.fields, found, path, out);
  }
}

}  // namespace detail

WIDEN_API Result<std::vector<Explanation>> explain(const Profile& profile, const Options& options) {
  std::map<Path, Explanation> found;
  const auto note = [&](const Path& path, const detail::Node& node, const Type& type, std::uint64_t chances) {
    Explanation& row = found[detail::folded(path)];
    const std::uint64_t values = node.cells - node.nulls - (type == string ? 0 : node.blanks);
    row.nulls = chances - std::min(chances, values);
    if (!options.infer_column_types) return;
    row.reason = detail::reason_for(node, type, options);
  };
  WIDEN_ASSIGN(const Inference inference, detail::infer_with(profile, options, note));
  WIDEN_ASSIGN(const std::vector<Advice> advice, advise(profile, options));
  for (const Advice& one : advice) {
    std::string& text = found[detail::folded(one.path)].advice;
    text += (text.empty() ? "" : ". ") + detail::advice_text(one);
  }
  if (profile.malformed() != 0) {
    found[{detail::fold_case(options.corrupt_record_column)}].nulls = profile.rows() - profile.malformed();
  }
  std::vector<Explanation> rows;
  Path path;
  detail::collect_explanations(inference.schema.fields, found, path, rows);
  return rows;
}

WIDEN_API std::string explanation_table(const std::vector<Explanation>& rows, bool with_reasons) {
  std::vector<std::array<std::string, 4>> lines{{"column", "type", "nulls", ""}};
  std::size_t folded_below = SIZE_MAX;
  for (const Explanation& row : rows) {
    // The parts of ARRAY<INT> are in its label already.
    const bool says_something = !row.advice.empty() || (with_reasons && !row.reason.empty());
    if (row.path.size() > folded_below && !says_something) continue;
    if (row.path.size() <= folded_below) folded_below = detail::has_struct(row.type) ? SIZE_MAX : row.path.size();
    std::string note = with_reasons ? row.reason : "";
    if (!row.advice.empty()) note += (note.empty() ? "" : "; ") + row.advice;
    lines.push_back({std::string(2 * (row.path.size() - 1), ' ') + printable(row.path.back()),
                     detail::tree_label(row.type), std::to_string(row.nulls), note});
  }
  constexpr std::size_t widest = 48;  // One long name should not push every other line apart.
  std::array<std::size_t, 3> widths{};
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], std::min(detail::count_characters(line[i]), widest));
  }
  std::string table;
  for (const auto& line : lines) {
    const auto gap = [&](std::size_t i) {
      return std::string(widths[i] - std::min(widths[i], detail::count_characters(line[i])), ' ');
    };
    table += line[0] + gap(0) + "  " + line[1] + gap(1) + "  " + gap(2) + line[2] +
             (line[3].empty() ? "" : "  " + line[3]) + "\n";
  }
  return table;
}

}}  // namespace widen
