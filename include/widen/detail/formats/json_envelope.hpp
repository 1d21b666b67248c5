// `rowPath`: walks the objects around the rows, a member at a time, so that the rows can be streamed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/formats/outer_cells.hpp"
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
  /// Reads the record between two offsets as a row.
  using ReadRecord = std::function<Status(Batch&, std::uint32_t, std::uint32_t)>;

  JsonEnvelope(const Options& options, const JsonScanner& scanner, JsonState& state, ReadRecord read_record)
      : options_(options),
        scanner_(scanner),
        state_(state),
        read_record_(std::move(read_record)),
        path_(row_path_steps(options.row_path)),
        is_keyed_(has_keyed_rows(options.row_path)) {}

  bool is_expected() const { return !path_.empty(); }

  /// Tells whether the next member is a row.
  bool is_before_keyed_row() const { return is_keyed_ && state_.level == path_.size() && !state_.after_member; }

  void start_batch() { cells_.start_batch(); }

  void finish_batch(Batch& batch) {
    cover_rows(batch);
    cells_.finish_batch(batch);
  }

  /// Takes the bracket, comma or member at `at`. After the `[` of the rows the state's place is in that array.
  JsonStep step(Batch& batch, std::uint32_t at) {
    const std::string_view text = batch.window.text;
    if (at == text.size()) return refuse(batch, at, "The input ends inside the object around the rows");
    if (state_.level == 0) {
      if (text[at] != '{') return lacks_rows(batch, at);
      if (state_.has_ended) BatchInternals::clues(batch).add(Sign::not_an_envelope);
      state_.outer = {batch.window.start.offset + at};
      state_.has_data = false;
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
    state_.has_rows = (++state_.level == path_.size() && is_keyed_) || state_.has_rows;
    state_.after_member = false;
    return at + 1;
  }

  JsonStep leave_object(Batch& batch, std::uint32_t at) {
    state_.after_member = true;
    if (--state_.level != 0) return at + 1;
    if (!std::exchange(state_.has_rows, false)) return lacks_rows(batch, at);
    state_.has_ended = true;
    cover_rows(batch);
    cells_.close_to(0);
    if (!state_.outer.has_rows && state_.has_data) BatchInternals::clues(batch).add(Sign::not_an_envelope);
    WIDEN_TRY(std::exchange(state_.outer, {}).finish(batch, options_, at));
    return at + 1;
  }

  void cover_rows(Batch& batch) {
    if (cells_.depth() == 0 && state_.outer.has_rows) cells_.open(batch, state_.outer);
    cells_.cover(batch);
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
    const bool is_row = is_before_keyed_row();
    const bool is_on_path = !is_row && name == path_[state_.level - 1];
    const bool is_last = state_.level == path_.size();
    if (is_on_path && !is_last && window.text[value] == '{') return enter_object(value);
    if (is_on_path && is_last && window.text[value] == '[') return enter_rows(batch, value);

    const JsonScanner::Extent extent = scanner_.extent(value);
    if (!extent.balanced || extent.end == value) return cut_or_wrong(extent.end == window.text.size());
    const std::string_view text = trim(window.text.substr(value, extent.end - value));
    state_.after_member = true;
    if (is_on_path && text != "null") return lacks_rows(batch, value);
    state_.has_rows = state_.has_rows || is_on_path;
    WIDEN_TRY(is_row           ? read_keyed_row(batch, key, value, extent.end)
              : text == "null" ? Status()
                               : keep(batch, name, value, text));
    return extent.end;
  }

  Status read_keyed_row(Batch& batch, Cell key, std::uint32_t begin, std::uint32_t end) {
    state_.outer.begin_rows(options_);
    key.parent = narrow(batch.rows());
    WIDEN_TRY(read_record_(batch, begin, end));
    if (batch.rows() > key.parent) batch.add(batch.child(batch.root(), "_key"), key);
    return {};
  }

  JsonStep enter_rows(const Batch& batch, std::uint32_t at) {
    const std::uint32_t first = scanner_.skip_space(at + 1);
    if (first == batch.window.text.size()) return batch.window.last ? JsonStep(misplaced(batch, at)) : needs_more;
    state_.has_rows = state_.after_member = true;
    if (batch.window.text[first] == ']') return first + 1;
    state_.outer.begin_rows(options_);
    state_.place = JsonState::Place::before_item;
    return first;
  }

  /// Keeps a member that stands beside the rows: as columns if the options allow and it is small, or else as text.
  Status keep(Batch& batch, std::string_view name, std::uint32_t at, std::string_view text) {
    const auto outer_steps = std::span(path_).first(state_.level - 1);
    const bool is_paging = is_about_paging(name);
    std::string column = "envelope_";
    for (const std::string& step : outer_steps) column.append(step).append("_");
    std::vector<OuterValue> values;
    const bool is_small = text.size() <= 2 * OuterValues::most_bytes;
    if (is_small && !flatten(batch, column.append(name), at, 0, values)) return misplaced(batch, at);
    if (is_small && values.empty()) return {};
    state_.has_data = state_.has_data || !is_paging;
    const bool is_taken = is_small && includes_ancestors(options_) && state_.outer.take(values);
    if (!is_taken)
      BatchInternals::pass_over(batch, "members beside the rows", json_string(name).append(":").append(text), at);
    const bool is_rival =
        options_.tuning.clues != Clues::ignored && !is_paging && JsonOutline(text).has_rows_in_an_array();
    if (is_rival || (!is_taken && includes_ancestors(options_)))
      BatchInternals::clues(batch).add(Sign::not_an_envelope);
    return {};
  }

  /// Lists the scalars of a value, each under the names that lead to it. An array becomes one string with its JSON
  /// text. It gives false if the value is not valid.
  bool flatten(const Batch& batch, const std::string& name, std::uint32_t at, std::size_t depth,
               std::vector<OuterValue>& out) const {
    constexpr std::size_t deepest = 4;
    const std::string_view text = batch.window.text;
    if (text[at] != '{' && text[at] != '[') {
      Cell cell;
      const std::uint32_t end = scanner_.scalar(at, cell);
      if (end != 0 && cell.kind != CellKind::null) out.push_back({name, std::string(batch.raw(cell))});
      return end != 0 && scanner_.skip_space(end) >= scanner_.extent(at).end;
    }
    const std::uint32_t end = scanner_.extent(at).end;
    std::uint32_t next = scanner_.skip_space(at + 1);
    if (next + 1 == end) return true;
    if (text[at] == '[' || depth == deepest) {
      out.push_back({name, json_string(text.substr(at, end - at))});
      return true;
    }
    for (std::string scratch; next < end && text[next] == '"'; next = scanner_.skip_space(next + 1)) {
      Cell key{next};
      key.end = scanner_.string_end(next, key.kind);
      const std::uint32_t colon = key.end == 0 ? end : scanner_.skip_space(key.end);
      const std::uint32_t value = colon < end && text[colon] == ':' ? scanner_.skip_space(colon + 1) : end;
      if (value >= end || !flatten(batch, name + "_" + std::string(batch.text_of(key, scratch)), value, depth + 1, out))
        return false;
      next = scanner_.skip_space(scanner_.extent(value).end);
      if (next >= end || text[next] != ',') return next + 1 == end;
    }
    return false;
  }

  const Options& options_;
  const JsonScanner& scanner_;
  JsonState& state_;
  ReadRecord read_record_;
  std::vector<std::string> path_;
  bool is_keyed_;
  OuterCells cells_;
};

}}}  // namespace widen
