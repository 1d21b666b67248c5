// The JSON format: finds the records among lines, documents and root arrays, and goes on after a broken one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "widen/parse/batch.hpp"
#include "widen/parse/json.hpp"
#include "widen/parse/json_lane.hpp"
#include "widen/parse/json_on_demand.hpp"
#include "widen/parse/json_scanner.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class JsonParser {
 public:
  using State = JsonState;

  explicit JsonParser(const Options& options) : options_(options), on_demand_(options, scanner_) {
    state_.spans_lines = options.multi_line.value_or(false);
  }
  JsonParser(const JsonParser&) = delete;
  JsonParser& operator=(const JsonParser&) = delete;

  Result<Parsed> parse(Batch& batch) {
    const Window& window = batch.window;
    text_ = window.text;
    scanner_.open(window);
    std::uint32_t at = 0;
    while (true) {
      at = skip_between_records(at);
      if (at == text_.size() && (!window.last || state_.place == Place::top)) return Parsed{at};
      if (state_.started && starts_record(at)) {
        if (at >= window.stop || batch.has_enough_rows()) return Parsed{at, at >= window.stop};
        const bool has_lane = window.kernels->fast_lanes && (!window.is_grown() || scanner_.extent(at).balanced);
        const std::uint32_t reached = has_lane ? run_lane(batch, at) : at;
        if (std::exchange(at, reached) != reached) continue;
      }
      const Step next = step(batch, at);
      WIDEN_TRY(next);
      if (*next == needs_more) return Parsed{at};
      at = *next;
    }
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
  /// The offset at which to go on.
  using Step = Result<std::uint32_t>;
  static constexpr std::uint32_t needs_more = UINT32_MAX;

  char byte(std::uint32_t at) const { return *(text_.data() + at); }
  bool starts_record(std::uint32_t at) const { return byte(at) == '{' && state_.place != Place::after_item; }

  std::uint32_t skip_between_records(std::uint32_t at) const {
    if (state_.spans_lines || state_.place == Place::top) return scanner_.skip_space(at);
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
      if (end == 0 || (one_per_line && !is_line_end(byte(lane.skip_space(end))))) {
        batch.roll_back(at);
        return at;
      }
      batch.add(root, {at, end, 0, CellKind::object});
      at = skip_between_records(end);
      if (state_.place != Place::top) {
        if (byte(at) != ',') return finish_item(at);
        at = skip_between_records(at + 1);
      }
      if (byte(at) != '{' || at >= batch.window.stop || batch.has_enough_rows()) return at;
    }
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
    if (byte(at) == '[') {
      const std::uint32_t first = scanner_.skip_space(at + 1);
      if (first == text_.size() && !batch.window.last) return needs_more;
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

  Step settle_layout(Batch& batch, std::uint32_t at) {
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

  Step read_line(Batch& batch, std::uint32_t at) {
    const std::uint32_t end = scanner_.line_end(at);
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

  Status read_record(Batch& batch, std::uint32_t begin, std::uint32_t end) {
    Result<std::string> reason = on_demand_.read(batch, begin, end);
    WIDEN_TRY(reason);
    return reason->empty() ? Status() : batch.add_malformed(begin, end, *std::move(reason));
  }

  const Options& options_;
  State state_;
  std::string_view text_;
  JsonScanner scanner_;
  JsonOnDemand on_demand_;
};

#ifdef WIDEN_IMPLEMENTATION
template class ParserHandle<JsonParser, JsonState>;
#endif

}  // namespace detail

}}  // namespace widen
