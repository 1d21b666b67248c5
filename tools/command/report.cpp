#include "report.hpp"

#include <algorithm>
#include <utility>

#include "widen/base/escape.hpp"

namespace widen::tools {
namespace {

/// The values are JSON already. A member without a value is left out.
std::string json_object(std::initializer_list<std::pair<std::string_view, std::string>> members) {
  std::string text;
  for (const auto& [name, value] : members) {
    if (!value.empty()) text.append(text.empty() ? "" : ",").append(json_string(name)).append(":").append(value);
  }
  return "{" + text + "}";
}

template <class Items, class ToJson>
std::string json_array(const Items& items, ToJson to_json) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ",").append(to_json(item));
  return "[" + text + "]";
}

constexpr std::size_t most_shown = 20;
constexpr std::size_t most_advice_shown = 10;

std::string place(const std::string& file, std::uint64_t line) {
  return printable(file) + (line == 0 ? "" : ":" + std::to_string(line));
}

std::string counts_text(std::uint64_t files, const Summary& summary, bool has_converted) {
  std::string text = counted(files, "file") + ", " + counted(summary.rows, "row") + ", ";
  if (has_converted)
    text += std::to_string(summary.rescued) + " rescued, " + std::to_string(summary.dropped) + " dropped, ";
  text += std::to_string(summary.malformed) + " malformed";
  std::uint64_t passed = 0;
  for (const auto& kind : summary.passed_over) passed += kind.second;
  if (passed != 0) text += ", " + std::to_string(passed) + " passed over";
  return summary.null_markers == 0 ? text : text + ", " + counted(summary.null_markers, "null marker");
}

/// Even a quiet run tells of these.
bool has_losses(const Summary& summary) {
  return summary.dropped + summary.malformed != 0 || !summary.passed_over.empty();
}

std::string advice_json(const Advice& advice) {
  const auto setting_json = [](const Setting& setting) {
    return json_object({{"name", json_string(setting.name)}, {"value", json_string(setting.value)}});
  };
  const auto truth = [](bool value) { return value ? "true" : "false"; };
  return json_object(
      {{"path", json_array(advice.path, json_string)},
       {"message", json_string(advice.message)},
       {"choices", json_array(advice.choices, [&](const Recipe& choice) { return json_array(choice, setting_json); })},
       {"proved", truth(advice.is_proved)},
       {"taken", truth(advice.is_taken)},
       {"mayBeMisread", truth(advice.may_be_misread && !advice.is_taken)}});
}

std::string passed_over_json(const PassedOver::value_type& kind) {
  return json_object({{"what", json_string(kind.first)}, {"count", std::to_string(kind.second)}});
}

std::string change_json(const Change& change) {
  constexpr std::array<const char*, 4> kinds{"added", "removed", "widened", "replaced"};
  return json_object({{"kind", json_string(kinds[static_cast<std::size_t>(change.kind)])},
                      {"path", json_array(change.path, json_string)},
                      {"from", json_string(to_ddl(change.from))},
                      {"to", json_string(to_ddl(change.to))},
                      {"value", change.value ? json_string(*change.value) : "null"},
                      {"file", json_string(change.file)},
                      {"line", std::to_string(change.line)}});
}

std::string misfits_json(const decltype(Summary::misfits)::value_type& entry) {
  return json_object({{"path", json_array(entry.first.first, json_string)},
                      {"reason", json_string(to_string(entry.first.second))},
                      {"count", std::to_string(entry.second.count)},
                      {"file", json_string(entry.second.file)},
                      {"line", std::to_string(entry.second.line)},
                      {"remedy", json_string(remedy_for(entry))}});
}

std::string error_json(const Error& error) {
  return json_object({{"class", json_string(error.error_class)},
                      {"message", json_string(error.message)},
                      {"remedy", json_string(error.remedy)},
                      {"file", json_string(error.file)},
                      {"line", std::to_string(error.line)},
                      {"column", std::to_string(error.column)}});
}

}  // namespace

