#pragma once

namespace sandreel {

/// Tells on standard error how far a render has come: in place on a terminal, and in lines otherwise.
class Progress {
 public:
  /// `total` is in seconds of video, and infinite if it is not known.
  explicit Progress(double total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(double done);

  /// Takes the line off a terminal, to make room for a message.
  void clear();

 private:
  double total_;
  double began_;
  double last_told_;
  bool terminal_;
  bool showing_ = false;
};

}  // namespace sandreel
