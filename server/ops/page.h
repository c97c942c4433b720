#pragma once

#include <filesystem>
#include <string_view>

#include "net/http.h"

namespace throng {

// Where the browser client's files belong: share/throng/web for an installed `program`, and
// build/web for one in a build tree.
std::filesystem::path default_page_folder(const std::filesystem::path& program);

// The file of `folder` that a request's path names. Without index.html, "/" says how to get it.
HttpResponse page_file(const std::filesystem::path& folder, std::string_view path);

}  // namespace throng
