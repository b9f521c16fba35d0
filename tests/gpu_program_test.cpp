// The real program's --solver.
#include "kit/rendering.hpp"
#include "opengl/kernels.hpp"

namespace sandreel::test {
namespace {

using testing::HasSubstr;

TEST(GpuKernels, TheReferenceCompilerAcceptsEachOne) {
  const Folder folder;
  Words files;
  for (std::string name : kernel_names()) {
    const std::string source = kernel_source(name);
    std::ranges::replace(name, '/', '-');
    write_file(files.emplace_back(folder / (name + ".comp")), source);
  }
  EXPECT_GT(files.size(), 60U);
  const Outcome outcome = run(Words{"glslangValidator"} + files);
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

TEST_F(Render, OnTheGpuItDrawsTheClipWithNoDisplayByEitherRenderer) {
  ignore_leaks_of_children();
  expect_clip(clip.path, 0, 9, {"--solver", "gpu", "--renderer", "gl", "--duration", "0.3"});
  expect_clip(clip.path, 1, 9, {"--solver", "GPU", "--start", "1", "--duration", "0.3"});
}

TEST_F(Render, EachDeviceIsTriedInTurnAndAskedToTellOfAReset) {
  const Outcome outcome = run(
      Words{"env", "LD_PRELOAD=" SANDREEL_FAKE_GPU, "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"} +
      call(clip.path, {"--renderer", "gl", "--duration", "0.1", "-o", out}));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("driver: broken device\ndriver: device\n"));
  EXPECT_THAT(outcome.err, HasSubstr("driver: device\ndriver: context that tells of a reset\n"));
}

TEST_F(Render, AutoLeavesSoftwareOpenGlAloneAndTheGpuIsRefusedWhereItCannotWork) {
  const Words call_for_dump{"--dump", "-", "--duration", "0.2"};
  const auto with = [&](const Words& variables, const Words& arguments) {
    return run(Words{"env", "LIBGL_ALWAYS_SOFTWARE=1"} + variables +
               call(clip.path, call_for_dump + arguments));
  };
  EXPECT_EQ(with({}, {"--solver", "auto"}).out, with({}, {}).out);
  EXPECT_THAT(with({}, {"--solver", "gpu", "--preset", "boids-classic"}).err, HasSubstr("run on the CPU"));
  EXPECT_EQ(with({}, {"--solver", "cuda"}).status, 2);
  for (const auto& [outcome, cause] :
       {std::pair{with({"MESA_GL_VERSION_OVERRIDE=3.3"}, {"--solver", "gpu"}), "needs OpenGL 4.3"},
        {with({"MESA_GL_VERSION_OVERRIDE=4.3", "MESA_GLSL_VERSION_OVERRIDE=330"}, {"--solver", "gpu"}),
         "refused the shader"},
        {with({}, {"--solver", "gpu", "--particles", "16000000"}), "would need a buffer of"}}) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace sandreel::test
