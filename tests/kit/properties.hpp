#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <functional>
#include <string>

#include "kit/either_solver.hpp"
#include "params/params.hpp"
#include "support/numeric.hpp"

namespace sandreel::test {

/// Checks a RapidCheck property on a fixed seed. RC_PARAMS in the environment picks another.
template <typename Property>
void check_property(int cases, const Property& property) {
  static std::string settings = "RC_PARAMS=seed=1 max_success=" + std::to_string(cases);
  if (std::getenv("RC_PARAMS") == nullptr) putenv(settings.data());  // NOLINT(concurrency-mt-unsafe)
  EXPECT_TRUE(rc::check(property));
}

/// A whole number from `min` to `max`, inside a property.
inline int pick(int min, int max) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(min, max + 1));
}

/// Sets a parameter so far through its range. For colours, that is the range of their number.
inline void set_within(const ParamSpec& spec, Params& params, double fraction) {
  const double value = spec.min + fraction * (spec.max - spec.min);
  if (spec.kind() != ParamKind::kColours) return spec.set(params, value);
  ColourList& colours = params.*std::get<ColourList Params::*>(spec.member);
  colours.resize(round_to_int(value));
  for (std::size_t k = 0; k < colours.size(); ++k)
    colours[k] = static_cast<std::uint32_t>(hash_unit(k, colours.size()) * 0xFFFFFF);
}

/// Runs `body` with the kernels held to each instruction set that this processor has.
inline void on_each_instruction_set(const std::function<void()>& body) {
  if (on_gpu()) return body();
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace sandreel::test
