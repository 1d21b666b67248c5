#include "loader/store_events.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "widen/detail/base/percent.hpp"
#include "widen/detail/base/simdjson.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

namespace {

/// The result is empty unless it is a string.
std::string_view event_text(simdjson::simdjson_result<simdjson::dom::element> member) {
  std::string_view text;
  return member.get(text) == simdjson::SUCCESS ? text : "";
}

std::optional<StoreEvent> s3_event(simdjson::dom::element record) {
  const std::string key(event_text(record["s3"]["object"]["key"]));
  if (key.empty()) return std::nullopt;
  const bool is_new = event_text(record["eventName"]).find("ObjectCreated:") != std::string_view::npos;
  return StoreEvent{is_new ? StoreEvent::Kind::new_file : StoreEvent::Kind::other, "",
                    std::string(event_text(record["s3"]["bucket"]["name"])), form_decoded(key)};
}

/// AWS does not say whether the key is encoded here, as it is in S3's own form. So the loader looks at both spellings.
std::optional<StoreEvent> event_bridge_event(simdjson::dom::element event) {
  const std::string key(event_text(event["detail"]["object"]["key"]));
  if (key.empty()) return std::nullopt;
  const bool is_new = event_text(event["detail-type"]) == "Object Created";
  return StoreEvent{is_new ? StoreEvent::Kind::new_file : StoreEvent::Kind::other, "",
                    std::string(event_text(event["detail"]["bucket"]["name"])), key,
                    form_decoded(key) == key ? "" : form_decoded(key)};
}

std::optional<StoreEvent> azure_event(simdjson::dom::element event) {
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
  const bool is_new =
      (type == "Microsoft.Storage.BlobCreated" && closes_azure_file(event_text(event["data"]["api"]))) ||
      type == "Microsoft.Storage.BlobRenamed";
  return StoreEvent{is_new                                         ? StoreEvent::Kind::new_file
                    : type == "Microsoft.Storage.DirectoryRenamed" ? StoreEvent::Kind::new_folder
                                                                   : StoreEvent::Kind::other,
                    std::string(origin.substr(origin.rfind('/') + 1)), std::string(subject.substr(0, end)),
                    std::string(subject.substr(end + blobs.size()))};
}

}  // namespace

bool closes_azure_file(std::string_view call) {
  constexpr std::array<std::string_view, 4> starts{"PutBlob", "PutBlockList", "CopyBlob", "FlushWithClose"};
  return call.empty() || call == "SftpCommit" ||
         std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return call.starts_with(start); });
}

std::optional<std::vector<StoreEvent>> events_in(const std::string& message, bool may_be_wrapped) {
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
    return add(event_text(json["source"]) == "aws.s3" ? event_bridge_event(json) : azure_event(json))
               ? std::optional(events)
               : std::nullopt;
  for (const simdjson::dom::element item : items) {
    if (!add(is_of_s3 ? s3_event(item) : azure_event(item))) return std::nullopt;
  }
  return events.empty() ? std::nullopt : std::optional(events);
}

}}}  // namespace widen
