# Run as a script: writes OUTPUT, a C++ file that holds FILES (paths below ROOT) for embedded.hpp.
set(arrays "")
set(entries "")
set(number 0)
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND arrays "const char file${number}[] = \"${bytes}\";\n")
  string(APPEND entries "  {\"${name}\", {file${number}, sizeof file${number} - 1}},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/embedded.hpp\"
namespace sandreel {
namespace {
${arrays}const EmbeddedFile files[] = {
${entries}};
}
std::span<const EmbeddedFile> embedded_files() { return files; }
}
")
