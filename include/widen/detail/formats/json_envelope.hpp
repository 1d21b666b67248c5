// `rowPath`: walks the objects around the array of rows, a member at a time, so that the array can be streamed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/parse/json_scanner.hpp"
#include "widen/detail/parse/json_state.hpp"
#include "widen/detail/sniff/json_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The offset at which to go on.
using JsonStep = Result<std::uint32_t>;

/// A JsonStep has this value if the window ends too early to tell.
inline constexpr std::uint32_t needs_more = UINT32_MAX;

class JsonEnvelope {
 public:
  JsonEnvelope(const Options& options, const JsonScanner& scanner, JsonState& state)
      : options_(options), scanner_(scanner), state_(state), path_(row_path_steps(options.row_path)) {}

  bool is_expected() const { return !path_.empty(); }

  /// Takes the bracket, comma or member at `at`. After the `[` of the rows the state's place is in that array.
  JsonStep step(Batch& batch, std::uint32_t at) {
    const std::string_view text = batch.window.text;
    if (at == text.size()) return refuse(batch, at, "The input ends inside the object around the rows");
    if (state_.level == 0) {
      if (text[at] != '{') return lacks_rows(batch, at);
      if (state_.has_ended) BatchInternals::clues(batch).add(Sign::not_an_envelope);
      return enter_object(at);
    }
    if (text[at] == '}') return leave_object(batch, at);
    if (!state_.after_member) return take_member(batch, at);
    if (text[at] != ',') return misplaced(batch, at);
    state_.after_member = false;
    return at + 1;
  }

 private:
  static Error refuse(const Batch& batch, std::uint32_t at, const std::string& message) {
    return batch.window.at(at, input_error(errors::malformed_record, message, "Mend the file"));
  }

  static Error misplaced(const Batch& batch, std::uint32_t at) {
    return refuse(batch, at, "The object around the rows is not valid JSON");
  }

  /// Going on would drop the whole document.
  Error lacks_rows(const Batch& batch, std::uint32_t at) const {
    return batch.window.at(
        at, input_error(errors::row_path_not_found, "The document has no array at " + cited(options_.row_path),
                        "Name the array of rows with rowPath, or read each document as a row with rowPath="));
  }

  std::uint32_t enter_object(std::uint32_t at) {
    ++state_.level;
    state_.after_member = false;
    return at + 1;
  }

  JsonStep leave_object(Batch& batch, std::uint32_t at) {
    state_.after_member = true;
    if (--state_.level != 0) return at + 1;
    if (!std::exchange(state_.has_rows, false)) return lacks_rows(batch, at);
    if (!std::exchange(state_.has_ended, true) && !state_.dropped.empty())
      batch.notices.push_back("dropped what stands beside the rows: " + join_text(state_.dropped, ", "));
    state_.dropped.clear();
    return at + 1;
  }

  JsonStep take_member(Batch& batch, std::uint32_t at) {
    const Window& window = batch.window;
    const auto cut_or_wrong = [&](bool is_cut) {
      return is_cut && !window.last ? JsonStep(needs_more) : misplaced(batch, at);
    };
    if (window.text[at] != '"') return misplaced(batch, at);
    Cell key{at};
    key.end = scanner_.string_end(at, key.kind);
    if (key.end == 0) return cut_or_wrong(scanner_.extent(at).end == window.text.size());
    const std::uint32_t colon = scanner_.skip_space(key.end);
    if (colon == window.text.size() || window.text[colon] != ':') return cut_or_wrong(colon == window.text.size());
    const std::uint32_t value = scanner_.skip_space(colon + 1);
    if (value == window.text.size()) return cut_or_wrong(true);

    std::string scratch;
    const std::string_view name = batch.text_of(key, scratch);
    const bool is_on_path = name == path_[state_.level - 1];
    const bool is_last = state_.level == path_.size();
    if (is_on_path && !is_last && window.text[value] == '{') return enter_object(value);
    if (is_on_path && is_last && window.text[value] == '[') return enter_rows(batch, value);

    const JsonScanner::Extent extent = scanner_.extent(value);
    if (!extent.balanced || extent.end == value) return cut_or_wrong(extent.end == window.text.size());
    const std::string_view text = trim(window.text.substr(value, extent.end - value));
    state_.after_member = true;
    if (is_on_path && text != "null") return lacks_rows(batch, value);
    state_.has_rows = state_.has_rows || is_on_path;
    if (text != "null") drop(batch, name, text);
    return extent.end;
  }

  JsonStep enter_rows(const Batch& batch, std::uint32_t at) {
    const std::uint32_t first = scanner_.skip_space(at + 1);
    if (first == batch.window.text.size()) return batch.window.last ? JsonStep(misplaced(batch, at)) : needs_more;
    state_.has_rows = state_.after_member = true;
    if (batch.window.text[first] == ']') return first + 1;
    state_.place = JsonState::Place::before_item;
    return first;
  }

  void drop(Batch& batch, std::string_view name, std::string_view value) {
    constexpr std::size_t most_named = 10;
    ++batch.dropped_values;
    if (state_.dropped.size() <= most_named)
      state_.dropped.push_back(state_.dropped.size() < most_named ? cited(name) : "and more");
    if (options_.tuning.clues != Clues::ignored && JsonOutline(value).has_objects_in_an_array())
      BatchInternals::clues(batch).add(Sign::not_an_envelope);
  }

  const Options& options_;
  const JsonScanner& scanner_;
  JsonState& state_;
  std::vector<std::string> path_;
};

}}}  // namespace widen
