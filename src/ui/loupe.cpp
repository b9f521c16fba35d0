#include "ui/loupe.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "draw/lens.hpp"
#include "support/numeric.hpp"
#include "support/wall_clock.hpp"
#include "ui/widgets.hpp"

namespace sandreel {
namespace {

constexpr double kOpenSeconds = 4;  // after the last touch, so that there is time to drag it or pin it
constexpr float kLensLines = 15.5F;
constexpr float kNoticeLines = 6.5F;  // that it leaves free below
constexpr int kFewestGrains = 8;
constexpr float kLeastLeft = 0.5F;  // of the grains that were at its place, or it looks for another

// A ball's wave should outshine the chains that were there before it, so the usual overlap follows a rise
// slowly.
constexpr float kUsualRise = 1.04F;  // for each step
constexpr float kLeastUsualOverlap = 1e-5F;

float median_overlap(const Sample& sample) {
  std::vector<float> overlaps{kLeastUsualOverlap};
  for (const Contact& contact : sample.contacts) overlaps.push_back(contact.overlap);
  const auto median = overlaps.begin() + std::ssize(overlaps) / 2;
  std::ranges::nth_element(overlaps, median);
  return std::max(*median, kLeastUsualOverlap);
}

ImVec2 to_point(glm::vec2 at) { return {at.x, at.y}; }

/// A ring around the place, and the two tangents that it shares with the lens.
void draw_pointer(glm::vec2 place, float ring, glm::vec2 lens, float radius) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const float apart = glm::distance(place, lens);
  for (const auto& [colour, width] : {std::pair{IM_COL32(20, 17, 15, 200), em(0.25F)}, {kAccent, em(0.1F)}})
    canvas.AddCircle(to_point(place), ring, colour, 32, width);
  if (apart <= std::abs(radius - ring)) return;
  const glm::vec2 way = (lens - place) / apart;
  const float lean = (ring - radius) / apart;
  for (const float side : {-1.F, 1.F}) {
    const glm::vec2 out = lean * way + side * std::sqrt(1 - lean * lean) * glm::vec2(-way.y, way.x);
    canvas.AddLine(to_point(place + ring * out), to_point(lens + radius * out), kAccent);
  }
}

/// What the colours mean, and the pin.
void draw_caption(const UiContext& ui) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + em(kLensLines), at.y + ImGui::GetFrameHeight()},
                                            IM_COL32(20, 17, 15, 255));
  ImGui::SetCursorPosX(em(0.6F));
  ImGui::AlignTextToFramePadding();
  for (const auto& [name, colour] :
       {std::pair{"overlap", kOverlapColour}, {"force", kForceColour}, {"motion", kMotionColour}}) {
    ImGui::TextColored(ImColor(static_cast<int>(colour >> 16U), static_cast<int>(colour >> 8U & 255U),
                               static_cast<int>(colour & 255U)),
                       "%s", name);
    ImGui::SameLine(0, em(0.8F));
  }
  ImGui::SameLine(em(kLensLines - 3));
  if (toggle("Pin", "Keep the loupe open (v)", ui.document.views().loupe, em(3)))
    ui.send(GuiAction::kPinLoupe);
}

}  // namespace

bool Loupe::lingering() const { return wall_time() < open_until_; }

void Loupe::touch() {
  if (!lingering() && !pinned_ && !dragged_) centre_.reset();
  open_until_ = wall_time() + kOpenSeconds;
}

void Loupe::toggle_pin(const UiContext& ui) {
  Views views = ui.document.views();
  views.loupe = !views.loupe;
  if (views.loupe) touch();
  open_until_ = 0;
  ui.send(edit::SetViews{views});
}

void Loupe::drop_ball() {
  touch();
  if (!dragged_) centre_.reset();  // the sand may have moved since
  dropping_ = true;
}

void Loupe::request(bool plotted, Views& views) const {
  views.sample = plotted || views.loupe || lingering();
  views.sample_centre = centre_;
}

