// What S3 and SQS share of the AWS library: its start, its settings and its failures.
#pragma once

#include <arrow/result.h>
#include <arrow/status.h>
#include <aws/core/Aws.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/http/URI.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "plugins/arrow/store_client.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::atomic<bool> has_started_aws = false;

template <class Configuration>
Configuration aws_configuration(const std::string& region, const std::string& endpoint) {
  // Arrow has started the library, unless it has a copy of its own. Starts are counted, so this one also keeps the
  // library up for a client that outlives Arrow's.
  static std::once_flag started;
  std::call_once(started, [] {
    Aws::InitAPI({});
    // The library would otherwise ask for `a/b.csv` in the place of `a//b.csv`, which is another object.
    Aws::Http::SetPreservePathSeparators(true);
    has_started_aws = true;
  });
  Aws::Client::ClientConfigurationInitValues start;
  start.shouldDisableIMDS = true;
  Configuration configuration(start);
  configuration.region = region;
  configuration.endpointOverride = endpoint;
  configuration.allowSystemProxy = true;
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(5, 50);
  return configuration;
}

/// `outcome` is that of any request.
template <class Outcome>
arrow::Status aws_status(const Outcome& outcome) {
  if (outcome.IsSuccess()) return arrow::Status::OK();
  const auto& error = outcome.GetError();
  const int code = static_cast<int>(error.GetResponseCode());
  const std::string& name = error.GetExceptionName();
  StoreFault fault = name == "NoSuchBucket" ? StoreFault::no_bucket : fault_of_http(code);
  // The library does not know the throttling of KMS, which S3 and SQS pass on with the status 400. An error inside a
  // reply of 200 is always the service's own.
  const bool may_pass = error.ShouldRetry() || code < 300 || name.find("Throttl") != std::string::npos;
  if (fault == StoreFault::other && may_pass) fault = StoreFault::passing;
  return store_failure(fault, "AWS Error " + name +
                                  (code < 0 ? " (no reply)" : " (HTTP status " + std::to_string(code) + ")") + ": " +
                                  error.GetMessage());
}

}}}  // namespace widen
