// Named time zones, from the system's database through Abseil, which also follows a zone's rule past its last listed
// change of the clocks.
#pragma once

#include <absl/time/civil_time.h>
#include <absl/time/time.h>

#include <cstdint>
#include <optional>
#include <string>

#include "widen/detail/base/errors.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// For Options::zone_offset. Of a time that the clocks showed twice, it takes the first.
inline Result<detail::ZoneOffset> named_zone(const std::string& name) {
  absl::TimeZone zone;
  // Abseil would open any path as a zone.
  if (name.starts_with('/') || name.find_first_of(".:") != std::string::npos || !absl::LoadTimeZone(name, &zone)) {
    return detail::usage_error(errors::invalid_time_zone, "The zone " + detail::cited(name) + " is not known",
                               "Give UTC, an offset such as +02:00, or a name such as Europe/Oslo");
  }
  return detail::ZoneOffset([zone](std::int64_t seconds) -> std::optional<std::int64_t> {
    const absl::TimeZone::TimeInfo found = zone.At(absl::CivilSecond(1970) + seconds);
    if (found.kind == absl::TimeZone::TimeInfo::SKIPPED) return std::nullopt;
    return seconds - absl::ToUnixSeconds(found.pre);
  });
}

}}  // namespace widen
