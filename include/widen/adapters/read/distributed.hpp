// One read on several machines: a driver settles the schema from the workers' profiles, and the workers convert.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// What one worker reads: some whole files, or the records that begin in some bytes of one.
struct ReadTask {
  std::vector<Source> files;
  std::optional<FileFormat> format{};
  std::uint64_t begin = 0;
  std::uint64_t end = UINT64_MAX;
  std::uint64_t line = 1;  ///< Of its first record.
};

struct TaskSurvey {
  Profile profile;
  std::uint64_t next_line = 0;  ///< After a task that ends inside its file.
};

namespace detail {

/// A file as the driver found it. One in a store is checked as it is read.
inline Result<InputFile> part_input(const Source& source, const ReadRequest& request,
                                    std::shared_ptr<FileSource>& store) {
  if (const auto copy = request.copies.find(source.name); copy != request.copies.end())
    return input_of(source.name, copy->second);
  InputFile file;
  file.source = source;
  read_extensions(base_name(source.name), file);
  const std::string& path = source.full_path();
  if (is_in_store(path)) {
    if (!store || !is_below(path, store->root())) {
      const Result<std::shared_ptr<FileSource>> bucket =
          open_source(StoreUrl(path).bucket_url, request.options, request.libraries);
      WIDEN_TRY(bucket);
      store = *bucket;
    }
    file.origin = store;
    // A task does not carry whether GCS keeps the object packed.
    const Result<std::optional<StoredFile>> stored =
        cloud_of(path) == Cloud::gcs ? store->find(path) : std::optional<StoredFile>();
    WIDEN_TRY(stored);
    if (*stored) take_version(file, **stored);
    return file;
  }
  struct stat facts {};
  if (::stat(path.c_str(), &facts) != 0 && errno != ENOENT) return io_error("open it", path);
  if (!S_ISREG(facts.st_mode) || !is_same_version(stored_file(path, facts), file.stored())) {
    return input_error(errors::file_changed,
                       "It has changed since its schema was settled, or cannot be read again here",
                       "Start a new read, of files that every machine has at one path", source.name);
  }
  file.copy = std::make_shared<const std::string>(path);
  file.listed.emplace(path, facts);
  return file;
}

inline Result<InputFiles> part_inputs(const ReadTask& task, ReadRequest& request) {
  WIDEN_TRY(complete_request(request));
  InputFiles inputs;
  std::shared_ptr<FileSource> store;
  for (const Source& source : task.files) {
    Result<InputFile> file = part_input(source, request, store);
    WIDEN_TRY(file);
    inputs.files.emplace_back(*std::move(file)).range = {task.begin, task.end, task.line};
  }
  if (task.format) inputs.format = *task.format;
  if (!task.format) WIDEN_TRY(settle_format(inputs, request.options, true));
  return inputs;
}

}  // namespace detail

struct DistributedRead {
  std::vector<Source> files;
  Schema settled;   ///< For `open_part`.
  Schema rows;      ///< Of the batches that the parts give.
  Recipe recipe{};  ///< For `apply_recipe` on the workers' requests.
};

/// Has the files profiled with `profile_part`, anywhere, and gives the merged profile. `known` may be null.
using ProfileElsewhere = std::function<Profile(const std::vector<Source>& files, const Schema* known)>;

/// The same for a read that may sniff. The workers first apply the recipe to their requests.
using SurveyElsewhere =
    std::function<Profile(const std::vector<Source>& files, const Schema* known, const Recipe& recipe)>;

/// On the driver: all that `Reader::open` does, but for the passes over the files.
inline Result<DistributedRead> settle_distributed(ReadRequest request, const SurveyElsewhere& profile) {
  WIDEN_TRY(detail::SchemaStep::prepare(request));
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  const auto elsewhere = [&](std::span<const detail::InputFile> files, const Options& options,
                             const ProfileScope& scope) {
    return files.empty() ? Profile() : profile(detail::sources_of(files), scope.known, recipe_of(options));
  };
  Result<Schema> schema = detail::SchemaStep(set, {}, elsewhere).settle();
  WIDEN_TRY(schema);
  const Options& options = set.request.options;
  return DistributedRead{detail::sources_of(set.inputs.files), *schema, row_schema(*schema, options),
                         recipe_of(options)};
}

/// For workers that take no recipe, and so cannot sniff.
inline Result<DistributedRead> settle_distributed(ReadRequest request, const ProfileElsewhere& profile) {
  const Error refusal =
      detail::usage_error(errors::unsupported_option, "These workers cannot follow a recipe", "Give a SurveyElsewhere");
  if (request.options.sniff) return refusal;
  const Recipe given = recipe_of(request.options);
  const bool has_given_schema = request.schema.has_value();
  Result<DistributedRead> read = settle_distributed(
      std::move(request),
      [&](const std::vector<Source>& files, const Schema* known, const Recipe&) { return profile(files, known); });
  return read && !has_given_schema && read->recipe != given ? refusal : read;
}

/// On a worker, with the driver's request. Every machine must reach the files by the same paths.
inline Result<TaskSurvey> survey_task(ReadRequest request, const ReadTask& task, const std::optional<Schema>& known) {
  WIDEN_TRY(detail::SchemaStep::prepare(request));
  Result<detail::InputFiles> inputs = detail::part_inputs(task, request);
  WIDEN_TRY(inputs);
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open(*std::move(inputs)));
  const Result<Schema> schema = known ? detail::SchemaStep(set, {}).resume(*known) : Schema();
  WIDEN_TRY(schema);
  Options& options = set.request.options;
  if (options.sniff) options = detail::for_a_survey(std::move(options));
  Result<Profile> profile = set.profile(set.inputs.files, options, {ProfileDepth::advice, known ? &*schema : nullptr});
  WIDEN_TRY(profile);
  return TaskSurvey{*std::move(profile), set.inputs.files[0].range.next_line};
}

/// On a worker: the rows of a task, under the schema that the driver settled.
inline Result<Reader> open_task(ReadRequest request, const ReadTask& task, const Schema& settled) {
  Result<detail::InputFiles> inputs = detail::part_inputs(task, request);
  WIDEN_TRY(inputs);
  return detail::open_reader(std::move(request), *std::move(inputs), {}, &settled);
}

/// `survey_task` for whole files.
inline Result<Profile> profile_part(ReadRequest request, const std::vector<Source>& files,
                                    const std::optional<Schema>& known) {
  Result<TaskSurvey> survey = survey_task(std::move(request), {files}, known);
  WIDEN_TRY(survey);
  return std::move(survey->profile);
}

/// `open_task` for whole files.
inline Result<Reader> open_part(ReadRequest request, const std::vector<Source>& files, const Schema& settled) {
  return open_task(std::move(request), {files}, settled);
}

}}  // namespace widen
