// Preloaded, this stands for a compositor that gives a covered window one swap a second.
#include <chrono>
#include <thread>

// NOLINTNEXTLINE(readability-identifier-naming): it takes the place of SDL's function
extern "C" void SDL_GL_SwapWindow(void* /*window*/) { std::this_thread::sleep_for(std::chrono::seconds(1)); }
