#include "report.hpp"
#include "widen/adapters/loader.hpp"

#include <absl/time/time.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace widen::tools {
namespace {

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

/// A loader that runs for months must not grow.
template <class Item>
void drop_oldest(std::vector<Item>& items) {
  constexpr std::ptrdiff_t most_kept = 1000;
  if (std::ssize(items) > most_kept) items.erase(items.begin(), items.end() - most_kept);
}

/// Even a quiet run tells of these.
bool has_losses(const Summary& summary) {
  return summary.dropped + summary.malformed != 0 || !summary.passed_over.empty();
}

}  // namespace

std::string utc_text(std::chrono::system_clock::time_point time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(time), absl::UTCTimeZone());
}

void Report::emit(const char* event, const std::string& text, const Error* error) {
  flush_advice();
  if (arguments_.log == "json") return bar.say(with_escaped_controls(event_json(event, text, error)) + "\n");
  const bool has_time = arguments_.watch || !arguments_.log.empty();
  bar.say((has_time ? utc_text(std::chrono::system_clock::now()) + " " : "") + text + "\n");
}

void Report::say(const std::string& line) {
  if (!quiet_) emit("note", line);
}

Status Report::open_file() { return arguments_.report.empty() ? Status() : file_.open(arguments_.report); }

Status Report::write_file(const Status& status) {
  if (arguments_.report.empty()) return {};
  if (!file_.is_open()) WIDEN_TRY(open_file());
  const Status written = file_.write(with_escaped_controls(to_json(status), "", "\n"));
  const Status finished = file_.finish(written.has_value());
  return written ? finished : written;
}

void Report::keep_file_current() {
  if (arguments_.watch) {
    drop_oldest(notices_);
    drop_oldest(warnings_);
    drop_oldest(changes_);
    drop_oldest(advice_);
    drop_oldest(*batches_);
  }
  // A pipe takes one report, at the end.
  std::error_code unknown;
  if (std::filesystem::is_other(arguments_.report, unknown)) return;
  if (const Status written = write_file({}); !written) complain("warning: " + printable(written.error().to_string()));
}

std::string Report::remedy_of(const decltype(Summary::misfits)::value_type& entry) const {
  if (!retype_command_ || entry.second.holder == void_type) return remedy_for(entry);
  Summary alone;
  alone.misfits.insert(entry);
  return retype_command_(alone);
}

void Report::advise_retype(const Summary& summary) {
  const std::string command = retype_command_ ? retype_command_(summary) : "";
  if (!command.empty() && std::exchange(last_retype_command_, command) != command)
    say("advice: to put the rescued values in columns, run " + printable(command));
}

void Report::set_violations(std::uint64_t files, const Summary& summary, const std::vector<Violation>& violations) {
  files_ = files;
  summary_ = summary;
  violations_ = violations;
}

void Report::add_change(const Change& change) {
  changes_.push_back(change);
  changes_of_batch_.push_back(change);
  if (arguments_.log != "json") say(change.to_string());
}

void Report::add_notice(const std::string& notice) {
  notices_.push_back(notice);
  if (shown_notices_++ < most_shown) return say("note: " + printable(notice));
  ++hidden_notices_;
}

void Report::add_warning(const std::string& warning) {
  warnings_.push_back(warning);
  complain("warning: " + printable(warning));
  if (batches_ && arguments_.watch) keep_file_current();
}

void Report::add_advice(const Advice& advice) {
  // A statement may read its files twice.
  if (std::find(advice_.begin(), advice_.end(), advice) != advice_.end()) return;
  advice_.push_back(advice);
  const bool is_in_the_table = !shows_advice_on_columns && !advice.path.empty() && !advice.is_taken;
  if (!is_in_the_table || advice.is_warning()) unsaid_advice_.push_back(advice);
}

void Report::flush_advice() {
  for (const AdviceLine& line : advice_lines(std::exchange(unsaid_advice_, {}))) {
    if (line.is_warning) {
      complain("warning: " + line.text);
    } else if (++shown_advice_ > (line.is_proved ? 1 : 2) * most_advice_shown) {
      ++hidden_advice_;  // What is left to the user is shown even after many readings that sniffing took.
    } else {
      say((line.is_taken ? "sniffed: " : "advice: ") + line.text);
    }
  }
}

void Report::expect_batches(const std::string& source, const std::string& sink) {
  source_ = source;
  sink_ = sink;
  batches_.emplace();
  has_converted_ = true;
}

void Report::add_batch(const LoadedBatch& batch) {
  flush_advice();
  const Summary& summary = batch.summary;
  schema_ = batch.schema;
  files_ += batch.files;
  summary_.merge(summary);
  shown_notices_ = shown_advice_ = 0;
  bar.progress.done = bar.progress.total = 0;
  if (!batches_) expect_batches();
  batches_->push_back(batch_json(batch));
  retype_command_ = batch.remedy;
  keep_file_current();
  if (arguments_.log == "json") {
    bar.say(with_escaped_controls(progress_json(batch)) + "\n");
  } else if (!quiet_ || has_losses(summary)) {
    emit("batch", "batch " + std::to_string(batch.number) + ": " + counts_text(batch.files, summary, true) +
                      (batch.replaced == 0 ? "" : ", " + std::to_string(batch.replaced) + " replaced by key") +
                      "; numFilesOutstanding " + std::to_string(batch.outstanding.files) + ", numBytesOutstanding " +
                      std::to_string(batch.outstanding.bytes));
    if (arguments_.watch) advise_retype(summary_);
  }
  changes_of_batch_.clear();
  last_batch_end_ = std::chrono::steady_clock::now();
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
    const std::string remedy = retype_command_ && entry.second.holder != void_type ? "" : remedy_for(entry);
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
  flush_advice();
  if (hidden_advice_ != 0) say("and " + std::to_string(hidden_advice_) + " more of the kind, which --report lists");
  if (std::any_of(advice_.begin(), advice_.end(), [](const Advice& one) { return one.is_proved && !one.is_taken; }))
    say("advice: --sniff takes each reading that the input proves");
  if ((schema_ || (batches_ && status)) && (!quiet_ || has_losses(summary_))) {
    const std::string text = summary_text();
    emit("summary", text.substr(0, text.size() - 1));
    advise_retype(summary_);
  }
  if (arguments_.is_dry_run) emit("note", "this was a dry run, and nothing was written");
  if (!status) emit("error", "widen: " + printable(status.error().to_string()), &status.error());
}

}  // namespace widen::tools
