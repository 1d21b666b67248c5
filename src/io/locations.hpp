// How places are spelled: local paths, and the URLs of object stores.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

enum class Cloud : std::uint8_t { s3, azure, gcs };

/// `abfss://` or `dbfs:/`, if the location begins like that; else nothing.
std::string_view scheme_of(std::string_view location);

std::optional<Cloud> cloud_of(std::string_view location);

bool is_in_store(std::string_view location);

/// The parts of `s3://bucket/key` or `abfss://container@account.dfs.core.windows.net/key`.
struct StoreUrl {
  std::string bucket_url;  ///< All before the key, less the slash.
  std::string bucket;
  std::string host;  ///< This is what follows the @, if there is one.
  std::string key;

  explicit StoreUrl(std::string_view location);

  /// Gives the path as Arrow's file systems spell it.
  std::string path() const { return key.empty() ? bucket : bucket + "/" + key; }
};

/// Tells whether one connection reaches both: the local files, or the buckets of one cloud and account.
bool have_one_storage(std::string_view a, std::string_view b);

/// Gives the message with no user or password in any of its URLs, and with no query in those that `is_secret` picks.
std::string without_keys_in_urls(std::string message, bool (*is_secret)(std::string_view url));

/// The system would take any other URL for a relative path, and make a folder named after its scheme.
Status check_location(std::string_view location);

std::string_view base_name(std::string_view path);
std::string folder_of(const std::string& path);

bool is_below(std::string_view path, std::string_view folder);

std::string without_last_slash(std::string location);

/// Gives one spelling for each place, so that a file is known again from any working folder.
std::string canonical_location(std::string location);

/// Takes the signatures out of an error that is to be shown. A signed URL may have been given where a path belongs, and
/// be named in it.
Error without_signatures(Error error);

}}}  // namespace widen
