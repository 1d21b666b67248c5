// An input as functions that look at it, so that the core can ask for evidence and yet opens no file.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "widen/detail/parse/batch_internals.hpp"
#include "widen/detail/sniff/first_rows.hpp"
#include "widen/infer.hpp"
#include "widen/sniff.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct InputEvidence {
  Survey all{};
  Survey first_rows{};  ///< This is set where a look at them may spare work. It may fail, which only costs that gain.
  Survey first_file{};  ///< This is set if there are several.
  /// Files that bring their own schema have this and no survey. An empty schema takes their first inference.
  std::function<Result<Evolution>(const Schema&, const Options&)> own_types{};
};

/// Does what `sniff` does, by the quickest way that the input offers.
inline Result<Sniffed> sniff_input(const InputEvidence& input, Options options, const Schema& known,
                                   ProfileDepth depth) {
  if (input.first_rows && options.sniff && known.fields.empty()) {
    if (std::optional<Sniffed> quick = sniff_by_head(input.first_rows, input.all, options, depth))
      return *std::move(quick);
  }
  Result<Sniffed> found = sniff(input.all, options, known, depth);
  // Without a header every file brings names of its own, and those of many files are too many.
  if (found || found.error().error_class != errors::too_many_fields || !options.sniff || !input.first_file ||
      options.header)
    return found;
  const Result<Sniffed> first = sniff(input.first_file, options, known, depth);
  if (!first || first->options.header.value_or(true)) return found;
  options.header = first->options.header;
  found = sniff(input.all, std::move(options), known, depth);
  const auto is_about_the_header = [](const Advice& one) { return one.is_taken && one.choices[0][0].name == "header"; };
  if (found)
    found->advice.insert(found->advice.begin(),
                         *std::find_if(first->advice.begin(), first->advice.end(), is_about_the_header));
  return found;
}

}}}  // namespace widen
