#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <functional>
#include <string>

namespace sandreel::test {

/// Checks a RapidCheck property on a fixed seed. RC_PARAMS in the environment picks another.
template <typename Property>
void check_property(int cases, const Property& property) {
  const std::string settings = "seed=1 max_success=" + std::to_string(cases);
  setenv("RC_PARAMS", settings.c_str(), 0);  // NOLINT(concurrency-mt-unsafe)
  EXPECT_TRUE(rc::check(property));
}

/// A whole number from `min` to `max`, inside a property.
inline int pick(int min, int max) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(min, max + 1));
}

/// Runs `body` with the kernels held to each instruction set that this processor has.
inline void on_each_instruction_set(const std::function<void()>& body) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace sandreel::test
