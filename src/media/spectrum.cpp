#include "media/spectrum.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>
#include <numeric>

#include "libav/handles.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

// The bins at which the bass, the middle and the treble begin, and the last ends: 35, 200, 2,500 and 16,000
// Hz.
constexpr std::array kEdges{2, 9, 107, 683};

/// In an onset. A kick's thump reaches further down than a bass note does.
constexpr float weight_of(int bin) { return bin < kEdges[0] ? 2 : bin < kEdges[1] ? 1 : 0.15F; }

}  // namespace

Spectrum::Spectrum() : window_(kSize), samples_(kSize) {
  constexpr float kUnscaled = 1;
  AVTXContext* transform = nullptr;
  av_check(av_tx_init(&transform, &run_transform_, AV_TX_FLOAT_RDFT, 0, kSize, &kUnscaled, 0),
           "cannot analyse the sound");
  transform_.reset(transform);
  // Hann's window, scaled so that the squares of the bins add up to the mean square of the samples.
  const double scale = 4 / (std::numbers::sqrt3 * kSize);
  for (int k = 0; k < kSize; ++k)
    window_[k] = to_float(scale * std::pow(std::sin(std::numbers::pi * k / kSize), 2));
  magnitudes_.fill(std::vector<float>(kEdges.back()));
}

Spectrum::Reading Spectrum::add_hop(std::span<const float> samples) {
  assert(count_of(samples) <= 2 * kHopSamples && samples.size() % 2 == 0);
  samples_.erase(samples_.begin(), samples_.begin() + kHopSamples);
  for (std::size_t k = 0; k < samples.size(); k += 2) samples_.push_back((samples[k] + samples[k + 1]) / 2);
  samples_.resize(kSize);
  std::ranges::transform(samples_, window_, buffers_->windowed.begin(), std::multiplies());
  run_transform_(transform_.get(), buffers_->bins.data(), buffers_->windowed.data(), sizeof(float));

  std::ranges::rotate(magnitudes_, magnitudes_.end() - 1);
  Reading reading{};
  std::vector<float>& now = magnitudes_[0];
  for (int bin = 0; bin < kEdges.back(); ++bin) {
    const std::complex<float> value = buffers_->bins[bin];
    now[bin] = std::sqrt(value.real() * value.real() + value.imag() * value.imag());
    const float added = std::max(now[bin] - std::max(magnitudes_[2][bin], magnitudes_[3][bin]), 0.F);
    reading.onset += weight_of(bin) * added;
    if (bin >= kEdges[2]) reading.treble_onset += added;
  }
  const auto amplitude = [&](int first, int end) {
    return std::sqrt(std::transform_reduce(now.begin() + first, now.begin() + end, now.begin() + first, 0.F));
  };
  reading.amplitudes[0] = amplitude(kEdges.front(), kEdges.back());
  for (int band = 1; band < count_of(kEdges); ++band)
    reading.amplitudes[band] = amplitude(kEdges[band - 1], kEdges[band]);
  return reading;
}

}  // namespace sandreel
