// The XML format: checks the document around the rows, and hands each row element to XmlRow.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/formats/xml_row.hpp"
#include "widen/detail/formats/xml_surroundings.hpp"
#include "widen/detail/sniff/xml_rows.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class XmlParser {
 public:
  using State = XmlState;

  explicit XmlParser(const Options& options)
      : options_(options),
        scanner_(options),
        row_(options, scanner_, state_.nil_names),
        surroundings_(options, state_) {}
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;

  Result<Parsed> parse(Batch& batch) {
    if (options_.row_tag.empty()) return without_row_tag(batch);
    surroundings_.cells.start_batch();
    Result<Parsed> parsed = read_rows(batch);
    if (parsed) surroundings_.cells.finish_batch(batch);
    return parsed;
  }
  const State& state() const { return state_; }
  void resume(const State& state) { state_ = state; }

  /// The likely start of the first row after the first byte of `text`, which comes from anywhere in a file.
  static std::size_t guess_record(std::string_view text, std::string_view first_record) {
    const std::string_view tag = first_record.substr(0, first_record.find_first_of(" \t\r\n/>"));
    std::size_t at = text.find(tag, 1);
    while (at < text.size() - tag.size() && is_xml_name_byte(text[at + tag.size()])) at = text.find(tag, at + 1);
    return at;
  }

 private:
  Result<Parsed> read_rows(Batch& batch) {
    const Window& window = batch.window;
    scanner_.open(window);
    std::uint32_t at = 0;
    for (; (at = scanner_.skip_space(at)) < window.text.size(); state_.started = true) {
      const std::uint32_t name_end = row_name_end(at);
      if (name_end != 0) {
        state_.started = state_.has_root = state_.has_row = true;
        surroundings_.enter_row(batch, at);
        if (at >= window.stop && !state_.open.empty()) return Parsed{at, true};
        if (batch.has_enough_rows() || (window.is_grown() && !may_end(window, at, name_end))) return Parsed{at};
      }
      const std::uint32_t end = name_end != 0 ? read_row(batch, at, name_end) : pass_over(batch, at);
      if (end == 0) {
        if (std::optional<Error> fault = scanner_.certain_fault(window)) return *fault;
        return Parsed{at};
      }
      at = end;
    }
    if (window.last) WIDEN_TRY(finish(batch));
    return Parsed{at};
  }

  Result<Parsed> without_row_tag(Batch& batch) {
    constexpr std::size_t sample = std::size_t{256} << 10U;
    const Window& window = batch.window;
    if (is_unread_) return Parsed{window.text.size()};
    if (window.text.size() < sample && !window.last && !window.full) return Parsed{};
    const std::string_view head = window.text.substr(0, sample);
    if (options_.tuning.clues != Clues::surveyed || options_.row_tag.is_chosen())
      return usage_error(errors::xml_row_tag_missing, "XML needs rowTag", suggest_row_tags(head));
    LayoutClues& clues = BatchInternals::clues(batch);
    clues.add(Sign::unread);
    if (std::string tag = RowTagFinder(head, window.last && head.size() == window.text.size()).ranked_tag();
        !tag.empty())
      clues.row_tags.insert(std::move(tag));
    is_unread_ = true;
    return Parsed{window.text.size()};
  }

  /// The end of the name if a row starts here, else 0.
  std::uint32_t row_name_end(std::uint32_t at) const {
    if (scanner_[at] != '<' || !starts_xml_name(scanner_[at + 1]) || root_is_closed_) return 0;
    std::uint32_t end = at + 1;
    while (is_xml_name_byte(scanner_[end])) ++end;
    const std::string_view name = scanner_.view(at + 1, end);
    const bool matches =
        name == options_.row_tag || (options_.ignore_namespace && local_name(name) == options_.row_tag);
    return matches && scanner_[end] != '\0' ? end : 0;
  }

  bool may_end(const Window& window, std::uint32_t at, std::uint32_t name_end) {
    const std::uint32_t tag_end = scanner_.attributes_end(name_end, attributes_);
    const std::string end_tag = "</" + std::string(scanner_.view(at + 1, name_end));
    return tag_end == 0 || scanner_[tag_end] == '/' || window.text.find(end_tag, tag_end) != std::string_view::npos;
  }

  std::uint32_t read_row(Batch& batch, std::uint32_t at, std::uint32_t name_end) {
    const std::uint32_t end = row_.read(batch, at, name_end);
    if (end != 0) surroundings_.add_row(batch);
    root_is_closed_ = end != 0 && state_.open.empty();
    return end;
  }

  /// Passes over one piece of the document outside the rows.
  std::uint32_t pass_over(Batch& batch, std::uint32_t at) {
    const bool is_markup = scanner_[at] == '<';
    if (is_markup && starts_xml_name(scanner_[at + 1])) return open_element(batch, at);
    if (!state_.open.empty()) {
      if (scanner_.has(at, "</")) return close_element(batch, at);
      CellKind kind{};
      const bool is_text = !is_markup || scanner_[at + 1] == '!' || scanner_[at + 1] == '?';
      if (!is_text) return scanner_.fail(at + 1, "a name is expected here");
      const std::uint32_t end = scanner_.text_end(at, kind);
      if (end != 0) surroundings_.add_text(batch, {at, end, 0, kind});
      return end;
    }
    if (!is_markup) return scanner_.fail(at, "text stands outside the root element");
    if (scanner_.has(at, "<!DOCTYPE") && !state_.has_root && !state_.has_doctype) {
      const std::uint32_t end = scanner_.doctype_end(at);
      state_.has_doctype = end != 0;
      return end;
    }
    return scanner_.remark_end(at, !state_.started);
  }

  std::uint32_t open_element(Batch& batch, std::uint32_t at) {
    if (root_is_closed_) return scanner_.fail(at, "it has a second root element");
    if (state_.open.size() >= options_.max_nesting_depth) return scanner_.refuse(at, too_deep(options_));
    const std::uint32_t name_end = scanner_.name_end(at + 1);
    const std::uint32_t end = scanner_.attributes_end(name_end, attributes_);
    if (end == 0) return 0;
    state_.has_root = true;
    if (!state_.open.empty()) state_.open.back().has_children = true;
    surroundings_.open(batch, scanner_.view(at + 1, name_end), attributes_, at);
    if (scanner_[end] == '/') return leave_element(batch, at, end + 2);
    state_.nil_names.learn(attributes_, batch);
    return end + 1;
  }

  std::uint32_t close_element(Batch& batch, std::uint32_t at) {
    const std::uint32_t end = scanner_.end_tag_end(at, state_.open.back().name);
    return end == 0 ? 0 : leave_element(batch, at, end);
  }

  std::uint32_t leave_element(Batch& batch, std::uint32_t at, std::uint32_t end) {
    state_.nil_names.truncate(state_.open.back().nil_names_before);
    if (const Status closed = surroundings_.close(batch, at); !closed) return scanner_.refuse(at, closed.error());
    root_is_closed_ = state_.open.empty();
    return end;
  }

  Status finish(Batch& batch) {
    const Window& window = batch.window;
    // An empty file has no rows, as in the other formats.
    if (state_.started && !root_is_closed_) {
      scanner_.fail(narrow(window.text.size()), "");
      return *scanner_.certain_fault(window);
    }
    if (state_.started && !state_.has_row) batch.notices.push_back("has no element " + cited(options_.row_tag));
    if (!state_.has_row && state_.has_other_records) BatchInternals::clues(batch).add(Sign::lacks_row_tag);
    return {};
  }

  const Options& options_;
  State state_;
  bool root_is_closed_ = false;
  bool is_unread_ = false;  ///< A survey has seen enough of the file.

  XmlScanner scanner_;
  XmlRow row_;
  XmlSurroundings surroundings_;
  std::vector<XmlAttribute> attributes_;
};

}}}  // namespace widen
