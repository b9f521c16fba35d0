// The grid that neighbours are found on. It has an empty column at each side, so that three cells of a row are
// always one range of entries. Its rows repeat, so that its size is bounded however small the particles are.
uniform vec2 near_origin;
uniform float near_cell;
uniform ivec2 near_grid;

int near_bin(vec2 position) {
  ivec2 cell = ivec2(max((position - near_origin) / near_cell, 0.0));
  return cell.y % near_grid.y * near_grid.x + min(cell.x + 1, near_grid.x - 2);
}

// The middle bin of the row below, the same row, or the row above.
int near_row(int bin, int row) {
  int all = near_grid.x * near_grid.y;
  int moved = bin + (row - 1) * near_grid.x;
  return moved + (moved < 0 ? all : moved >= all ? -all : 0);
}

// At most `most` of a range of entries, around `entry`: a crush must not make a loop endless.
ivec2 bounded_range(int first, int last, int entry, int most) {
  int start = clamp(entry - most / 2, first, max(last - most, first));
  return ivec2(start, min(start + most, last));
}
