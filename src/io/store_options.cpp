#include "io/store_options.hpp"

#include <array>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "io/locations.hpp"
#include "io/option_layers.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::string or_variable(std::string given, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* const value = std::getenv(name); given.empty() && value != nullptr) given = value;
  }
  return given;
}

Status check_endpoint(const std::string& option, std::string_view url) {
  if (url.find_first_of("@?") == std::string_view::npos) return {};
  return usage_error(errors::invalid_option_value, option + " has a user, a password or a query in its URL",
                     "Give the URL without them, and the keys by their own options");
}

std::string option_for_key(std::string_view key) {
  constexpr std::array<std::pair<std::string_view, const char*>, 6> keys{{{"AWS_ACCESS_KEY", "s3.accessKey"},
                                                                          {"AWS_SECRET_KEY", "s3.secretKey"},
                                                                          {"AWS_SESSION_TOKEN", "s3.sessionToken"},
                                                                          {"AZURE_SAS_TOKEN", "azure.sasToken"},
                                                                          {"AZURE_ACCOUNT_KEY", "azure.accountKey"},
                                                                          {"GCS_ACCESS_TOKEN", "gcs.accessToken"}}};
  for (const auto& [name, option] : keys) {
    if (equal_ignoring_case(name, key)) return option;
  }
  return "";
}

void forget_keys(Options& options) {
  StoreOptions& store = adapter_options(options).store;
  for (Option<std::string>* key :
       {&store.s3_access_key, &store.s3_secret_key, &store.s3_session_token, &store.azure_account_key,
        &store.azure_sas_token, &store.gcs_access_token, &store.gcs_key_file})
    key->set("", Origin::by_default);
}

std::string without_secrets(std::string message, const std::vector<std::string>& secrets) {
  message = without_keys_in_urls(std::move(message), [](std::string_view) { return true; });
  // A shorter one is no real key, and hiding it would cut up ordinary words.
  constexpr std::size_t shortest = 6;
  for (const std::string& secret : secrets) {
    for (std::size_t at = 0; secret.size() >= shortest && (at = message.find(secret, at)) != std::string::npos; ++at)
      message.replace(at, secret.size(), "***");
  }
  return message;
}

}}}  // namespace widen
