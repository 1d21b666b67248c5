// The definitions of sniff.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "widen/infer.hpp"
#include "widen/sniff.hpp"

#include "widen/detail/sniff/advice_lines.hpp"
#include "widen/detail/sniff/advice_text.hpp"
#include "widen/detail/sniff/explainer.hpp"
#include "widen/detail/sniff/sniffer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API Result<Sniffed> sniff(const Survey& survey, Options options, const Schema& known, ProfileDepth depth) {
  WIDEN_ASSIGN(const Schema hinted, with_hints(known, options));
  return Sniffer(survey, std::move(options), hinted, is_new_feed(known), depth).run();
}

WIDEN_API std::vector<AdviceLine> advice_lines(const std::vector<Advice>& advice) {
  std::vector<AdviceLine> lines;
  for (const std::vector<const Advice*>& group : grouped_by_cause(advice)) {
    const Advice& first = *group[0];
    lines.push_back({group.size() == 1 ? first.to_string() : text_of_group(group), first.is_warning(), first.is_taken,
                     first.is_proved});
  }
  return lines;
}

}  // namespace detail

WIDEN_API std::string Advice::to_string() const {
  return (path.empty() ? "" : detail::printable(detail::path_text(path)) + ": ") + detail::advice_text(*this);
}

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

WIDEN_API Result<std::vector<Advice>> advise(const Profile& profile, const Options& options, const Schema& known) {
  WIDEN_ASSIGN(const Schema hinted, detail::with_hints(known, options));
  WIDEN_ASSIGN(detail::Findings findings,
               detail::run_steps(detail::data_of(profile), options, hinted, detail::is_new_feed(known)));
  detail::put_misreadings_first(findings.advice);
  return std::move(findings.advice);
}

}}  // namespace widen
