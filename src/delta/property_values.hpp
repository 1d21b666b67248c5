// The values of Delta's own properties. widen reads them as it reads options, so `7d` and `1k` are taken, and stores
// them as every other engine spells them.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "delta/actions.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr const char* checkpoint_interval_key = "delta.checkpointInterval";
inline constexpr const char* indexed_columns_key = "delta.dataSkippingNumIndexedCols";
inline constexpr const char* file_retention_key = "delta.deletedFileRetentionDuration";
inline constexpr const char* log_retention_key = "delta.logRetentionDuration";
inline constexpr const char* log_cleanup_key = "delta.enableExpiredLogCleanup";
inline constexpr const char* protection_key = "delta.requireCheckpointProtectionBeforeVersion";

/// `7 days`, with or without `interval` before it.
Expectation read_interval(std::string_view text, std::chrono::milliseconds& length);

/// Respells the value of a property that is a length of time, a count or a truth, or says what is wrong with it.
Expectation respell_property(const std::string& key, std::string& value);

/// Release 0.1.0 stored such values as they were given, and Spark fails on most. One that Spark reads is left alone.
void mend_spellings(Properties& properties);

}}}  // namespace widen
