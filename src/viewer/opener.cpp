#include "viewer/opener.hpp"

#include <utility>

#include "film/options.hpp"
#include "media/open.hpp"
#include "media/sound_file.hpp"
#include "platform/input_names.hpp"
#include "support/channel.hpp"
#include "support/error.hpp"
#include "support/wall_clock.hpp"

namespace sandreel {

namespace {

constexpr double kJudgingSeconds = 1;  // of a link

}  // namespace

void Opener::open(const InputList& list, std::shared_ptr<Microphone> microphone, const Physics& physics,
                  bool judges) {
  cancel();
  const InputChoices choices = list.choices;
  InputRequest request{std::nullopt,   list.title,     choices.sound,
                       choices.tracks, choices.mirror, list.aspect.value_or(kTitleAspect)};
  if (!list.names.empty()) request.name = list.names.at(list.index);
  name_ = request.name.value_or(choices.sound.value_or("title"));
  began_ = wall_time();
  told_ = false;
  cancelled_ = std::make_shared<std::atomic<bool>>();
  opening_ = std::async(
      std::launch::async, [=, name = name_, microphone = std::move(microphone), flag = cancelled_] {
        const Cancelled cancelled = [flag] { return flag->load(); };
        Video video = open_requested(request, cancelled);
        if (microphone) video = with_sound(std::move(video), microphone);
        check_start(video, choices.start);
        const std::optional<Footage> footage =
            judges ? footage_of(for_reader(video, cancelled), kJudgingSeconds) : std::nullopt;
        if (cancelled()) throw file_error(name, kStoppedReading);
        Input input = open_for_play(video, request.name, choices, physics);
        input.footage = footage;
        return input;
      });
}

void Opener::cancel() {
  if (!opening_.valid() && !opened_) return;
  *cancelled_ = true;
  closing_.push_back(
      std::async(std::launch::async,
                 [opening = std::move(opening_), opened = std::exchange(opened_, std::nullopt)]() mutable {
                   opening = {};
                   opened.reset();
                 }));
}

std::optional<std::string> Opener::loading() const {
  constexpr double kShownAfter = 0.4;  // seconds
  if ((!opening_.valid() && !opened_) || (wall_time() < began_ + kShownAfter && !is_link(name_)))
    return std::nullopt;
  return short_name(input_name(name_));
}

std::optional<Input> Opener::poll() {
  closing_.remove_if([](const std::future<void>& each) { return ready(each); });
  if (ready(opening_)) opened_ = opening_.get();
  if (opening_.valid() && wall_time() > began_ + kLongestSilence && !std::exchange(told_, true))
    print_message(still_opening(name_));
  if (!opened_) return std::nullopt;
  const std::shared_ptr<LiveSource> source = opened_->source;
  const Transport transport = source->transport();
  const bool has_frame = source->frames_at(transport.epoch, transport.time).shown.has_value();
  if (const std::optional<std::string> warning = source->take_warning())
    messages_.error("warning: " + *warning);
  if (const std::optional<std::string> failure = source->take_failure()) {
    cancel();
    throw Error(*failure);
  }
  return has_frame ? std::exchange(opened_, std::nullopt) : std::nullopt;
}

}  // namespace sandreel
