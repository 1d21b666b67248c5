// One read on several machines: a driver settles the schema from the workers' profiles, and the workers convert.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "widen/adapters/reader.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct SpreadRead {
  std::vector<Source> files;
  Schema settled;  ///< For `open_part`.
  Schema rows;
};

using ProfileElsewhere = std::function<Profile(const std::vector<Source>& files, const Schema* known)>;

/// The files as the driver found them.
inline Result<InputFiles> part_inputs(const std::vector<Source>& files, const Options& options) {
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
  WIDEN_TRY(settle_format(inputs, options));
  return inputs;
}

inline Result<SpreadRead> settle_spread(ReadRequest request, const ProfileElsewhere& profile) {
  WIDEN_TRY(SchemaStep::prepare(request));
  FileSet set(std::move(request));
  WIDEN_TRY(set.open());
  const auto elsewhere = [&](std::span<const InputFile> files, const Schema* known) {
    return files.empty() ? Profile() : profile(sources_of(files), known);
  };
  Result<Schema> schema = SchemaStep(set, {}, elsewhere).settle();
  WIDEN_TRY(schema);
  return SpreadRead{sources_of(set.inputs.files), *schema, row_schema(*schema, set.request.options)};
}

inline Result<Profile> profile_part(ReadRequest request, const std::vector<Source>& files,
                                    const std::optional<Schema>& known) {
  WIDEN_TRY(SchemaStep::prepare(request));
  Result<InputFiles> inputs = part_inputs(files, request.options);
  WIDEN_TRY(inputs);
  FileSet set(std::move(request));
  WIDEN_TRY(set.open(*std::move(inputs)));
  const Result<Schema> schema = known ? SchemaStep(set, {}).resume(*known) : Schema();
  WIDEN_TRY(schema);
  return set.profile(set.inputs.files, {Need::type, known ? &*schema : nullptr}, false);
}

inline Result<Reader> open_part(ReadRequest request, const std::vector<Source>& files, const Schema& settled) {
  Result<InputFiles> inputs = part_inputs(files, request.options);
  WIDEN_TRY(inputs);
  return Reader::open(std::move(request), *std::move(inputs), {}, &settled);
}

}}}  // namespace widen
