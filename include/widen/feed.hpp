// One object that follows a drifting feed from input to input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/detail/parse/any_parser.hpp"
#include "widen/rows.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

class Feed;

namespace detail {

struct BatchEvidence;
struct SchemaDecision;

/// Runs the schema step under these options, and moves the feed on to its result.
WIDEN_API Result<SchemaDecision> advance(Feed& feed, const Options& options, const BatchEvidence& evidence);

}  // namespace detail

/// Keeps the schema and the recipe of a feed, so that each input is read as the earlier ones were. Its types only ever
/// widen, so a column that is text for want of proof stays text. A copy goes on by itself.
class Feed {
 public:
  /// Holds what one input has given.
  struct Step {
    RecordBatch rows;
    std::vector<Change> changes;  ///< In the first step every column is `added`.
    std::vector<Advice> advice;   ///< This has what sniffing took, and what else would help.
    std::vector<std::string> warnings;
  };

  /// Begins a new feed.
  Feed() : Feed(Options::usual()) {}
  explicit Feed(Options options);

  /// Goes on from what `state` gave in this or any earlier release. Options that are set here win over the stored ones.
  static Result<Feed> restore(std::string_view saved, Options options = Options::usual());

  /// Reads one whole input of the format F: it sniffs, evolves the schema and converts. After an error the feed is as
  /// it was.
  template <Format F>
  Result<Step> read(std::string_view bytes, const Source& source = {}) {
    return read_with(detail::parse_as<F>, bytes, source);
  }

  /// Gives all that `restore` needs as ASCII text: the schema, the recipe, and the options but for allowForeignFiles.
  /// Save it together with the rows of each step.
  std::string state() const;

  /// Gives the schema of the rows, in which the rescue column is last. It is empty until an input has had a column.
  Schema schema() const;

  const Recipe& recipe() const { return recipe_; }
  const Options& options() const { return options_; }

 private:
  friend Result<detail::SchemaDecision> detail::advance(Feed& feed, const Options& options,
                                                        const detail::BatchEvidence& evidence);

  Result<Step> read_with(detail::Parser parser, std::string_view bytes, const Source& source);

  Options options_;
  Schema columns_;
  Recipe recipe_;
};

}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/feed-inl.hpp"
#endif