std::string counted(std::uint64_t count, const std::string& thing) {
  return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

void Report::say(const std::string& line) {
  if (!quiet_) bar.say(line + "\n");
}

void Report::add_change(const Change& change) {
  changes_.push_back(change);
  say(change.to_string());
}

void Report::add_notice(const std::string& notice) {
  notices_.push_back(notice);
  if (shown_notices_++ < most_shown) return say("note: " + printable(notice));
  ++hidden_notices_;
}

void Report::add_warning(const std::string& warning) {
  warnings_.push_back(warning);
  bar.say("warning: " + printable(warning) + "\n");
}

void Report::add_advice(const Advice& advice) {
  // A statement may read its files twice.
  if (std::find(advice_.begin(), advice_.end(), advice) != advice_.end()) return;
  advice_.push_back(advice);
  const bool is_warning = advice.may_be_misread && !advice.is_taken;
  if (!shows_advice_on_columns && !advice.path.empty() && advice.is_proved != advice.is_taken && !is_warning) return;
  // What is left to the user is shown even after many readings that sniffing took.
  if (++shown_advice_ > (is_warning || !advice.is_proved ? 2 : 1) * most_advice_shown) {
    ++hidden_advice_;
    return;
  }
  say((is_warning ? "warning: " : advice.is_taken ? "sniffed: " : "advice: ") + advice.to_string());
}

void Report::expect_batches() {
  batches_.emplace();
  has_converted_ = true;
}

void Report::add_batch(const LoadedBatch& batch) {
  const Summary& summary = batch.summary;
  schema_ = batch.schema;
  files_ += batch.files;
  summary_.merge(summary);
  shown_notices_ = shown_advice_ = 0;
  bar.progress.done = bar.progress.total = 0;
  if (!batches_) expect_batches();
  batches_->push_back(json_object({{"batchId", std::to_string(batch.number)},
                                   {"files", std::to_string(batch.files)},
                                   {"rows", std::to_string(summary.rows)},
                                   {"numFilesOutstanding", std::to_string(batch.outstanding.files)},
                                   {"numBytesOutstanding", std::to_string(batch.outstanding.bytes)}}));
  if (quiet_ && !has_losses(summary)) return;
  bar.say("batch " + std::to_string(batch.number) + ": " + counts_text(batch.files, summary, true) +
          "; numFilesOutstanding " + std::to_string(batch.outstanding.files) + ", numBytesOutstanding " +
          std::to_string(batch.outstanding.bytes) + "\n");
}

void Report::set_outcome(const Schema& schema, std::uint64_t files, const Summary& summary, bool has_converted) {
  schema_ = schema;
  files_ = files;
  summary_ = summary;
  has_converted_ = has_converted;
}

std::string Report::summary_text() const {
  std::string text;
  if (hidden_notices_ != 0) text += "and " + counted(hidden_notices_, "more note") + ", which --report lists\n";
  text += counts_text(files_, summary_, has_converted_) + "\n";
  std::size_t shown = 0;
  for (const auto& entry : summary_.misfits) {
    if (++shown > most_shown) {
      text += "  and " + counted(summary_.misfits.size() - most_shown, "more column") + ", which --report lists\n";
      break;
    }
    const auto& [path, reason] = entry.first;
    const std::string remedy = remedy_for(entry);
    text += printable("  " + (path.empty() ? "the row" : path_text(path)) + ": " +
                      counted(entry.second.count, "value") + ", " + std::string(to_string(reason)) + ", first at " +
                      place(entry.second.file, entry.second.line) + (remedy.empty() ? "" : "; try " + remedy)) +
            "\n";
  }
  shown = 0;
  for (const auto& [what, count] : summary_.passed_over) {
    if (++shown <= most_shown) text += "  passed over " + what + ": " + std::to_string(count) + "\n";
  }
  const Summary::Malformed& first = summary_.first_malformed;
  if (!first.reason.empty())
    text += "  first malformed record at " + place(first.file, first.line) + ": " + first.reason + "\n";
  return text;
}

void Report::finish(const Status& status) {
  bar.stop();
  if (hidden_advice_ != 0) say("and " + std::to_string(hidden_advice_) + " more of the kind, which --report lists");
  if (std::any_of(advice_.begin(), advice_.end(), [](const Advice& one) { return one.is_proved && !one.is_taken; }))
    say("advice: --sniff takes each reading that the input proves");
  if ((schema_ || (batches_ && status)) && (!quiet_ || has_losses(summary_))) bar.say(summary_text());
  if (!status) bar.say("widen: " + printable(status.error().to_string()) + "\n");
}

std::string Report::to_json(const Status& status) const {
  return json_object({{"files", std::to_string(files_)},
                      {"rows", std::to_string(summary_.rows)},
                      {"rescued", std::to_string(summary_.rescued)},
                      {"dropped", std::to_string(summary_.dropped)},
                      {"malformed", std::to_string(summary_.malformed)},
                      {"nullMarkers", std::to_string(summary_.null_markers)},
                      {"passedOver", json_array(summary_.passed_over, passed_over_json)},
                      {"advice", json_array(advice_, advice_json)},
                      {"schema", schema_ ? widen::to_json(*schema_) : "null"},
                      {"changes", json_array(changes_, change_json)},
                      {"misfits", json_array(summary_.misfits, misfits_json)},
                      {"notes", json_array(notices_, json_string)},
                      {"warnings", batches_ || !warnings_.empty() ? json_array(warnings_, json_string) : ""},
                      {"batches", batches_ ? json_array(*batches_, std::identity()) : ""},
                      {"error", status ? "null" : error_json(status.error())}}) +
         "\n";
}

}  // namespace widen::tools
