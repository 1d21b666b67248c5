// What a run tells besides its data: on standard error as it happens, and as JSON for --report.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "files.hpp"
#include "progress_bar.hpp"
#include "widen/adapters/loader.hpp"

namespace widen::tools {

using namespace detail;

/// Prints a time such as `2026-05-24T08:00:00.123Z`.
std::string utc_text(std::chrono::system_clock::time_point time);

class Report {
 public:
  /// Even when quiet, it tells of errors, of warnings and of lost values.
  explicit Report(const Arguments& arguments)
      : bar(!arguments.quiet && arguments.log != "json"), arguments_(arguments), quiet_(arguments.quiet) {}

  ProgressBar bar;
  bool shows_advice_on_columns = true;

  void say(const std::string& line);
  /// Says a line even when the run is quiet.
  void complain(const std::string& line) { emit("warning", line); }
  void add_change(const Change& change);
  void add_notice(const std::string& notice);
  void add_warning(const std::string& warning);

  bool wants_advice() const { return !quiet_ || !arguments_.report.empty(); }
  /// Advice is held back until the next line or `flush_advice`, so that the columns with one cause share a line.
  void add_advice(const Advice& advice);
  void flush_advice();
  /// From here on there is a summary, even if no batch comes.
  void expect_batches(const std::string& source = "", const std::string& sink = "");
  void add_batch(const LoadedBatch& batch);
  void set_outcome(const Schema& schema, std::uint64_t files, const Summary& summary, bool has_converted);

  void set_violations(std::uint64_t files, const Summary& summary, const std::vector<Violation>& violations);
  void finish(const Status& status);

  /// Call it before the work, so that a bad path is refused before the schema evolves.
  Status open_file();
  /// Replaces the file of --report, if there is one.
  Status write_file(const Status& status);

 private:
  std::string summary_text() const;

  std::string remedy_of(const decltype(Summary::misfits)::value_type& entry) const;
  void emit(const char* event, const std::string& text, const Error* error = nullptr);
  void advise_retype(const Summary& summary);
  void keep_file_current();

  std::string to_json(const Status& status) const;
  std::string progress_json(const LoadedBatch& batch) const;
  static std::string batch_json(const LoadedBatch& batch);
  static std::string event_json(const char* event, const std::string& message, const Error* error);

  const Arguments& arguments_;
  bool quiet_;
  WholeFile file_;
  std::string source_;
  std::string sink_;
  std::function<std::string(const Summary&)> retype_command_;
  std::string last_retype_command_;
  std::vector<Change> changes_of_batch_;
  std::optional<std::vector<Violation>> violations_;
  std::chrono::steady_clock::time_point last_batch_end_ = std::chrono::steady_clock::now();
  std::vector<Advice> advice_;
  std::vector<Advice> unsaid_advice_;
  std::size_t shown_advice_ = 0;  ///< These count since the last batch.
  std::size_t hidden_advice_ = 0;
  std::vector<Change> changes_;
  std::vector<std::string> notices_;
  std::vector<std::string> warnings_;
  std::optional<std::vector<std::string>> batches_;  ///< Each as JSON.
  std::size_t shown_notices_ = 0;                    ///< These count since the last batch.
  std::size_t hidden_notices_ = 0;
  std::optional<Schema> schema_;
  std::uint64_t files_ = 0;
  Summary summary_;
  bool has_converted_ = false;
};

}  // namespace widen::tools
