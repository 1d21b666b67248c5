// The functions of widen.h. Bytes and paths both go through a Reader, whose state is a Feed.
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "c/account.hpp"
#include "c/boundary.hpp"
#include "io/option_groups.hpp"
#include "io/selection.hpp"
#include "read/read_options.hpp"
#include "read/reader.hpp"
#include "widen/detail/base/option_values.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace {

Status check_given(bool is_given, const char* name) {
  return is_given ? Status() : invalid_value(name, "null", "a pointer that is not null");
}

Rows::Next rows_of_reader(Reader reader, std::shared_ptr<Account> account) {
  return [shared = std::make_shared<Reader>(std::move(reader)), account = std::move(account)]() mutable {
    Result<std::optional<RecordBatch>> batch = shared->next();
    if (batch && !*batch && account) std::exchange(account, nullptr)->add(shared->summary());
    return batch;
  };
}

/// Makes all the rows now, so that their input may go.
Result<Rows::Next> made_in_advance(const Rows::Next& next) {
  const auto batches = std::make_shared<std::deque<RecordBatch>>();
  WIDEN_TRY(for_each_batch(next, [&](RecordBatch& batch) {
    batches->push_back(std::move(batch));
    return Status();
  }));
  return Rows::Next([batches]() -> Result<std::optional<RecordBatch>> {
    if (batches->empty()) return std::optional<RecordBatch>();
    std::optional batch(std::move(batches->front()));
    batches->pop_front();
    return batch;
  });
}

}}}}  // namespace widen::detail

using namespace widen;
using namespace widen::detail;

struct widen_feed {
  std::unique_ptr<Feed> feed;
  unsigned threads = 0;
  std::string state;
  std::shared_ptr<Account> account = std::make_shared<Account>();

  /// Reads the paths, or else what is in memory. The feed changes only in the last lines, which cannot fail.
  Status read(std::vector<std::string> paths, std::optional<InputFiles> in_memory, ArrowArrayStream* rows) {
    auto next_feed = std::make_unique<Feed>(*feed);
    auto told = std::make_shared<Account>();
    ReadRequest request{std::move(paths), feed->options(), {}, threads, false};
    request.limits.feed_in_memory = next_feed.get();
    request.on_change = [told](const Change& change) { told->add(change); };
    request.on_advice = [told](const Advice& advice) { told->add(advice.to_string()); };
    request.on_notice = [told](const std::string& notice) { told->add(notice); };
    const bool is_in_memory = in_memory.has_value();
    // All its rows will be in memory anyway, so none need wait on a disk.
    if (is_in_memory) adapter_options(request.options).files.max_buffered_bytes = std::uint64_t{1} << 60U;

    WIDEN_ASSIGN(Reader reader, open_reader(std::move(request), std::move(in_memory)));
    Schema schema = reader.schema();
    Result<Rows::Next> next = rows_of_reader(std::move(reader), told);
    if (is_in_memory) WIDEN_TRY(next = made_in_advance(*next));
    std::string next_state = next_feed->state();
    export_guarded_stream(std::move(schema), *std::move(next), rows);
    feed = std::move(next_feed);
    state = std::move(next_state);
    account = std::move(told);
    return {};
  }
};

const char* widen_version() { return WIDEN_VERSION_STRING; }

widen_error* widen_feed_open(const widen_option* options, size_t option_count, const char* state, widen_feed** feed) {
  return guarded([&]() -> Status {
    WIDEN_TRY(check_given(feed != nullptr, "feed"));
    *feed = nullptr;
    WIDEN_TRY(check_given(options != nullptr || option_count == 0, "options"));
    auto made = std::make_unique<widen_feed>();
    Recipe settings;
    for (const auto& [name, value] : std::span(options, option_count)) {
      WIDEN_TRY(check_given(name != nullptr && value != nullptr, "The name or value of an option"));
      if (!equal_ignoring_case(name, "threads")) {
        settings.push_back({name, value});
      } else if (std::uint64_t count = 0; read_value(value, count).empty() && count >= 1 && count <= 1024) {
        made->threads = static_cast<unsigned>(count);
      } else {
        return invalid_value(name, cited(value), "1 to 1024");
      }
    }
    Options given = Options::usual();
    WIDEN_ASSIGN(const auto warnings,
                 set_options(given, settings, options_in({"Reading", "Files"}, {"schemaLocation"})));
    for (const std::string& warning : warnings) made->account->add(warning);
    WIDEN_TRY(complete_options(given));
    WIDEN_ASSIGN(Feed opened, state == nullptr ? Feed(std::move(given)) : Feed::restore(state, std::move(given)));
    made->state = opened.state();
    made->feed = std::make_unique<Feed>(std::move(opened));
    *feed = made.release();
    return {};
  });
}

widen_error* widen_feed_read_bytes(widen_feed* feed, const char* name, const void* bytes, size_t size,
                                   ArrowArrayStream* rows) {
  return guarded([&]() -> Status {
    WIDEN_TRY(check_given(rows != nullptr, "rows"));
    *rows = {};
    WIDEN_TRY(check_given(feed != nullptr, "feed"));
    WIDEN_TRY(check_given(name != nullptr, "name"));
    WIDEN_TRY(check_given(bytes != nullptr || size == 0, "bytes"));
    InputFiles input;
    input.files.push_back(input_in_memory(name, {static_cast<const char*>(bytes), size}));
    WIDEN_TRY(settle_format(input, feed->feed->options(), false));
    return feed->read({name}, std::move(input), rows);
  });
}

widen_error* widen_feed_read_paths(widen_feed* feed, const char* const* paths, size_t path_count,
                                   ArrowArrayStream* rows) {
  return guarded([&]() -> Status {
    WIDEN_TRY(check_given(rows != nullptr, "rows"));
    *rows = {};
    WIDEN_TRY(check_given(feed != nullptr, "feed"));
    WIDEN_TRY(check_given(paths != nullptr, "paths"));
    for (const char* path : std::span(paths, path_count)) WIDEN_TRY(check_given(path != nullptr, "A path"));
    return feed->read({paths, paths + path_count}, std::nullopt, rows);
  });
}

const char* widen_feed_state(const widen_feed* feed) { return feed == nullptr ? nullptr : feed->state.c_str(); }

const widen_change* widen_feed_change(const widen_feed* feed, size_t index) {
  return feed == nullptr ? nullptr : feed->account->change(index);
}

const char* widen_feed_note(const widen_feed* feed, size_t index) {
  return feed == nullptr ? nullptr : feed->account->note(index);
}

void widen_feed_free(widen_feed* feed) { delete feed; }
