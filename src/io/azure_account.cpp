#include "io/azure_account.hpp"

#include <algorithm>
#include <cstddef>
#include <map>

#include "io/option_layers.hpp"
#include "io/store_options.hpp"
#include "widen/detail/base/errors.hpp"
#include "widen/detail/base/text.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

std::map<std::string, std::string> connection_parts(const std::string& connection) {
  std::map<std::string, std::string> parts;
  for (const std::string& part : split_text(connection, ';')) {
    const std::size_t equals = part.find('=');
    if (equals != std::string::npos) parts[fold_case(trim(part.substr(0, equals)))] = trim(part.substr(equals + 1));
  }
  return parts;
}

}  // namespace

Result<AzureAccount> azure_account(const StoreUrl& url, const Options& options) {
  std::map<std::string, std::string> connection = connection_parts(
      or_variable(store_options(options).azure_connection_string, {"AZURE_STORAGE_CONNECTION_STRING"}));
  const std::string usual_name = or_variable("", {"AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME"});
  const auto fill = [](std::string& text, const std::string& otherwise) { text = text.empty() ? otherwise : text; };
  // The string of a token has endpoints, and no name.
  const StoreUrl given_blobs(connection["blobendpoint"]);
  fill(connection["accountname"], given_blobs.key.empty() ? given_blobs.bucket.substr(0, given_blobs.bucket.find('.'))
                                                          : without_last_slash(given_blobs.key));

  AzureAccount account{url.host.substr(0, url.host.find('.')), store_options(options).azure_account_key,
                       store_options(options).azure_sas_token, store_options(options).azure_endpoint,
                       store_options(options).azure_queue_endpoint};
  for (const std::string& name : {store_options(options).azure_account.get(), connection["accountname"], usual_name})
    fill(account.name, name);
  if (account.name.empty()) {
    return usage_error(errors::invalid_option_value, cited(url.bucket_url) + " names no storage account",
                       "Give azure.account, or write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net");
  }
  if (!std::all_of(account.name.begin(), account.name.end(),
                   [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; }))
    return usage_error(errors::invalid_option_value, "The name of the storage account has more than letters and digits",
                       "Give only the name as azure.account, and a connection string as azure.connectionString");
  if (connection["accountname"] != account.name && !connection["accountname"].empty()) connection.clear();
  if (account.key.empty() && account.token.empty()) {
    account.key = connection["accountkey"];
    account.token = connection["sharedaccesssignature"];
  }
  if (account.key.empty() && account.token.empty() && (usual_name.empty() || usual_name == account.name)) {
    account.key = or_variable("", {"AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"});
    account.token = or_variable("", {"AZURE_STORAGE_SAS_TOKEN"});
  }
  if (account.token.starts_with('?')) account.token.erase(0, 1);

  // What follows `account.dfs.` tells Azure's public cloud from its others.
  const std::size_t second_dot = url.host.find('.', url.host.find('.') + 1);
  std::string domain = second_dot == std::string::npos ? connection["endpointsuffix"] : url.host.substr(second_dot + 1);
  fill(domain, "core.windows.net");
  const auto settle = [&](std::string& endpoint, const std::string& service) {
    fill(endpoint, connection[service + "endpoint"]);
    fill(endpoint, "https://" + account.name + "." + service + "." + domain);
    endpoint = without_last_slash(endpoint);
  };
  settle(account.blob_endpoint, "blob");
  settle(account.queue_endpoint, "queue");
  WIDEN_TRY(check_endpoint("azure.endpoint", account.blob_endpoint));
  WIDEN_TRY(check_endpoint("azure.queueEndpoint", account.queue_endpoint));
  return account;
}

}}}  // namespace widen
