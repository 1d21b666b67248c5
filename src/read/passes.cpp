#include "read/passes.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

std::unique_ptr<ProfilePass::Sink> ProfilePass::start(const InputFile& file, std::uint64_t /*size*/) const {
  return std::make_unique<Sink>(*this, file);
}

std::unique_ptr<ConvertPass::Sink> ConvertPass::start(const InputFile& file, std::uint64_t size) const {
  return std::make_unique<Sink>(*this, file, size);
}

}}}  // namespace widen
