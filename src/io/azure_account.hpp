// Which Azure storage account a URL leads to, and with which key.
#pragma once

#include <string>

#include "io/locations.hpp"
#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct AzureAccount {
  std::string name;
  // With neither of these two, Azure's library looks for an identity.
  std::string key;
  std::string token;  ///< The token lacks the question mark.
  std::string blob_endpoint;
  std::string queue_endpoint;
};

/// Options win over a connection string, and that over the other variables of the environment. A connection string
/// or a key that is known to be for another account than the URL's is not used.
Result<AzureAccount> azure_account(const StoreUrl& url, const Options& options);

}}}  // namespace widen
