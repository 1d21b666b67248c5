#include "read/cluster.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "read/settling.hpp"
#include "widen/detail/base/option_fields.hpp"
#include "widen/detail/sniff/files.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

namespace {

/// A worker cannot look up the preset of the feed, since the schema location may be on the driver alone.
Recipe recipe_for_workers(const Options& options) {
  Recipe recipe = recipe_for_same_files(options);
  recipe.insert(recipe.begin(), {"preset", preset_name(options.preset)});
  return recipe;
}

/// A worker that sniffs goes on after a malformed record, so under FAILFAST it is the driver that fails.
Status check_is_well_formed(const Profile& profile) {
  const FileFacts* const file = first_file_with_malformed(data_of(profile));
  if (file == nullptr) return {};
  return malformed_in(*file, "A record is malformed: " + file->first_malformed.value,
                      "Mend it, or keep its text with mode=PERMISSIVE");
}

}  // namespace

TaskPlanner::TaskPlanner(ReadRequest request, const Cluster& cluster) : set_(std::move(request)), cluster_(cluster) {
  set_.is_parsed_elsewhere = true;
}

Result<ReadPlan> TaskPlanner::plan(std::optional<InputFiles> files, bool tries_every_file) {
  WIDEN_TRY(take_defaults(set_.request));
  WIDEN_TRY(set_.open(std::move(files)));
  const FileSurvey on_workers = [this](std::span<const InputFile> some, const Options& options,
                                       const ProfileScope& scope) -> Result<Profile> {
    WIDEN_ASSIGN(Profile seen, survey(some, recipe_for_workers(options), scope.known));
    if (options.mode == ParseMode::fail_fast) WIDEN_TRY(check_is_well_formed(seen));
    return seen;
  };
  WIDEN_ASSIGN(const Schema schema, settle_schema(set_, {}, on_workers));
  const Recipe recipe = recipe_for_workers(set_.request.options);
  WIDEN_TRY(survey_the_rest(schema, recipe, tries_every_file));
  return ReadPlan{tasks_of(set_.chosen()), schema, row_schema(schema, set_.request.options), recipe};
}

std::uint64_t TaskPlanner::share_of(std::span<const InputFile> files) const {
  return std::clamp<std::uint64_t>(total_size(files) / std::max(cluster_.cores, 1U) + 1, 1,
                                   std::max<std::uint64_t>(cluster_.task_bytes, 1));
}

std::uint64_t TaskPlanner::pieces_of(const InputFile& file, std::uint64_t share) const {
  if (is_typed(set_.inputs.format) || file.compression != Compression::none || file.is_tar) return 1;
  const std::uint64_t size = std::max(share, std::min<std::uint64_t>(cluster_.task_bytes, 4U << 20U));
  return std::max<std::uint64_t>((file.source.size + size / 2) / size, 1);
}

std::vector<ReadTask> TaskPlanner::tasks_of(std::span<const InputFile> files) const {
  const std::uint64_t share = share_of(files);
  std::vector<ReadTask> tasks;
  std::uint64_t before = 0;
  std::optional<std::uint64_t> open_share;
  for (const InputFile& file : files) {
    const std::uint64_t own_share = (std::exchange(before, before + file.source.size) + file.source.size / 2) / share;
    const auto cuts = cuts_.find(file.source.order);
    const bool is_cut = cuts != cuts_.end() && !cuts->second.lines.empty();
    if (is_cut || open_share != own_share) tasks.push_back({{}, set_.inputs.format});
    tasks.back().files.push_back(file.source);
    open_share = is_cut ? std::nullopt : std::optional(own_share);
    if (!is_cut) continue;
    for (const auto& [offset, line] : cuts->second.lines) {
      tasks.back().end = offset;
      tasks.push_back({{file.source}, set_.inputs.format, offset, UINT64_MAX, line});
    }
  }
  return tasks;
}

Result<Profile> TaskPlanner::survey(std::span<const InputFile> files, const Recipe& recipe, const Schema* known) {
  const std::uint64_t share = share_of(files);
  for (const InputFile& file : files) {
    Cuts& cuts = cuts_[file.source.order] = {{}, recipe};
    for (std::uint64_t piece = 1, pieces = pieces_of(file, share); piece < pieces; ++piece)
      cuts.lines[file.source.size / pieces * piece] = 1;
  }
  // A piece that fails first joins its neighbours. If that fails too, its file is read whole, and an error is real.
  for (bool is_first = true; !files.empty(); is_first = false) {
    const std::vector<ReadTask> tasks = tasks_of(files);
    std::vector<Result<TaskSurvey>> surveys = cluster_.survey(tasks, known, recipe);
    bool has_failed = false;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (surveys[i]) continue;
      if (!has_failed && ByteRange{tasks[i].begin, tasks[i].end}.is_whole()) return surveys[i].error();
      has_failed = true;
      std::erase_if(cuts_[tasks[i].files[0].order].lines, [&](const auto& cut) {
        return !is_first || cut.first == tasks[i].begin || cut.first == tasks[i].end;
      });
    }
    if (!has_failed) return merged(tasks, surveys);
  }
  return Profile();
}

Result<Profile> TaskPlanner::merged(const std::vector<ReadTask>& tasks, std::vector<Result<TaskSurvey>>& surveys) {
  Profile all;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    auto& lines = cuts_[tasks[i].files[0].order].lines;
    const std::uint64_t shift = tasks[i].begin == 0 ? 0 : lines[tasks[i].begin] - 1;
    if (tasks[i].end != UINT64_MAX) lines[tasks[i].end] = surveys[i]->next_line + shift;
    data_of(surveys[i]->profile).shift_lines(shift);
    all.merge(surveys[i]->profile);
    if (data_of(all).root.collapsed) return too_many_fields(set_.request.options);
  }
  return all;
}

Status TaskPlanner::survey_the_rest(const Schema& settled, const Recipe& recipe, bool tries_every_file) {
  const std::uint64_t share = share_of(set_.inputs.files);
  std::vector<InputFile> rest;
  for (const InputFile& file : set_.inputs.files) {
    if (const auto cuts = cuts_.find(file.source.order); cuts != cuts_.end() && cuts->second.recipe == recipe) continue;
    cuts_.erase(file.source.order);
    if (tries_every_file ? !is_typed(set_.inputs.format) : pieces_of(file, share) > 1) rest.push_back(file);
  }
  const Result<Profile> tried = survey(rest, recipe, &settled);
  if (tried) return {};
  for (const InputFile& file : rest) cuts_.erase(file.source.order);
  // A profile has a limit on its names that does not hold for rescued values.
  return tries_every_file && tried.error().error_class != errors::too_many_fields ? tried.error() : Status();
}

}  // namespace detail

Result<ReadPlan> plan_read(ReadRequest request, const Cluster& cluster) {
  return detail::TaskPlanner(std::move(request), cluster).plan(std::nullopt);
}

}}  // namespace widen
