#pragma once
// What the name of an input stands for: a link, a folder or a file.
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sandreel {

/// Whether it begins with http:// or https://, in any letter case.
bool is_link(const std::filesystem::path& name);

/// The path of a file:// address. Any other name stays as it is.
std::filesystem::path without_file_scheme(const std::string& name);

/// The file:// address of a path, in ASCII.
std::string with_file_scheme(const std::filesystem::path& path);

/// The links and paths in text that was pasted or dropped, one to a line.
std::vector<std::filesystem::path> names_in(std::string_view text);

/// Those files of a folder that may be videos, in the order of a file manager. Throws Error if it has none.
std::vector<std::filesystem::path> files_in_folder(const std::filesystem::path& folder);

}  // namespace sandreel
