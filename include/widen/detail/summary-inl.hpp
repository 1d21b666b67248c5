// The definitions of summary.hpp.
#pragma once

#include <string>
#include <utility>

#include "widen/summary.hpp"

#include "widen/detail/columns/summary_rules.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

WIDEN_API std::string remedy_for(const std::pair<const std::pair<Path, RescueReason>, Misfits>& entry) {
  if (entry.first.second == RescueReason::other_case) return "readerCaseSensitive=false";
  if (entry.second.holder == void_type) return {};
  return "schemaHints=" + path_text(entry.first.first) + " " + to_ddl(entry.second.holder);
}

}  // namespace detail

WIDEN_API void Summary::merge(const Summary& later) {
  if (malformed == 0) first_malformed = later.first_malformed;
  rows += later.rows;
  rescued += later.rescued;
  dropped += later.dropped;
  malformed += later.malformed;
  null_markers += later.null_markers;
  for (const auto& [what, count] : later.passed_over) detail::add_passed_over(passed_over, what, count);
  for (const PassedText& text : later.passed_texts) {
    if (passed_texts.size() < most_passed_texts) passed_texts.push_back(text);
  }
  for (const auto& [key, more] : later.misfits) {
    if (const auto known = misfits.find(key); known != misfits.end()) {
      known->second.count += more.count;
      known->second.holder = detail::holder_of_both(known->second.holder, more.holder);
    } else if (misfits.size() < most_listed) {
      misfits.emplace(key, more);
    }
  }
  for (const std::string& notice : later.notices) {
    if (notices.size() < most_listed) notices.push_back(notice);
  }
}

}}  // namespace widen
