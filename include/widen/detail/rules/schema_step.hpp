// The schema step: from what a feed has stored, the columns of its table and the evidence of a batch, to the next
// schema and recipe. It is a pure function. Its callers load the state before it, and save the state after it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "widen/detail/sniff/input_evidence.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The metadata of a top-level column has a recipe under this key, as a JSON string, once `retype` has read it again.
inline constexpr const char* column_recipe_key = "widen.recipe";

/// Holds what a feed keeps from batch to batch.
struct FeedState {
  Schema schema;
  Recipe recipe{};
  std::string batch{};  ///< This stands for the files and the table's schema that it was made for.
};

/// The place that the rows go to.
struct StepTarget {
  std::vector<Field> columns{};  ///< These are empty unless it is a table that has some.
  Recipe recipe{};               ///< `retype` has left this in the columns.
  /// This is set if all the feed's rows go here, so that a stored column which fails the test has never had a value.
  std::function<Status(const Field&)> check_stored_column{};
  bool is_only_output = false;
  bool keeps_first_types = false;  ///< A column that has had only nulls then stays STRING.
  bool keeps_texts = false;        ///< A column that is text for want of proof then stays so.
  /// This says that the target stores the feed's recipe with the rows, so that rows which are held or undone add
  /// nothing to it. Until it has one, the stored state's holds.
  bool keeps_recipe = false;
  std::optional<Recipe> committed_recipe{};
};

struct BatchEvidence {
  InputEvidence whole;
  /// If only some files make a first schema, these are those and the others.
  std::optional<InputEvidence> sample{};
  std::optional<InputEvidence> rest{};
  std::vector<std::string> partitions{};  ///< These name the key=value folders of the first file.
  std::uint64_t files_hash = 0;           ///< This is the sum of the hashes of the files' paths, sizes and times.
};

struct StepRequest {
  Options options;
  std::optional<Schema> given{};  ///< It and the options must have been through `declare_given`.
  StepTarget target{};
  bool wants_advice = false;
  bool is_stored = false;  ///< The caller keeps the state, so a stop for a changed schema can be followed by a restart.
};

struct SchemaDecision {
  Options options;  ///< The rows are read under these, which have the stored recipe and what sniffing took.
  Evolution evolution{};
  std::vector<Advice> advice{};
  /// This is set if the state has changed and must be saved. The lines tell how, for the history of the feed.
  std::optional<FeedState> next{};
  std::vector<std::string> history{};
  Recipe recipe{};               ///< This is the feed's recipe once the batch is committed.
  std::string proved_columns{};  ///< The target's earlier values of these columns are to be read again. It is DDL.
  std::string malformed{};       ///< This tells of the malformed records that the first pass has met, if there are any.
  Status stop{};                 ///< Once the state is saved, the batch must end with this error, if it is one.
};

/// With a given schema the defaults differ: there is no evolution, and without a preset no rescue column. This sets
/// them, and marks the fields as declared. A second call changes nothing.
WIDEN_API Status declare_given(Schema& given, Options& options);

/// Takes from a schema what `retype` has left in its columns. That is the table's own, so that RESTORE can undo it.
WIDEN_API void forget_what_retype_left(Schema& schema);

/// Infers or evolves the schema once. `stored` is none for a new feed.
WIDEN_API Result<SchemaDecision> decide_schema(const StepRequest& request, const std::optional<FeedState>& stored,
                                               const BatchEvidence& evidence);

}}}  // namespace widen

#ifdef WIDEN_HAS_DEFINITIONS
#include "widen/detail/rules/schema_step-inl.hpp"
#endif
