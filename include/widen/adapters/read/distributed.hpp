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

namespace detail {

/// The files as the driver found them.
inline Result<InputFiles> part_inputs(const std::vector<Source>& files, ReadRequest& request) {
  WIDEN_TRY(complete_request(request));
  InputFiles inputs;
  for (const Source& source : files) {
    const std::string& path = source.full_path();
    struct stat facts {};
    if (::stat(path.c_str(), &facts) != 0 && errno != ENOENT) return io_error("open it", path);
    if (!S_ISREG(facts.st_mode) || stored_file(path, facts) != StoredFile{path, source.size, source.modified_micros}) {
      return input_error(errors::file_changed,
                         "It has changed since its schema was settled, or cannot be read again here",
                         "Start a new read, of files that every machine has at one path", source.name);
    }
    InputFile& file = inputs.files.emplace_back();
    file.source = source;
    file.copy = std::make_shared<const std::string>(path);
    file.listed.emplace(path, facts);
    read_extensions(base_name(source.name), file);
  }
  WIDEN_TRY(settle_format(inputs, request.options, true));
  return inputs;
}

}  // namespace detail

struct DistributedRead {
  std::vector<Source> files;
  Schema settled;  ///< For `open_part`.
  Schema rows;     ///< Of the batches that the parts give.
};

/// Has the files profiled with `profile_part`, anywhere, and gives the merged profile. `known` may be null.
using ProfileElsewhere = std::function<Profile(const std::vector<Source>& files, const Schema* known)>;

/// On the driver: all that `Reader::open` does, but for the pass over the files.
inline Result<DistributedRead> settle_distributed(ReadRequest request, const ProfileElsewhere& profile) {
  WIDEN_TRY(detail::SchemaStep::prepare(request));
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  const auto elsewhere = [&](std::span<const detail::InputFile> files, const Schema* known) {
    return files.empty() ? Profile() : profile(detail::sources_of(files), known);
  };
  Result<Schema> schema = detail::SchemaStep(set, {}, elsewhere).settle();
  WIDEN_TRY(schema);
  return DistributedRead{detail::sources_of(set.inputs.files), *schema, row_schema(*schema, set.request.options)};
}

/// On a worker, with the driver's request. Every machine must have the files at the same local paths.
inline Result<Profile> profile_part(ReadRequest request, const std::vector<Source>& files,
                                    const std::optional<Schema>& known) {
  WIDEN_TRY(detail::SchemaStep::prepare(request));
  Result<detail::InputFiles> inputs = detail::part_inputs(files, request);
  WIDEN_TRY(inputs);
  detail::FileSet set(std::move(request));
  WIDEN_TRY(set.open(*std::move(inputs)));
  const Result<Schema> schema = known ? detail::SchemaStep(set, {}).resume(*known) : Schema();
  WIDEN_TRY(schema);
  return set.profile(set.inputs.files, {ProfileDepth::types, known ? &*schema : nullptr}, false);
}

/// On a worker: the rows of some of the files, under the schema that the driver settled.
inline Result<Reader> open_part(ReadRequest request, const std::vector<Source>& files, const Schema& settled) {
  Result<detail::InputFiles> inputs = detail::part_inputs(files, request);
  WIDEN_TRY(inputs);
  return detail::open_reader(std::move(request), *std::move(inputs), {}, &settled);
}

}}  // namespace widen
