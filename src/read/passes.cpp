#include "read/passes.hpp"
#include "widen/detail/parse/batch_internals.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status add_evidence(Profile& merged, Profile more, const Options& options) {
  if (merged == Profile()) {
    merged = std::move(more);
  } else {
    merged.merge(more);
  }
  return data_of(merged).root.collapsed ? too_many_fields(options) : Status();
}

void shift_lines(Summary& summary, std::uint64_t lines) {
  for (auto& entry : summary.misfits) entry.second.line += entry.second.line == 0 ? 0 : lines;
  if (summary.malformed != 0) summary.first_malformed.line += lines;
  for (PassedText& text : summary.passed_texts) text.line += lines;
}

std::unique_ptr<ProfilePass::Sink> ProfilePass::start(std::span<const InputFile> files, std::uint64_t /*begin*/,
                                                      std::uint64_t /*end*/) const {
  return std::make_unique<Sink>(*this, files[0]);
}

std::unique_ptr<ConvertPass::Sink> ConvertPass::start(std::span<const InputFile> files, std::uint64_t begin,
                                                      std::uint64_t end) const {
  return std::make_unique<Sink>(*this, files[0], end - begin);
}

}}}  // namespace widen
