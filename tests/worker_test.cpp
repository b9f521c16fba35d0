// The live worker with no thread, on a scripted source and clock, so that every run is the same.
#include "engine/worker.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "engine/offline.hpp"
#include "engine/playhead.hpp"
#include "kit/show.hpp"
#include "support/wall_clock.hpp"

namespace sandreel::test {
namespace {

constexpr double kInterval = 1.0 / 30;

/// What a RemoteSolver tells the test.
struct Probe {
  std::function<void(const SolverStep&)> before_step = [](const SolverStep&) {};
  int steps = 0;
  int reads = 0;
};

/// Stands in for a solver on another device, where reading anything back is costly: it counts each time.
class RemoteSolver final : public Solver {
 public:
  explicit RemoteSolver(Probe& probe) : probe_(probe) {}

  void restore(const SolverState& state) override { cpu_->restore(state); }
  [[nodiscard]] SolverState read_state() const override { return cpu_->read_state(); }
  Size prepare(const Physics& physics, float seconds) override { return cpu_->prepare(physics, seconds); }
  StepStats step(const SolverStep& step) override {
    probe_.before_step(step);
    ++probe_.steps;
    return cpu_->step(step);
  }
  [[nodiscard]] std::shared_ptr<const ParticleHandle> particles(Colouring colouring,
                                                                const ColourPicture* picture) const override {
    return std::make_shared<Handle>(cpu_->particles(colouring, picture), probe_);
  }
  [[nodiscard]] bool at_rest(float radii) const override { return cpu_->at_rest(radii); }
  [[nodiscard]] Fields read_fields() const override {
    ++probe_.reads;
    return cpu_->read_fields();
  }

 private:
  struct Handle final : ParticleHandle {
    Handle(std::shared_ptr<const ParticleHandle> new_inner, Probe& new_probe)
        : inner(std::move(new_inner)), probe(new_probe) {}
    [[nodiscard]] const HostParticles& read() const override {
      ++probe.reads;
      return inner->read();
    }
    std::shared_ptr<const ParticleHandle> inner;
    Probe& probe;
  };

  Probe& probe_;
  std::unique_ptr<Solver> cpu_ = make_cpu_solver(1);
};

/// A disc that crosses the picture in 10 s.
std::shared_ptr<ScriptedSource> crossing_disc() {
  auto source = std::make_shared<ScriptedSource>();
  source->abilities.lead = 0.65;
  for (int frame = 0; frame < 300; ++frame) {
    Frame next =
        frame % 3 == 0 ? frame_of(disc({0.3F + to_float(frame) / 400, 0.5F}, 0.25F)) : source->frames.back();
    next.time = frame * kInterval;
    source->frames.push_back(next);
  }
  return source;
}

class Working : public testing::Test {
 protected:
  Working() { worker.set_source(source, Handover::kRestart); }

  void pass(double seconds) {
    wall += seconds;
    source->pass(seconds);
  }

  /// Runs the worker as its thread would, and returns the states that it made.
  std::vector<State> run(double seconds) {
    std::vector<State> states;
    for (const double end = wall + seconds; wall < end;) {
      pass(std::clamp(worker.work(), 1e-4, std::max(end - wall, 1e-4)));
      for (const State& state : worker.take_states()) {
        states.push_back(state);
        leads.push_back(state.snapshot->time - source->now.time);
      }
    }
    return states;
  }

  void play(bool on = true) {
    source->control([=](PlayControls& controls) { controls.paused = !on; });
  }

  /// Wall seconds for a step at full effort.
  void set_cost(double seconds) {
    probe.before_step = [this, seconds](const SolverStep& step) { pass(seconds * step.effort); };
  }

  static std::set<std::uint64_t> ids_in(const State& state) { return ids_of(Readback(*state.snapshot)); }

