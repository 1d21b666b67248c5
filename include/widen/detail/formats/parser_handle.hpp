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
  /// What is needed to go on in the middle of a file.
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

#ifdef WIDEN_HAS_DEFINITIONS

template <class Parser, class State>
ParserHandle<Parser, State>::ParserHandle(const Options& options) : parser_(std::make_unique<Parser>(options)) {}

template <class Parser, class State>
ParserHandle<Parser, State>::ParserHandle(ParserHandle&& other) noexcept = default;

template <class Parser, class State>
ParserHandle<Parser, State>::~ParserHandle() = default;

template <class Parser, class State>
Result<Parsed> ParserHandle<Parser, State>::parse(Batch& batch) {
  return parser_->parse(batch);
}

template <class Parser, class State>
const State& ParserHandle<Parser, State>::state() const {
  return parser_->state();
}

template <class Parser, class State>
void ParserHandle<Parser, State>::resume(const State& state) {
  parser_->resume(state);
}

template <class Parser, class State>
std::size_t ParserHandle<Parser, State>::guess_record(std::string_view text, std::string_view first_record) const {
  return parser_->guess_record(text, first_record);
}

#endif

}}}  // namespace widen
