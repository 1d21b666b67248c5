// Shares a read among the tasks of a cluster, and cuts large files.
//
// A task begins at a guessed record, as the split of a thread does. The survey shows whether the task before it ends
// there. A cut that fails is taken away, so the tasks never change a result.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "read/request.hpp"
#include "widen/adapters/read/cluster.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class TaskPlanner {
 public:
  TaskPlanner(ReadRequest request, const Cluster& cluster);

  /// Takes the files that are given, or else those of the request's paths. With `tries_every_file` a file that cannot
  /// be parsed is an error here, and not only in its task.
  Result<ReadPlan> plan(std::optional<InputFiles> files, bool tries_every_file = false);

 private:
  struct Cuts {
    std::map<std::uint64_t, std::uint64_t> lines;  ///< These are the lines at each offset where a task begins.
    Recipe recipe;                                 ///< The cuts were tried under this.
  };

  std::uint64_t share_of(std::span<const InputFile> files) const;

  /// A smaller piece than a few megabytes would take longer to start than to read.
  std::uint64_t pieces_of(const InputFile& file, std::uint64_t share) const;

  /// Neighbouring files share a task, so that the rows keep their order.
  std::vector<ReadTask> tasks_of(std::span<const InputFile> files) const;

  Result<Profile> survey(std::span<const InputFile> files, const Recipe& recipe, const Schema* known);

  /// Each piece has counted its lines from 1.
  Result<Profile> merged(const std::vector<ReadTask>& tasks, std::vector<Result<TaskSurvey>>& surveys);

  /// Some modes need no survey for their schema, and sniffing may end with other readings than it last tried.
  Status survey_the_rest(const Schema& settled, const Recipe& recipe, bool tries_every_file);

  FileSet set_;
  const Cluster& cluster_;
  std::map<std::uint64_t, Cuts> cuts_;  ///< They are kept by the order of their file.
};

}}}  // namespace widen
