// One read on several machines. A driver settles the schema from the surveys of its workers, and they convert.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells what one worker reads: some whole files, or the records that begin in some bytes of one.
struct ReadTask {
  /// Holds the evidence in one task.
  struct Survey {
    Profile profile;
    std::uint64_t next_line = 0;  ///< This is set after a task that ends inside its file.
  };

  std::vector<Source> files;
  std::optional<FileFormat> format{};
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
  std::uint64_t line = 1;  ///< Its first record is on this line.
};

/// Tells the driver how to reach its workers, and how much to give each.
struct Cluster {
  /// This must have `survey_task` run for each task, anywhere, once the recipe is applied to the request. `known` may
  /// be null.
  std::function<std::vector<Result<ReadTask::Survey>>(const std::vector<ReadTask>&, const Schema* known, const Recipe&)>
      survey;
  unsigned cores = 1;
  std::uint64_t task_bytes = std::uint64_t{128} << 20U;  ///< No task has much more than this.
};

/// Holds all that the workers need for their rows.
struct ReadPlan {
  std::vector<ReadTask> tasks;  ///< They are in the order of the rows.
  Schema settled;               ///< Give this to `open_task`.
  Schema rows;                  ///< The batches of the tasks have this schema.
  Recipe recipe{};              ///< Apply this to the workers' requests.
};

/// Does on the driver all that `Reader::open` does, but has the workers make the passes over text.
Result<ReadPlan> plan_read(ReadRequest request, const Cluster& cluster);

/// Profiles one task on a worker, under the driver's request. Every machine must reach the files by the same paths.
Result<ReadTask::Survey> survey_task(ReadRequest request, const ReadTask& task, const std::optional<Schema>& known);

/// Gives the rows of one task on a worker, under the schema that the driver settled.
Result<Reader> open_task(ReadRequest request, const ReadTask& task, const Schema& settled);

namespace detail {

using TaskSurvey = ReadTask::Survey;

}  // namespace detail

}}  // namespace widen