/// Samples come some steps after they were asked for.
void Loupe::follow(const Sample& sample) {
  if (!centre_ && count_of(sample.grains) >= kFewestGrains) {
    centre_ = sample.centre;
    picked_ = sample_;
    side_ = 0;
  } else if (centre_ && !dragged_ && !sample.ball &&
             (sample.layer != picked_->layer ||
              to_float(sample.grains.size()) < kLeastLeft * to_float(picked_->grains.size()))) {
    centre_.reset();
  }
}

void Loupe::observe(const UiContext& ui) {
  pinned_ = ui.document.views().loupe;
  const std::shared_ptr<const Sample>& sample = ui.status.sample;
  if (!sample) history_.clear();
  if (!sample || sample->radius == 0) return;
  if (!dragged_ && (centre_ ? sample->centre != *centre_ : !sample->picked)) return;
  if (std::exchange(dropping_, false)) ui.send(edit::UseTool{{Tool::kBall, sample->centre}});
  if (std::exchange(sample_, sample) == sample) return;
  follow(*sample);
  if (sample->ball && lingering()) touch();

  const float overlap = median_overlap(*sample);
  const bool waving = sample->ball && sample->ball->striking && usual_overlap_ > 0;
  usual_overlap_ = waving ? std::min(overlap, usual_overlap_ * kUsualRise) : overlap;
  if (const double now = wall_time(); now >= measured_at_ + kPlotInterval) {
    measured_at_ = std::max(measured_at_ + kPlotInterval, now - kPlotInterval);
    if (count_of(history_) == kMaxPlotPoints) history_.pop_front();
    history_.push_back({sample->overlap, sample->kinetic_energy});
  }
}

void Loupe::paint(int side) {
  if (std::exchange(painted_, sample_) == sample_ && picture_.size.width == side) return;
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  if (picture_.size.width != side) {
    picture_ = ColourPicture({side, side});
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
  }
  draw_lens(*sample_, usual_overlap_, picture_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_BGRA, GL_UNSIGNED_BYTE, picture_.pixels.data());
}

/// By the last item.
void Loupe::drag(const Status& status) {
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) touch();
  if (ImGui::IsItemDeactivated()) side_ = 0;
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated() || (moved.x == 0 && moved.y == 0)) return;
  const Stage& seen = status.seen;
  centre_ =
      glm::clamp(centre_.value_or(sample_->centre) + glm::vec2(moved.x, moved.y) / status.points_per_height,
                 seen.min, seen.max);
  dragged_ = true;
}

const ImDrawList* Loupe::draw(const UiContext& ui, ImVec2 room, float density, bool controls_shown) {
  if (!pinned_ && !lingering() && std::exchange(dragged_, false)) centre_.reset();
  const float width = std::round(em(kLensLines));
  const glm::vec2 size(width, width + ImGui::GetFrameHeightWithSpacing());
  if (!sample_ || !(pinned_ || (lingering() && controls_shown)) || room.x < size.x || room.y < size.y)
    return nullptr;

  const Status& status = ui.status;
  const glm::vec2 place =
      status.picture_origin + centre_.value_or(sample_->centre) * status.points_per_height;
  const float ring = sample_->radius * status.points_per_height.x;
  const float apart = ring + 0.62F * width;
  if (side_ == 0) {
    // Away from the middle of the picture, if there is room.
    const bool outwards = std::min(place.x, room.x - place.x) > apart + width / 2;
    side_ = (place.x > room.x / 2) == outwards ? 1 : -1;
  }
  const glm::vec2 wanted = place + glm::vec2(side_ * apart, -0.3F * width) - width / 2;
  const glm::vec2 furthest = glm::vec2(room.x - em(0.5F), room.y - em(kNoticeLines)) - size;
  const glm::vec2 corner = glm::round(glm::max(glm::min(wanted, furthest), em(0.5F)));
  paint(round_to_int(width * density));

  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_pane("loupe", to_point(corner), to_point(size), {},
             ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                 ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus |
                 ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect({0, 0}, room);
  draw_pointer(place, ring, corner + width / 2, width / 2);
  canvas.PopClipRect();
  canvas.AddImage(texture_id(texture_.name()), to_point(corner), to_point(corner + width));
  ImGui::InvisibleButton("lens", {width, width});
  drag(status);
  draw_caption(ui);
  ImGui::End();
  return &canvas;
}

}  // namespace sandreel
