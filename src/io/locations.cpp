#include "io/locations.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <system_error>
#include <utility>

#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// Tells whether it has the query of a signed URL, in the way of any of the clouds. A lone `?` is a wildcard.
bool is_signed(std::string_view url) {
  const std::string query = fold_case(url.substr(std::min(url.find('?'), url.size())));
  constexpr std::array<std::string_view, 6> names{
      "?sig=", "&sig=", "signature=", "credential=", "token=", "accesskeyid="};
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return query.find(name) != std::string::npos; });
}

}  // namespace

std::string_view scheme_of(std::string_view location) {
  const std::size_t colon = location.find(":/");
  if (colon == 0 || colon == std::string_view::npos || location.find('/') < colon) return {};
  return location.substr(0, colon + (location.substr(colon).starts_with("://") ? 3 : 2));
}

std::optional<Cloud> cloud_of(std::string_view location) {
  constexpr std::array<std::pair<std::string_view, Cloud>, 5> schemes{{{"s3://", Cloud::s3},
                                                                       {"abfss://", Cloud::azure},
                                                                       {"abfs://", Cloud::azure},
                                                                       {"az://", Cloud::azure},
                                                                       {"gs://", Cloud::gcs}}};
  for (const auto& [scheme, cloud] : schemes) {
    if (location.starts_with(scheme)) return cloud;
  }
  return std::nullopt;
}

bool is_in_store(std::string_view location) { return cloud_of(location).has_value(); }

StoreUrl::StoreUrl(std::string_view location) {
  const std::size_t start = scheme_of(location).size();
  const std::size_t slash = std::min(location.find('/', start), location.size());
  const std::size_t at = std::min(location.find('@', start), slash);
  bucket_url = location.substr(0, slash);
  bucket = location.substr(start, at - start);
  if (at < slash) host = location.substr(at + 1, slash - at - 1);
  if (slash < location.size()) key = location.substr(slash + 1);
}

bool have_one_storage(std::string_view a, std::string_view b) {
  return cloud_of(a) == cloud_of(b) && (!is_in_store(a) || StoreUrl(a).host == StoreUrl(b).host);
}

std::string without_keys_in_urls(std::string message, bool (*is_secret)(std::string_view url)) {
  for (std::size_t start = 0; (start = message.find("://", start)) != std::string::npos;) {
    start += 3;
    const std::size_t size = std::min(message.find_first_of(" '\")\r\n", start), message.size()) - start;
    std::string url = message.substr(start, size);
    if (is_secret(url)) url.erase(std::min(url.find('?'), url.size()));
    if (const std::size_t at = url.substr(0, url.find('/')).rfind('@'); at != std::string::npos && url.find(':') < at)
      url.erase(0, at + 1);
    message.replace(start, size, url);
  }
  return message;
}

Status check_location(std::string_view location) {
  if (scheme_of(location).empty()) return {};
  const std::optional<Cloud> cloud = cloud_of(location);
  if (!cloud) {
    return usage_error(errors::unsupported_location, "widen cannot reach " + cited(scheme_of(location)),
                       "Give a local path, or one in s3://, abfss://, az:// or gs://");
  }
  // Paths are shown in messages, and stored in tables and checkpoints.
  const StoreUrl url(location);
  if (is_signed(location) || url.bucket.find(':') != std::string::npos ||
      (cloud != Cloud::azure && !url.host.empty())) {
    return usage_error(errors::unsupported_location, "A URL in " + cited(scheme_of(location)) + " seems to hold a key",
                       "Leave it out, and give the keys as options, such as s3.secretKey or azure.sasToken");
  }
  if (!url.bucket.empty()) return {};
  return usage_error(errors::unsupported_location, cited(location) + " names no bucket", "Add its name");
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string folder_of(const std::string& path) { return std::filesystem::path(path).parent_path(); }

bool is_below(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path.starts_with(folder) && (path[folder.size()] == '/' || folder == "/");
}

std::string without_last_slash(std::string location) {
  while (location.size() > 1 && location.back() == '/') location.pop_back();
  return location;
}

std::string canonical_location(std::string location) {
  if (is_in_store(location)) return without_last_slash(std::move(location));
  std::error_code failure;
  const std::string resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(location, failure), failure);
  return without_last_slash(failure ? location : resolved);
}

Error without_signatures(Error error) {
  for (std::string* const text : {&error.file, &error.message, &error.remedy})
    *text = without_keys_in_urls(std::move(*text), is_signed);
  return error;
}

}}}  // namespace widen
