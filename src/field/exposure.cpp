#include "field/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <mutex>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "field/grid.hpp"
#include "support/numeric.hpp"

namespace sandreel {
namespace {

constexpr int kStep = 3;  // pixels between samples
constexpr int kBarLevel = 8;
constexpr float kMinContrast = 0.04F;  // between the two classes: less is a blank picture
constexpr float kDriftSeconds = 1.5F;
constexpr float kCut = 0.07F;          // the mean change in brightness, rank by rank
constexpr float kCreditPerSecond = 4;  // for each second of silhouettes
constexpr float kMaxCredit = 30;

using Histogram = std::array<float, 256>;  ///< It sums to 1.

/// Marks the places that lie within `margin` of a row or column whose peak is black.
std::vector<bool> near_bars(const std::vector<std::uint8_t>& peaks, int margin) {
  std::vector<bool> marks(peaks.size());
  for (int k = 0; k < count_of(peaks); ++k) {
    if (peaks[k] <= kBarLevel)
      std::fill(marks.begin() + std::max(k - margin, 0),
                marks.begin() + std::min(k + margin + 1, count_of(peaks)), true);
  }
  return marks;
}

/// With `trim`, rows and columns that are black throughout are left out, as letterbox bars are, and so are
/// `margin` pixels beside them.
Histogram histogram_of(const GreyPicture& picture, bool trim, int margin = 0) {
  std::vector<std::uint8_t> column_peaks(picture.size.width, trim ? 0 : 255);
  std::vector<std::uint8_t> row_peaks(picture.size.height, 255);
  for (int y = 0; trim && y < picture.size.height; y += kStep) {
    const std::span row(picture.row(y), column_peaks.size());
    std::ranges::transform(column_peaks, row, column_peaks.begin(),
                           [](std::uint8_t peak, std::uint8_t level) { return std::max(peak, level); });
    row_peaks[y] = std::ranges::max(row);
  }
  const std::vector<bool> bar_columns = near_bars(column_peaks, margin);
  const std::vector<bool> bar_rows = near_bars(row_peaks, margin);
  std::vector<int> columns;
  for (int x = 0; x < picture.size.width; x += kStep) {
    if (!bar_columns[x]) columns.push_back(x);
  }
  std::array<int, 256> counts{};
  std::mutex lock;
  each_band({count_of(columns), (picture.size.height + kStep - 1) / kStep}, [&](int first, int end) {
    // Neighbours are often equal, and each would wait for the last one's count.
    std::array<std::array<int, 256>, 8> tallies{};
    for (int y = first * kStep; y < end * kStep; y += kStep) {
      if (bar_rows[y]) continue;
      const std::uint8_t* row = picture.row(y);
      for (std::size_t k = 0; k < columns.size(); ++k) ++tallies[k % tallies.size()][row[columns[k]]];
    }
    const std::scoped_lock guard(lock);
    for (const auto& tally : tallies) std::ranges::transform(counts, tally, counts.begin(), std::plus{});
  });
  const float total = to_float(std::max(std::reduce(counts.begin(), counts.end()), 1));
  Histogram histogram{};
  std::ranges::transform(counts, histogram.begin(), [total](int count) { return to_float(count) / total; });
  return histogram;
}

/// The mean brightnesses of the two classes that differ most (Otsu's method).
struct Classes {
  float dark = 0;
  float light = 0;
};

Classes classes_of(const Histogram& histogram) {
  double mean = 0;
  for (int level = 0; level < 256; ++level) mean += histogram[level] * (level / 255.0);
  Classes best;
  double best_variance = 0;
  double fraction = 0;
  double sum = 0;
  for (int level = 0; level < 255; ++level) {
    fraction += histogram[level];
    sum += histogram[level] * (level / 255.0);
    if (fraction < 1e-4 || fraction > 1 - 1e-4) continue;
    const double dark = sum / fraction;
    const double light = (mean - sum) / (1 - fraction);
    const double variance = fraction * (1 - fraction) * (light - dark) * (light - dark);
    if (variance <= best_variance) continue;
    best_variance = variance;
    best = {to_float(dark), to_float(light)};
  }
  return best;
}

float percentile(const Histogram& histogram, float fraction) {
  int level = 0;
  for (float below = histogram[0]; below < fraction && level < 255;) below += histogram[++level];
  return to_float(level) / 255;
}

bool is_silhouette(const Histogram& histogram, Classes classes) {
  const float greys = std::reduce(histogram.begin() + 32, histogram.end() - 32);
  return classes.dark < 0.12F && classes.light > 0.8F && greys < 0.15F;
}

}  // namespace

PictureKind kind_of(const GreyPicture& picture) {
  constexpr double kMaxScatter = 0.08;  // the variance within the two classes, over all of it
  // A plain rectangle on black looks like a picture between bars, whose only tones are its blurred edges.
  Histogram histogram = histogram_of(picture, true, std::max(picture.size.height / 60, kStep));
  Classes classes = classes_of(histogram);
  if (classes.light - classes.dark < kMinContrast ||
      percentile(histogram, 0.97F) - percentile(histogram, 0.03F) < kMinContrast)
    classes = classes_of(histogram = histogram_of(picture, false));
  if (classes.light - classes.dark < kMinContrast) return PictureKind::kBlank;
  double mean = 0;
  double squares = 0;
  double within = 0;
  for (int level = 0; level < 256; ++level) {
    const double brightness = level / 255.0;
    const double off = std::min(std::abs(brightness - classes.dark), std::abs(brightness - classes.light));
    mean += histogram[level] * brightness;
    squares += histogram[level] * brightness * brightness;
    within += histogram[level] * off * off;
  }
  return within < kMaxScatter * (squares - mean * mean) ? PictureKind::kTwoTones : PictureKind::kManyTones;
}

std::optional<Levels> Exposure::observe(const GreyPicture& picture, double time) {
  const float seconds = to_float(std::clamp(std::abs(time - std::exchange(time_, time)), 0.01, 0.2));
  Histogram histogram = histogram_of(picture, false);
  Classes classes = classes_of(histogram);
  if (classes.light - classes.dark < kMinContrast) return levels_;
  silhouette_credit_ =
      std::clamp(silhouette_credit_ + seconds * (is_silhouette(histogram, classes) ? kCreditPerSecond : -1),
                 0.F, kMaxCredit);
  if (silhouette_credit_ > 0) return levels_ = std::nullopt;

  // What is left without the bars may be one plain shape.
  const Histogram trimmed = histogram_of(picture, true);
  if (const Classes inner = classes_of(trimmed); inner.light - inner.dark > kMinContrast) {
    histogram = trimmed;
    classes = inner;
  }
  const Levels measured{(classes.dark + classes.light) / 2,
                        std::min(percentile(histogram, 0.01F), classes.dark),
                        std::max(percentile(histogram, 0.99F), classes.light)};
  float change = 0;
  float below = 0;
  for (std::size_t part = 0; part < profile_.size(); ++part) {
    below += std::reduce(histogram.begin() + 16 * part, histogram.begin() + 16 * (part + 1));
    change += std::abs(below - std::exchange(profile_[part], below)) / to_float(profile_.size());
  }
  if (!levels_ || change > kCut) return levels_ = measured;
  const float drift = seconds / kDriftSeconds;
  return levels_ =
             Levels{mix(levels_->threshold, measured.threshold, drift),
                    mix(levels_->dark, measured.dark, drift), mix(levels_->light, measured.light, drift)};
}

}  // namespace sandreel
