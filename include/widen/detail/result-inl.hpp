// The definitions of result.hpp.
#pragma once

#include <string>

#include "widen/result.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

WIDEN_API std::string Error::to_string() const {
  std::string text = file;
  if (line != 0) text += (file.empty() ? "line " : ":") + std::to_string(line) + ":" + std::to_string(column);
  if (!text.empty()) text += ": ";
  text += "[" + error_class + "] " + message + ".";
  return remedy.empty() ? text : text + " " + remedy + ".";
}

}}  // namespace widen
