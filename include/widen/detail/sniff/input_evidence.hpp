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
  std::function<Survey(std::size_t)> one_file{};  ///< This gives the survey of each of the `files`.
  std::size_t files = 1;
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
  WIDEN_ASSIGN(Sniffed found, sniff(input.all, std::move(options), known, depth));
  const auto is_contradiction = [](const Advice& one) { return one.is_contradiction; };
  if (!found.options.sniff || found.options.allow_foreign_files ||
      std::none_of(found.advice.begin(), found.advice.end(), is_contradiction))
    return found;
  // A merged profile does not tell which file goes against the others, so each is asked by itself.
  WIDEN_ASSIGN(const Evolution all, evolve(known, found.profile, found.options));
  for (std::size_t file = 0; file < input.files && input.one_file; ++file)
    WIDEN_TRY(sniff(input.one_file(file), found.options, all.schema, depth));
  std::erase_if(found.advice, is_contradiction);
  return found;
}

}}}  // namespace widen
