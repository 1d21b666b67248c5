// What Csv, Json and Xml share: each holds its parser by a pointer, so that its header need not have the parser's code.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "widen/batch.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

template <class Parser, class ParserState>
class ParserHandle {
 public:
  /// This is what is needed to go on in the middle of a file.
  using State = ParserState;

  explicit ParserHandle(Options&&) = delete;  // It keeps a reference.
  explicit ParserHandle(const Options& options);
  ParserHandle(ParserHandle&& other) noexcept;
  ~ParserHandle();

  Result<Parsed> parse(Batch& batch);
  const State& state() const;
  void resume(const State& state);
  std::size_t guess_record(std::string_view text, std::string_view first_record) const;

 private:
  std::unique_ptr<Parser> parser_;
};

}}}  // namespace widen
