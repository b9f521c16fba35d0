#pragma once

extern "C" {
#include <libavutil/tx.h>
}

#include <array>
#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "libav/sound_reader.hpp"
#include "support/owned.hpp"

namespace sandreel {

/// Sound is analysed in hops of 10 ms.
constexpr int kHopsPerSecond = 100;
constexpr int kHopSamples = kSampleRate / kHopsPerSecond;

/// The root mean square of all of a sound, of its bass, its middle and its treble.
using Amplitudes = std::array<float, 4>;

/// Measures the last 43 ms of a sound, after each hop.
class Spectrum {
 public:
  Spectrum();

  struct Reading {
    Amplitudes amplitudes;
    float onset;         ///< How much has been added to the spectrum in the last 20 ms. The bass counts most.
    float treble_onset;  ///< The same of the treble alone.
  };

  /// Left and right by turns. If there are less than a hop of them, the rest are silence.
  Reading add_hop(std::span<const float> samples);

 private:
  static constexpr int kSize = 2048;

  /// The transform needs its arrays aligned for vectors.
  struct alignas(64) Buffers {
    std::array<float, kSize> windowed;
    std::array<std::complex<float>, kSize / 2 + 1> bins;
  };

  Owned<AVTXContext, av_tx_uninit> transform_;
  av_tx_fn run_transform_ = nullptr;
  std::vector<float> window_;
  std::vector<float> samples_;
  std::unique_ptr<Buffers> buffers_ = std::make_unique<Buffers>();
  std::array<std::vector<float>, 4> magnitudes_;  ///< Of the last hops, the newest first.
};

}  // namespace sandreel
