#include "io/time_zone.hpp"

#include <absl/time/civil_time.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>

#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Result<ZoneOffset> named_zone(const std::string& name) {
  absl::TimeZone zone;
  // Abseil would open any path as a zone.
  if (name.starts_with('/') || name.find_first_of(".:") != std::string::npos || !absl::LoadTimeZone(name, &zone)) {
    return usage_error(errors::invalid_time_zone, "The zone " + cited(name) + " is not known",
                       "Give UTC, an offset such as +02:00, or a name such as Europe/Oslo");
  }
  return ZoneOffset([zone](std::int64_t seconds) -> std::optional<std::int64_t> {
    const absl::TimeZone::TimeInfo found = zone.At(absl::CivilSecond(1970) + seconds);
    if (found.kind == absl::TimeZone::TimeInfo::SKIPPED) return std::nullopt;
    return seconds - absl::ToUnixSeconds(found.pre);
  });
}

}}}  // namespace widen
