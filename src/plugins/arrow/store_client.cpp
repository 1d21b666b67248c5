#include "plugins/arrow/store_client.hpp"

#include <algorithm>
#include <utility>

#include "io/descriptor.hpp"
#include "io/store_options.hpp"
#include "widen/detail/base/errors.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

struct FaultDetail final : arrow::StatusDetail {
  explicit FaultDetail(StoreFault given) : fault(given) {}
  StoreFault fault;

  const char* type_id() const override { return "widen::StoreFault"; }
  std::string ToString() const override { return ""; }
};

}  // namespace

arrow::Status store_failure(StoreFault fault, std::string message) {
  return {arrow::StatusCode::IOError, std::move(message), std::make_shared<FaultDetail>(fault)};
}

bool is_fault(const arrow::Status& status, StoreFault fault) {
  const auto* const detail = dynamic_cast<const FaultDetail*>(status.detail().get());
  return detail != nullptr && detail->fault == fault;
}

StoreFault fault_of_http(int code) {
  if (code == 404) return StoreFault::no_object;
  if (code == 412) return StoreFault::condition_unmet;
  if (code == 416) return StoreFault::past_the_end;
  if (code == 501) return StoreFault::not_implemented;
  return code == 408 || code == 429 || code >= 500 ? StoreFault::passing : StoreFault::other;
}

arrow::Result<std::int64_t> whole_body(std::int64_t got, std::int64_t announced) {
  if (got == announced) return got;
  return store_failure(StoreFault::passing,
                       "the reply has " + std::to_string(got) + " bytes in the place of " + std::to_string(announced));
}

Status StoreWording::outcome(const arrow::Status& status, const std::string& action, const std::string& path) const {
  if (status.ok()) return {};
  std::string problem = without_secrets(status.message(), secrets);
  std::replace_if(
      problem.begin(), problem.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  Error error = input_error(errors::io_error, "Cannot " + action + ": " + printable(problem),
                            "Check the path and the " + group + " options", path);
  error.may_pass = is_fault(status, StoreFault::passing);
  return error;
}

StoredFile stored_object(const StoreUrl& bucket, std::string_view key, std::int64_t size,
                         std::chrono::system_clock::time_point time, std::string tag) {
  std::erase(tag, '"');
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time.time_since_epoch());
  return {(bucket.bucket_url + "/").append(key), static_cast<std::uint64_t>(size),
          std::chrono::microseconds(seconds).count(), std::move(tag)};
}

std::string quoted_tag(const StoredFile& object) { return '"' + object.tag + '"'; }

}}}  // namespace widen
