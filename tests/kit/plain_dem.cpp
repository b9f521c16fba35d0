#include "kit/plain_dem.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace sandreel::test {

using glm::dvec2;

namespace {
bool was_crushed(double spin) { return spin == 0 && std::signbit(spin); }
}  // namespace

void PlainDem::add(const ContactLaw& law, const Body& self, const Body& other, dvec2 normal, double dt,
                   Sum& sum) {
  const double radii = self.radius + other.radius;
  const double distance = glm::distance(self.at, other.at);
  const double overlap = radii - distance;
  const double effective_radius = other.radius > 0 ? self.radius * other.radius / radii : self.radius;
  sum.force -= normal * (law.adhesion * effective_radius * std::clamp(1 + overlap / (0.1 * radii), 0.0, 1.0));
  if (overlap <= 0) {
    springs_.erase({self.tag, other.tag});
    return;
  }
  ++sum.contacts;
  const double scale =
      law.hertz_length > 0 ? std::min(std::sqrt(overlap * effective_radius) / law.hertz_length, 1.0) : 1;
  const dvec2 velocity = self.velocity - other.velocity;
  const double load = std::max(law.stiffness * overlap - law.dashpot * glm::dot(velocity, normal), 0.0);
  sum.force += normal * scale * load;

  const auto resist = [&](double speed, double coefficient, double& spring) {
    const double limit = was_crushed(self.spin) || was_crushed(other.spin) ? 0 : coefficient * load;
    spring = std::clamp(spring + 2.0 / 7 * law.stiffness * speed * dt, -limit, limit);
    return scale * std::clamp(spring + law.dashpot / 2 * speed, -limit, limit);
  };
  Springs& springs = springs_[{self.tag, other.tag}];
  const dvec2 tangent(-normal.y, normal.x);
  const double arm = distance / radii;
  const double drag =
      resist(glm::dot(velocity, tangent) - arm * (self.spin + other.spin), law.friction, springs.shear);
  const double turning = self.spin / self.radius - (other.radius > 0 ? other.spin / other.radius : 0);
  const double brake = resist(effective_radius * turning, law.rolling_friction, springs.roll);
  sum.force -= tangent * drag;
  const double torque = arm * self.radius * drag - effective_radius * brake;
  sum.rim += self.radius * torque / (self.radius * self.radius / 2);
}

PlainDem::Motion PlainDem::step(const Particles& grains, int grain, const Forces& forces, dvec2 drive,
                                double dt) {
  const auto body = [&](int k) {
    return Body{grains.position(k), grains.velocity(k), grains.radius[k],
                grains.friction ? grains.friction->spin[k] : 0, grains.tag[k]};
  };
  const Body self = body(grain);
  Sum sum;
  for (int k = 0; k < grains.size(); ++k) {
    if (k == grain || glm::distance(grains.position(k), grains.position(grain)) > 4) continue;
    add(forces.pair, self, body(k), glm::normalize(self.at - body(k).at), dt, sum);
  }
  const double relief = std::min(1.0, double{kMaxContacts} / std::max(sum.contacts, 1));
  sum.force *= relief;

  for (int side = 0; side < 4; ++side) {
    Body nearest{self.at, dvec2(0), 0, 0, -1 - side};
    dvec2 normal(0);
    nearest.at[side / 2] = side % 2 == 0 ? 0 : forces.box[side / 2];
    normal[side / 2] = side % 2 == 0 ? 1 : -1;
    add(forces.side, self, nearest, normal, dt, sum);
  }
  sum.force.y -= relief * forces.gravity;
  if (grains.coupling[grain] == 1) sum.force += drive;
  const double kept = 1 / (1 + grains.coupling[grain] * forces.damping * dt);
  return {(self.velocity + sum.force * dt) * kept, relief < 1 ? 0 : (self.spin + sum.rim * dt) * kept,
          sum.contacts};
}

}  // namespace sandreel::test
