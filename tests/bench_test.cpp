#include <gmock/gmock.h>

#include "kit/matchers.hpp"
#include "kit/process.hpp"

namespace sandreel::test {
namespace {

std::string bench(const Words& arguments) {
  return output_of(Words{SANDREEL_PROGRAM, "bench", "--json"} + arguments);
}

std::string field(const std::string& json, const std::string& name) {
  const std::size_t begin = json.find(':', json.find('"' + name + '"')) + 2;
  return json.substr(begin, json.find_first_of(",}", begin) - begin);
}

// The figures are what LAMMPS gives for tests/bench/stir.lmp.
TEST(Bench, EndsWithTheKineticEnergyThatLammpsFinds) {
  EXPECT_NEAR(std::stod(field(bench({}), "kinetic_energy")) / 56.27, 1, 0.02);
  EXPECT_NEAR(std::stod(field(bench({"--law", "hertz"}), "kinetic_energy")) / 49.54, 1, 0.02);
}

TEST(Bench, TheHashFollowsTheStateAndNotTheThreads) {
  for (const std::string law : {"linear", "hertz"}) {
    const auto result = [&](const std::string& steps, const std::string& threads) {
      return bench({"--law", law, "--nx", "113", "--ny", "97", "--steps", steps, "--threads", threads});
    };
    const std::string alone = result("300", "1");
    EXPECT_EQ(field(alone, "grains"), "10961");
    EXPECT_NEAR(
        std::stod(field(alone, "grain_steps_per_second")) * std::stod(field(alone, "seconds")) / 10961, 300,
        1);
    EXPECT_EQ(field(result("300", "2"), "state_hash"), field(alone, "state_hash"));
    EXPECT_EQ(field(result("300", "5"), "state_hash"), field(alone, "state_hash"));
    EXPECT_NE(field(result("301", "1"), "state_hash"), field(alone, "state_hash"));
  }
}

TEST(Bench, TheGpuSolverEndsWithTheSameEnergyAndRepeats) {
  ignore_leaks_of_children();
  for (const std::string law : {"linear", "hertz"}) {
    const auto result = [&](const std::string& solver) {
      return bench({"--law", law, "--nx", "48", "--ny", "40", "--steps", "400", "--solver", solver});
    };
    const std::string on_gpu = result("gpu");
    EXPECT_EQ(field(on_gpu, "solver"), R"("gpu")");
    EXPECT_NEAR(
        std::stod(field(on_gpu, "kinetic_energy")) / std::stod(field(result("cpu"), "kinetic_energy")), 1,
        0.03);
    EXPECT_EQ(field(result("gpu"), "state_hash"), field(on_gpu, "state_hash"));
  }
}

TEST(Bench, OneGrainIsASceneAndTheResultIsReadableWithoutJson) {
  const Outcome outcome = run_sandreel({"bench", "--nx", "1", "--ny", "1", "--steps", "10"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, has_match("mean kinetic energy +[0-9]"));
}

}  // namespace
}  // namespace sandreel::test
