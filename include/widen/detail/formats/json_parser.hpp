// The JSON format: finds the records among lines, documents and root arrays, and goes on after a broken one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/formats/json_envelope.hpp"
#include "widen/detail/formats/json_lane.hpp"
#include "widen/detail/formats/json_on_demand.hpp"
#include "widen/detail/parse/header_names.hpp"
#include "widen/detail/sniff/header.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class JsonParser {
 public:
  using State = JsonState;

  explicit JsonParser(const Options& options)
      : options_(options),
        on_demand_(options, scanner_),
        envelope_(options, scanner_, state_, [this](Batch& batch, std::uint32_t begin, std::uint32_t end) {
          return read_record(batch, begin, end);
        }) {
    state_.spans_lines = options.multi_line.value_or(false) || !options.row_path.empty();
    state_.started = envelope_.is_expected();
  }
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;

  Result<Parsed> parse(Batch& batch) {
    text_ = batch.window.text;
    if (state_.is_unread) return Parsed{text_.size()};
    scanner_.open(batch.window);
    list_columns(batch);
    envelope_.start_batch();
    counted_ = {};
    Result<Parsed> parsed = read_records(batch);
    if (parsed && parsed->used == counted_.end) batch.window.note_lines(counted_.end, counted_.line_ends);
    if (parsed) envelope_.finish_batch(batch);
    return parsed;
  }

  const State& state() const { return state_; }
  void resume(const State& state) { state_ = state; }

  /// The likely start of the first record after the first byte of `text`, which comes from anywhere in a file.
  std::size_t guess_record(std::string_view text, std::string_view first_record) const {
    if (!state_.spans_lines && state_.place == Place::top) return text.find_first_not_of(" \t\r\n", text.find('\n'));
    const std::string_view opening = first_record.substr(0, std::min<std::size_t>(first_record.find(':'), 100));
    for (std::size_t at = text.find(opening, 1); at != std::string_view::npos; at = text.find(opening, at + 1)) {
      const std::string_view before = trim_back(text.substr(0, at));
      if (before.empty() || before.ends_with(state_.place == Place::top ? '}' : ',')) return at;
    }
    return std::string_view::npos;
  }

 private:
  using Place = State::Place;
  using Rows = State::Rows;
  using Step = JsonStep;

  /// A first row that is an array is judged by the rows in so many bytes behind it.
  static constexpr std::size_t header_sample = std::size_t{16} << 10U;

  char byte(std::uint32_t at) const { return *(text_.data() + at); }

  Result<Parsed> read_records(Batch& batch) {
    const Window& window = batch.window;
    std::uint32_t at = 0;
    while (true) {
      at = skip_between_records(at);
      if (at == text_.size() && (!window.last || (state_.place == Place::top && state_.level == 0))) return Parsed{at};
      if (state_.rows == Rows::unknown) settle_rows(at);
      const bool is_at_record = state_.started && starts_record(at);
      if ((is_at_record || (byte(at) == '"' && envelope_.is_before_keyed_row())) &&
          (at >= window.stop || batch.has_enough_rows()))
        return Parsed{at, at >= window.stop};
      if (is_at_record) {
        const bool has_lane = byte(at) == '{' && state_.rows == Rows::objects && window.kernels->fast_lanes &&
                              (!window.is_grown() || scanner_.extent(at).balanced);
        const std::uint32_t reached = !has_lane                                  ? at
                                      : options_.json_engine == JsonEngine::lane ? run_lane(batch, at)
                                                                                 : run_simdjson(batch, at);
        if (std::exchange(at, reached) != reached) continue;
      }
      WIDEN_ASSIGN(const std::uint32_t next, step(batch, at));
      if (next == needs_more) return Parsed{at};
      at = next;
    }
  }

  bool starts_record(std::uint32_t at) const {
    if (state_.place == Place::top) return byte(at) == '{' && !envelope_.is_expected();
    return state_.place == Place::before_item && (byte(at) == '{' || (byte(at) == '[' && state_.header_line != 0));
  }

  /// The first row decides. Otherwise an array among objects would be taken for a header, and its values for names.
  void settle_rows(std::uint32_t at) {
    if (at == text_.size() || (state_.place != Place::before_item && !starts_record(at))) return;
    state_.rows = byte(at) == '[' && !options_.row_path.empty() ? Rows::arrays : Rows::objects;
  }

  std::uint32_t skip_between_records(std::uint32_t at) {
    if (state_.spans_lines || state_.place == Place::top) {
      const bool counts = at == counted_.end;
      for (; is_space(byte(at)); ++at) counted_.line_ends += counts && byte(at) == '\n' ? 1U : 0U;
      if (counts) counted_.end = at;
      return at;
    }
    while (is_blank(byte(at))) ++at;
    return at;
  }

  /// Reads records for as long as they are plain, and returns the offset after the last.
  std::uint32_t run_lane(Batch& batch, std::uint32_t at) {
    JsonLane lane(options_, scanner_, batch, state_.spans_lines);
    const bool one_per_line = !state_.spans_lines && state_.place == Place::top;
    Column& root = batch.root();
    while (true) {
      const std::uint32_t end = lane.read_members(root, at, 1);
      if (end == 0 || (one_per_line && !is_line_end(byte(lane.skip_space(end))) && !is_joined(end))) {
        batch.roll_back(at);
        return at;
      }
      batch.add(root, {at, end, 0, CellKind::object});
      if (one_per_line && at == counted_.end) counted_.end = end;
      at = skip_between_records(end);
      if (state_.place != Place::top) {
        if (byte(at) != ',') return finish_item(at);
        at = skip_between_records(at + 1);
      }
      if (byte(at) != '{' || at >= batch.window.stop || batch.has_enough_rows()) return at;
    }
  }

  /// Reads lines that each hold one whole object with simdjson, and gives the cells that the lane would. `step` gives
  /// it all other records.
  std::uint32_t run_simdjson(Batch& batch, std::uint32_t at) {
    while (!state_.spans_lines && state_.place == Place::top && byte(at) == '{' && at < batch.window.stop &&
           !batch.has_enough_rows()) {
      const std::size_t end = text_.find('\n', at);
      if (end == std::string_view::npos || text_.substr(at, end - at - 1).find('\r') != std::string_view::npos) break;
      const Result<std::string> reason = on_demand_.read(batch, at, narrow(end));
      if (!reason) batch.roll_back(at);
      if (!reason || !reason->empty()) break;
      at = scanner_.skip_space(narrow(end));
    }
    return at;
  }

  std::uint32_t finish_item(std::uint32_t at) {
    if (state_.place != Place::top) state_.place = Place::after_item;
    return at;
  }

  std::uint32_t leave_array(std::uint32_t at) {
    state_.place = Place::top;
    state_.in_first_array = false;
    return at;
  }

  Step step(Batch& batch, std::uint32_t at) {
    if (state_.place != Place::top) return step_in_array(batch, at);
    if (envelope_.is_expected()) return envelope_.step(batch, at);
    if (byte(at) == '[') {
      const std::uint32_t first = scanner_.skip_space(at + 1);
      if (first == text_.size() && !batch.window.last) return needs_more;
      if (!state_.started && byte(first) == '[' && looks_for_rows() && suggest_path(batch, "$"))
        return narrow(text_.size());
      // A log line such as `[INFO] ready` is a malformed line, not the start of an array.
      if (state_.spans_lines || std::string_view("{]\"").find(byte(first)) != std::string_view::npos ||
          (!state_.started && text_.substr(at, first - at).find_first_of("\r\n") != std::string_view::npos)) {
        return enter_array(at, first);
      }
    }
    if (!state_.started) return settle_layout(batch, at);
    return state_.spans_lines ? read_extent(batch, at) : read_line(batch, at);
  }

  bool takes_either_layout() const { return options_.either_json_layout && !options_.multi_line; }

  std::uint32_t enter_array(std::uint32_t at, std::uint32_t first) {
    if (!state_.started) state_.spans_lines = state_.spans_lines || takes_either_layout();
    const bool is_first = !std::exchange(state_.started, true);
    if (byte(first) == ']') return first + 1;
    state_.in_first_array = is_first;
    state_.place = Place::before_item;
    return at + 1;
  }

  bool looks_for_rows() const {
    return options_.tuning.clues != Clues::ignored && options_.row_path.empty() && !options_.row_path.is_chosen();
  }

  /// Gives true if the rest of the file is then left unread.
  bool suggest_path(Batch& batch, const std::string& path) {
    LayoutClues& clues = BatchInternals::clues(batch);
    clues.row_paths.insert(path);
    state_.is_unread = options_.tuning.clues == Clues::surveyed;
    if (state_.is_unread) clues.add(Sign::unread);
    return state_.is_unread;
  }

  /// Asks whether the first object is an envelope, if it is the only one or very large. Gives `at` to go on with it.
  Step look_for_rows(Batch& batch, std::uint32_t at) {
    const Window& window = batch.window;
    const JsonScanner::Extent extent = scanner_.extent(at);
    const bool may_be_last = scanner_.skip_space(extent.end) == text_.size();
    const bool is_large = extent.end - at > JsonOutline::sample;
    const bool is_too_large = window.full && !window.last && !extent.balanced && may_be_last;
    if (!is_large && !is_too_large && !window.last && may_be_last && !window.full) return needs_more;
    if (!is_too_large && (!looks_for_rows() || (!is_large && !(may_be_last && window.last)))) return at;
    const JsonOutline outline(text_.substr(at, extent.end - at));
    const std::string path = outline.clear_path();
    if (path.empty()) {
      BatchInternals::clues(batch).possible_row_paths = outline.possible_paths();
      return at;
    }
    if (suggest_path(batch, path)) return narrow(text_.size());
    if (!is_too_large) return at;
    return window.at(at, input_error(errors::record_too_large,
                                     "The document exceeds " + std::to_string(options_.max_record_size) +
                                         " bytes, and is read as one row",
                                     "Stream the items of its array as rows, with rowPath=" + path));
  }

  Step settle_layout(Batch& batch, std::uint32_t at) {
    if (byte(at) == '{' && options_.row_path.empty()) {
      Step next = look_for_rows(batch, at);
      if (!next || *next != at) return next;
    }
    if (!state_.spans_lines && byte(at) == '{') {
      const JsonScanner::Extent extent = scanner_.extent(at);
      if (extent.end == text_.size() && !extent.balanced && !batch.window.last) return needs_more;
      const std::uint32_t line_end = scanner_.line_end(at);
      const bool brace_alone =
          trim(text_.substr(at, line_end - at)) == "{" && byte(scanner_.skip_space(line_end)) == '"';
      if (line_end < extent.end && (extent.balanced || brace_alone)) {
        if (!takes_either_layout()) return needs_multi_line(batch, at);
        state_.spans_lines = true;
      }
    }
    state_.started = true;
    return at;
  }

  static Error needs_multi_line(const Batch& batch, std::uint32_t at) {
    return batch.window.at(at, input_error(errors::cf_failed_to_infer_schema_other,
                                           "The first JSON value does not end on its line, as JSON Lines must",
                                           "Read a pretty-printed file with multiLine=true"));
  }

  Step step_in_array(Batch& batch, std::uint32_t at) {
    if (at == text_.size() || is_line_end(byte(at))) {
      if (at != text_.size() && state_.in_first_array) return needs_multi_line(batch, at);
      WIDEN_TRY(batch.add_malformed(at, at, "the root array is never closed"));
      return leave_array(at);
    }
    if (state_.place == Place::after_item && byte(at) == ']') return leave_array(at + 1);
    if (state_.place == Place::after_item && byte(at) == ',') {
      state_.place = Place::before_item;
      return at + 1;
    }
    if (byte(at) == ']' || byte(at) == ',') {
      WIDEN_TRY(batch.add_malformed(at, at, "an item of the root array is missing"));
      return finish_item(at);
    }
    return read_extent(batch, at);
  }

  /// Tells whether another object follows on the line, and is a row of its own.
  bool is_joined(std::uint32_t end) const {
    while (is_blank(byte(end))) ++end;
    return byte(end) == '{' && takes_either_layout();
  }

  Step read_line(Batch& batch, std::uint32_t at) {
    std::uint32_t end = 0;
    if (byte(at) == '{' && takes_either_layout()) {
      const JsonScanner::Extent extent = scanner_.extent(at, true);
      if (extent.balanced && is_joined(extent.end)) end = extent.end;
    }
    if (end == 0) end = scanner_.line_end(at);
    if (end == text_.size() && !batch.window.last) return needs_more;
    WIDEN_TRY(read_record(batch, at, end));
    return end;
  }

  Step read_extent(Batch& batch, std::uint32_t at) {
    const JsonScanner::Extent extent = scanner_.extent(at);
    if (extent.end == text_.size() && !extent.balanced && !batch.window.last) return needs_more;
    const bool leaves_line =
        !state_.spans_lines && text_.substr(at, extent.end - at).find_first_of("\r\n") != std::string_view::npos;
    if (leaves_line && state_.in_first_array) return needs_multi_line(batch, at);
    const bool may_be_header = state_.rows == Rows::arrays && state_.header_line == 0;
    if (may_be_header && text_.size() - extent.end < header_sample && !batch.window.last && !batch.window.full)
      return needs_more;
    if (extent.balanced && extent.end != at && !leaves_line) {
      if (state_.place == Place::after_item) {
        WIDEN_TRY(batch.add_malformed(at, extent.end, "no comma stands before it"));
      } else {
        WIDEN_TRY(read_record(batch, at, extent.end));
      }
      return finish_item(extent.end);
    }
    // The brackets say nothing any more. The next line, or the next that opens an object, is the best place to go on.
    const std::size_t end = std::min(state_.spans_lines ? text_.find("\n{", at) : scanner_.line_end(at), text_.size());
    if (end == text_.size() && !batch.window.last) return needs_more;
    WIDEN_TRY(batch.add_malformed(at, at + trim_back(text_.substr(at, end - at)).size(),
                                  "its brackets or quotes do not match"));
    if (!state_.spans_lines || end == text_.size()) leave_array(at);
    if (state_.place != Place::top) state_.place = Place::before_item;
    return narrow(end);
  }

  void list_columns(Batch& batch) {
    columns_.clear();
    for (const std::string& name : state_.names) batch.list(*columns_.emplace_back(&batch.child(batch.root(), name)));
    batch.header_line = state_.header_line;
  }

  /// Gives the items of a row that is an array. One that is nested, or not valid, has only its first byte.
  std::vector<Cell> items_of(std::uint32_t begin, std::uint32_t end) const {
    std::vector<Cell> items;
    for (std::uint32_t at = scanner_.skip_space(begin + 1);
         at < end && byte(at) != ']' && items.size() <= options_.max_columns;) {
      const std::uint32_t after = scanner_.scalar(at, items.emplace_back());
      if (after == 0) items.back() = {at, at + 1, 0, CellKind::array};
      at = scanner_.skip_space(after != 0 ? after : std::max(scanner_.extent(at).end, at + 1));
      if (byte(at) == ',') at = scanner_.skip_space(at + 1);
    }
    return items;
  }

  RowTexts texts_of(const std::vector<Cell>& items) const {
    RowTexts row;
    for (const Cell& item : items) {
      const std::size_t quote = is_among(item.kind, CellKind::json_string, CellKind::json_escaped) ? 1 : 0;
      row.push_back(trim(text_.substr(item.begin + quote, item.end - item.begin - 2 * quote)));
    }
    return row;
  }

  FirstRow judge_first_row(const RowTexts& first, std::uint32_t end) const {
    std::vector<RowTexts> rows;
    for (std::uint32_t at = scanner_.skip_space(end); byte(at) == ',' && rows.size() < 60;) {
      at = scanner_.skip_space(at + 1);
      const JsonScanner::Extent extent = scanner_.extent(at);
      if (!extent.balanced || extent.end >= end + header_sample || byte(at) != '[') break;
      rows.push_back(texts_of(items_of(at, extent.end)));
      at = scanner_.skip_space(extent.end);
    }
    return FirstRowJudge(first, rows, looks_of_columns(rows, first.size())).verdict();
  }

  /// The first row that is an array names the columns, or tells their count. It gives true if it is a header.
  Result<bool> take_header(Batch& batch, std::uint32_t begin, std::uint32_t end) {
    const std::vector<Cell> items = items_of(begin, end);
    if (items.size() > options_.max_columns) return batch.window.at(begin, too_many_fields(options_));
    const bool is_nested = std::any_of(items.begin(), items.end(), [](const Cell& item) { return item.is_nested(); });
    const RowTexts first = texts_of(items);
    const bool has_header =
        settle_header(first, is_nested ? FirstRow{FirstRow::Is::values, "["} : judge_first_row(first, end), options_,
                      BatchInternals::clues(batch), BatchInternals::file_clues(batch));
    if (has_header && is_nested)
      return batch.window.at(
          begin, input_error(errors::malformed_header, "The first row has more than names", "Set header=false"));
    std::vector<std::string> names(items.size());
    std::string scratch;
    for (std::size_t i = 0; i < items.size() && has_header; ++i) names[i] = trim(batch.text_of(items[i], scratch));
    state_.names =
        !has_header && !options_.column_names.empty() ? options_.column_names : distinct_names(std::move(names));
    state_.header_line = batch.window.line_at(begin);
    list_columns(batch);
    return has_header;
  }

  Status read_record(Batch& batch, std::uint32_t begin, std::uint32_t end) {
    const bool is_array = state_.rows == Rows::arrays;
    if (is_array && byte(begin) != '[') return batch.add_malformed(begin, end, "it is no array, as the first row is");
    if (is_array && state_.header_line == 0) {
      WIDEN_ASSIGN(const bool is_header, take_header(batch, begin, end));
      if (is_header) return {};
    }
    WIDEN_ASSIGN(std::string reason, on_demand_.read(batch, begin, end, is_array ? &columns_ : nullptr));
    return reason.empty() ? Status() : batch.add_malformed(begin, end, std::move(reason));
  }

  const Options& options_;
  State state_;
  std::string_view text_;
  JsonScanner scanner_;
  JsonOnDemand on_demand_;
  JsonEnvelope envelope_;
  std::vector<Column*> columns_;  ///< These are the columns of rows that are arrays.
  /// A record of JSON Lines has no line end inside, so those of a window need not be counted by a pass of their own.
  struct {
    std::uint32_t end = 0;
    std::uint64_t line_ends = 0;
  } counted_;
};

}}}  // namespace widen
