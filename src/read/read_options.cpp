#include "read/read_options.hpp"

#include <utility>

#include "io/locations.hpp"
#include "io/option_layers.hpp"
#include "io/time_zone.hpp"
#include "widen/detail/base/option_checks.hpp"
#include "widen/detail/values/classifier.hpp"
#include "widen/types.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status complete_options(Options& options) {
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
