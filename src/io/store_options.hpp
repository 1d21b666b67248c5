// The options that lead to an object store or to its queue, and which of them are secret.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The given text or, if that is empty, the first of these variables of the environment that is not.
std::string or_variable(std::string given, std::initializer_list<const char*> names);

/// A library would take `user` in `https://user:password@host` for the host, and send the request there. The message
/// does not show the URL.
Status check_endpoint(const std::string& option, std::string_view url);

/// The option that a key of COPY INTO's CREDENTIAL stands for; empty if it is none.
std::string option_for_key(std::string_view key);

/// Call it before other keys are given, so that they are not mixed with these.
void forget_keys(Options& options);

/// A message of a cloud's library without the secrets. No URL keeps its query, since a service may sign under any name.
std::string without_secrets(std::string message, const std::vector<std::string>& secrets);

}}}  // namespace widen
