#include "kit/dump.hpp"

#include <sstream>
#include <stdexcept>

namespace sandreel::test {

std::vector<Readback> parse_dump(const std::string& text) {
  std::istringstream in(text);
  const auto expect = [&](const std::string& wanted) {
    std::string line;
    if (!std::getline(in >> std::ws, line) || line != wanted)
      throw std::runtime_error("dump: no line " + wanted);
  };
  std::vector<Readback> snapshots;
  while (!(in >> std::ws).eof()) {
    expect("ITEM: TIMESTEP");
    expect(std::to_string(snapshots.size()));
    expect("ITEM: NUMBER OF ATOMS");
    std::size_t count = 0;
    in >> count;
    expect("ITEM: BOX BOUNDS ff ff pp");
    Readback& snapshot = snapshots.emplace_back();
    float left = 0;
    in >> left >> snapshot.aspect;
    expect("0 1");
    expect("-0.01 0.01");
    expect("ITEM: ATOMS id type x y vx vy radius");
    snapshot.particles.resize(count);
    for (Particle& grain : snapshot.particles) {
      int type = 0;
      in >> grain.id >> type >> grain.position.x >> grain.position.y >> grain.velocity.x >>
          grain.velocity.y >> grain.radius;
      if (!in || type < 1 || type > 3 || left != 0) throw std::runtime_error("dump: a bad row");
      grain.layer = static_cast<Layer>(type - 1);
    }
  }
  return snapshots;
}

glm::vec2 centre_of(const Readback& snapshot) {
  glm::dvec2 moment(0);
  double area = 0;
  for (const Particle& grain : snapshot.particles) {
    moment += glm::dvec2(grain.position * grain.radius * grain.radius);
    area += grain.radius * grain.radius;
  }
  return moment / area;
}

}  // namespace sandreel::test
