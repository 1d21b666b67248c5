// The definitions of parser_handle.hpp. Only a file that has the code of a parser includes them.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "widen/detail/formats/parser_handle.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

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

}}}  // namespace widen
