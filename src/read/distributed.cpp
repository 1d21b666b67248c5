// One read on several machines: a driver settles the schema from the workers' profiles, and the workers convert.

#include <sys/stat.h>

#include <cerrno>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "io/local_storage.hpp"
#include "io/selection.hpp"
#include "read/reader.hpp"
#include "read/settling.hpp"
#include "widen/adapters/read/cluster.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail { namespace {

/// A file as the driver found it. One in a store is checked as it is read.
Result<InputFile> part_input(const Source& source, const ReadRequest& request, std::shared_ptr<FileSource>& store) {
  if (const auto copy = request.copies.find(source.name); copy != request.copies.end())
    return input_of(source.name, copy->second);
  InputFile file;
  file.source = source;
  read_extensions(base_name(source.name), file);
  const std::string& path = source.full_path();
  if (is_in_store(path)) {
    if (!store || !is_below(path, store->root())) {
      WIDEN_ASSIGN(const std::shared_ptr<FileSource> bucket,
                   open_source(StoreUrl(path).bucket_url, request.options, request.libraries));
      store = bucket;
    }
    file.origin = store;
    // A task does not carry whether GCS keeps the object packed.
    WIDEN_ASSIGN(const std::optional<StoredFile> stored,
                 cloud_of(path) == Cloud::gcs ? store->find(path) : std::optional<StoredFile>());
    if (stored) take_version(file, *stored);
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

Result<InputFiles> part_inputs(const ReadTask& task, ReadRequest& request) {
  WIDEN_TRY(complete_request(request));
  InputFiles inputs;
  std::shared_ptr<FileSource> store;
  for (const Source& source : task.files) {
    WIDEN_ASSIGN(InputFile file, part_input(source, request, store));
    inputs.files.emplace_back(std::move(file)).range = {task.begin, task.end, task.line};
  }
  if (task.format) inputs.format = *task.format;
  if (!task.format) WIDEN_TRY(settle_format(inputs, request.options, true));
  return inputs;
}

}  // namespace

}  // namespace detail

Result<ReadTask::Survey> survey_task(ReadRequest request, const ReadTask& task, const std::optional<Schema>& known) {
  WIDEN_TRY(detail::take_defaults(request));
  WIDEN_ASSIGN(detail::InputFiles inputs, detail::part_inputs(task, request));
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open(std::move(inputs)));
  WIDEN_ASSIGN(const Schema schema, known ? detail::resume_schema(set, *known) : Schema());
  Options& options = set.request.options;
  if (options.sniff) options = detail::for_a_survey(std::move(options));
  WIDEN_ASSIGN(Profile profile,
               set.profile(set.inputs.files, options, {ProfileDepth::advice, known ? &schema : nullptr}));
  return ReadTask::Survey{std::move(profile), set.inputs.files[0].range.next_line};
}

Result<Reader> open_task(ReadRequest request, const ReadTask& task, const Schema& settled) {
  WIDEN_ASSIGN(detail::InputFiles inputs, detail::part_inputs(task, request));
  return detail::open_reader(std::move(request), std::move(inputs), {}, &settled);
}

}}  // namespace widen
