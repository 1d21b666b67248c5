// What the messages of a queue say: S3's events, also inside SNS's envelope, and Event Grid's in both its schemas.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/base/percent.hpp"
#include "widen/base/simdjson.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct StoreEvent {
  enum class Kind : std::uint8_t { new_file, new_folder, other };

  Kind kind = Kind::other;
  std::string account;  ///< Only Azure has one.
  std::string bucket;
  std::string key;

  friend bool operator==(const StoreEvent&, const StoreEvent&) = default;
};

/// Empty unless it is a string.
inline std::string_view event_text(simdjson::simdjson_result<simdjson::dom::element> member) {
  std::string_view text;
  return member.get(text) == simdjson::SUCCESS ? text : "";
}

inline std::optional<StoreEvent> s3_event(simdjson::dom::element record) {
  // The key is encoded as in a web form.
  std::string key(event_text(record["s3"]["object"]["key"]));
  std::replace(key.begin(), key.end(), '+', ' ');
  if (key.empty()) return std::nullopt;
  const bool is_new = event_text(record["eventName"]).find("ObjectCreated:") != std::string_view::npos;
  return StoreEvent{is_new ? StoreEvent::Kind::new_file : StoreEvent::Kind::other, "",
                    std::string(event_text(record["s3"]["bucket"]["name"])), percent_decoded(key)};
}

inline std::optional<StoreEvent> azure_event(simdjson::dom::element event) {
  constexpr std::string_view containers = "/blobServices/default/containers/";
  constexpr std::string_view blobs = "/blobs/";
  std::string_view subject = event_text(event["subject"]);
  if (!subject.starts_with(containers)) return std::nullopt;
  subject.remove_prefix(containers.size());
  const std::size_t end = std::min(subject.find('/'), subject.size());
  if (!subject.substr(end).starts_with(blobs)) return std::nullopt;
  const bool is_cloud_event = !event_text(event["specversion"]).empty();
  const std::string_view type = event_text(event[is_cloud_event ? "type" : "eventType"]);
  const std::string_view origin = event_text(event[is_cloud_event ? "source" : "topic"]);
  // In a hierarchical namespace a file is first made empty, and tells of itself again when it is closed.
  const std::string_view call = event_text(event["data"]["api"]);
  const bool is_new = (type == "Microsoft.Storage.BlobCreated" && call != "CreateFile" && call != "SftpCreate") ||
                      type == "Microsoft.Storage.BlobRenamed";
  return StoreEvent{is_new                                         ? StoreEvent::Kind::new_file
                    : type == "Microsoft.Storage.DirectoryRenamed" ? StoreEvent::Kind::new_folder
                                                                   : StoreEvent::Kind::other,
                    std::string(origin.substr(origin.rfind('/') + 1)), std::string(subject.substr(0, end)),
                    std::string(subject.substr(end + blobs.size()))};
}

/// None if it is no message of a store. The one by which S3 tries a queue has no events.
inline std::optional<std::vector<StoreEvent>> events_in(const std::string& message, bool may_be_wrapped = true) {
  simdjson::dom::parser parser;
  simdjson::dom::element json;
  if (parser.parse(message).get(json) != simdjson::SUCCESS) return std::nullopt;
  if (may_be_wrapped && event_text(json["Type"]) == "Notification")
    return events_in(std::string(event_text(json["Message"])), false);
  std::vector<StoreEvent> events;
  if (event_text(json["Event"]) == "s3:TestEvent") return events;
  const auto add = [&](const std::optional<StoreEvent>& event) {
    if (event) events.push_back(*event);
    return event.has_value();
  };
  simdjson::dom::array items;
  const bool is_of_s3 = json["Records"].get(items) == simdjson::SUCCESS;
  if (!is_of_s3 && json.get(items) != simdjson::SUCCESS)
    return add(azure_event(json)) ? std::optional(events) : std::nullopt;
  for (const simdjson::dom::element item : items) {
    if (!add(is_of_s3 ? s3_event(item) : azure_event(item))) return std::nullopt;
  }
  return events.empty() ? std::nullopt : std::optional(events);
}

}}}  // namespace widen
