// What a run tells besides its data: on standard error as it happens, and as JSON for --report.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "progress_bar.hpp"
#include "widen/adapters/loader/context.hpp"
#include "widen/base/result.hpp"
#include "widen/columns/summary.hpp"
#include "widen/infer/advice.hpp"
#include "widen/types/change.hpp"

namespace widen::tools {

std::string counted(std::uint64_t count, const std::string& thing);

class Report {
 public:
  /// Even when quiet, it tells of errors and of lost values.
  Report(bool quiet, bool is_written) : bar(!quiet), quiet_(quiet), is_written_(is_written) {}

  ProgressBar bar;
  bool shows_advice_on_columns = true;

  void say(const std::string& line);
  void add_change(const Change& change);
  void add_notice(const std::string& notice);
  void add_warning(const std::string& warning);

  bool wants_advice() const { return !quiet_ || is_written_; }
  void add_advice(const Advice& advice);
  /// From here on there is a summary, even if no batch comes.
  void expect_batches();
  void add_batch(const LoadedBatch& batch);
  void set_outcome(const Schema& schema, std::uint64_t files, const Summary& summary, bool has_converted);

  void finish(const Status& status);
  std::string to_json(const Status& status) const;

 private:
  std::string summary_text() const;

  bool quiet_;
  bool is_written_;  ///< To the file of --report.
  std::vector<Advice> advice_;
  std::size_t shown_advice_ = 0;  ///< Since the last batch.
  std::size_t hidden_advice_ = 0;
  std::vector<Change> changes_;
  std::vector<std::string> notices_;
  std::vector<std::string> warnings_;
  std::optional<std::vector<std::string>> batches_;  ///< Each as JSON.
  std::size_t shown_notices_ = 0;                    ///< Since the last batch.
  std::size_t hidden_notices_ = 0;
  std::optional<Schema> schema_;
  std::uint64_t files_ = 0;
  Summary summary_;
  bool has_converted_ = false;
};

}  // namespace widen::tools
