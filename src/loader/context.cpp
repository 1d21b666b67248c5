#include "loader/context.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

void LoadContext::notice(const std::string& text) {
  if (told.insert(text).second && request.read.on_notice) request.read.on_notice(text);
}

void LoadContext::warn(const std::string& text) {
  if (told.insert(text).second && request.on_warning) request.on_warning(text);
}

}}}  // namespace widen
