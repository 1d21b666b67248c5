// A feed that is restored from any state can read, and its next state restores the same feed. A form feed ends the
// state.
#include "oracles/oracles.hpp"

namespace {

using namespace widen;

std::string check_feed_state(std::string_view saved, std::string_view data) {
  Result<Feed> feed = saved.empty() ? Feed() : Feed::restore(saved);
  if (!feed) return {};
  const std::string before = feed->state();
  const Result<Feed::Step> step = data.starts_with('<')   ? feed->read<Xml>(data)
                                  : data.starts_with('{') ? feed->read<Json>(data)
                                                          : feed->read<Csv>(data);
  if (!step) return feed->state() == before ? "" : "an input that fails has changed the feed";
  const Result<Feed> again = Feed::restore(feed->state());
  if (!again) return "the next state does not open: " + again.error().to_string();
  return again->schema() == feed->schema() && again->recipe() == feed->recipe() ? ""
                                                                                : "the next state is another feed's";
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view input = testing::as_text(bytes, size);
  const std::size_t cut = input.find('\f');
  return testing::verdict(
      check_feed_state(cut == std::string_view::npos ? "" : input.substr(0, cut), input.substr(cut + 1)));
}
