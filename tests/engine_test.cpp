// The scheduler, and the boundaries on both sides of the engine.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "kit/properties.hpp"
#include "kit/show.hpp"
#include "particles/contacts.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Scheduler, StepsCoverAnyTimelineWithoutGapsAndEachToolEventComesOnceInItsStep) {
  check_property(60, [] {
    ScriptedSource source;
    for (int frame = 0, milliseconds = 0; frame < 30;
         ++frame, milliseconds += *rc::gen::element(7, 17, 33, 42, 400))
      source.frames.push_back({milliseconds / 1000.0, nullptr});
    Params params;
    params.lookahead = to_float(pick(0, 50)) / 100;
    Scheduler scheduler(params);
    scheduler.set_source(source, Handover::kRestart);
    const double end = source.frames.back().time;
    std::vector<ToolEvent> sent(pick(0, 20));
    for (ToolEvent& event : sent) event = {.tool = Tool::kBlast, .time = end * pick(1, 99) / 100};
    std::ranges::sort(sent, {}, &ToolEvent::time);
    for (const ToolEvent& event : sent) scheduler.add_tool_event(event);

    std::vector<ToolEvent> received;
    std::set<double> ends{0};
    while (scheduler.time() < end) {
      const StepInput input = scheduler.next_step().value();
      RC_ASSERT(input.start_time == *ends.rbegin());
      RC_ASSERT(input.restart == (input.start_time == 0));
      RC_ASSERT(input.end_time > input.start_time && input.seconds <= 1.F / 23 + 1e-6F);
      RC_ASSERT(input.from.time <= input.start_time + params.lookahead + kSameTime);
      for (const ToolEvent& event : input.tool_events) {
        RC_ASSERT(event.time > input.start_time && event.time <= input.end_time);
        received.push_back(event);
      }
      ends.insert(input.end_time);
    }
    RC_ASSERT(received == sent);
    for (const Frame& frame : source.frames) RC_ASSERT(ends.contains(frame.time));
  });
}

TEST(Scheduler, AToolEventThatIsDueSurvivesAJumpBack) {
  ScriptedSource source;
  Scheduler scheduler({});
  scheduler.set_source(source, Handover::kRestart);
  scheduler.jump_to(50);
  scheduler.add_tool_event({.time = 50});
  scheduler.jump_to(10);
  EXPECT_FALSE(scheduler.next_step()) << "there are no frames yet";
  source.frames = {{10, nullptr}};
  EXPECT_EQ(scheduler.next_step().value().tool_events.size(), 1U);
}

TEST(Engine, ARecordOfItsInputsReplaysExactly) {
  ScriptedSource source;
  for (int frame = 0; frame < 25; ++frame)
    source.frames.push_back(frame_of(disc({0.4F + 0.02F * to_float(frame), 0.5F}, 0.3F), frame / 30.0));
  source.sounds = [](double from, double to) {
    return SoundLevels{.beat = from < 0.2 && to >= 0.2 ? 1.F : 0.F};
  };
  Scheduler scheduler(with_particles(2000, "sparks"));
  scheduler.set_source(source, Handover::kRestart);
  scheduler.add_tool_event({Tool::kPlough, {0.4F, 0.5F}, 1, 0.1});
  scheduler.add_tool_event({Tool::kPlough, {0.7F, 0.6F}, 1, 0.3});
  Engine live(make_cpu_solver(3));
  std::vector<StepInput> record;
  for (int step = 0; step < 20; ++step) {
    if (step == 14) scheduler.set_params(with_particles(2000, "boids"));
    live.step(record.emplace_back(step % 7 == 0 ? scheduler.paused_step().value()
                                                : scheduler.next_step(step < 10 ? 1 : 0.5F).value()));
  }
  const auto replay = [&] {
    Engine engine(make_cpu_solver(3));
    for (const StepInput& input : record) engine.step(input);
    return positions_of(engine.snapshot({}));
  };
  EXPECT_TRUE(replay() == positions_of(live.snapshot({})));
  for (StepInput& input : record) input.tool_events.clear();
  EXPECT_FALSE(replay() == positions_of(live.snapshot({})));
}

TEST(Contacts, AreThoseThatTryingEveryPairFinds) {
  check_property(30, [] {
    const float aspect = to_float(pick(1, 30)) / 10;
    const float largest = to_float(pick(0, 60)) / 1000;
    const int seed = 3 * pick(0, 999);
    std::vector<Particle> particles(pick(0, 400));
    for (int k = 0; k < count_of(particles); ++k) {
      // Some lie on the sides.
      const glm::vec2 place =
          glm::clamp(1.2F * glm::vec2(hash_unit(k, seed), hash_unit(k, seed + 1)) - 0.1F, 0.F, 1.F);
      particles[k] = {.position = place * glm::vec2(aspect, 1), .radius = largest * hash_unit(k, seed + 2)};
    }
    std::multiset<std::pair<int, int>> expected;
    for (int one = 0; one < count_of(particles); ++one) {
      for (int other = one + 1; other < count_of(particles); ++other) {
        const glm::vec2 offset = particles[one].position - particles[other].position;
        const float radii = particles[one].radius + particles[other].radius;
        if (glm::dot(offset, offset) < radii * radii) expected.emplace(one, other);
      }
    }
    std::multiset<std::pair<int, int>> found;
    for (const Contact& contact : find_contacts(particles))
      found.insert(std::minmax(contact.first, contact.second));
    RC_ASSERT(found == expected);
  });
}

// This program holds the whole of the engine, the solvers, the fields and the drawing: see CMakeLists.txt.
TEST(Modules, TheSimulationAndTheDrawingNeedNoMediaOrWindowLibrary) {
  std::ostringstream loaded;
  loaded << std::ifstream("/proc/self/maps").rdbuf();
  EXPECT_THAT(loaded.str(), HasSubstr("/libtbb"));
  for (const char* library : {"/libmpv", "/libav", "/libSDL"})
    EXPECT_THAT(loaded.str(), Not(HasSubstr(library)));
}

}  // namespace
}  // namespace sandreel::test
