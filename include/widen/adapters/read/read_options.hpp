// Gets options ready for use.
#pragma once

#include <utility>

#include "widen/adapters/io/option_groups.hpp"
#include "widen/adapters/io/storage.hpp"
#include "widen/adapters/io/time_zone.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/values/classifier.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Loads the time zone, and refuses whatever is wrong before any file is opened.
inline Status complete_options(Options& options) {
  if (!options.time_zone.empty() && !fixed_zone(options.time_zone) && !options.zone_offset) {
    WIDEN_ASSIGN(ZoneOffset zone, named_zone(options.time_zone));
    options.zone_offset = std::move(zone);
  }
  WIDEN_TRY(check_options(options));
  if (file_options(options).sample_files == 0) return invalid_value("sampleSize.numFiles", "0", "1 or more");
  WIDEN_TRY(check_location(file_options(options).schema_location));
  WIDEN_TRY(check_spellings(options));
  WIDEN_TRY(parse_hints(options.schema_hints));
  return {};
}

}}}  // namespace widen
