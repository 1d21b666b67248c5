// The definitions of one_pass.hpp.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "widen/detail/convert/guesser.hpp"
#include "widen/detail/convert/mender.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

WIDEN_API GuessingConverter::GuessingConverter(const Options& options, const Source& source, const ProfileScope& scope,
                                               Settings settings)
    : guesser_(std::make_unique<Guesser>(options, source, scope, std::move(settings))) {}
WIDEN_API GuessingConverter::~GuessingConverter() = default;
WIDEN_API Status GuessingConverter::consume(const Batch& batch) { return guesser_->consume(batch); }
WIDEN_API void GuessingConverter::go_on_with(const Source& source) { guesser_->go_on_with(source); }
WIDEN_API void GuessingConverter::stop_converting() { guesser_->stop_converting(); }
WIDEN_API const std::shared_ptr<const Guess>& GuessingConverter::guess() const { return guesser_->guess(); }
WIDEN_API std::vector<GuessedRows> GuessingConverter::take_rows() { return guesser_->take_rows(); }
WIDEN_API Profile GuessingConverter::finish() { return guesser_->finish(); }

WIDEN_API Mending::Mending(GuessedRows rows, const Schema& schema, const Options& options, bool lists_rescued_values,
                           MemorySource* memory)
    : mender_(std::make_unique<Mender>(std::move(rows), schema, options, lists_rescued_values, memory)) {}
WIDEN_API Mending::~Mending() = default;
WIDEN_API bool Mending::needs_batches() const { return mender_->needs_batches(); }
WIDEN_API Status Mending::consume(const Batch& batch, const Source& source) { return mender_->consume(batch, source); }
WIDEN_API Result<RecordBatch> Mending::take() { return mender_->take(); }

}}}  // namespace widen
