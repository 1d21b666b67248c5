// What one read of the C interface has to tell beside its rows.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/base/text.hpp"
#include "widen/summary.hpp"
#include "widen/widen.h"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// A read's stream adds notes, perhaps on another thread, and may outlive the feed.
class Account {
 public:
  void add(const Change& change) {
    const auto in_ddl = [this](const std::string& text) { return keep(with_escaped_controls(text, "`")); };
    changes_.push_back({keep(std::string(to_string(change.kind))), in_ddl(path_text(change.path)),
                        in_ddl(to_ddl(change.from)), in_ddl(to_ddl(change.to)), keep(printable(change.to_string()))});
  }

  void add(const std::string& note) {
    const std::scoped_lock lock(mutex_);
    notes_.push_back(printable(note));
  }

  void add(const Summary& summary) {
    for (const auto& [what, count] : summary.passed_over) add("passed over: " + what + ": " + std::to_string(count));
    if (summary.malformed != 0) add("malformed: " + counted(summary.malformed, "record"));
    if (summary.dropped != 0) add("dropped: " + counted(summary.dropped, "value"));
  }

  const widen_change* change(std::size_t index) const { return index < changes_.size() ? &changes_[index] : nullptr; }

  const char* note(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    return index < notes_.size() ? notes_[index].c_str() : nullptr;
  }

 private:
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

  std::vector<widen_change> changes_;
  // A deque never moves its strings, to which the caller holds pointers.
  std::deque<std::string> texts_;
  std::deque<std::string> notes_;
  std::mutex mutex_;
};

}}}  // namespace widen
