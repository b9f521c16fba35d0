#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace sandreel {

std::optional<std::filesystem::path> home_folder();

/// With the home folder in place of a leading "~".
std::string with_home(const std::string& path);

/// $XDG_CONFIG_HOME/sandreel, or ~/.config/sandreel. It need not exist. Nothing if the user has no home.
std::optional<std::filesystem::path> config_folder();

/// Where a file goes if the user names no place: the working folder, or home if that cannot be written.
std::filesystem::path default_output_folder();

/// As "20240131-235959".
std::string local_time_text();

/// The file of certificates that the user trusts in place of the system's, from $SSL_CERT_FILE; or null.
const char* own_certificates();

bool stderr_is_terminal();

/// Applies to the calling thread, and to the threads that it starts afterwards.
void lower_thread_priority();

/// Large blocks then go back to the system when they are freed. Call it before any thread is started.
void return_freed_memory();

/// libmpv and RtMidi try one sound system after another, and some of their libraries print pages of errors
/// when they find nothing. This silences them. Call it before any thread is started.
void silence_sound_libraries();

}  // namespace sandreel
