// The text of the rescued data. Whatever rescues a value writes it through this.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <forward_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "widen/detail/base/option_rules.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// Tells whether it has the form of a name that widen makes up: `a_2` or `_c1`.
inline bool is_numbered_name(std::string_view name) {
  const std::string_view plain = without_number(name);
  return plain.size() != name.size() && (plain.ends_with('_') || plain == "_c");
}

/// Writes the keys of one JSON object. A name that is taken gets `_2`, `_3` and so on.
class KeyWriter {
 public:
  /// If it is set, no made-up name is one of these, which are in lower case.
  const std::set<std::string>* avoided = nullptr;
  void clear() {
    names_.clear();
    is_first_ = true;
    if (!next_suffix_.empty()) next_suffix_ = {};
    numbered_.clear();
  }

  /// Keeps a name for widen's own use. Names must outlive the object that is being written.
  void reserve(std::string_view name) { names_.push_back(name); }

  void write(std::string& out, std::string_view name) {
    const std::string_view base = name;
    while (is_taken(name) || (name != base && avoided != nullptr && avoided->contains(fold_case(name)))) {
      std::size_t& suffix = next_suffix_.at(base);
      name = numbered_.emplace_front(std::string(base) + "_" + std::to_string(suffix++));
    }
    write_unchecked(out, name);
  }

  void write_unchecked(std::string& out, std::string_view name) {
    if (!std::exchange(is_first_, false)) out += ',';
    append_json_string(out, name);
    out += ':';
    names_.push_back(name);
  }

 private:
  bool is_taken(std::string_view name) {
    constexpr std::size_t quick_to_scan = 24;
    if (next_suffix_.empty() && names_.size() < quick_to_scan &&
        std::find(names_.begin(), names_.end(), name) == names_.end()) {
      return false;
    }
    for (const std::string_view known : names_) next_suffix_.emplace(known, 2);
    names_.clear();
    return next_suffix_.contains(name);
  }

  std::vector<std::string_view> names_;  ///< These names are not yet in `next_suffix_`.
  std::unordered_map<std::string_view, std::size_t> next_suffix_;
  std::forward_list<std::string> numbered_;
  bool is_first_ = true;
};

/// Writes one row's object after the other: its misfits under the input's own names, and then `_file_path`.
class RescuedObject {
 public:
  RescuedObject(const Options& options, const std::string& file)
      : own_names_{default_rescue_column, file_path_key, rescue_column(options), options.corrupt_record_column},
        keys_(1) {
    name_file(file);
  }

  /// Sets the `_file_path` of the objects from now on.
  void name_file(const std::string& file) {
    ending_ = "," + json_string(file_path_key) + ":" + json_string(file) + "}";
  }

  /// Keeps the second value of a key from getting the name of a field, in which it does not belong.
  void avoid_names_of(const std::vector<Field>& fields) {
    for (const Field& field : fields) {
      if (is_numbered_name(field.name)) avoided_.insert(fold_case(field.name));
      avoid_names_of(field.type.fields);
    }
  }

  void start() {
    text_.assign(1, '{');
    depth_ = 0;
    keys_[0].clear();
    has_reserved_ = false;
  }

  /// Writes a key in the innermost open object. The caller appends its value, as JSON, to the text that is returned.
  /// The name must outlive the row.
  std::string& member(std::string_view name) {
    if (depth_ == 0 && !std::exchange(has_reserved_, true)) {
      for (const std::string& own : own_names_) keys_[0].reserve(own);
    }
    keys_[depth_].avoided = &avoided_;
    keys_[depth_].write(text_, name);
    return text_;
  }

  /// Gives the place for a value at any depth. Those of one struct must come together.
  std::string& member_at(const Path& path) {
    const std::span<const std::string> parents(path.data(), path.size() - 1);
    const std::span<const std::string> open_now = last_parents_.first(depth_);
    const auto first_new = std::mismatch(parents.begin(), parents.end(), open_now.begin(), open_now.end()).first;
    close_to(static_cast<std::size_t>(first_new - parents.begin()));
    std::for_each(first_new, parents.end(), [this](const std::string& name) { open(name); });
    last_parents_ = parents;
    return member(path.back());
  }

  /// Gives the place for the text of a malformed record, whose key no name of the input can take.
  std::string& corrupt_record() {
    close_to(0);
    keys_[0].write_unchecked(text_, own_names_.back());
    return text_;
  }

  /// Opens an object for the misfits inside a struct.
  void open(std::string_view name) {
    member(name) += '{';
    if (keys_.size() == ++depth_) keys_.emplace_back();
    keys_[depth_].clear();
  }

  void close_to(std::size_t depth) { text_.append(std::exchange(depth_, depth) - depth, '}'); }

  /// It holds until the next `start`.
  const std::string& finish() {
    close_to(0);
    return text_ += ending_;
  }

  /// Tells whether a top-level name is surely written as it is, when its row has it once.
  bool is_free(const std::string& name) const {
    return !name.starts_with('_') && name != own_names_[2] && name != own_names_[3];
  }

  /// Gives what follows the last misfit.
  const std::string& ending() const { return ending_; }

  /// An object that was finished earlier, or none, with one more value at its front.
  std::string with_member(std::string_view finished, const std::string& name, const std::string& json) const {
    const std::string_view rest = (finished.empty() ? std::string_view(ending_) : finished).substr(1);
    std::string key = json_string(name) + ":";
    for (int suffix = 2; rest.find(key) != std::string_view::npos; ++suffix)
      key = json_string(name + "_" + std::to_string(suffix)) + ":";
    return ("{" + key + json + ",").append(rest);
  }

 private:
  std::array<std::string, 4> own_names_;
  std::set<std::string> avoided_;
  std::string ending_;
  std::string text_;
  std::vector<KeyWriter> keys_;  ///< The keys are kept by depth.
  std::size_t depth_ = 0;
  std::span<const std::string> last_parents_;
  bool has_reserved_ = false;
};

}}}  // namespace widen
