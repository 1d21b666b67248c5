#include "io/file_filter.hpp"

#include "io/input_file.hpp"
#include "io/locations.hpp"
#include "io/option_layers.hpp"
#include "widen/detail/columns/scalar_store.hpp"
#include "widen/detail/types/fields.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<FileFilter> FileFilter::make(const Options& options) {
  FileFilter filter;
  WIDEN_TRY(filter.names_ = Glob::parse(file_options(options).path_glob_filter));
  WIDEN_TRY(read_time("modifiedAfter", file_options(options).modified_after, options, filter.after_));
  WIDEN_TRY(read_time("modifiedBefore", file_options(options).modified_before, options, filter.before_));
  return filter;
}

bool FileFilter::takes(const StoredFile& file) const {
  if (file.modified_micros <= after_ || file.modified_micros >= before_) return false;
  if (names_->takes(base_name(file.path))) return true;
  // An archive is a folder, so the filter is for its members.
  InputFile other;
  read_extensions(base_name(file.path), other);
  return other.is_archive();
}

Status FileFilter::read_time(const std::string& name, const std::string& text, const Options& options,
                             std::int64_t& micros) {
  if (text.empty()) return {};
  Options iso = Options::automatic();
  iso.time_zone = options.time_zone;
  iso.zone_offset = options.zone_offset;
  Classifier classifier(iso);
  Field field{name, timestamp};
  declare(field);
  Array value(field.type);
  if (!append_constant(text, field, classifier, value) || !value.validity[0])
    return invalid_value(name, cited(text), "a time such as 2025-03-09T17:45:10Z");
  micros = value.at<std::int64_t>(0);
  return {};
}

}}}  // namespace widen
