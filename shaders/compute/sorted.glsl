// The result of a sort. The entries from `starts[bin]` to `starts[bin + 1]` are that bin's, in order of id.
layout(std430) restrict readonly buffer order_block {
  ivec4 sorted;  // from dispatch_for
  int order[];   // the slot of each entry
};
