// What to read, and how.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "widen/adapters/file_parser.hpp"
#include "widen/adapters/file_source.hpp"
#include "widen/json.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

using TextTest = std::function<bool(std::string_view)>;

struct FeedCommit;

/// An empty function allows everything.
struct OutputLimits {
  /// This is asked about each column before a schema is saved. Its error stops the read.
  std::function<Status(const Field&)> check_column{};
  /// This is asked about each STRING or BINARY column. The values that the test it gives fails are rescued.
  std::function<TextTest(const Field&)> text_test_for{};
  /// The rows of all reads go to the one place, so a stored column that it cannot hold has never had a value there.
  bool is_only_output = false;
  std::string table{};  ///< Its location, if it is a Delta table. Remedies name it.
  /// It cannot give another type to a column that has had only nulls, so that one stays STRING.
  bool keeps_first_types = false;
  bool keeps_texts = false;            ///< It cannot read its texts again once their reading is proved.
  std::shared_ptr<FeedCommit> feed{};  ///< A table that stores a feed's recipe with its rows sets this.
  /// If set, this has the state that a schema location would have. Opening a reader moves it on.
  Feed* feed_in_memory = nullptr;
};

}  // namespace detail

/// Tells what to read and how. The callbacks run on the calling thread.
struct ReadRequest {
  /// Counts bytes for a progress bar, which may read it from another thread. Each pass over the files starts it anew.
  struct Progress {
    std::atomic<std::uint64_t> done{0};
    std::atomic<std::uint64_t> total{0};
    std::atomic<bool> is_converting{false};
  };

  std::vector<std::string> paths{};  ///< These are files, folders or globs, local or in a store. `-` is standard input.
  Options options = Options::usual();
  /// With a given schema nothing is inferred. A preset can then no longer widen, and rescues what does not fit.
  std::optional<Schema> schema{};
  unsigned threads = 0;  ///< With 0 there is one for each core.
  bool lists_rescued_values = true;

  std::function<void(const Change&)> on_change{};
  std::function<void(const std::string&)> on_notice{};  ///< It gets warnings, and whatever was skipped or guessed.
  Progress* progress = nullptr;
  const std::atomic<bool>* stop = nullptr;  ///< Once it is set, the work soon ends with an `interrupted` error.
  Libraries libraries{};                    ///< Parquet, ORC, Avro and object stores need these.
  detail::OutputLimits limits{};            ///< A table sets these, so that no schema is saved that it cannot hold.
  /// This may be a format of your own, from `file_parser`. Every file is then read with it, whatever its name and the
  /// option `format`.
  detail::FileParser parser = nullptr;
  /// This is told what sniffing took, and what else would help. With a schemaLocation each is told once.
  std::function<void(const Advice&)> on_advice{};
  /// This is for input that has no path, such as an upload. A path that is a key here is only the name of that local
  /// file.
  std::map<std::string, LocalFile> copies{};
  /// With this, `on_advice` gets only what `is_warning`. Without `sniff` that saves the study of texts.
  bool wants_only_warnings = false;
  /// This is told before the first row if records are malformed, as far as a first pass shows that.
  std::function<void(const std::string&)> on_malformed{};
  /// If this names any, a `Reader` converts and gives only these columns, in this order, and then those that keep
  /// rescued values and malformed records. The others still count as evidence, so the types are those of a whole read.
  std::vector<std::string> columns{};
};

namespace detail {

using ReadProgress = ReadRequest::Progress;

}  // namespace detail

}}  // namespace widen
