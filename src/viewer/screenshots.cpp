#include "viewer/screenshots.hpp"

#include <memory>
#include <utility>

#include "job/preset_store.hpp"
#include "output/png_writer.hpp"
#include "support/error.hpp"
#include "support/future.hpp"
#include "viewer/default_name.hpp"

namespace sandreel {
namespace {
constexpr std::size_t kMostPicturesInHand = 8;
}

void Screenshots::take(const Shown& shown) {
  try {
    if (const std::optional<bool> whole_window = std::exchange(asked_, std::nullopt))
      save(shown, *whole_window);
  } catch (const Error& problem) {
    messages_.trouble(problem.what());
  }
}

void Screenshots::save(const Shown& shown, bool whole_window) {
  if (saving_.size() >= kMostPicturesInHand) return messages_.echo("Still saving the last pictures");
  auto file = std::make_unique<OutputFile>(default_name(shown.playback.video(), ".png"), Draft::kUsable);
  saving_.push_back(
      std::async(std::launch::async, [file = std::move(file), picture = shown.photograph(whole_window),
                                      settings = film_settings(shown.params, seed_)] {
        file->write(PngEncoder(picture.size, settings).encode(picture));
        file->commit();
        return file->name();
      }));
}

void Screenshots::update() {
  std::erase_if(saving_, [this](std::future<std::string>& picture) {
    if (!ready(picture)) return false;
    try {
      messages_.news("saved " + picture.get());
    } catch (const Error& problem) {
      messages_.trouble(problem.what());
    }
    return true;
  });
}

void Screenshots::finish() {
  for (const std::future<std::string>& picture : saving_) picture.wait();
  update();
}

}  // namespace sandreel
