// A cell of `target` is its cover and its signed distance.
struct Sums {
  uint density;
  uint cover;
  uint holes;
  int columns[kMostSpouts];  // of the shortage under each spout
};

float sum_of(uint total) { return float(total) / kSumUnit; }