  const Params params = with_particles(1000);
  double wall = 0;
  Probe probe;
  std::shared_ptr<ScriptedSource> source = crossing_disc();
  Worker worker{std::make_unique<RemoteSolver>(probe), params, [this] { return wall; }};
  std::vector<double> leads;  ///< Of each state over the source's clock, when it was made.
};

TEST_F(Working, PlayingGivesTheSameParticlesAsRendering) {
  Params shaken = with_particles(1000, "sparks");
  shaken.lookahead = 0.2F;
  source->sounds = [](double from, double to) {
    return SoundLevels{.beat = from < 0.5 && to >= 0.5 ? 1.F : 0.F};
  };
  worker.set_settings({shaken});
  while (probe.steps < Scheduler(shaken).forming_steps()) run(0.001);
  play();
  const std::vector<State> states = run(1);
  ASSERT_GE(states.size(), 30U);

  OfflineRun offline(*source, make_cpu_solver(1), shaken, 0);
  for (const State& state : states)
    ASSERT_TRUE(positions_of(*state.snapshot) == positions_of(offline.at(state.snapshot->time)))
        << state.snapshot->time;
}

TEST_F(Working, TakesOneStepForEachFrameALittleAheadOfTheClock) {
  set_cost(0.01);
  play();
  const std::vector<State> states = run(2);
  for (int k = 0; k < count_of(states); ++k) {
    ASSERT_DOUBLE_EQ(states[k].snapshot->time, (k + 1) * kInterval);
    ASSERT_TRUE(states[k].effort == 1 && !states[k].skipped && !states[k].paused);
  }
  EXPECT_GT(std::ranges::min(leads), 0);
  EXPECT_NEAR(leads.back(), 0.1 + kInterval - 0.01, 0.002);

  worker.use_tool({Tool::kAttract, {1, 0.5F}});
  run(0.5);
  EXPECT_NEAR(leads.back(), 0.03 + kInterval - 0.01, 0.002) << "a tool answers sooner";
}

TEST_F(Working, StaysWithTheClockOfASourceThatHasNoFuture) {
  source->abilities.lead = 0;
  play();
  ASSERT_NEAR(count_of(run(2)), 60, 2);
  EXPECT_LE(std::ranges::max(leads), kInterval);
  EXPECT_GE(std::ranges::min(leads), -kInterval);
}

TEST_F(Working, ASeekOrAPauseStartsANewGenerationWithTheSameParticles) {
  play();
  const State before = run(1).back();
  source->seek(6);
  const State sought = run(0.5).front();
  EXPECT_GT(sought.generation, before.generation);
  EXPECT_EQ(sought.epoch, 1U);
  EXPECT_EQ(sought.snapshot->start_time, 6);
  EXPECT_EQ(*ids_in(sought).begin(), *ids_in(before).begin());

  play(false);
  const State paused = run(0.2).back();
  EXPECT_TRUE(paused.paused && paused.generation > sought.generation);
  EXPECT_EQ(paused.snapshot->time, source->now.time);
}

TEST_F(Working, ShedsWorkThenSkipsFramesAndRecovers) {
  play();
  set_cost(1.6 * kInterval);
  run(1);
  for (const State& state : run(1)) ASSERT_TRUE(state.effort < 1 && !state.skipped);

  set_cost(12 * kInterval);
  run(2);
  const std::vector<State> overloaded = run(1);
  for (const State& state : overloaded) ASSERT_EQ(state.effort, 0.25F);
  EXPECT_TRUE(std::ranges::any_of(overloaded, &State::skipped));
  EXPECT_GT(leads.back(), -0.2) << "so it stays near the clock";

  set_cost(0.2 * kInterval);
  run(3);
  for (const State& state : run(0.5)) ASSERT_TRUE(state.effort == 1 && !state.skipped);
}

TEST_F(Working, WhilePausedItStepsInRealTimeUntilTheParticlesRest) {
  EXPECT_NEAR(count_of(run(0.2)), 6, 1);
  run(8);
  EXPECT_TRUE(run(1).empty());
  worker.use_tool({Tool::kBlast, {0.3F, 0.5F}});
  EXPECT_NEAR(count_of(run(0.5)), 15, 2);
}

TEST_F(Working, FrozenItTakesOnlySingleStepsAndHiddenItTakesNone) {
  run(0.2);
  worker.set_settings({.params = params, .frozen = true});
  const int steps = probe.steps;
  const State frozen = run(1).back();
  worker.set_settings({.params = params, .views = {.grid = true}, .frozen = true});
  const std::vector<State> viewed = run(1);
  ASSERT_EQ(viewed.size(), 1U);
  EXPECT_TRUE(viewed[0].frozen && viewed[0].snapshot->annotated);
  EXPECT_TRUE(positions_of(*viewed[0].snapshot) == positions_of(*frozen.snapshot));
  worker.single_step();
  worker.single_step();
  EXPECT_EQ(run(1).size(), 2U);

  worker.set_settings({.params = params, .hidden = true});
  play();
  EXPECT_TRUE(run(1).empty());
  EXPECT_EQ(probe.steps, steps + 2);
}

TEST_F(Working, ToolsAreNotSavedUpWhileFrozen) {
  run(0.2);
  worker.set_settings({.params = params, .frozen = true});
  for (const Tool tool : {Tool::kBlast, Tool::kPlough, Tool::kNone, Tool::kBlast, Tool::kAttract})
    worker.use_tool({tool});
  std::vector<Tool> used;
  probe.before_step = [&](const SolverStep& step) {
    std::ranges::transform(step.tool_events, std::back_inserter(used), &ToolEvent::tool);
  };
  worker.single_step();
  run(0.2);
  EXPECT_THAT(used, testing::ElementsAre(Tool::kBlast, Tool::kAttract));
}

TEST_F(Working, ARequestInterruptsOnlyAStepThatHasTakenLong) {
  std::vector<bool> interrupted;
  probe.before_step = [&](const SolverStep& step) {
    const auto ask_after = [&](double seconds) {
      pass(seconds);
      interrupted.push_back(step.interrupted());
    };
    ask_after(probe.steps == 0 ? 0.3 : 0);
    worker.set_settings({params});
    ask_after(0.01);
  };
  worker.work();
  pass(1);
  worker.work();
  EXPECT_THAT(interrupted, testing::ElementsAre(false, true, false, false));
}

TEST_F(Working, TheEngineOutlivesItsSource) {
  play();
  const State first = run(1).back();
  const std::weak_ptr<ScriptedSource> old = source;
  worker.work();  // which may leave a state of the old source in the queue
  worker.set_source(source = crossing_disc(), Handover::kKeepParticles);
  const State kept = run(0.2).front();
  EXPECT_TRUE(old.expired());
  EXPECT_EQ(kept.snapshot->time, 0);
  EXPECT_EQ(*ids_in(kept).begin(), *ids_in(first).begin());

  worker.set_source(source = crossing_disc(), Handover::kRestart);
  const State restarted = run(0.2).back();
  EXPECT_GT(*ids_in(restarted).begin(), *ids_in(kept).rbegin());
}

TEST_F(Working, TheSandFlowsIntoAPictureOfAnyShape) {
  for (const char* preset : {"sand", "pour", "boids", "classic", "lightbox"}) {
    worker.set_settings({.params = with_particles(1000, preset), .shape = {1.5F}});
    worker.set_source(source = crossing_disc(), Handover::kRestart);
    std::set<std::uint64_t> before = ids_in(run(1).back());
    for (const float aspect : {1.1F, 4.F, 0.4F, 2.F}) {
      source = crossing_disc();
      source->abilities.aspect = aspect;
      worker.set_source(source, Handover::kKeepParticles);
      const std::vector<State> states = run(0.5);
      EXPECT_EQ(states.front().snapshot->aspect, aspect);
      if (aspect > 0.5F) {
        EXPECT_LE(*ids_in(states.front()).begin(), *before.rbegin()) << preset << aspect;
      }
      before = ids_in(states.back());
    }
  }
}

TEST_F(Working, NothingIsReadBackFromTheSolverUnlessAViewAsks) {
  Playhead playhead;
  for (const char* preset : {"sand", "colour", "boids"}) {
    worker.set_settings({with_particles(1000, preset)});
    for (const bool playing : {true, false}) {
      play(playing);
      playhead.add(run(0.5));
      EXPECT_GT(playhead.advance(source->now, {wall, 0, 0.03, true}).state.snapshot->stats.count, 100);
    }
  }
  EXPECT_EQ(probe.reads, 0);
  for (const Views& views : {Views{.wind = true}, Views{.metrics = true}}) {
    worker.set_settings({params, views});
    run(0.1);
    EXPECT_GT(std::exchange(probe.reads, 0), 0);
  }
}

TEST(WorkerThread, AFailureReachesWhoeverTakesTheStates) {
  Probe probe{[](const SolverStep&) { throw std::runtime_error("no memory"); }};
  Worker worker(std::make_unique<RemoteSolver>(probe), {}, wall_time);
  worker.start();
  worker.set_source(crossing_disc(), Handover::kRestart);
  EXPECT_THAT(
      [&] {
        for (const double end = wall_time() + 30; wall_time() < end;) worker.take_states();
      },
      testing::ThrowsMessage<std::runtime_error>("no memory"));
}

}  // namespace
}  // namespace sandreel::test
